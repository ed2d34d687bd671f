package ops

import (
	"math"
	"math/big"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// Zeros returns an array of zeros of the given type and shape. It takes the memory of one element.
func Zeros(d dtype.DType, shape ...int) *array.Array { return Full(0, d, shape...) }

// Full returns v, converted to type d and broadcast to the given shape. A scalar must fit in d.
func Full(v Operand, d dtype.DType, shape ...int) *array.Array {
	if !d.Is(dtype.AnyKind) {
		return AsType(v, d) // for its error
	}
	return BroadcastTo(parse(v).as(d), shape...)
}

// Arange returns the vector start, start+step, ... that ends before stop, in an integer or float type d.
// The three are finite, real Go scalars, step is not zero, and every element must fit in d.
//
// With integers, or with the whole numbers that an integer d needs, the elements are exact before they
// are converted. Otherwise element i is start + i*step in float64, and there are ceil((stop-start)/step).
func Arange(start, stop, step any, d dtype.DType) *array.Array {
	if !d.Is(dtype.Integer | dtype.Float) {
		return failf(backend.ErrDType, "%v is not an integer or float type", d)
	}
	var (
		floats [3]float64
		ints   [3]*big.Int
		exact  = true
	)
	for i, arg := range [...]any{start, stop, step} {
		v, ok := dtype.ValueOfAny(arg)
		if !ok || !v.DType().Is(dtype.Real) {
			return failf(backend.ErrValue, "an argument of type %T is not a real scalar", arg)
		}
		if floats[i] = dtype.To[float64](v); !isFinite(floats[i]) {
			return failf(backend.ErrValue, "%v is not finite", v)
		}
		if ints[i] = whole(v); ints[i] == nil && d.Is(dtype.Integer) {
			return failf(backend.ErrValue, "%v is not a whole number, as %v needs", v, d)
		}
		exact = exact && (d.Is(dtype.Integer) || !v.DType().Is(dtype.Float))
	}
	switch {
	case floats[2] == 0:
		return failf(backend.ErrValue, "the step is 0")
	case exact:
		return integerRange(ints[0], ints[1], ints[2], d)
	default:
		return floatRange(floats[0], floats[1], floats[2], d)
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// whole returns a finite real v, or nil if it is not a whole number.
func whole(v dtype.Value) *big.Int {
	switch v.DType().Kind() {
	case dtype.Float:
		if n, accuracy := big.NewFloat(dtype.To[float64](v)).Int(nil); accuracy == big.Exact {
			return n
		}
		return nil
	case dtype.Signed:
		return big.NewInt(dtype.To[int64](v))
	default:
		return new(big.Int).SetUint64(dtype.To[uint64](v))
	}
}

func integerRange(start, stop, step *big.Int, d dtype.DType) *array.Array {
	last := new(big.Int).Sub(stop, start)
	if last.Sign() != step.Sign() {
		return Zeros(d, 0)
	}
	steps := new(big.Int).Quo(last.Sub(last, big.NewInt(int64(step.Sign()))), step)
	last.Add(start, last.Mul(steps, step))
	if steps.Cmp(big.NewInt(math.MaxInt)) >= 0 {
		return failf(backend.ErrShape, "the range from %v to %v by %v is too long", start, stop, step)
	}

	// The sum wraps, so only the ends have to fit in the type that it is taken in.
	wide := dtype.Int64
	if !start.IsInt64() || !last.IsInt64() {
		if wide = dtype.Uint64; !start.IsUint64() || !last.IsUint64() {
			return failf(backend.ErrValue, "no 64-bit integer type holds both %v and %v", start, last)
		}
	}
	wrap := func(n *big.Int) dtype.Value {
		return dtype.ValueOf(new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()).Convert(wide)
	}
	return ramp(wrap(start), wrap(step), wrap(last), int(steps.Int64())+1, d)
}

func floatRange(start, stop, step float64, d dtype.DType) *array.Array {
	if stop == start || (stop > start) != (step > 0) {
		return Zeros(d, 0)
	}
	if !isFinite(stop-start) && step/2 != 0 {
		return doubled(floatRange(start/2, stop/2, step/2, dtype.Float64), start, stop, d)
	}
	n := max(math.Ceil((stop-start)/step), 1) // the quotient may underflow
	if n >= math.MaxInt {
		return failf(backend.ErrShape, "the range from %v to %v by %v is too long", start, stop, step)
	}
	return ramp(dtype.ValueOf(start), dtype.ValueOf(step), dtype.ValueOf(start+float64((n-1)*step)), int(n), d)
}

// Linspace returns n evenly spaced numbers from start to stop, both included, in a float type d. They are
// computed in float64, and must be finite in d.
func Linspace(start, stop float64, n int, d dtype.DType) *array.Array {
	switch {
	case !d.Is(dtype.Float):
		return failf(backend.ErrDType, "%v is not a float type", d)
	case !isFinite(start) || !isFinite(stop):
		return failf(backend.ErrValue, "the range from %v to %v is not finite", start, stop)
	case n <= 1:
		return ramp(dtype.ValueOf(start), dtype.ValueOf(0.0), dtype.ValueOf(start), n, d)
	case !isFinite(stop - start):
		return doubled(Linspace(start/2, stop/2, n, dtype.Float64), start, stop, d)
	case start != stop && math.Abs(stop-start)/float64(n-1) < 0x1p-1022 && d == dtype.Float64:
		const scale = 0x1p200 // a subnormal step would round so far that the numbers could pass stop
		return Divide(Linspace(start*scale, stop*scale, n, d), scale)
	default:
		return ramp(dtype.ValueOf(start), dtype.ValueOf((stop-start)/float64(n-1)), dtype.ValueOf(stop), n, d)
	}
}

// doubled restores a range that was halved because its width overflows. Only Float64 can hold its ends.
func doubled(half *array.Array, start, stop float64, d dtype.DType) *array.Array {
	if d != dtype.Float64 {
		return failf(backend.ErrValue, "the range from %v to %v does not fit in %v", start, stop, d)
	}
	return Multiply(half, 2)
}

func ramp(first, step, last dtype.Value, n int, d dtype.DType) *array.Array {
	if !fits(first, d) || !fits(last, d) {
		return failf(backend.ErrValue, "the range from %v to %v does not fit in %v", first, last, d)
	}
	return array.Apply(primitive.Ramp{DType: d, Len: n}, array.FromValue(first), array.FromValue(step), array.FromValue(last))
}
