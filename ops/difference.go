package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
)

// floatType returns the type in which fractions of real types are computed: Float32 if all are floats that it
// holds, and otherwise Float64.
func floatType(types ...dtype.DType) dtype.DType {
	for _, d := range types {
		if !d.Is(dtype.Float) || d == dtype.Float64 {
			return dtype.Float64
		}
	}
	return dtype.Float32
}

// difference returns x - y, for real x >= y of any types. That of two integers is exact modulo 2^64, in Uint64.
// Any other is in their floatType, and does not lose the low bits of a large integer.
func difference(x, y *array.Array) *array.Array {
	if !x.DType().Is(dtype.Float) && !y.DType().Is(dtype.Float) {
		return Subtract(AsType(x, dtype.Uint64), AsType(y, dtype.Uint64))
	}
	d := floatType(x.DType(), y.DType())
	switch {
	case !d.Holds(x.DType()):
		high, low := split(x)
		return Add(Subtract(high, AsType(y, d)), low)
	case !d.Holds(y.DType()):
		high, low := split(y)
		return Subtract(Subtract(AsType(x, d), high), low)
	default:
		return Subtract(AsType(x, d), AsType(y, d))
	}
}

// split returns two Float64 arrays whose exact sum is the 64-bit integer x.
func split(x *array.Array) (high, low *array.Array) {
	const exactBits = 53
	excess := Where(Less(Abs(AsType(x, dtype.Float64)), float64(1<<exactBits)), 0, BitwiseAnd(x, 1<<(64-exactBits)-1))
	return AsType(Subtract(x, excess), dtype.Float64), AsType(excess, dtype.Float64)
}

// blend returns the float that lies a fraction t in [0, 1) of the way from x to y. It is x itself at 0, whatever
// y is, and overflows nowhere.
func blend(x, y, t *array.Array) *array.Array {
	fall := Subtract(x, y) // subtracted, so that a level -0 stays -0
	weighted := Add(Multiply(x, Subtract(1, t)), Multiply(y, t))
	return Where(Equal(t, 0), x, Where(finite(fall), Subtract(x, Multiply(fall, t)), weighted))
}

// midpoint returns the point halfway between x and y, which have one real type, rounded once to its floatType.
func midpoint(x, y *array.Array) *array.Array {
	d := floatType(x.DType())
	if !d.Holds(x.DType()) { // the bits that two integers share count in full, and the others by half
		others := BitwiseXor(x, y)
		high, low := split(Add(BitwiseAnd(x, y), RightShift(others, 1)))
		return Add(high, Add(low, Multiply(AsType(BitwiseAnd(others, 1), d), 0.5)))
	}
	x, y = AsType(x, d), AsType(y, d)
	sum := Add(x, y)
	return Where(finite(sum), Multiply(sum, 0.5), Add(Multiply(x, 0.5), Multiply(y, 0.5)))
}

// headroom returns the factor, 1 or a half, by which two floats must be scaled for a difference not to overflow,
// given whether it is finite as it is.
func headroom(isFinite *array.Array, d dtype.DType) *array.Array {
	return Where(isFinite, parse(1).as(d), 0.5)
}
