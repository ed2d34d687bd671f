package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[IsSorted]("IsSorted") }

// IsSorted gives a Bool for each row of its input along an axis: whether the row is in order.
type IsSorted struct {
	Axis  int
	Order dtype.Order
}

// Infer implements [Primitive].
func (p IsSorted) Infer(in []backend.Spec) ([]backend.Spec, error) {
	axis, err := checkRows(in, 1, p.Axis, p.Order)
	if err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: dtype.Bool, Shape: replaced(in[0].Shape, axis)})
}

// EvalCPU implements [Primitive].
func (p IsSorted) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.IsSorted(out[0], in[0], position(p.Axis, len(in[0].Shape)), p.Order)
}

// EvalGPU implements [Primitive].
func (p IsSorted) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.IsSorted(out[0], in[0], position(p.Axis, len(in[0].Shape)), p.Order)
}

// Traits states the primitive's [Traits].
func (IsSorted) Traits() Traits { return plain }
