package primitive

import (
	"fmt"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Filter]("Filter") }

// Filter gives the first Size elements of its first input that a mask picks. Its other inputs are the words and
// the outline from [PackMask], and a 0-d value for any entries that are left over.
//
// A 1-D mask picks along Axis. Any other has the input's shape, and gives a vector.
type Filter struct {
	Size, Axis int
}

// Infer implements [Primitive].
func (p Filter) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 4); err != nil {
		return nil, err
	}
	a := in[0]
	mask, err := checkSelection(in[1], in[2], in[3], a.DType, p.Size)
	if err != nil {
		return nil, err
	}
	if len(mask) != 1 {
		if !slices.Equal(mask, a.Shape) {
			return nil, fmt.Errorf("%w: a mask of shape %v does not fit %v", backend.ErrShape, mask, a.Shape)
		}
		return one(in, backend.Spec{DType: a.DType, Shape: []int{p.Size}})
	}
	axis, err := backend.Axis(p.Axis, len(a.Shape))
	if err != nil {
		return nil, err
	}
	if mask[0] != a.Shape[axis] {
		return nil, fmt.Errorf("%w: a mask of length %d does not fit axis %d of %v", backend.ErrShape, mask[0], axis, a.Shape)
	}
	return one(in, backend.Spec{DType: a.DType, Shape: replaced(a.Shape, axis, p.Size)})
}

// EvalCPU implements [Primitive].
func (p Filter) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Filter) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Filter) eval(k kernels, in, out []backend.View) error {
	if in[0].Size() == 0 {
		return compute(k, backend.Term{Kind: backend.ConvertTerm}, out[0], in[3])
	}
	axis := 0
	if len(in[2].Shape) == 2 {
		axis = position(p.Axis, len(in[0].Shape))
	}
	return k.Filter(out[0], in[0], in[1], in[3], axis)
}

// Traits states the primitive's [Traits].
func (Filter) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (Filter) Fuses(i int) bool { return i == 0 }
