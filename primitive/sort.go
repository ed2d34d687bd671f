package primitive

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Sort]("Sort") }

// Sort sorts its input along an axis, stably.
type Sort struct {
	Axis  int
	Order dtype.Order
}

// Infer implements [Primitive].
func (p Sort) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if _, err := checkRows(in, 1, p.Axis, p.Order); err != nil {
		return nil, err
	}
	return one(in, in[0])
}

// EvalCPU implements [Primitive].
func (p Sort) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.Sort(out[0], in[0], sorting(in[0], p.Axis, p.Order, false))
}

// EvalGPU implements [Primitive].
func (p Sort) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.Sort(out[0], in[0], sorting(in[0], p.Axis, p.Order, false))
}

// Traits states the primitive's [Traits].
func (Sort) Traits() Traits { return plain }

func sorting(in backend.View, axis int, order dtype.Order, positions bool) backend.Sorting {
	return backend.Sorting{Axis: position(axis, len(in.Shape)), Order: order, Positions: positions}
}

// sortedType returns the type of the result of ordering elements of type d.
func sortedType(d dtype.DType, positions bool) dtype.DType {
	if positions {
		return dtype.Uint32
	}
	return d
}

// checkRows checks that there are n inputs, and that rows along an axis of the first can be ordered and
// given uint32 indices. It returns the position of the axis.
func checkRows(in []backend.Spec, n, axis int, order dtype.Order) (int, error) {
	axis, err := checkAxis(in, n, axis)
	switch {
	case err != nil:
		return 0, err
	case order > dtype.Descending:
		return 0, fmt.Errorf("%w: order %d", backend.ErrValue, order)
	case uint64(in[0].Shape[axis]) > math.MaxUint32:
		return 0, fmt.Errorf("%w: a row of %d elements is longer than MaxUint32", backend.ErrShape, in[0].Shape[axis])
	default:
		return axis, nil
	}
}
