package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Partition]("Partition") }

// Partition splits each row along an axis around the element that a sort would put at K. The elements that
// come before that one are first, then those that equal it, and then the rest, each group in its first order.
type Partition struct {
	Axis, K   int // a negative K counts from the end
	Order     dtype.Order
	Positions bool // whether to give the elements' Uint32 positions instead
}

// Infer implements [Primitive].
func (p Partition) Infer(in []backend.Spec) ([]backend.Spec, error) {
	axis, err := checkRows(in, 1, p.Axis, p.Order)
	if err != nil {
		return nil, err
	}
	if n := in[0].Shape[axis]; p.K < -n || p.K >= n {
		return nil, fmt.Errorf("%w: a row of %d elements has no rank %d", backend.ErrShape, n, p.K)
	}
	return one(in, backend.Spec{DType: sortedType(in[0].DType, p.Positions), Shape: in[0].Shape})
}

// EvalCPU implements [Primitive].
func (p Partition) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	s := sorting(in[0], p.Axis, p.Order, p.Positions)
	return c.Partition(out[0], in[0], s, clampBound(p.K, in[0].Shape[s.Axis]))
}

// EvalGPU implements [Primitive].
func (p Partition) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	s := sorting(in[0], p.Axis, p.Order, p.Positions)
	return g.Partition(out[0], in[0], s, clampBound(p.K, in[0].Shape[s.Axis]))
}

// Traits states the primitive's [Traits].
func (Partition) Traits() Traits { return plain }
