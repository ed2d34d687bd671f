package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/primitive"
)

// CumSum returns the [Sum] of each prefix of each row of a along an axis. The options are [Exclusive],
// [Reverse] and [Init]. The sums of floats that are not negative never decrease, so they can be searched.
func CumSum(a *array.Array, axis int, opts ...Option) *array.Array {
	return scan(backend.Add, a, axis, opts)
}

// CumProd is [CumSum] for [Prod].
func CumProd(a *array.Array, axis int, opts ...Option) *array.Array {
	return scan(backend.Multiply, a, axis, opts)
}

// CumMin is [CumSum] for [Min]. An exclusive one without Init starts from the type's greatest number.
func CumMin(a *array.Array, axis int, opts ...Option) *array.Array {
	return scan(backend.Minimum, a, axis, opts)
}

// CumMax is [CumSum] for [Max]. An exclusive one without Init starts from the type's least number.
func CumMax(a *array.Array, axis int, opts ...Option) *array.Array {
	return scan(backend.Maximum, a, axis, opts)
}

const scanOptions = exclusiveOption | reverseOption | initOption

func scan(op backend.Op, a *array.Array, axis int, opts []Option) *array.Array {
	o, failed := parseOptions(opts, scanOptions)
	if failed != nil {
		return firstFailure(a, failed)
	}
	p := primitive.Scan{Op: op, Axis: axis, Exclusive: o.has(exclusiveOption), Reverse: o.has(reverseOption), Init: o.has(initOption)}
	return fold(p, op, a, &o)
}
