package primitive

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Extreme]("Extreme") }

// Extreme gives the first NaN, or else the first least or greatest element, over axes of its input. Its second
// output is that element's Uint32 position, in the row-major order of those axes.
type Extreme struct {
	Op   backend.Op // Minimum or Maximum
	Over Axes
}

// Infer implements [Primitive].
func (p Extreme) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 1); err != nil {
		return nil, err
	}
	axes, shape, err := p.Over.resolve(in[0].Shape)
	switch {
	case err != nil:
	case !isExtreme(p.Op):
		err = fmt.Errorf("%w: %v is neither Minimum nor Maximum", backend.ErrValue, p.Op)
	case uint64(axes.Size(in[0].Shape)) > math.MaxUint32:
		err = fmt.Errorf("%w: %d elements are more than MaxUint32", backend.ErrShape, axes.Size(in[0].Shape))
	default:
		err = checkNotEmpty(in[0].Shape, axes)
	}
	if err != nil {
		return nil, err
	}
	return append(in[:0], backend.Spec{DType: in[0].DType, Shape: shape}, backend.Spec{DType: dtype.Uint32, Shape: shape}), nil
}

// EvalCPU implements [Primitive].
func (p Extreme) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.Extreme(out[0], out[1], in[0], p.Op, p.Over.set(len(in[0].Shape)))
}

// EvalGPU implements [Primitive].
func (p Extreme) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.Extreme(out[0], out[1], in[0], p.Op, p.Over.set(len(in[0].Shape)))
}

// Traits states the primitive's [Traits].
func (Extreme) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (Extreme) Fuses(i int) bool { return i == 0 }
