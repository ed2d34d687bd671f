package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[TakeBounded]("TakeBounded") }

// TakeBounded is [Take] for which no index is an error, and none counts from the end. One outside the axis
// stands for the nearer end.
type TakeBounded struct {
	Axis int
	Fill bool // whether such an index gives a third, 0-d input instead
}

// Infer implements [Primitive].
func (p TakeBounded) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 2+optional(p.Fill)); err != nil {
		return nil, err
	}
	spec, err := inferTake(in[:2], p.Axis)
	switch {
	case err != nil:
	case p.Fill:
		err = checkBroadcast("the fill value", in[2], backend.Spec{DType: spec.DType})
	case in[0].Shape[position(p.Axis, len(in[0].Shape))] == 0 && backend.Size(in[1].Shape) > 0:
		err = fmt.Errorf("%w: axis %d of %v has no element to clamp to", backend.ErrShape, p.Axis, in[0].Shape)
	}
	if err != nil {
		return nil, err
	}
	return one(in, spec)
}

// EvalCPU implements [Primitive].
func (p TakeBounded) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p TakeBounded) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p TakeBounded) eval(k kernels, in, out []backend.View) error {
	if p.Fill {
		return take(k, out[0], in[0], in[1], p.Axis, backend.Lookup{Bounds: backend.Filled, Fill: &in[2]})
	}
	return take(k, out[0], in[0], in[1], p.Axis, backend.Lookup{Bounds: backend.Clamped})
}

// Traits states the primitive's [Traits].
func (TakeBounded) Traits() Traits { return plain }
