package primitive

import (
	"fmt"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// plain is the traits of a built-in primitive that is defined on all data.
const plain = Strided | Overwrites | Infallible

// kernels is the methods that the two contexts share, for primitives that prepare their views alike for both.
type kernels interface {
	Copy(out, in backend.View) error
	Require(ok backend.View, problem func() error) error
	Compute(out backend.View, f *backend.Formula) error
	Gather(out, starts, indices backend.View, l backend.Lookup) error
	Scatter(out, indices, updates backend.View, axis int, op backend.Op) error
	SearchSorted(out, sorted, values, sorter *backend.View, side backend.Side, order dtype.Order) error
	PartialSort(out, in backend.View, s backend.Sorting, start int) error
	Nth(out, in, ranks backend.View, s backend.Sorting) error
	Reduce(out, in backend.View, r backend.Reduction) error
	Scan(out, in backend.View, s backend.Scan) error
	Filter(out, in, words, fill backend.View, axis int) error
}

// compute sets out to one term of the inputs.
func compute(k kernels, t backend.Term, out backend.View, in ...backend.View) error {
	t.DType = out.DType
	return k.Compute(out, backend.Single(t, in...))
}

// fill sets every element of out to v, converted.
func fill(k kernels, out backend.View, v dtype.Value) error {
	element := mem.Bytes(new(complex128))[:v.DType().Size()]
	v.Store(element)
	return compute(k, backend.Term{Kind: backend.ConvertTerm}, out, backend.View{Buffer: &backend.Buffer{Bytes: element}, DType: v.DType()})
}

// checkArithmetic refuses to compute on float64 on a GPU that cannot.
func checkArithmetic(caps gpu.Capabilities, in []backend.Spec) error {
	for _, s := range in {
		if s.DType.Part() == dtype.Float64 && !caps.Float64 {
			return fmt.Errorf("%w: the device has no %v arithmetic; use AsType, or To(array.CPU)", backend.ErrDType, s.DType)
		}
	}
	return nil
}

// one returns the spec of a single output, in the memory of the inputs' specs.
func one(in []backend.Spec, spec backend.Spec) ([]backend.Spec, error) {
	return append(in[:0], spec), nil
}

func checkArity(in []backend.Spec, n int) error {
	if len(in) != n {
		return fmt.Errorf("%w: %d inputs, not %d", backend.ErrValue, len(in), n)
	}
	return nil
}

// checkAxis checks that there are n inputs, and returns the position of an axis of the first.
func checkAxis(in []backend.Spec, n, axis int) (int, error) {
	if err := checkArity(in, n); err != nil {
		return 0, err
	}
	return backend.Axis(axis, len(in[0].Shape))
}

// position is backend.Axis for an axis that Infer has checked.
func position(axis, rank int) int { return (axis + rank) % rank }

// axisSet returns whether each of rank axes is among the given ones, which must be distinct.
func axisSet(axes []int, rank int) ([]bool, error) {
	named := make([]bool, rank)
	for _, axis := range axes {
		axis, err := backend.Axis(axis, rank)
		if err != nil {
			return nil, err
		}
		if named[axis] {
			return nil, fmt.Errorf("%w: axes %v repeat axis %d", backend.ErrShape, axes, axis)
		}
		named[axis] = true
	}
	return named, nil
}

// broadcast checks that there are n inputs, and returns the shape to which they all broadcast.
func broadcast(in []backend.Spec, n int) (shape []int, err error) {
	err = checkArity(in, n)
	for i := 0; i < n && err == nil; i++ {
		shape, err = backend.Broadcast(shape, in[i].Shape)
	}
	return shape, err
}

// checkBroadcast checks that an input has the given type, and broadcasts to the given shape.
func checkBroadcast(what string, in, want backend.Spec) error {
	if in.DType != want.DType {
		return fmt.Errorf("%w: %s is %v, not %v", backend.ErrDType, what, in.DType, want.DType)
	}
	if shape, err := backend.Broadcast(in.Shape, want.Shape); err != nil || !slices.Equal(shape, want.Shape) {
		return fmt.Errorf("%w: %s, of shape %v, does not broadcast to %v", backend.ErrShape, what, in.Shape, want.Shape)
	}
	return nil
}

func broadcastView(v backend.View, shape []int) *backend.View {
	v.Layout = v.BroadcastTo(shape)
	return &v
}

// optional returns 1 for an input that a field says is there, and otherwise 0.
func optional(present bool) int {
	if present {
		return 1
	}
	return 0
}

// replaced returns shape with the given axes in place of one.
func replaced(shape []int, axis int, axes ...int) []int {
	return slices.Concat(shape[:axis], axes, shape[axis+1:])
}

func checkSameType(in []backend.Spec) error {
	for _, s := range in[1:] {
		if s.DType != in[0].DType {
			return fmt.Errorf("%w: %v and %v differ", backend.ErrDType, in[0].DType, s.DType)
		}
	}
	return nil
}

// copyView is the kernel of a Viewer that always has a view.
func copyView(k kernels, p Viewer, in, out backend.View) error {
	in.Layout, _ = p.View(in.Layout, out.Shape)
	return k.Copy(out, in)
}
