package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Nth]("Nth") }

// Nth is [Take] from its first input as [Sort] would order it, without the sort. Its second input holds ranks.
type Nth struct {
	Axis  int
	Order dtype.Order
}

// Infer implements [Primitive].
func (p Nth) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if _, err := checkRows(in, 2, p.Axis, p.Order); err != nil {
		return nil, err
	}
	return Take{p.Axis}.Infer(in)
}

// EvalCPU implements [Primitive].
func (p Nth) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Nth) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Nth) eval(k kernels, in, out []backend.View) error {
	s, result := sorting(in[0], p.Axis, p.Order, false), out[0]
	result.Layout = backend.RowMajor(replaced(in[0].Shape, s.Axis, in[1].Size()))
	return k.Nth(result, in[0], in[1], s)
}

// Traits states the primitive's [Traits].
func (Nth) Traits() Traits { return Strided | Overwrites | Validates }
