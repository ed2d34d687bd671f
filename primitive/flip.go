package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Flip]("Flip") }

// Flip reverses its input along one axis.
type Flip struct {
	Axis int
}

// Infer implements [Primitive].
func (p Flip) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if _, err := checkAxis(in, 1, p.Axis); err != nil {
		return nil, err
	}
	return one(in, in[0])
}

// View implements [Viewer].
func (p Flip) View(in backend.Layout, shape []int) (backend.Layout, bool) {
	in.Shape = shape
	return in.Flip(position(p.Axis, len(shape))), true
}

// EvalCPU implements [Primitive].
func (p Flip) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return copyView(c, p, in[0], out[0])
}

// EvalGPU implements [Primitive].
func (p Flip) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return copyView(g, p, in[0], out[0])
}

// Traits states the primitive's [Traits].
func (Flip) Traits() Traits { return plain }
