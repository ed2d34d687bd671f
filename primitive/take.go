package primitive

import (
	"fmt"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Take]("Take") }

// Take looks up its second input, of indices, along an axis of its first. The axes of the indices replace
// that axis.
type Take struct {
	Axis int
}

// Infer implements [Primitive].
func (p Take) Infer(in []backend.Spec) ([]backend.Spec, error) {
	spec, err := inferTake(in, p.Axis)
	if err != nil {
		return nil, err
	}
	return one(in, spec)
}

// inferTake returns the spec of the elements of the first of two inputs at the indices that the second holds.
func inferTake(in []backend.Spec, axis int) (backend.Spec, error) {
	axis, err := checkIndices(in, axis)
	if err != nil {
		return backend.Spec{}, err
	}
	return backend.Spec{DType: in[0].DType, Shape: replaced(in[0].Shape, axis, in[1].Shape...)}, nil
}

// EvalCPU implements [Primitive].
func (p Take) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return take(c, out[0], in[0], in[1], p.Axis, backend.Lookup{})
}

// EvalGPU implements [Primitive].
func (p Take) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return take(g, out[0], in[0], in[1], p.Axis, backend.Lookup{})
}

// take gathers with the bounds and the fill value of l.
func take(k kernels, out, a, indices backend.View, axis int, l backend.Lookup) error {
	axis = position(axis, len(a.Shape))
	after := len(a.Shape) - axis - 1
	l.Length, l.Stride = a.Shape[axis], a.Strides[axis]

	// Give each input axes of length 1 where the other's axes go.
	starts, ones := a, slices.Repeat([]int{1}, len(out.Shape))
	starts.Shape = slices.Concat(a.Shape[:axis], ones[:len(indices.Shape)], a.Shape[axis+1:])
	starts.Strides = slices.Concat(a.Strides[:axis], ones[:len(indices.Shape)], a.Strides[axis+1:])
	indices.Shape, indices.Strides = slices.Concat(indices.Shape, ones[:after]), slices.Concat(indices.Strides, ones[:after])
	return k.Gather(out, starts, indices, l)
}

// Traits states the primitive's [Traits].
func (Take) Traits() Traits { return Strided | Overwrites | Validates }

// checkIndices checks that the inputs are an array and its indices, and returns the position of the axis.
func checkIndices(in []backend.Spec, axis int) (int, error) {
	axis, err := checkAxis(in, 2, axis)
	if err == nil && !in[1].DType.Is(dtype.Integer) {
		err = fmt.Errorf("%w: the indices are %v, not integers", backend.ErrDType, in[1].DType)
	}
	return axis, err
}
