package ops

import (
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/primitive"
)

// Take returns the elements of a at the given indices along an axis, whose place the axes of indices take.
// Indices are integers in [-n, n) for an axis of length n. Any other is an error when it is evaluated.
//
// With the option [Clamp] or [Fill], no index is an error, and none counts from the end: each one outside
// [0, n) gives the element at the nearer end, or the fill value.
func Take(a *array.Array, indices Operand, axis int, opts ...Option) *array.Array {
	switch o, failed := parseOptions(opts, clampOption|fillOption); {
	case failed != nil:
		return firstFailure(a, asArray(indices), failed)
	case o.given == clampOption:
		return array.Apply(primitive.TakeBounded{Axis: axis}, a, asArray(indices))
	case o.given == fillOption:
		return array.Apply(primitive.TakeBounded{Axis: axis, Fill: true}, a, asArray(indices), o.fillValue(a.DType()))
	case o.given != 0:
		return firstFailure(a, asArray(indices), failf(backend.ErrValue, "options Clamp and Fill exclude each other"))
	default:
		return array.Apply(primitive.Take{Axis: axis}, a, asArray(indices))
	}
}

// TakeAlongAxis is [Take] with a row of indices for each row of a along an axis, as [ArgSort] gives. The
// two have one rank, and their other axes broadcast.
func TakeAlongAxis(a, indices *array.Array, axis int) *array.Array {
	return array.Apply(primitive.TakeAlongAxis{Axis: axis}, a, indices)
}

// Concatenate joins one or more arrays along an axis, in the type to which they promote. Their other axes
// must be equal.
func Concatenate(arrays []*array.Array, axis int) *array.Array {
	if len(arrays) == 0 {
		return failf(backend.ErrValue, "no arrays")
	}
	operands := make([]operand, len(arrays))
	for i, a := range arrays {
		operands[i] = parse(a)
	}
	d, inputs := promote(operands...), make([]*array.Array, len(arrays))
	for i, o := range operands {
		inputs[i] = o.as(d)
	}
	return array.Apply(primitive.Concatenate{Axis: axis}, inputs...)
}

// Stack joins one or more arrays of one shape along a new axis, in the type to which they promote.
func Stack(arrays []*array.Array, axis int) *array.Array {
	expanded := make([]*array.Array, len(arrays))
	for i, a := range arrays {
		if a.Err() == nil && arrays[0].Err() == nil && !slices.Equal(a.Shape(), arrays[0].Shape()) {
			a = failf(backend.ErrShape, "%v and %v differ", arrays[0].Shape(), a.Shape())
		}
		expanded[i] = ExpandDims(a, axis)
	}
	return Concatenate(expanded, axis)
}
