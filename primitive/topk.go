package primitive

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[TopK]("TopK") }

// TopK gives the first K elements of the descending sort along an axis, and then their Uint32 positions.
type TopK struct {
	Axis, K int
}

// Infer implements [Primitive].
func (p TopK) Infer(in []backend.Spec) ([]backend.Spec, error) {
	out, err := PartialSort{Axis: p.Axis, Stop: min(p.K, math.MaxInt-1)}.Infer(in)
	if err != nil {
		return nil, err
	}
	return append(out, backend.Spec{DType: dtype.Uint32, Shape: out[0].Shape}), nil
}

// EvalCPU implements [Primitive].
func (p TopK) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p TopK) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p TopK) eval(k kernels, in, out []backend.View) error {
	s := sorting(in[0], p.Axis, dtype.Descending, true)
	if err := k.PartialSort(out[1], in[0], s, 0); err != nil {
		return err
	}
	return takeAlong(k, out[0], in[0], out[1], s.Axis, backend.Clamped) // which spares a GPU the check
}

// Traits states the primitive's [Traits].
func (TopK) Traits() Traits { return plain }
