package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Length]("Length") }

// Length gives the length of an axis of its input as a 0-d Int64, so that a graph can use it and still be
// called at another length.
type Length struct {
	Axis int
}

// Infer implements [Primitive].
func (p Length) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if _, err := checkAxis(in, 1, p.Axis); err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: dtype.Int64})
}

// EvalCPU implements [Primitive].
func (p Length) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return fill(c, out[0], dtype.ValueOf(in[0].Shape[position(p.Axis, len(in[0].Shape))]))
}

// EvalGPU implements [Primitive].
func (p Length) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return fill(g, out[0], dtype.ValueOf(in[0].Shape[position(p.Axis, len(in[0].Shape))]))
}

// Traits states the primitive's [Traits].
func (Length) Traits() Traits { return plain | Measures }

// Fuses implements [Fuser].
func (Length) Fuses(i int) bool { return i == 0 }
