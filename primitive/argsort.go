package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[ArgSort]("ArgSort") }

// ArgSort gives the Uint32 positions that sort its input along an axis, stably.
type ArgSort struct {
	Axis  int
	Order dtype.Order
}

// Infer implements [Primitive].
func (p ArgSort) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if _, err := checkRows(in, 1, p.Axis, p.Order); err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: dtype.Uint32, Shape: in[0].Shape})
}

// EvalCPU implements [Primitive].
func (p ArgSort) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.Sort(out[0], in[0], sorting(in[0], p.Axis, p.Order, true))
}

// EvalGPU implements [Primitive].
func (p ArgSort) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.Sort(out[0], in[0], sorting(in[0], p.Axis, p.Order, true))
}

// Traits states the primitive's [Traits].
func (ArgSort) Traits() Traits { return plain }
