package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A floatFormat holds what the functions in this file need to know of a float type.
type floatFormat struct {
	fraction, bias     int
	expMin, expMax     float64 // past which exp is 0 and infinite
	expTerms, logTerms int     // of the series, after which the next is under a tenth of the last place
}

func (t target) format() floatFormat {
	return floats(t, floatFormat{23, 127, -104, 89, 7, 4}, floatFormat{52, 1023, -746, 710, 13, 10})
}

// ln2 returns a part of log 2 whose product with any exponent is exact, and the rest.
func (t target) ln2() (high, low float64) {
	const single, double = 0x1.62e4p-1, 0x1.62e42feep-1
	return floats(t, single, double), floats(t, math.Ln2-single, math.Ln2-double)
}

// polynomial returns the sum of coefficient(i) * x^i, for i up to the degree.
func (t target) polynomial(x Op, degree int, coefficient func(i int) float64) Op {
	sum := t.float(coefficient(degree))
	for i := degree - 1; i >= 0; i-- {
		sum = t.fused(sum, x, t.float(coefficient(i)))
	}
	return sum
}

// exp writes x as n log 2 + r, with r small, and multiplies the Taylor series at r by 2^n. That takes two factors,
// so that a result which is subnormal or infinite comes from ordinary rounding.
func exp(t target, x, _ Op) Op {
	f := t.format()
	x = t.apply(floats(t, VMAXPS, VMAXPD), x, t.float(f.expMin)) // these keep a NaN in x
	x = t.apply(floats(t, VMINPS, VMINPD), x, t.float(f.expMax))

	// Adding this rounds a number to a whole one, and leaves it with the bias in the lowest bits.
	rounder := t.float(math.Ldexp(1.5, f.fraction) + float64(f.bias))
	n := t.minus(t.fused(t.float(math.Log2E), x, rounder), rounder)
	high, low := t.ln2()
	r := t.fused(t.float(-low), n, t.fused(t.float(-high), n, x))
	series := t.polynomial(r, f.expTerms, func(i int) float64 { return 1 / math.Gamma(float64(i+1)) })

	half := t.fused(t.float(0.5), n, rounder)
	rest := t.plus(t.minus(n, t.minus(half, rounder)), rounder)
	power := func(rounded Op) Op { return t.apply(floats(t, VPSLLD, VPSLLQ), U8(f.fraction), rounded) }
	return t.times(t.times(series, power(half)), power(rest))
}

// logarithm writes x as 2^e (1 + f), with 1 + f within a factor of √2 of 1. For s = f/(2+f), log(1+f) is
// 2 atanh(s), whose series is arranged so that the exact f leads and the roundings fall on small terms.
func logarithm(t target, x, _ Op) Op {
	const boost = 64 // doublings that make a subnormal normal
	format := t.format()
	subnormal := t.compareFloats(lessThan, x, t.float(math.Ldexp(1, 1-format.bias)))
	normal := t.choose(subnormal, t.times(x, t.float(1<<boost)), x)

	least, whole := t.floatBits(math.Sqrt2/2), math.Ldexp(1, format.fraction)
	moved := t.apply(t.add, normal, t.bits(t.floatBits(1)-least))
	e := or(t, t.apply(floats(t, VPSRLD, VPSRLQ), U8(format.fraction), moved), t.float(whole))
	e = t.minus(t.minus(e, t.float(whole+float64(format.bias))), and(t, subnormal, t.float(boost)))
	f := t.minus(t.apply(t.add, and(t, moved, t.bits(1<<format.fraction-1)), t.bits(least)), t.float(1))

	s := t.over(f, t.plus(f, t.float(2)))
	square, halfSquare := t.times(s, s), t.times(t.times(f, t.float(0.5)), f)
	series := t.polynomial(square, format.logTerms-1, func(i int) float64 { return 2 / float64(2*i+3) })
	high, low := t.ln2()
	small := t.fused(t.fused(series, square, halfSquare), s, t.times(e, t.float(low)))
	y := t.fused(e, t.float(high), t.minus(f, t.minus(halfSquare, small)))

	zero := t.float(0)
	y = t.choose(t.compareFloats(notLessThan, x, t.float(math.Inf(1))), x, y)
	y = t.choose(t.compareFloats(equalTo, x, zero), t.float(math.Inf(-1)), y)
	return or(t, y, t.compareFloats(lessThan, x, zero))
}
