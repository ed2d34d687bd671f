package primitive

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

func init() { Register[Require]("Require") }

// Require gives its first input if its second, a 0-d Bool, is true. Otherwise it fails with [backend.ErrValue].
type Require struct {
	Problem string // what is wrong if it is false
}

// Infer implements [Primitive].
func (Require) Infer(in []backend.Spec) ([]backend.Spec, error) {
	if err := checkArity(in, 2); err != nil {
		return nil, err
	}
	if err := checkBroadcast("the condition", in[1], backend.Spec{DType: dtype.Bool}); err != nil {
		return nil, err
	}
	return one(in, in[0])
}

// EvalCPU implements [Primitive].
func (p Require) EvalCPU(c *cpu.Context, in, out []backend.View) error { return p.eval(c, in, out) }

// EvalGPU implements [Primitive].
func (p Require) EvalGPU(g *gpu.Context, in, out []backend.View) error { return p.eval(g, in, out) }

func (p Require) eval(k kernels, in, out []backend.View) error {
	if err := k.Require(in[1], func() error { return fmt.Errorf("%w: %s", backend.ErrValue, p.Problem) }); err != nil {
		return err
	}
	return k.Copy(out[0], in[0])
}

// Traits states the primitive's [Traits].
func (Require) Traits() Traits { return Strided | Overwrites | Validates }
