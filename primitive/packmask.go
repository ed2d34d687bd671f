package primitive

import (
	"fmt"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[PackMask]("PackMask") }

// PackMask packs a Bool input into bits, for [NonZero] and [Filter]. Its outputs are the Uint32 words, as
// [backend.MaskBits] lays them out; an outline, which is an empty array whose axes after the first are the
// mask's; and the Int64 number of true elements.
type PackMask struct{}

// Infer implements [Primitive].
func (PackMask) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 1); err != nil {
		return nil, err
	}
	mask := in[0]
	if mask.DType != dtype.Bool {
		return nil, fmt.Errorf("%w: the mask is %v, not bool", backend.ErrDType, mask.DType)
	}
	return append(in[:0],
		backend.Spec{DType: dtype.Uint32, Shape: []int{maskWords(mask.Shape)}},
		backend.Spec{DType: dtype.Bool, Shape: append([]int{0}, mask.Shape...)},
		backend.Spec{DType: dtype.Int64},
	), nil
}

// EvalCPU implements [Primitive].
func (PackMask) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	if in[0].Size() == 0 {
		return fill(c, out[2], dtype.ValueOf(0))
	}
	return c.PackMask(out[0], out[2], in[0])
}

// EvalGPU implements [Primitive].
func (PackMask) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	if in[0].Size() == 0 {
		return fill(g, out[2], dtype.ValueOf(0))
	}
	return g.PackMask(out[0], out[2], in[0])
}

// Traits states the primitive's [Traits].
func (PackMask) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (PackMask) Fuses(i int) bool { return i == 0 }

func maskWords(shape []int) int {
	n := backend.Size(shape)
	return n/backend.MaskBits + min(n%backend.MaskBits, 1)
}

// checkSelection checks the words and the outline of a packed mask, a fill value of type d, and the size of a
// result. It returns the mask's shape.
func checkSelection(words, outline, fill backend.Spec, d dtype.DType, size int) ([]int, error) {
	switch {
	case len(outline.Shape) == 0 || words.DType != dtype.Uint32 || !slices.Equal(words.Shape, []int{maskWords(outline.Shape[1:])}):
		return nil, fmt.Errorf("%w: %v and %v are not a packed mask", backend.ErrShape, words, outline)
	case size < 0:
		return nil, fmt.Errorf("%w: size %d is negative", backend.ErrValue, size)
	default:
		return outline.Shape[1:], checkBroadcast("the fill value", fill, backend.Spec{DType: d})
	}
}
