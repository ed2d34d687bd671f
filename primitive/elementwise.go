package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Elementwise]("Elementwise") }

// Elementwise applies a function to inputs of one type, which it broadcasts together.
type Elementwise struct {
	Op backend.Op
}

// Infer implements [Primitive].
func (p Elementwise) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if p.Op.Arity() == 0 {
		return nil, fmt.Errorf("%w: %v", backend.ErrValue, p.Op)
	}
	shape, err := broadcast(in, p.Op.Arity())
	if err != nil {
		return nil, err
	}
	if err := checkSameType(in); err != nil {
		return nil, err
	}
	if !p.Op.Takes(in[0].DType) {
		return nil, fmt.Errorf("%w: not defined on %v", backend.ErrDType, in[0].DType)
	}
	return one(in, backend.Spec{DType: p.Op.Result(in[0].DType), Shape: shape})
}

// Term implements [Pointwise].
func (p Elementwise) Term() backend.Term { return backend.Term{Kind: backend.ApplyTerm, Op: p.Op} }

// EvalCPU implements [Primitive].
func (p Elementwise) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return compute(c, p.Term(), out[0], in...)
}

// EvalGPU implements [Primitive].
func (p Elementwise) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return compute(g, p.Term(), out[0], in...)
}

// CheckGPU implements [Limited].
func (Elementwise) CheckGPU(caps gpu.Capabilities, in []backend.Spec) error {
	return checkArithmetic(caps, in)
}

// Traits states the primitive's [Traits].
func (Elementwise) Traits() Traits { return plain }
