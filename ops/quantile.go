package ops

import (
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// The methods of [Quantile], with [Nearest]. They say what it gives at a position between two ranks.
const (
	Linear   = method(iota) // the point that far from one element to the other; the default
	Midpoint                // the point halfway between the two
	Lower                   // the element before
	Higher                  // the element after
	nearest                 // the closer one, and on a tie that of even rank
)

type method uint8

func (m method) set(o options) (options, optionSet, string) {
	switch o.method = m; {
	case m > nearest:
		return o, 0, "of an unknown method"
	case o.has(methodOption):
		return o, methodOption, "of a method"
	default:
		return o, methodOption, [...]string{"Linear", "Midpoint", "Lower", "Higher", "Nearest"}[m]
	}
}

// Quantile returns, for each row of a real array along an axis, the value at position q*(n-1) among its n elements
// in order. It selects, as [Nth] does. A row that holds a NaN gives NaN. The result has q's axes, and then a's others.
//
// The options are [KeepDims] and one method: [Linear], [Midpoint], [Lower], [Higher] or [Nearest]. The first two
// give Float64 for Bool and integers, and otherwise the result has a's type. It is an error, when it is evaluated,
// for a q to be outside [0, 1] or for the axis to be empty.
func Quantile(a *array.Array, q Operand, axis int, opts ...Option) *array.Array {
	s, failed := newSample(a, axis, opts)
	if failed != nil {
		return failed
	}
	return s.quantile(realArray(asArray(q), "q"))
}

// Median is [Quantile] at a half. By default it takes the [Midpoint], which is the same but rounds only once.
func Median(a *array.Array, axis int, opts ...Option) *array.Array {
	s, failed := newSample(a, axis, opts)
	switch {
	case failed != nil:
		return failed
	case s.method > Midpoint:
		return s.quantile(array.Scalar(0.5))
	}
	ranks := RightShift(Add(s.lastRank(), array.FromSlice([]int64{0, 1})), 1)
	return s.finish(midpoint(s.pair(ranks)), 0)
}

// A sample is the rows whose quantiles are wanted.
type sample struct {
	rows     *array.Array // along the first axis
	axis     int          // where that came from
	method   method
	keepDims bool
}

func newSample(a *array.Array, axis int, opts []Option) (s sample, failed *array.Array) {
	o, failed := parseOptions(opts, methodOption|keepDimsOption)
	if a = realArray(a, "the array"); failed != nil || a.Err() != nil {
		return s, firstFailure(a, failed)
	}
	axis, err := backend.Axis(axis, a.Rank())
	if err != nil {
		return s, array.Fail(err)
	}
	if axis > 0 {
		axes := []int{axis}
		for i := range a.Rank() {
			if i != axis {
				axes = append(axes, i)
			}
		}
		a = Transpose(a, axes...)
	}
	return sample{a, axis, o.method, o.has(keepDimsOption)}, nil
}

// lastRank returns n-1 as a 0-d Int64.
func (s sample) lastRank() *array.Array {
	n := length(s.rows)
	return require(Subtract(n, 1), truth(n), "the axis is empty")
}

func (s sample) quantile(q *array.Array) *array.Array {
	q = AsType(q, dtype.Float64)
	q = require(q, All(LogicalAnd(GreaterEqual(q, 0), LessEqual(q, 1))), "q is outside [0, 1]")
	position := Multiply(q, s.lastRank())
	below, above := Floor(position), Ceil(position)
	t := Subtract(position, below)

	var rank *array.Array
	switch s.method {
	case Lower:
		rank = below
	case Higher:
		rank = above
	case nearest:
		rank = Where(Where(Equal(t, 0.5), Remainder(below, 2), Greater(t, 0.5)), above, below)
	case Midpoint:
		return s.finish(midpoint(s.pair(stackRanks(below, above))), q.Rank())
	default: // from the nearer element, which is more accurate
		upper := GreaterEqual(t, 0.5)
		near, far := s.pair(stackRanks(Where(upper, above, below), Where(upper, below, above)))
		d := floatType(s.rows.DType())
		t = AsType(Minimum(t, Subtract(1, t)), d)
		for range s.rows.Rank() - 1 {
			t = ExpandDims(t, -1)
		}
		return s.finish(blend(AsType(near, d), AsType(far, d), t), q.Rank())
	}
	return s.finish(Nth(s.rows, AsType(rank, dtype.Int64), 0), q.Rank())
}

func stackRanks(x, y *array.Array) *array.Array {
	return AsType(join(ExpandDims(x, 0), ExpandDims(y, 0)), dtype.Int64)
}

// pair returns the elements at two ranks that are stacked along their first axis.
func (s sample) pair(ranks *array.Array) (x, y *array.Array) {
	both := Nth(s.rows, ranks, 0)
	return row(both, 0), row(both, 1)
}

// finish gives the result its NaNs, type and shape. Some of its leading axes are q's.
func (s sample) finish(result *array.Array, leading int) *array.Array {
	if d := s.rows.DType(); d.Is(dtype.Float) {
		result = Where(Any(IsNaN(s.rows), Axis(0)), math.NaN(), AsType(result, d))
	}
	if s.keepDims {
		return ExpandDims(result, leading+s.axis)
	}
	return result
}
