package primitive

import (
	"fmt"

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
	axis, err := checkRows(in, 1, p.Axis, dtype.Descending)
	if err != nil {
		return nil, err
	}
	if n := in[0].Shape[axis]; p.K < 0 || p.K > n {
		return nil, fmt.Errorf("%w: cannot take %d of %d elements", backend.ErrShape, p.K, n)
	}
	shape := replaced(in[0].Shape, axis, p.K)
	return append(in[:0], backend.Spec{DType: in[0].DType, Shape: shape}, backend.Spec{DType: dtype.Uint32, Shape: shape}), nil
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
