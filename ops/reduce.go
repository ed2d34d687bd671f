package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// Sum returns the sum of a's elements, which is 0 if there are none. The options are [Axis], without which
// it folds every axis, [KeepDims] and [Init].
//
// Bool and signed integers give Int64, and unsigned ones Uint64; those wrap. Floats are added pairwise along
// every axis, and half floats in Float32.
func Sum(a *array.Array, opts ...Option) *array.Array { return reduce(backend.Add, a, opts) }

// Prod is [Sum] for the product, which is 1 if there are no elements.
func Prod(a *array.Array, opts ...Option) *array.Array { return reduce(backend.Multiply, a, opts) }

// Min returns the first NaN among a's elements, or else the first of the least. It takes [Sum]'s options. To
// fold axes that have no elements it needs [Init].
func Min(a *array.Array, opts ...Option) *array.Array { return reduce(backend.Minimum, a, opts) }

// Max is [Min] for the greatest element.
func Max(a *array.Array, opts ...Option) *array.Array { return reduce(backend.Maximum, a, opts) }

// Count returns the Int64 number of a's elements that are nonzero. It takes [Sum]'s options.
func Count(a *array.Array, opts ...Option) *array.Array { return reduce(backend.Add, truth(a), opts) }

// Any returns whether any of a's elements is nonzero, and stops at one that is. It takes [Sum]'s options.
func Any(a *array.Array, opts ...Option) *array.Array { return decide(backend.Maximum, a, opts) }

// All returns whether all of a's elements are nonzero, and stops at one that is not. It takes [Sum]'s options.
func All(a *array.Array, opts ...Option) *array.Array { return decide(backend.Minimum, a, opts) }

// Mean returns the average of a's elements, which is NaN if there are none. Bool and integers are averaged in
// Float64. The options are [Axis] and [KeepDims].
func Mean(a *array.Array, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, axisOption|keepDimsOption)
	if failed != nil {
		return firstFailure(a, failed)
	}
	return array.Apply(primitive.Mean{Over: o.over()}, a)
}

// ArgMin returns the Uint32 position of the element that [Min] gives, in the row-major order of the folded axes.
// The options are [Axis] and [KeepDims].
func ArgMin(a *array.Array, opts ...Option) *array.Array { return extreme(backend.Minimum, a, opts)[1] }

// ArgMax is [ArgMin] for [Max].
func ArgMax(a *array.Array, opts ...Option) *array.Array { return extreme(backend.Maximum, a, opts)[1] }

// MinWithIndex returns the results of [Min] and [ArgMin], from one kernel.
func MinWithIndex(a *array.Array, opts ...Option) (values, indices *array.Array) {
	both := extreme(backend.Minimum, a, opts)
	return both[0], both[1]
}

// MaxWithIndex returns the results of [Max] and [ArgMax], from one kernel.
func MaxWithIndex(a *array.Array, opts ...Option) (values, indices *array.Array) {
	both := extreme(backend.Maximum, a, opts)
	return both[0], both[1]
}

const reduceOptions = axisOption | keepDimsOption | initOption

func (o *options) over() primitive.Axes {
	return primitive.Axes{All: !o.has(axisOption), List: o.axes, Keep: o.has(keepDimsOption)}
}

func reduce(op backend.Op, a *array.Array, opts []Option) *array.Array {
	o, failed := parseOptions(opts, reduceOptions)
	if failed != nil {
		return firstFailure(a, failed)
	}
	return fold(primitive.Reduce{Op: op, Over: o.over(), Init: o.has(initOption)}, op, a, &o)
}

// fold applies a reduction or a scan to a, and to any Init, in the type to which that and the result promote.
func fold(p primitive.Primitive, op backend.Op, a *array.Array, o *options) *array.Array {
	if !o.has(initOption) {
		return array.Apply(p, a)
	}
	resultOf := primitive.Total
	if op == backend.Minimum || op == backend.Maximum {
		resultOf = func(d dtype.DType) dtype.DType { return d }
	}
	init, d := parse(o.init), resultOf(a.DType())
	if init.array != nil {
		d = resultOf(dtype.Promote(a.DType(), init.dtype()))
	} else {
		d = dtype.Promote(d, scalarType(init.scalar, d))
	}
	if d != resultOf(a.DType()) {
		a = parse(a).as(d)
	}
	return array.Apply(p, a, init.as(d))
}

// decide folds the truth of a's elements, starting from the value that changes nothing.
func decide(op backend.Op, a *array.Array, opts []Option) *array.Array {
	o, failed := parseOptions(opts, reduceOptions)
	if failed != nil {
		return firstFailure(a, failed)
	}
	if !o.has(initOption) {
		o.init = op == backend.Minimum
	}
	return array.Apply(primitive.Reduce{Op: op, Over: o.over(), Init: true}, truth(a), truth(o.init))
}

func extreme(op backend.Op, a *array.Array, opts []Option) []*array.Array {
	o, failed := parseOptions(opts, axisOption|keepDimsOption)
	if failed != nil {
		a = firstFailure(a, failed)
	}
	return array.ApplyMulti(primitive.Extreme{Op: op, Over: o.over()}, 2, a)
}
