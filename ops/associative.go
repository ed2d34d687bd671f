package ops

import (
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// A Combiner is an associative operator, for [Reduce] and [Scan]. It need not commute, or have a neutral
// element. It is given two arrays of one shape and type, and returns a third like them.
//
// Their first axis runs over many pairs, which it must treat apart, and x holds the earlier of each. Their other
// axes are those that are not being folded, so an element may be a whole row or matrix.
type Combiner func(x, y *array.Array) *array.Array

// Reduce folds a with an operator, in a balanced tree that keeps the elements' row-major order. It takes
// [Sum]'s options. To fold axes that have no elements it needs [Init].
//
// The tree depends on a's shape, so a traced function cannot fold a dimension that is left open.
func Reduce(a *array.Array, f Combiner, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, reduceOptions)
	if failed != nil {
		return firstFailure(a, failed)
	}
	// The built-in reduction checks the axes and gives the shape. It is never evaluated.
	like := array.Apply(primitive.Reduce{Op: backend.Add, Over: o.over()}, AsType(a, dtype.Bool))
	if like.Err() != nil {
		return like
	}
	x, kept := foldedFirst(a, o.over())
	if o.has(initOption) {
		x = prepend(x, o.init, like.Shape(), kept)
	}
	if x.Err() == nil && x.Shape()[0] == 0 {
		return failf(backend.ErrShape, "the reduced axes of %v have no elements, and there is no Init", a.Shape())
	}
	for x.Err() == nil && x.Shape()[0] > 1 {
		n := x.Shape()[0]
		pairs := f.combinePairs(x)
		if n%2 == 1 {
			pairs = Concatenate([]*array.Array{pairs, Slice(x, 0, -1, End, 1)}, 0)
		}
		x = pairs
	}
	return Reshape(x, like.Shape()...)
}

// Scan folds each prefix of each row of a along an axis with an operator, in time proportional to a's size. It
// takes [CumSum]'s options, and [Exclusive] needs [Init]. With [Reverse], x holds the elements that are nearer
// the end of the axis.
//
// As with [Reduce], a traced function cannot scan a dimension that is left open.
func Scan(a *array.Array, f Combiner, axis int, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, scanOptions)
	if failed == nil && o.has(exclusiveOption) && !o.has(initOption) {
		failed = failf(backend.ErrValue, "option Exclusive needs Init")
	}
	if failed != nil || a.Err() != nil {
		return firstFailure(a, failed)
	}
	axis, err := backend.Axis(axis, a.Rank())
	if err != nil {
		return array.Fail(err)
	}
	x, kept := foldedFirst(a, primitive.Axes{List: []int{axis}})
	if o.has(reverseOption) {
		x = Flip(x, 0)
	}
	switch {
	case o.has(exclusiveOption):
		x = f.scan(Slice(prepend(x, o.init, kept, kept), 0, 0, -1, 1))
	case o.has(initOption):
		x = Slice(f.scan(prepend(x, o.init, kept, kept)), 0, 1, End, 1)
	default:
		x = f.scan(x)
	}
	if o.has(reverseOption) {
		x = Flip(x, 0)
	}
	var back []int
	for i := range kept {
		back = append(back, i+1)
	}
	return Transpose(x, slices.Insert(back, axis, 0)...)
}

// foldedFirst returns a with the given valid axes merged into a first one, and the lengths of the others.
func foldedFirst(a *array.Array, over primitive.Axes) (_ *array.Array, kept []int) {
	var first, rest []int
	n, shape := 1, a.Shape()
	for axis, length := range shape {
		if over.All || slices.Contains(over.List, axis) || slices.Contains(over.List, axis-len(shape)) {
			first, n = append(first, axis), n*length
		} else {
			rest, kept = append(rest, axis), append(kept, length)
		}
	}
	if a = Transpose(a, append(first, rest...)...); len(first) == 1 {
		return a, kept
	}
	return Reshape(a, append([]int{n}, kept...)...), kept
}

// prepend puts init, broadcast to a shape and then reshaped to that of an element, before the elements of x.
func prepend(x *array.Array, init Operand, shape, element []int) *array.Array {
	elements, first := parse(x), parse(init)
	d := promote(elements, first)
	row := Reshape(BroadcastTo(first.as(d), shape...), append([]int{1}, element...)...)
	return Concatenate([]*array.Array{row, x}, 0)
}

// combine calls f, and checks what it returns.
func (f Combiner) combine(x, y *array.Array) *array.Array {
	if f == nil {
		return failf(backend.ErrValue, "nil operator")
	}
	d, shape := x.DType(), x.Shape() // f may release x
	switch z := f(x, y); {
	case z.Err() != nil:
		return array.Fail(z.Err())
	case z.DType() != d:
		return failf(backend.ErrDType, "the operator turns %v into %v", d, z.DType())
	case !slices.Equal(z.Shape(), shape):
		return failf(backend.ErrShape, "the operator turns %v into %v", shape, z.Shape())
	default:
		return z
	}
}

// combinePairs combines elements 0 and 1 along the first axis, then 2 and 3, and so on.
func (f Combiner) combinePairs(x *array.Array) *array.Array {
	return f.combine(Slice(x, 0, 0, -1, 2), Slice(x, 0, 1, End, 2))
}

// scan folds the prefixes along the first axis. Those that end at odd positions are the prefixes of the pairs,
// and each of the others takes one more element.
func (f Combiner) scan(x *array.Array) *array.Array {
	shape := x.Shape()
	if x.Err() != nil || shape[0] < 2 {
		return x
	}
	n, odd := shape[0], f.scan(f.combinePairs(x))
	if odd.Err() != nil {
		return odd
	}
	parts := []*array.Array{Slice(x, 0, 0, 1, 1)}
	if followed := (n - 1) / 2; followed > 0 {
		even := f.combine(Slice(odd, 0, 0, followed, 1), Slice(x, 0, 2, End, 2))
		shape[0] = 2 * followed
		parts = append(parts, Reshape(Stack([]*array.Array{Slice(odd, 0, 0, followed, 1), even}, 1), shape...))
	}
	if n%2 == 0 {
		parts = append(parts, Slice(odd, 0, -1, End, 1))
	}
	return Concatenate(parts, 0)
}
