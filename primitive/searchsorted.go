package primitive

import (
	"fmt"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[SearchSorted]("SearchSorted") }

// SearchSorted gives the Uint32 rank of each element of its second input among the elements of its first,
// which is sorted along its last axis. The two may be of any types.
type SearchSorted struct {
	Side   backend.Side
	Order  dtype.Order
	Sorter bool // whether a third input gives the positions that sort the first
}

// Infer implements [Primitive].
func (p SearchSorted) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if len(in) > 0 && len(in[0].Shape) == 0 {
		return nil, fmt.Errorf("%w: the sequence is 0-d", backend.ErrShape)
	}
	last, err := checkRows(in, 2+optional(p.Sorter), -1, p.Order)
	if err != nil {
		return nil, err
	}
	sorted, shape := in[0].Shape, in[1].Shape
	switch {
	case p.Side > backend.Right:
		return nil, fmt.Errorf("%w: side %d is neither Left nor Right", backend.ErrValue, p.Side)
	case p.Sorter && !in[2].DType.Is(dtype.Integer):
		return nil, fmt.Errorf("%w: the sorter is %v, not integers", backend.ErrDType, in[2].DType)
	case p.Sorter && !slices.Equal(in[2].Shape, sorted):
		return nil, fmt.Errorf("%w: the sorter is %v, and the sequence %v", backend.ErrShape, in[2].Shape, sorted)
	case last == 0: // one sequence serves values of any shape
	case len(shape) == 0:
		shape = sorted[:last:last]
	default:
		if shape, err = backend.Broadcast(rowStarts(sorted, last), shape); err != nil {
			return nil, fmt.Errorf("%w: the leading axes of sequences %v and values %v do not broadcast",
				backend.ErrShape, sorted, in[1].Shape)
		}
	}
	return one(in, backend.Spec{DType: dtype.Uint32, Shape: shape})
}

// EvalCPU implements [Primitive].
func (p SearchSorted) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return p.eval(c, in, out)
}

// EvalGPU implements [Primitive].
func (p SearchSorted) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return p.eval(g, in, out)
}

func (p SearchSorted) eval(k kernels, in, out []backend.View) error {
	var sorter *backend.View
	if p.Sorter {
		sorter = &in[2]
	}
	return k.SearchSorted(&out[0], &in[0], &in[1], sorter, p.Side, p.Order)
}

// Fuses implements [Fuser].
func (SearchSorted) Fuses(i int) bool { return i == 1 }

// Traits states the primitive's [Traits].
func (p SearchSorted) Traits() Traits {
	if p.Sorter {
		return Strided | Overwrites | Validates
	}
	return plain
}
