// Package primitive defines the operations of which graphs are made, and holds the built-in ones.
//
// A primitive is a struct whose exported fields are its whole state. It sees views, never graph nodes. To
// add one, implement [Primitive], pass it to [Register], and give it to array.Apply. The built-in ones use
// nothing else. Most programs reach them through package ops, which adds defaults and promotion.
package primitive

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
)

// A Primitive computes one or more arrays from others. Its methods are called from many goroutines, and
// must not keep the slices that they are given, or modify any shape or strides.
type Primitive interface {
	// Infer returns the specs of the outputs, or why the inputs or the fields are invalid. It is the only
	// check that they get. It may overwrite in, and return it.
	Infer(in []backend.Spec) ([]backend.Spec, error)

	// EvalCPU computes out from in, which it must not write. Unless its [Traits] say otherwise, every view
	// is row-major, out is zeroed, and there is no call if every output is empty.
	EvalCPU(c *cpu.Context, in, out []backend.View) error

	// EvalGPU is EvalCPU for views in the memory of a GPU. It queues kernels, and does not wait for them.
	EvalGPU(g *gpu.Context, in, out []backend.View) error
}

// A Limited is a primitive that some GPUs cannot run.
type Limited interface {
	Primitive

	// CheckGPU returns why a device cannot run the primitive on the inputs, when its node is built.
	CheckGPU(caps gpu.Capabilities, in []backend.Spec) error
}

// Traits excuse the evaluator from chores. A primitive states them with a method Traits() Traits.
type Traits uint8

const (
	// Strided means that the kernel reads inputs of any layout, so that none is copied.
	Strided Traits = 1 << iota
	// Overwrites means that the kernel writes every element of its outputs, so that none is zeroed.
	Overwrites
	// Infallible means that no data make the kernel fail, so that no call site is recorded for it.
	Infallible
	// Validates means that the kernel checks its inputs, and so runs even if every output is empty.
	Validates
	// Measures means that the kernel reads only its inputs' shapes, so that it runs on the host wherever they are.
	Measures
)

// TraitsOf returns the traits that p states, if any.
func TraitsOf(p Primitive) Traits {
	if t, ok := p.(interface{ Traits() Traits }); ok {
		return t.Traits()
	}
	return 0
}

// A Pointwise is a primitive that applies one term to its inputs, which it broadcasts together. The evaluator
// joins such primitives into formulas, and computes those without calling their kernels.
type Pointwise interface {
	Primitive

	// Term returns the term, less its DType and Args.
	Term() backend.Term
}

// A Fuser is a [Strided] primitive whose kernels take views that have a [backend.Formula].
type Fuser interface {
	Primitive

	// Fuses reports whether input i may be such a view.
	Fuses(i int) bool
}

// A Viewer is a primitive with one output that can share the memory of its first input.
type Viewer interface {
	Primitive

	// View returns the layout in the input's buffer of an output that has the given shape and is not
	// empty. If there is no such layout, it returns false, and the primitive's kernel is used.
	View(in backend.Layout, shape []int) (backend.Layout, bool)
}
