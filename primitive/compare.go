package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Compare]("Compare") }

// Compare tests the exact relation between two inputs of any types, which it broadcasts together.
type Compare struct {
	Accept dtype.Relation // the union of the relations that give true
}

// Infer implements [Primitive].
func (Compare) Infer(in []backend.Spec) ([]backend.Spec, error) {
	shape, err := broadcast(in, 2)
	if err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: dtype.Bool, Shape: shape})
}

// Term implements [Pointwise].
func (p Compare) Term() backend.Term {
	return backend.Term{Kind: backend.CompareTerm, Accept: p.Accept}
}

// EvalCPU implements [Primitive].
func (p Compare) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return compute(c, p.Term(), out[0], in...)
}

// EvalGPU implements [Primitive].
func (p Compare) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return compute(g, p.Term(), out[0], in...)
}

// Traits states the primitive's [Traits].
func (Compare) Traits() Traits { return plain }
