package ops

import (
	"errors"
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// Interp returns, at each x, the piecewise linear function whose value at the knot xp[i] is fp[i]. It is exactly
// that at a knot, even beside an infinity, and of equal knots the last counts. Outside the knots it is the value
// at the nearer end, or that of the option [Fill]. NaN gives NaN.
//
// All three are real, and x is placed among the knots exactly. The result is Float32 if all are floats that it
// holds, and otherwise Float64. The knots are a vector as long as fp. It is an error, when it is evaluated, unless
// there is one or more, and they are finite and ascend.
func Interp(x Operand, xp, fp *array.Array, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, fillOption)
	at := parse(x).beside(xp.DType())
	if failed != nil {
		return firstFailure(at, xp, fp, failed)
	}
	if failed := firstFailure(realArray(at, "x"), realArray(vector(xp, "xp"), "xp"), realArray(vector(fp, "fp"), "fp")); failed != nil {
		return failed
	}
	d := floatType(at.DType(), xp.DType(), fp.DType())
	valid := LogicalAnd(IsSorted(xp, 0), Greater(length(xp), 0))
	if xp.DType().Is(dtype.Float) {
		xp = AsType(xp, d)
		valid = All(finite(xp), Init(valid))
	}
	xp = require(xp, valid, "xp is not one or more finite numbers that ascend")
	levels := row(join(ExpandDims(AsType(xp, d), 0), ExpandDims(AsType(fp, d), 0)), 1) // which checks their lengths in a trace too
	if errors.Is(levels.Err(), backend.ErrShape) {
		return failf(backend.ErrShape, "xp has %d elements, and fp has %d", xp.Size(), fp.Size())
	}

	// Piece i runs from knot i-1 to knot i. The two beyond the ends are level.
	piece := SearchSorted(xp, at, Right)
	levels = join(firstOf(levels), levels, lastOf(levels))
	y := blend(Take(levels, piece, 0), Take(butFirst(levels), piece, 0), fractionOf(piece, at, xp, d))
	if o.has(fillOption) {
		fill := Take(Zeros(d, 0), 0, 0, opts...) // checked as in any other op
		return Where(LogicalOr(Less(at, Take(xp, 0, 0)), Greater(at, Take(xp, -1, 0))), fill, y)
	}
	return y
}

// fractionOf returns how far each x lies along its piece, in [0, 1) and in type d. It is arbitrary in that range
// beyond the knots.
func fractionOf(piece, x, knots *array.Array, d dtype.DType) *array.Array {
	widths := difference(butFirst(knots), butLast(knots))
	if knots.DType().Is(dtype.Float) {
		// A width overflows only if every knot is huge. Then halving them is exact.
		scale := headroom(All(finite(widths)), d)
		knots = Multiply(knots, scale)
		widths = difference(butFirst(knots), butLast(knots))
		if x.DType().Is(dtype.Float) { // an integer is as nothing beside such knots
			x = Multiply(AsType(x, d), scale)
		}
	}
	one := Full(1, d, 1)
	run := difference(x, Take(join(firstOf(knots), knots), piece, 0))
	t := Divide(AsType(run, d), Take(join(one, AsType(widths, d), one), piece, 0))
	return Clip(t, 0, 1-math.Ldexp(1, -d.Precision()))
}
