package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[AsType]("AsType") }

// AsType converts its input, as [dtype.Convert] does.
type AsType struct {
	DType dtype.DType
}

// Infer implements [Primitive].
func (p AsType) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 1); err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: p.DType, Shape: in[0].Shape})
}

// Term implements [Pointwise].
func (AsType) Term() backend.Term { return backend.Term{Kind: backend.ConvertTerm} }

// EvalCPU implements [Primitive].
func (p AsType) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return compute(c, p.Term(), out[0], in...)
}

// EvalGPU implements [Primitive].
func (p AsType) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return compute(g, p.Term(), out[0], in...)
}

// Traits states the primitive's [Traits].
func (AsType) Traits() Traits { return plain }
