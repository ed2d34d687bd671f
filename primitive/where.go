package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Where]("Where") }

// Where takes its second input where its first, a Bool, is true, and its third elsewhere. It broadcasts the
// three together.
type Where struct{}

// Infer implements [Primitive].
func (Where) Infer(in []backend.Spec) ([]backend.Spec, error) {
	shape, err := broadcast(in, 3)
	if err != nil {
		return nil, err
	}
	if in[0].DType != dtype.Bool {
		return nil, fmt.Errorf("%w: the condition is %v, not bool", backend.ErrDType, in[0].DType)
	}
	if err := checkSameType(in[1:]); err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: in[1].DType, Shape: shape})
}

// Term implements [Pointwise].
func (Where) Term() backend.Term { return backend.Term{Kind: backend.WhereTerm} }

// EvalCPU implements [Primitive].
func (p Where) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return compute(c, p.Term(), out[0], in...)
}

// EvalGPU implements [Primitive].
func (p Where) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return compute(g, p.Term(), out[0], in...)
}

// Traits states the primitive's [Traits].
func (Where) Traits() Traits { return plain }
