package ops

import (
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// The parts of ops that are composed of others. None reads a shape, so a traced graph serves every length.

// require returns a copy of a that fails, when it is evaluated, unless the 0-d ok is true.
func require(a, ok *array.Array, problem string) *array.Array {
	return array.Apply(primitive.Require{Problem: problem}, a, ok)
}

// length returns the length of a's first axis as a 0-d Int64.
func length(a *array.Array) *array.Array { return array.Apply(primitive.Length{}, a) }

// vector returns a, or an error that calls it what if it is not 1-D.
func vector(a *array.Array, what string) *array.Array {
	if a.Err() == nil && a.Rank() != 1 {
		return failf(backend.ErrShape, "%s has %d axes, not 1", what, a.Rank())
	}
	return a
}

// realArray returns a, or an error that calls it what if it is complex.
func realArray(a *array.Array, what string) *array.Array {
	if a.Err() == nil && !a.DType().Is(dtype.Real) {
		return failf(backend.ErrDType, "%s is %v, not real", what, a.DType())
	}
	return a
}

func flatten(a *array.Array) *array.Array {
	if a.Rank() == 1 {
		return a
	}
	return Reshape(a, -1)
}

// The views of a along its first axis.
func firstOf(a *array.Array) *array.Array    { return Slice(a, 0, 0, 1, 1) }
func lastOf(a *array.Array) *array.Array     { return Slice(a, 0, -1, End, 1) }
func butFirst(a *array.Array) *array.Array   { return Slice(a, 0, 1, End, 1) }
func butLast(a *array.Array) *array.Array    { return Slice(a, 0, 0, -1, 1) }
func row(a *array.Array, i int) *array.Array { return Squeeze(Slice(a, 0, i, i+1, 1), 0) }

// join concatenates arrays of one type along their first axis.
func join(arrays ...*array.Array) *array.Array {
	return array.Apply(primitive.Concatenate{}, arrays...)
}

// fullLike returns an array of a's shape and type d that holds v throughout.
func fullLike(a *array.Array, v Operand, d dtype.DType) *array.Array {
	element := parse(v).as(d)
	return Where(a, element, element)
}

func finite(a *array.Array) *array.Array { return Less(Abs(a), math.Inf(1)) }
