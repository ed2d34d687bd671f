// Package export records a Go function on arrays as a graph, which can be saved, loaded by another program,
// and called on any device.
//
// A saved function is a safetensors file. Its constants are the tensors, and its graph is in the metadata.
// It holds no code and names no device: the program that loads it must have registered every primitive
// that it uses, as it has the built-in ones.
package export

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

// Any stands for a dimension that may have any length.
const Any = -1

// An Input describes an argument of a function.
type Input struct {
	Name  string // may be empty; no two others are the same
	DType dtype.DType
	Shape []int // a dimension may be Any
}

// A Function is a recorded graph. It never changes, and any number of goroutines may call it.
type Function struct {
	inputs   []Input
	graph    array.Graph
	example  int // a length of every open dimension at which the graph is valid
	metadata map[string]string

	// placed holds the constants for each GPU that the function has been called on.
	placed *sync.Map
}

// Inputs describes the arguments of f.
func (f *Function) Inputs() []Input { return cloneInputs(f.orZero().inputs) }

func cloneInputs(inputs []Input) []Input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i].Shape = append([]int{}, inputs[i].Shape...)
	}
	return inputs
}

// Outputs describes the results of f. A dimension that is seen to vary with the open ones is [Any].
func (f *Function) Outputs() []backend.Spec {
	f = f.orZero()
	outputs, _ := f.replay(uniform(f.example)) // which has succeeded before
	specs := make([]backend.Spec, len(outputs))
	for i, a := range outputs {
		specs[i] = backend.Spec{DType: a.DType(), Shape: a.Shape()}
	}
	for _, n := range []int{2 * f.example, 0, 2} {
		others, _ := f.replay(uniform(n))
		for i, a := range others {
			for axis, length := range a.Shape() {
				if shape := specs[i].Shape; axis < len(shape) && shape[axis] != length {
					shape[axis] = Any
				}
			}
		}
	}
	return specs
}

// Graph returns the steps and constants of f.
func (f *Function) Graph() array.Graph {
	g := f.orZero().graph
	g.Constants, g.Steps, g.Outputs = slices.Clone(g.Constants), slices.Clone(g.Steps), slices.Clone(g.Outputs)
	for i, c := range g.Constants {
		g.Constants[i] = c.Share()
	}
	for i := range g.Steps {
		g.Steps[i].Inputs = slices.Clone(g.Steps[i].Inputs)
	}
	return g
}

// Metadata returns the user's metadata.
func (f *Function) Metadata() map[string]string { return maps.Clone(f.orZero().metadata) }

// WithMetadata returns f with other metadata, which is saved with it. Keys that start with "ordo." are
// reserved, and make saving fail.
func (f *Function) WithMetadata(metadata map[string]string) *Function {
	g := *f.orZero()
	g.metadata = maps.Clone(metadata)
	return &g
}

// Call applies f to arrays that match its inputs. Like an op it computes nothing, and its results will be
// computed where its arguments are placed.
func (f *Function) Call(in ...*array.Array) ([]*array.Array, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(in) != len(f.inputs) {
		return nil, failf(backend.ErrValue, "%d arguments for %d inputs", len(in), len(f.inputs))
	}
	for i, a := range in {
		if err := f.inputs[i].accept(i, a); err != nil {
			return nil, err
		}
	}
	return apply(&f.graph, in, f.constantsFor(in))
}

func (f *Function) orZero() *Function {
	if f == nil {
		return new(Function)
	}
	return f
}

func (f *Function) check() error {
	if f.orZero().placed == nil {
		return failf(backend.ErrValue, "nil or zero function")
	}
	return nil
}

// accept returns an error unless a can be the i'th argument.
func (in *Input) accept(i int, a *array.Array) error {
	if err := a.Err(); err != nil {
		return err
	}
	if a.DType() != in.DType {
		return failf(backend.ErrDType, "input %d (%q) is %v, not %v", i, in.Name, a.DType(), in.DType)
	}
	if !slices.EqualFunc(in.Shape, a.Shape(), func(want, got int) bool { return want == Any || want == got }) {
		return failf(backend.ErrShape, "input %d (%q) is %v, not %v, where -1 is any length", i, in.Name, a.Shape(), in.Shape)
	}
	return nil
}

// constantsFor returns the constants to use with some arguments. If those are all on one GPU, the constants
// are copies that stay there, with any search index that they earn.
func (f *Function) constantsFor(in []*array.Array) []*array.Array {
	if len(in) == 0 {
		return f.graph.Constants
	}
	device := in[0].Device()
	if device == array.CPU || slices.ContainsFunc(in, func(a *array.Array) bool { return a.Device() != device }) {
		return f.graph.Constants
	}
	constants, ok := f.placed.Load(device)
	if !ok {
		copies := make([]*array.Array, len(f.graph.Constants))
		for i, c := range f.graph.Constants {
			if copies[i] = c; !staysOnHost(c, device) {
				copies[i] = c.To(device)
			}
		}
		constants, _ = f.placed.LoadOrStore(device, copies)
	}
	return constants.([]*array.Array)
}

// staysOnHost reports whether a constant is better left unplaced, as it was when it was traced. A kernel takes one
// element as a parameter, and the host can do a little Float64 arithmetic for a GPU that has none.
func staysOnHost(c *array.Array, device array.Device) bool {
	const few = 1024
	g, ok := device.(*gpu.Device)
	return c.Size() == 1 || ok && !g.Capabilities().Float64 && c.DType() == dtype.Float64 && c.Size() <= few
}

// apply builds a graph's steps on the given inputs and constants.
func apply(g *array.Graph, in, constants []*array.Array) ([]*array.Array, error) {
	values := make([]*array.Array, 0, len(in)+len(constants)+len(g.Steps))
	values = append(append(values, in...), constants...)
	args := make([]*array.Array, 0, 4)
	for i := range g.Steps {
		step := &g.Steps[i]
		args = args[:0]
		for _, input := range step.Inputs {
			args = append(args, values[input])
		}
		if step.Outputs == 1 {
			values = append(values, array.Apply(step.Primitive, args...))
		} else {
			values = append(values, array.ApplyMulti(step.Primitive, step.Outputs, args...)...)
		}
		if err := values[len(values)-1].Err(); err != nil {
			return nil, err
		}
	}
	outputs := make([]*array.Array, len(g.Outputs))
	for i, output := range g.Outputs {
		outputs[i] = values[output].Share()
	}
	return outputs, nil
}

// replay applies f to arrays that have shapes but no elements.
func (f *Function) replay(open lengths) ([]*array.Array, error) {
	in, err := standIns(new(array.Tracer), f.inputs, open)
	if err != nil {
		return nil, err
	}
	return apply(&f.graph, in, f.graph.Constants)
}

// failf returns an error that names the function that the program called, and where.
func failf(sentinel error, format string, args ...any) error {
	return array.Fail(fmt.Errorf("%w: %s", sentinel, fmt.Sprintf(format, args...))).Err()
}
