package primitive

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Mean]("Mean") }

// Mean averages axes of its input. Bool and integers give Float64, and no elements give NaN.
type Mean struct {
	Over Axes
}

// Infer implements [Primitive].
func (p Mean) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 1); err != nil {
		return nil, err
	}
	_, shape, err := p.Over.resolve(in[0].Shape)
	if err != nil {
		return nil, err
	}
	return one(in, backend.Spec{DType: meanType(in[0].DType), Shape: shape})
}

// EvalCPU implements [Primitive].
func (p Mean) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Mean) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Mean) eval(k kernels, in, out []backend.View) error {
	if in[0].Size() == 0 {
		return fill(k, out[0], dtype.ValueOf(complex(math.NaN(), math.NaN())))
	}
	return k.Reduce(out[0], in[0], backend.Reduction{Op: backend.Add, Axes: p.Over.set(len(in[0].Shape)), Mean: true})
}

// Traits states the primitive's [Traits].
func (Mean) Traits() Traits { return plain }

// Fuses implements [Fuser].
func (Mean) Fuses(i int) bool { return i == 0 }

// CheckGPU implements [Limited].
func (Mean) CheckGPU(caps gpu.Capabilities, in []backend.Spec) error {
	if len(in) == 0 {
		return nil // which Infer refuses
	}
	return checkArithmetic(caps, []backend.Spec{{DType: meanType(in[0].DType)}})
}

func meanType(d dtype.DType) dtype.DType {
	if d.Is(dtype.Inexact) {
		return d
	}
	return dtype.Float64
}
