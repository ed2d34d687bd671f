package ops

import (
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// Sort returns a sorted along an axis. Equal elements keep their order. The option is [Descending].
func Sort(a *array.Array, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive { return primitive.Sort{Axis: axis, Order: o} }, a)
}

// ArgSort returns the Uint32 positions that sort a along an axis. Those of equal elements ascend. The
// option is [Descending].
//
// To sort by a computed key, give [TakeAlongAxis] the positions that sort the key.
func ArgSort(a *array.Array, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive { return primitive.ArgSort{Axis: axis, Order: o} }, a)
}

// IsSorted returns whether each row of a along an axis is in order, as a Bool array without that axis.
// The option is [Descending].
func IsSorted(a *array.Array, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive { return primitive.IsSorted{Axis: axis, Order: o} }, a)
}

// LexSort is [ArgSort] by one or more keys of one shape and any types. As in NumPy, the last key decides, the
// one before it breaks its ties, and so on.
func LexSort(keys []*array.Array, axis int, opts ...Option) *array.Array {
	if len(keys) == 0 {
		return failf(backend.ErrValue, "no keys")
	}
	positions := ArgSort(keys[0], axis, opts...)
	for _, key := range keys[1:] {
		if key.Err() == nil && positions.Err() == nil && !slices.Equal(key.Shape(), positions.Shape()) {
			return failf(backend.ErrShape, "keys of shapes %v and %v differ", positions.Shape(), key.Shape())
		}
		positions = TakeAlongAxis(positions, ArgSort(TakeAlongAxis(key, positions, axis), axis, opts...), axis)
	}
	return positions
}

// Partition returns a with, at position k along an axis, the element that [Sort] would put there. Each row
// holds the elements that come before that one, then those that equal it, and then the rest, each group in
// its first order. A negative k counts from the end. The option is [Descending].
func Partition(a *array.Array, k, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive { return primitive.Partition{Axis: axis, K: k, Order: o} }, a)
}

// ArgPartition returns the Uint32 positions in a of the elements of [Partition].
func ArgPartition(a *array.Array, k, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive {
		return primitive.Partition{Axis: axis, K: k, Order: o, Positions: true}
	}, a)
}

// PartialSort returns the elements that [Sort] would put from start to before stop along an axis, by selection where
// that is quicker. For an axis of length n, 0 <= start <= stop <= n, or stop is [End]. The option is [Descending].
func PartialSort(a *array.Array, start, stop, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive {
		return primitive.PartialSort{Axis: axis, Start: start, Stop: stop, Order: o}
	}, a)
}

// ArgPartialSort returns the Uint32 positions in a of the elements of [PartialSort].
func ArgPartialSort(a *array.Array, start, stop, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive {
		return primitive.PartialSort{Axis: axis, Start: start, Stop: stop, Order: o, Positions: true}
	}, a)
}

// TopK returns the first k elements of the descending sort of a along an axis, and their Uint32 positions. So
// the first of equal elements win, and NaNs are taken last. It is an error for k to exceed the axis.
func TopK(a *array.Array, k, axis int) (values, indices *array.Array) {
	both := array.ApplyMulti(primitive.TopK{Axis: axis, K: k}, 2, a)
	return both[0], both[1]
}

// Nth returns Take(Sort(a, axis, opts...), ranks, axis), by selection unless the ranks are many.
func Nth(a *array.Array, ranks Operand, axis int, opts ...Option) *array.Array {
	return ordered(opts, func(o dtype.Order) primitive.Primitive { return primitive.Nth{Axis: axis, Order: o} }, a, asArray(ranks))
}

// ordered applies the primitive that build returns for the order that the options give.
func ordered(opts []Option, build func(dtype.Order) primitive.Primitive, inputs ...*array.Array) *array.Array {
	o, failed := parseOptions(opts, orderOption)
	if failed != nil {
		return firstFailure(append(inputs, failed)...)
	}
	return array.Apply(build(o.order), inputs...)
}
