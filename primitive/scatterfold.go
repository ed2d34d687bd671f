package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[ScatterFold]("ScatterFold") }

// ScatterFold is [Scatter], but folds each element and its updates together, in order.
type ScatterFold struct {
	Op   backend.Op // Add, Minimum or Maximum
	Axis int
}

// Infer implements [Primitive].
func (p ScatterFold) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if p.Op != backend.Add && !isExtreme(p.Op) {
		return nil, fmt.Errorf("%w: cannot scatter with %v", backend.ErrValue, p.Op)
	}
	return inferScatter(in, p.Axis)
}

// EvalCPU implements [Primitive].
func (p ScatterFold) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return scatter(c, in, out[0], p.Axis, p.Op)
}

// EvalGPU implements [Primitive].
func (p ScatterFold) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return scatter(g, in, out[0], p.Axis, p.Op)
}

// Traits states the primitive's [Traits].
func (ScatterFold) Traits() Traits { return Strided | Overwrites | Validates }

// CheckGPU implements [Limited].
func (p ScatterFold) CheckGPU(caps gpu.Capabilities, in []backend.Spec) error {
	return checkFold(p.Op, caps, in)
}
