package primitive

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[PartialSort]("PartialSort") }

// PartialSort gives the elements that a stable sort along an axis would put from Start to before Stop.
type PartialSort struct {
	Axis, Start, Stop int // Stop may be MaxInt, for the length of the axis
	Order             dtype.Order
	Positions         bool // whether to give the elements' Uint32 positions instead
}

// Infer implements [Primitive].
func (p PartialSort) Infer(in []backend.Spec) ([]backend.Spec, error) {
	axis, err := checkRows(in, 1, p.Axis, p.Order)
	if err != nil {
		return nil, err
	}
	n, stop := in[0].Shape[axis], p.Stop
	if stop == math.MaxInt {
		stop = n
	}
	if p.Start < 0 || p.Start > stop || stop > n {
		return nil, fmt.Errorf("%w: a row of %d elements has no ranks [%d, %d)", backend.ErrShape, n, p.Start, stop)
	}
	return one(in, backend.Spec{DType: sortedType(in[0].DType, p.Positions), Shape: replaced(in[0].Shape, axis, stop-p.Start)})
}

// EvalCPU implements [Primitive].
func (p PartialSort) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.PartialSort(out[0], in[0], sorting(in[0], p.Axis, p.Order, p.Positions), p.Start)
}

// EvalGPU implements [Primitive].
func (p PartialSort) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.PartialSort(out[0], in[0], sorting(in[0], p.Axis, p.Order, p.Positions), p.Start)
}

// Traits states the primitive's [Traits].
func (PartialSort) Traits() Traits { return plain }
