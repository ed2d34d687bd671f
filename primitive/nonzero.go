package primitive

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[NonZero]("NonZero") }

// NonZero gives the Uint32 row-major positions of the first Size true elements of a mask. Its inputs are the
// words and the outline from [PackMask], and a 0-d value for any entries that are left over.
type NonZero struct {
	Size    int
	Unravel bool // whether each entry is a row with an index for each axis
}

// Infer implements [Primitive].
func (p NonZero) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 3); err != nil {
		return nil, err
	}
	mask, err := checkSelection(in[0], in[1], in[2], dtype.Uint32, p.Size)
	switch {
	case err != nil:
		return nil, err
	case uint64(backend.Size(mask)) > math.MaxUint32:
		return nil, fmt.Errorf("%w: a mask of shape %v has more than MaxUint32 elements", backend.ErrShape, mask)
	case p.Unravel:
		return one(in, backend.Spec{DType: dtype.Uint32, Shape: []int{p.Size, len(mask)}})
	default:
		return one(in, backend.Spec{DType: dtype.Uint32, Shape: []int{p.Size}})
	}
}

// EvalCPU implements [Primitive].
func (p NonZero) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.NonZero(out[0], in[0], in[2], p.shape(in[1].Shape[1:]))
}

// EvalGPU implements [Primitive].
func (p NonZero) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.NonZero(out[0], in[0], in[2], p.shape(in[1].Shape[1:]))
}

// Traits states the primitive's [Traits].
func (NonZero) Traits() Traits { return Overwrites | Infallible }

// shape returns the shape in which to give positions in a mask.
func (p NonZero) shape(mask []int) []int {
	if p.Unravel {
		return mask
	}
	return []int{backend.Size(mask)}
}
