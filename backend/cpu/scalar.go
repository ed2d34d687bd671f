package cpu

import (
	"math"
	"math/cmplx"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
)

// The functions in this file are the arithmetic on one element that Go's operators do not give.

func absInteger[T integer](x T) T {
	if x < 0 {
		x = -x
	}
	return x
}

// divideIntegers rounds the quotient down, so that the remainder has the divisor's sign.
func divideIntegers[T integer](x, y T) (quotient, remainder T) {
	if y == 0 {
		return 0, 0
	}
	quotient, remainder = x/y, x%y
	if remainder != 0 && remainder^y < 0 {
		return quotient - 1, remainder + y
	}
	return quotient, remainder
}

// divideFloats is divideIntegers for floats. It derives the quotient from the exact remainder, because
// x/y can round up to a whole number that the true quotient is short of.
func divideFloats[T float](x, y T) (quotient, remainder T) {
	remainder = T(math.Mod(float64(x), float64(y)))
	if y == 0 {
		return x / y, remainder
	}
	quotient = (x - remainder) / y
	if remainder == 0 {
		remainder = T(math.Copysign(0, float64(y)))
	} else if (remainder < 0) != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	if quotient == 0 {
		return T(math.Copysign(0, float64(x/y))), remainder
	}
	whole := T(math.Floor(float64(quotient)))
	if quotient-whole > 0.5 {
		whole++
	}
	return whole, remainder
}

// firstIf returns x if it is preferred or is NaN, and otherwise y.
func firstIf[T float | complex64 | complex128](preferred bool, x, y T) T {
	return [2]T{y, x}[(simd.Bit(preferred)|simd.Bit(x != x))&1] //nolint:gocritic // the test for NaN
}

// beats reports whether Minimum or Maximum gives a later y in place of x. Where that is rare, a branch on it is
// quicker than firstIf.
func beats[T integer | float](op backend.Op, y, x T) bool {
	return (op == backend.Minimum && !(x <= y) || op == backend.Maximum && !(x >= y)) && x == x //nolint:gocritic,staticcheck // NaNs win
}

// notAfter reports whether x <= y by real and then imaginary part, which a NaN in any part makes false.
func notAfter(x, y complex128) bool {
	if real(x) == real(y) {
		return imag(x) <= imag(y)
	}
	return real(x) < real(y) && !math.IsNaN(imag(x)) && !math.IsNaN(imag(y))
}

// multiplyComplex rounds each product, where Go's operator fuses them on some platforms.
func multiplyComplex(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	return complex(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
}

// exp is math.Exp, which on amd64 overflows from 709.44 instead of 709.78.
func exp(x float64) float64 {
	if x > 709 {
		return math.Exp(x-1) * math.E
	}
	return math.Exp(x)
}

// log is math.Log, which on amd64 misreads subnormals.
func log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p52) - 52*math.Ln2
	}
	return math.Log(x)
}

// expComplex is cmplx.Exp, except that a magnitude which overflows does not take finite parts with it.
func expComplex(z complex128) complex128 {
	x, y := real(z), imag(z)
	if !(x > 709) || math.IsInf(x, 1) {
		return cmplx.Exp(z)
	}
	if y == 0 {
		return complex(exp(x), y)
	}
	sin, cos := math.Sincos(y)
	root := exp(x / 2)
	return complex(root*cos*root, root*sin*root)
}

// logComplex is cmplx.Log, scaled so that the magnitude neither overflows nor is subnormal.
func logComplex(z complex128) complex128 {
	x, y, scale := real(z), imag(z), 0
	switch larger := max(math.Abs(x), math.Abs(y)); {
	case larger > 0x1p1000:
		scale = -64
	case larger < 0x1p-1000:
		scale = 64
	}
	magnitude := math.Hypot(math.Ldexp(x, scale), math.Ldexp(y, scale))
	return complex(math.Log(magnitude)-float64(scale)*math.Ln2, cmplx.Phase(z))
}
