package array

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/primitive"
)

// A node is an application of a primitive. Only its atomic fields change. When its outputs are kept they
// let go of it, and so of all that it depends on.
type node struct {
	primitive primitive.Primitive // nil for a copy to another device, and for a tracer's input
	inputs    []*value
	outputs   []*value
	site      *site   // nil for a small node that no data can make fail
	tracer    *Tracer // on whose inputs it depends, if any
	depth     int     // the length of the longest chain of nodes that ends here

	err     atomic.Pointer[Error]         // what the data made this node, or one that it needs, fail with
	claim   atomic.Pointer[chan struct{}] // held while the outputs are being computed to be kept
	uses    atomic.Uint32                 // as an input, counted as far as 2
	planned atomic.Bool                   // by any evaluation
	traits  primitive.Traits

	edges [3]*value // room for the inputs and outputs of most nodes
}

// Apply returns the output of a registered primitive that has exactly one.
func Apply(p primitive.Primitive, inputs ...*Array) *Array {
	if a := computeNow(p, inputs); a != nil {
		return a
	}
	n, err := newNode(p, 1, inputs)
	if err != nil {
		return Fail(err)
	}
	return newArray(n.outputs[0])
}

// ApplyMulti returns the outputs of a registered primitive that has the given number of them. If anything
// is wrong, it returns that many arrays that carry the error, or one if the number is not from 1 to 65536.
func ApplyMulti(p primitive.Primitive, outputs int, inputs ...*Array) []*Array {
	n, err := newNode(p, outputs, inputs)
	if err != nil && (outputs < 1 || outputs > 1<<16) {
		outputs = 1
	}
	arrays := make([]*Array, outputs)
	for i := range arrays {
		switch {
		case err == nil:
			arrays[i] = newArray(n.outputs[i])
		case i == 0:
			arrays[i] = Fail(err)
		default:
			arrays[i] = newArray(arrays[0].load())
		}
	}
	return arrays
}

// specLists recycles the argument of Infer.
var specLists = sync.Pool{New: func() any { return new([]backend.Spec) }}

func putSpecs(list *[]backend.Spec) {
	*list = emptied(*list)
	specLists.Put(list)
}

func newNode(p primitive.Primitive, outputs int, inputs []*Array) (*node, error) {
	name, ok := primitive.Name(p)
	if !ok {
		return nil, fmt.Errorf("%w: %T is not a registered primitive", backend.ErrValue, p)
	}

	n := &node{primitive: p, traits: primitive.TraitsOf(p)}
	edges := n.edges[:0]
	list := specLists.Get().(*[]backend.Spec)
	defer putSpecs(list)
	for _, a := range inputs {
		v := a.load()
		if err := v.failure(); err != nil {
			return nil, err
		}
		edges, *list = append(edges, v), append(*list, v.spec())
	}

	var (
		place placement
		specs []backend.Spec
		err   error
	)
	if n.traits&primitive.Measures == 0 {
		place, err = placeOf(p, edges, *list)
	}
	if err == nil {
		specs, err = p.Infer(*list)
	}
	if err == nil && (len(specs) != outputs || outputs < 1) {
		err = fmt.Errorf("%w: %d outputs, not %d", backend.ErrValue, len(specs), outputs)
	}
	for i := 0; i < len(specs) && err == nil; i++ {
		err = specs[i].Check()
	}
	if err != nil {
		return nil, located(err, name, nil)
	}

	n.link(edges, specs, place)
	// Any allocation may fail too, and beside a large one the look at the stack costs nothing.
	if n.traits&primitive.Infallible == 0 || specs[0].Bytes() >= 1<<20 {
		n.site = here()
	}
	return n, nil
}

// link gives n its inputs, and new outputs with the given specs.
func (n *node) link(inputs []*value, specs []backend.Spec, place placement) {
	for _, v := range inputs {
		if producer := v.producer.Load(); producer != nil {
			n.depth, n.tracer = max(n.depth, producer.depth), cmp.Or(n.tracer, producer.tracer)
			if producer.uses.Load() < 2 {
				producer.uses.Add(1)
			}
		}
	}
	n.depth++

	edges := inputs
	for i := range specs {
		v := &value{output: i, placement: place}
		v.setSpec(specs[i].DType, specs[i].Shape...)
		v.producer.Store(n)
		edges = append(edges, v)
	}
	n.inputs, n.outputs = edges[:len(inputs)], edges[len(inputs):]
}

// gpu returns the GPU that n runs on, or nil.
func (n *node) gpu() *gpu.Device { return gpuAt(n.outputs[0].placement) }

// kept reports whether n's outputs hold their results.
func (n *node) kept() bool { return n.outputs[len(n.outputs)-1].producer.Load() == nil }

// lock waits until no other goroutine is computing n to keep it. A goroutine holds one claim at a time,
// for one kernel, so none can wait for another in a cycle.
func (n *node) lock(ctx context.Context) error {
	mine := make(chan struct{})
	for !n.claim.CompareAndSwap(nil, &mine) {
		if theirs := n.claim.Load(); theirs != nil {
			select {
			case <-*theirs:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

func (n *node) unlock() { close(*n.claim.Swap(nil)) }
