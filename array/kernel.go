package array

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/primitive"
)

// A kernel is the part of a primitive that computes.
type kernel interface {
	EvalCPU(c *cpu.Context, in, out []backend.View) error
	EvalGPU(g *gpu.Context, in, out []backend.View) error
}

// invoke runs a kernel for n on e.views, its inputs and then its outputs, after the chores that n's traits do
// not excuse.
func (e *evaluation) invoke(n *node, k kernel) (err error) {
	inputs := len(e.views) - len(n.outputs)
	in, out := e.views[:inputs:inputs], e.views[inputs:]
	needed := n.traits&primitive.Validates != 0
	for i := range out {
		needed = needed || backend.Size(out[i].Shape) > 0
	}
	if !needed {
		return nil
	}

	device := n.gpu()
	for i := range in {
		switch v := &in[i]; {
		case n.traits&primitive.Measures != 0:
		case v.Formula != nil:
			err = e.bring(device, v.Formula)
		case n.traits&primitive.Strided == 0 && !v.IsRowMajor():
			*v, err = e.pack(device, *v)
		case gpuOf(v) != device:
			*v, err = e.move(e.temporary(), device, *v, false)
		}
		if err != nil {
			return err
		}
	}
	if device != nil {
		return e.invokeGPU(device, n, k, in, out)
	}
	if n.traits&primitive.Overwrites == 0 {
		for i := range out {
			clear(out[i].Buffer.Bytes)
		}
	}
	return k.EvalCPU(&e.cpu, in, out)
}

// bring moves a formula's inputs to a device, except those that its kernel can take as parameters.
func (e *evaluation) bring(device *gpu.Device, f *backend.Formula) (err error) {
	for i := 0; i < len(f.Inputs) && err == nil; i++ {
		if v := &f.Inputs[i]; gpuOf(v) != device && (gpuOf(v) != nil || v.Size() != 1) {
			*v, err = e.move(e.temporary(), device, *v, false)
		}
	}
	return err
}

func (e *evaluation) invokeGPU(device *gpu.Device, n *node, k kernel, in, out []backend.View) error {
	faults, err := device.Run(func(g *gpu.Context) error {
		for i := 0; i < len(out) && n.traits&primitive.Overwrites == 0; i++ {
			if err := g.Fill(gpu.Whole(out[i]), 0); err != nil {
				return err
			}
		}
		return k.EvalGPU(g, in, out)
	})
	for _, f := range faults {
		e.faults = append(e.faults, fault{f, n})
	}
	if err == nil && len(e.faults) >= maxFaults {
		return e.checkFaults()
	}
	return err
}

// maxFaults is how many flags may pile up, each in device memory, before an evaluation waits to read them.
const maxFaults = 1024

// A fault is an error that a node's kernel may have found on a GPU.
type fault struct {
	gpu.Fault
	node *node
}

// checkFaults waits for the kernels that can fail, and returns the first one's error. No result is read or
// kept before that, since it might be computed from garbage.
func (e *evaluation) checkFaults() (first error) {
	for _, f := range e.faults {
		if first != nil {
			f.Discard()
		} else if err := f.Check(); err != nil {
			first = e.fail(f.node, err)
		}
	}
	e.faults = emptied(e.faults)
	return first
}
