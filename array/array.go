// Package array provides Ordo's lazy array.
//
// An [Array] is a node of a graph. Making one checks its inputs and fixes its shape and type, but computes
// nothing until [Eval], [ToSlice], [CopyTo], [Item] or String asks. (Arithmetic on single elements that are
// ready is cheaper than a node, and is done at once.) Package ops builds the graphs.
//
// # Errors
//
// Errors are sticky. A bad op returns an array that carries an [*Error], later ops pass it on, and every
// reader returns it, so a program checks once, where it reads. No input makes this package panic.
//
// # Sharing and memory
//
// Arrays are immutable, and any number of goroutines may share them, while they are being evaluated too.
//
// Arrays given to Eval keep their result and drop their inputs. Every other node is a temporary, whose
// memory is reused after its last use. If a later evaluation needs such a node again, it computes it once
// more and keeps it then.
package array

import (
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// ErrReleased reports the use of an array after [Array.Release].
var ErrReleased = errors.New("array is released")

// An Array is an immutable n-dimensional array that is computed when it is first read. A nil or zero
// Array carries an error.
type Array struct {
	// Graphs point to the value and not to this handle, so that releasing the handle cannot harm them.
	value atomic.Pointer[value]
}

// A value is an array's place in a graph.
type value struct {
	// The type and shape never change. The rest of the view is valid once producer is nil.
	view      backend.View
	producer  atomic.Pointer[node]
	placement placement
	output    int    // which of the producer's outputs this is
	length    [1]int // room for the shape of a vector
}

// setSpec gives v a type, and a shape of its own, which keeps no other value alive.
func (v *value) setSpec(d dtype.DType, shape ...int) {
	v.view.DType, v.view.Shape = d, append(v.length[:0], shape...)
}

// spec is safe to call while another goroutine is keeping v, as the methods of its view are not.
func (v *value) spec() backend.Spec { return backend.Spec{DType: v.view.DType, Shape: v.view.Shape} }

// failed returns a value whose producer has failed with err.
func failed(err *Error) *value {
	n, v := new(node), new(value)
	n.err.Store(err)
	v.producer.Store(n)
	return v
}

// These errors have no place of their own. They take that of each call that meets them.
var (
	errReleased = &Error{Err: ErrReleased}
	errUnmade   = &Error{Err: fmt.Errorf("%w: nil or zero array", backend.ErrValue)}
)

var unmade = failed(errUnmade)

func newArray(v *value) *Array {
	a := new(Array)
	a.value.Store(v)
	return a
}

func (a *Array) load() *value {
	if a != nil {
		if v := a.value.Load(); v != nil {
			return v
		}
	}
	return unmade
}

// failure returns the error that v is known to carry, or nil.
func (v *value) failure() error {
	n := v.producer.Load()
	if n == nil {
		return nil
	}
	switch err := n.err.Load(); err {
	case nil:
		return nil
	case errReleased, errUnmade:
		return located(err.Err, "", nil)
	default:
		return err
	}
}

// Err returns the error that a carries, or nil. It evaluates nothing, so an error that depends on data
// appears only after an attempt to read a.
func (a *Array) Err() error { return a.load().failure() }

// Shape returns the length of each axis. It is nil for an array that could not be made.
func (a *Array) Shape() []int {
	if v := a.load(); v.view.DType != 0 {
		v.measure()
		return append([]int{}, v.view.Shape...)
	}
	return nil
}

// Rank returns the number of axes.
func (a *Array) Rank() int { return len(a.load().view.Shape) }

// DType returns the type of the elements. It is invalid for an array that could not be made.
func (a *Array) DType() dtype.DType { return a.load().view.DType }

// Size returns the number of elements. It is 0 for an array that could not be made.
func (a *Array) Size() int {
	if v := a.load(); v.view.DType != 0 {
		v.measure()
		return backend.Size(v.view.Shape)
	}
	return 0
}

// Release gives up a's hold on its inputs and on Ordo's memory, which the garbage collector would otherwise do
// once a is unreachable. On a GPU it also tells the allocator that a collection is worthwhile. Arrays already
// built from a are unaffected. Any other use of a gives
// [ErrReleased].
func (a *Array) Release() {
	if v := a.load(); v.view.DType != 0 {
		released := failed(errReleased)
		released.setSpec(v.view.DType, v.view.Shape...)
		released.placement, released.producer.Load().tracer = v.placement, v.tracer()
		a.value.Store(released)
		if device := gpuAt(v.placement); device != nil && v.producer.Load() == nil {
			device.Expect(v.view.Buffer.Allocation)
		}
	}
}

// Share returns a second handle to the same array, which is released separately. An op that has nothing to
// do returns one in place of its argument.
func (a *Array) Share() *Array {
	v := a.load()
	if err := v.failure(); err != nil {
		return Fail(err)
	}
	return newArray(v)
}
