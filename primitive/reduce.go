package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Reduce]("Reduce") }

// Reduce folds axes of its first input, as a [backend.Reduction] does. Sums and products have the type that
// [Total] gives. Where there is nothing to fold, they are 0 and 1, and an extreme is an error.
type Reduce struct {
	Op   backend.Op // Add, Multiply, Minimum or Maximum
	Over Axes
	Init bool // whether a second input, which broadcasts to the result, comes before the elements
}

// Infer implements [Primitive].
func (p Reduce) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 1+optional(p.Init)); err != nil {
		return nil, err
	}
	d, err := foldedType(p.Op, in[0].DType)
	if err != nil {
		return nil, err
	}
	axes, shape, err := p.Over.resolve(in[0].Shape)
	switch {
	case err != nil:
	case p.Init:
		err = checkBroadcast("Init", in[1], backend.Spec{DType: d, Shape: shape})
	case isExtreme(p.Op):
		err = checkNotEmpty(in[0].Shape, axes)
	}
	if err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: d, Shape: shape})
}

// EvalCPU implements [Primitive].
func (p Reduce) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Reduce) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Reduce) eval(k kernels, in, out []backend.View) error {
	r := backend.Reduction{Op: p.Op, Axes: p.Over.set(len(in[0].Shape))}
	if p.Init {
		r.Init = broadcastView(in[1], out[0].Shape)
	}
	switch {
	case in[0].Size() > 0:
		return k.Reduce(out[0], in[0], r)
	case p.Init:
		return k.Copy(out[0], *r.Init)
	default:
		return fill(k, out[0], neutral(p.Op, out[0].DType))
	}
}

// Traits states the primitive's [Traits].
func (Reduce) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (Reduce) Fuses(i int) bool { return i == 0 }

// CheckGPU implements [Limited].
func (p Reduce) CheckGPU(caps gpu.Capabilities, in []backend.Spec) error {
	return checkFold(p.Op, caps, in)
}
