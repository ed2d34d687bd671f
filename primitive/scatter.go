package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

func init() { Register[Scatter]("Scatter") }

// Scatter is the inverse of [Take]. It gives its first input, with the elements at the indices in its second
// replaced by its third, which broadcasts to the shape that Take would give. Of equal indices the last wins.
type Scatter struct {
	Axis int
}

// Infer implements [Primitive].
func (p Scatter) Infer(in []backend.Spec) ([]backend.Spec, error) {
	return inferScatter(in, p.Axis)
}

// EvalCPU implements [Primitive].
func (p Scatter) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return scatter(c, in, out[0], p.Axis, 0)
}

// EvalGPU implements [Primitive].
func (p Scatter) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return scatter(g, in, out[0], p.Axis, 0)
}

// Traits states the primitive's [Traits].
func (Scatter) Traits() Traits { return Strided | Overwrites | Validates }

func inferScatter(in []backend.Spec, axis int) ([]backend.Spec, error) {
	if err := checkArity(in, 3); err != nil {
		return nil, err
	}
	taken, err := inferTake(in[:2], axis)
	if err == nil {
		err = taken.Check()
	}
	if err == nil {
		err = checkBroadcast("the update", in[2], taken)
	}
	if err != nil {
		return nil, err
	}
	return one(in, in[0])
}

func scatter(k kernels, in []backend.View, out backend.View, axis int, op backend.Op) error {
	if err := k.Copy(out, in[0]); err != nil {
		return err
	}
	axis = position(axis, len(out.Shape))
	return k.Scatter(out, in[1], *broadcastView(in[2], replaced(out.Shape, axis, in[1].Shape...)), axis, op)
}
