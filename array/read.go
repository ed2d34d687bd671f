package array

import (
	"context"
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
	"example.com/ordo/primitive"
)

// ToSlice evaluates a and returns its elements in row-major order, in a slice that the caller owns.
// T must be a's element type.
func ToSlice[T Elem](a *Array) ([]T, error) {
	v, size, err := readable(a, dtype.Of[T]())
	if err != nil {
		return nil, err
	}
	dst, err := mem.Alloc(size * mem.SizeOf[T]())
	if err != nil {
		return nil, located(err, "", nil)
	}
	if err := read(dst, v); err != nil {
		return nil, err
	}
	if size == 0 {
		return []T{}, nil
	}
	return mem.As[T](dst), nil
}

// CopyTo is [ToSlice] into dst, whose length must be a's size. It computes straight into dst, unless a
// depends on a [Borrow] of the same memory, which is then written only once the whole result is known.
// Otherwise an error that depends on data may leave dst partly written.
func CopyTo[T Elem](dst []T, a *Array) error {
	v, size, err := readable(a, dtype.Of[T]())
	if err != nil {
		return err
	}
	if len(dst) != size {
		return located(fmt.Errorf("%w: dst has %d elements, and the array is %v", backend.ErrShape, len(dst), v.view.Shape), "", nil)
	}
	return read(mem.As[byte](dst), v)
}

// Item evaluates a, which must have exactly one element, and returns that. T must be a's element type.
func Item[T Elem](a *Array) (T, error) {
	var item, zero T
	v, size, err := readable(a, dtype.Of[T]())
	if err != nil {
		return zero, err
	}
	if size != 1 {
		return zero, located(fmt.Errorf("%w: %v is not one element", backend.ErrShape, v.view.Shape), "", nil)
	}
	if err := read(mem.Bytes(&item), v); err != nil {
		return zero, err
	}
	return item, nil
}

// readable returns a's value and size, or why it cannot be read as elements of type d.
func readable(a *Array, d dtype.DType) (v *value, size int, err error) {
	v = a.load()
	if err := v.unreadable(); err != nil {
		return nil, 0, err
	}
	if v.view.DType != d {
		return nil, 0, located(fmt.Errorf("%w: the array is %v, not %v", backend.ErrDType, v.view.DType, d), "", nil)
	}
	return v, backend.Size(v.view.Shape), nil
}

// read evaluates v into dst.
func read(dst []byte, v *value) error {
	e := newEvaluation(context.Background())
	defer e.close()
	if n := v.producer.Load(); n != nil && n.isLoneKernel(dst) && !n.planned.Swap(true) {
		return e.runAlone(n, dst)
	}
	if err := e.plan(false, v); err != nil {
		return err
	}
	if !e.reads(dst) {
		return e.runInto(dst)
	}

	// Writing dst changes the input, after which v could not be computed again.
	if len(e.steps) > 0 {
		e.steps[len(e.steps)-1].keep = true
	}
	staging, err := mem.Get(len(dst))
	if err != nil {
		return located(err, "", nil)
	}
	defer mem.Put(staging)
	if err := e.runInto(staging.Bytes); err != nil {
		return err
	}
	copy(dst, staging.Bytes)
	return nil
}

// isLoneKernel reports whether one kernel on ready inputs can compute n into dst. That is the most common
// graph, and on small arrays a plan would take longer than it does.
func (n *node) isLoneKernel(dst []byte) bool {
	if _, ok := n.primitive.(primitive.Viewer); ok || n.primitive == nil || len(n.outputs) != 1 || n.gpu() != nil {
		return false
	}
	for _, v := range n.inputs {
		if v.producer.Load() != nil || mem.Overlap(v.view.Buffer.Bytes, dst) {
			return false
		}
	}
	return true
}

func (e *evaluation) runAlone(n *node, dst []byte) error {
	for _, v := range n.inputs {
		e.views = append(e.views, v.view)
	}
	e.views = append(e.views, e.viewOf(dst, &n.outputs[0].view))
	if err := e.invoke(n, n.primitive); err != nil {
		return e.fail(n, err)
	}
	return nil
}

// viewOf returns dst as a row-major view with the type and shape of like.
func (e *evaluation) viewOf(dst []byte, like *backend.View) backend.View {
	e.result.Bytes = dst
	return backend.View{Buffer: &e.result, DType: like.DType, Layout: backend.RowMajor(like.Shape)}
}

// reads reports whether any input of the plan is in the given memory.
func (e *evaluation) reads(memory []byte) bool {
	for i := range e.slots {
		if b := e.slots[i].view.Buffer; b != nil && mem.Overlap(b.Bytes, memory) {
			return true
		}
	}
	return false
}

// runInto runs a plan that has one root, and leaves the root's elements in dst.
func (e *evaluation) runInto(dst []byte) error {
	e.result.Bytes = dst
	root := &e.slots[e.edges[0]].view
	if err := e.run(context.Background()); err != nil || root.Buffer == &e.result {
		return err
	}
	// The root is kept, is a view, or is on a GPU.
	if err := e.copy(e.viewOf(dst, root), *root); err != nil {
		return located(err, "", nil)
	}
	return nil
}
