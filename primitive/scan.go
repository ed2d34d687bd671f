package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Scan]("Scan") }

// Scan folds each prefix of each row along an axis of its first input, in the type that [Reduce] would give.
type Scan struct {
	Op        backend.Op // Add, Multiply, Minimum or Maximum
	Axis      int
	Exclusive bool // whether a prefix leaves out its own element
	Reverse   bool // whether rows start at their last element
	Init      bool // whether a second input, which broadcasts to the shape without the axis, comes first
}

// Infer implements [Primitive].
func (p Scan) Infer(in []backend.Spec) ([]backend.Spec, error) {
	axis, err := checkAxis(in, 1+optional(p.Init), p.Axis)
	if err != nil {
		return nil, err
	}
	d, err := foldedType(p.Op, in[0].DType)
	if err == nil && p.Init {
		err = checkBroadcast("Init", in[1], backend.Spec{DType: d, Shape: replaced(in[0].Shape, axis)})
	}
	if err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: d, Shape: in[0].Shape})
}

// EvalCPU implements [Primitive].
func (p Scan) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Scan) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Scan) eval(k kernels, in, out []backend.View) error {
	dst, src := out[0], in[0]
	s := backend.Scan{Op: p.Op, Axis: position(p.Axis, len(dst.Shape))}
	if p.Init {
		s.Init = broadcastView(in[1], replaced(dst.Shape, s.Axis))
	}
	if p.Reverse {
		dst.Layout, src = dst.Flip(s.Axis), src.Arrange(func(l backend.Layout) backend.Layout { return l.Flip(s.Axis) })
	}
	if !p.Exclusive {
		return k.Scan(dst, src, s)
	}

	// An exclusive scan is a first element, and then the inclusive scan of all elements but the last.
	n, first := dst.Shape[s.Axis], dst
	first.Layout = dst.Without(s.Axis)
	var err error
	if p.Init {
		err = k.Copy(first, *s.Init)
	} else {
		err = fill(k, first, neutral(p.Op, dst.DType))
	}
	if err != nil || n == 1 {
		return err
	}
	dst.Layout = dst.Cut(s.Axis, 1, n)
	return k.Scan(dst, src.Arrange(func(l backend.Layout) backend.Layout { return l.Cut(s.Axis, 0, n-1) }), s)
}

// Traits states the primitive's [Traits].
func (Scan) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (Scan) Fuses(i int) bool { return i == 0 }

// CheckGPU implements [Limited].
func (p Scan) CheckGPU(caps gpu.Capabilities, in []backend.Spec) error {
	return checkFold(p.Op, caps, in)
}
