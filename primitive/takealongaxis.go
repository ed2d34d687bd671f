package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[TakeAlongAxis]("TakeAlongAxis") }

// TakeAlongAxis looks up each row of its second input, of indices, in the matching row of its first. The two
// have one rank, and their other axes broadcast.
type TakeAlongAxis struct {
	Axis int
}

// Infer implements [Primitive].
func (p TakeAlongAxis) Infer(in []backend.Spec) ([]backend.Spec, error) {
	axis, err := checkIndices(in, p.Axis)
	if err != nil {
		return nil, err
	}
	shape, err := backend.Broadcast(rowStarts(in[0].Shape, axis), in[1].Shape)
	if err != nil || len(in[0].Shape) != len(in[1].Shape) {
		return nil, fmt.Errorf("%w: indices %v do not fit %v off axis %d", backend.ErrShape, in[1].Shape, in[0].Shape, axis)
	}
	return one(in, backend.Spec{DType: in[0].DType, Shape: shape})
}

// EvalCPU implements [Primitive].
func (p TakeAlongAxis) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return takeAlong(c, out[0], in[0], in[1], p.Axis, backend.Checked)
}

// EvalGPU implements [Primitive].
func (p TakeAlongAxis) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return takeAlong(g, out[0], in[0], in[1], p.Axis, backend.Checked)
}

func takeAlong(k kernels, out, a, indices backend.View, axis int, bounds backend.Bounds) error {
	starts, axis := a, position(axis, len(a.Shape))
	starts.Shape = rowStarts(a.Shape, axis)
	return k.Gather(out, starts, indices, backend.Lookup{Length: a.Shape[axis], Stride: a.Strides[axis], Bounds: bounds})
}

// Traits states the primitive's [Traits].
func (TakeAlongAxis) Traits() Traits { return Strided | Overwrites | Validates }

// rowStarts returns shape with one axis cut to length 1.
func rowStarts(shape []int, axis int) []int {
	return replaced(shape, axis, 1)
}
