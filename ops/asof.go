package ops

import (
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// A Match says which element [AsOf] picks for a value.
type Match uint8

// The matches. Nearest is also a method of [Quantile].
const (
	Previous Match = iota // the last element that is not above the value
	Next                  // the first element that is not below it
	Nearest               // the closer of those two, and on a tie the previous one
)

// AsOf matches each value to an element of sorted, as a join of time series does. It returns the Uint32 position
// of that element, and whether there is one, in the shape of values. The option is [Tolerance].
//
// Every position is in range unless sorted is empty, so it can be given to [Take] whether or not it was found.
// A NaN matches nothing.
//
// The two are of any real types, and compare exactly. Distances between integers are exact too, and others are
// rounded. It is an error, when it is evaluated, unless the vector sorted ascends.
func AsOf(sorted *array.Array, values Operand, match Match, opts ...Option) (indices, found *array.Array) {
	o, failed := parseOptions(opts, toleranceOption)
	v := parse(values).beside(sorted.DType())
	switch {
	case failed != nil:
		failed = firstFailure(sorted, v, failed)
	case match > Nearest:
		failed = firstFailure(sorted, v, failf(backend.ErrValue, "unknown match %d", match))
	default:
		failed = firstFailure(realArray(vector(sorted, "sorted"), "sorted"), realArray(v, "values"))
	}
	if failed != nil {
		return failed, failed.Share()
	}

	// The check rides on a scalar that both results need, so the sequence is not copied and keeps its index.
	numbers := require(SearchSorted(sorted, math.Inf(1), Right), IsSorted(sorted, 0), "sorted does not ascend")
	if o.has(toleranceOption) {
		numbers = require(numbers, isDistance(o.tolerance), "the tolerance is negative or NaN")
	}
	indices, found = matchAmong(sorted, v, numbers, match)
	if v.DType().Is(dtype.Float) {
		found = LogicalAnd(found, Equal(v, v))
	}
	if o.has(toleranceOption) {
		found = LogicalAnd(found, within(Take(sorted, indices, 0, Fill(0)), v, o.tolerance))
	}
	return indices, found
}

// Tolerance gives the greatest distance at which [AsOf] finds an element. It is a real scalar or 0-d array that is
// not negative, such as a time.Duration for nanoseconds.
func Tolerance(v Operand) Option { return tolerance{v} }

type tolerance struct{ value Operand }

func (t tolerance) set(o options) (options, optionSet, string) {
	o.tolerance = t.value
	return o, toleranceOption, "Tolerance"
}

func (m Match) set(o options) (options, optionSet, string) {
	switch m {
	case Previous:
		return o, 0, "Previous"
	case Next:
		return o, 0, "Next"
	case Nearest:
		return nearest.set(o)
	default:
		return o, 0, "of an unknown match"
	}
}

// matchAmong matches values to the first count elements of sorted.
func matchAmong(sorted, values, count *array.Array, match Match) (indices, found *array.Array) {
	last := before(count)
	if match == Next {
		below := SearchSorted(sorted, values, Left)
		return Minimum(below, last), Less(below, count)
	}
	reached := SearchSorted(sorted, values, Right)
	if match == Previous {
		reached = Minimum(reached, count)
		return before(reached), Greater(reached, 0)
	}
	// Beyond an end the two are the same element, so their distances do not matter.
	previous, next := Minimum(before(reached), last), Minimum(reached, last)
	behind := difference(values, Take(sorted, previous, 0, Fill(0)))
	following := Take(sorted, next, 0, Fill(0))
	ahead := difference(following, values)
	if sorted.DType().Is(dtype.Float) { // a distance that has only overflowed is less than one from an infinity
		greatest := math.MaxFloat64
		if ahead.DType() == dtype.Float32 {
			greatest = math.MaxFloat32
		}
		ahead = Where(Less(following, math.Inf(1)), Minimum(ahead, greatest), ahead)
	}
	return Where(Greater(behind, ahead), next, previous), Less(Minimum(reached, 0), count)
}

// before returns the position before each unsigned one, or 0.
func before(position *array.Array) *array.Array { return Subtract(Maximum(position, 1), 1) }

// isDistance returns whether v is not negative. It is an error unless v is real and 0-d.
func isDistance(v Operand) *array.Array {
	a := realArray(asArray(v), "the tolerance")
	if a.Rank() != 0 {
		return firstFailure(a, failf(backend.ErrShape, "the tolerance has %d axes, not 0", a.Rank()))
	}
	return GreaterEqual(a, 0)
}

// within returns whether x and y are no further apart than a limit.
func within(x, y *array.Array, limit Operand) *array.Array {
	distance := difference(x, y)
	if distance.DType() != dtype.Uint64 {
		return LogicalOr(LessEqual(Abs(distance), limit), Equal(x, y)) // equal infinities have no difference
	}
	distance = Where(Less(x, y), Negative(distance), distance)
	if x.DType().Is(dtype.Signed) {
		x, y = y, x
	}
	if x.DType() != dtype.Uint64 || !y.DType().Is(dtype.Signed) {
		return LessEqual(distance, limit)
	}

	// Only from a negative number to a Uint64 can the distance have lost 2^64, and only a float limit is that large.
	wrapped, rest := LogicalAnd(Less(y, 0), Less(distance, x)), array.Scalar(-1)
	if a := asArray(limit); a.DType().Is(dtype.Float) {
		rest = Subtract(AsType(a, floatType(a.DType())), 0x1p64)
	}
	return Where(wrapped, LessEqual(distance, rest), LessEqual(distance, limit))
}
