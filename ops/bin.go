package ops

import (
	"errors"
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// Digitize returns the Uint32 number of the bin that each element of x falls in, from 0 to the number of edges.
// The edges are a vector that ascends or descends. Any other order is an error when it is evaluated.
//
//	side   ascending edges              descending edges
//	Right  edges[i-1] <= x < edges[i]   edges[i-1] > x >= edges[i]
//	Left   edges[i-1] < x <= edges[i]   edges[i-1] >= x > edges[i]
//
// So on ascending edges, which include those that are all equal, it is [SearchSorted]. NaN is above every number.
func Digitize(x Operand, edges *array.Array, side Side) *array.Array {
	if failed := firstFailure(asArray(x), vector(edges, "edges")); failed != nil {
		return failed
	}
	ascends := IsSorted(edges, 0)
	rising := Where(ascends, edges, Flip(edges, 0))
	below := SearchSorted(require(rising, IsSorted(rising, 0), "the edges neither ascend nor descend"), x, side)
	return Where(ascends, below, Subtract(AsType(length(edges), dtype.Uint32), below))
}

// Histogram returns the Int64 number of x's elements in each bin between two edges. A bin holds its lower edge,
// and the last holds its upper edge too. NaNs, and elements outside the edges, are not counted. The option is
// [Weights].
//
// The edges are a vector of two or more that ascend, with no NaN. Any other is an error when it is evaluated.
func Histogram(x, edges *array.Array, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, weightsOption)
	if failed != nil {
		return firstFailure(x, edges, failed)
	}
	if failed := firstFailure(x, vector(edges, "edges")); failed != nil {
		return failed
	}
	valid := All(LessEqual(butLast(edges), butFirst(edges)), Init(Greater(length(edges), 1)))
	return histogram(x, require(edges, valid, "the edges are not two or more numbers that ascend"), &o)
}

// EvenHistogram is [Histogram] of a real x with a number of bins of equal width, whose edges it returns too. The
// counts are exactly those that Histogram gives for them. They are Float32 for floats that it holds, and
// otherwise Float64.
//
// The options are [Weights] and [Range]. Without a Range the bins span x, which must be finite, or 0 to 1 if it is
// empty. A span of no width grows by a half each way.
func EvenHistogram(x *array.Array, bins int, opts ...Option) (counts, edges *array.Array) {
	o, failed := parseOptions(opts, weightsOption|rangeOption)
	x = realArray(x, "x")
	switch lo, hi := o.span.lo, o.span.hi; {
	case failed != nil || x.Err() != nil:
		edges = firstFailure(x, failed)
	case bins < 1 || bins == math.MaxInt:
		edges = failf(backend.ErrValue, "there cannot be %d bins", bins)
	case !o.has(rangeOption):
		edges = spanningEdges(x, bins)
	case lo > hi:
		edges = failf(backend.ErrValue, "the range from %v to %v descends", lo, hi)
	case lo == hi:
		edges = Linspace(lo-0.5, hi+0.5, bins+1, floatType(x.DType()))
	default: // a subnormal width may round up enough to pass hi
		edges = Linspace(lo, hi, bins+1, floatType(x.DType()))
	}
	return histogram(x, edges, &o), edges
}

// Bincount returns the Int64 number of times that each of 0, 1, 2, ... occurs in x, which holds Bools or
// integers. A negative one is an error. The options are [Weights] and [Size].
//
// The result ends at x's greatest element, so it evaluates x when it is called, unless it is given Size. Then
// elements from that size on are not counted.
func Bincount(x *array.Array, opts ...Option) *array.Array {
	const negative = "x has a negative element"
	o, failed := parseOptions(opts, weightsOption|sizeOption)
	switch {
	case failed != nil || x.Err() != nil:
		return firstFailure(x, failed)
	case !x.DType().Is(dtype.Boolean | dtype.Integer):
		return failf(backend.ErrDType, "x is %v, not bool or an integer type", x.DType())
	case o.size < 0 || o.size == math.MaxInt:
		return failf(backend.ErrValue, "there cannot be %d bins", o.size)
	case x.DType() == dtype.Bool:
		x = AsType(x, dtype.Uint8)
	}
	if o.has(sizeOption) {
		spare := require(array.Scalar(uint64(o.size)), All(GreaterEqual(x, 0)), negative)
		return butLast(o.tally(Zeros(o.tallyType(), o.size+1), Minimum(AsType(x, dtype.Uint64), spare)))
	}
	unsigned := [...]dtype.DType{1: dtype.Uint8, 2: dtype.Uint16, 4: dtype.Uint32, 8: dtype.Uint64}[x.DType().Size()]
	switch greatest, err := array.Item[uint64](AsType(Max(AsType(x, unsigned), Init(0)), dtype.Uint64)); {
	case err != nil:
		return array.Fail(err)
	case greatest>>x.DType().Precision() != 0:
		return failf(backend.ErrValue, negative)
	case greatest >= math.MaxInt:
		return failf(backend.ErrShape, "the element %d needs too many bins", greatest)
	default:
		return o.tally(Zeros(o.tallyType(), int(greatest)+min(x.Size(), 1)), x)
	}
}

// Weights makes each element add its weight to its bin, in place of 1. The weights broadcast to the elements'
// shape, and the result has the type of their [Sum].
func Weights(w *array.Array) Option { return weights{w} }

type weights struct{ values *array.Array }

func (w weights) set(o options) (options, optionSet, string) {
	o.weights = w.values
	return o, weightsOption, "Weights"
}

// Range gives the first and last edges of [EvenHistogram], which are finite.
func Range(lo, hi float64) Option { return span{lo, hi} }

type span struct{ lo, hi float64 }

func (s span) set(o options) (options, optionSet, string) {
	o.span = s
	return o, rangeOption, "Range"
}

func (o *options) tallyType() dtype.DType {
	if !o.has(weightsOption) || o.weights.Err() != nil {
		return dtype.Int64
	}
	return primitive.Total(o.weights.DType())
}

// tally adds 1, or its weight, to the total of each element's bin.
func (o *options) tally(totals, bins *array.Array) *array.Array {
	if !o.has(weightsOption) {
		return ScatterAdd(totals, bins, 1, 0)
	}
	sums := ScatterAdd(totals, bins, AsType(o.weights, totals.DType()), 0)
	if errors.Is(sums.Err(), backend.ErrShape) && firstFailure(totals, bins, o.weights) == nil {
		return failf(backend.ErrShape, "the weights, of shape %v, do not broadcast to %v", o.weights.Shape(), bins.Shape())
	}
	return sums
}

// histogram counts into a bin beyond each end too, so that no element needs a test, and then drops those.
func histogram(x, edges *array.Array, o *options) *array.Array {
	bins := SearchSorted(edges, x, Right)
	totals := fullLike(join(edges, lastOf(edges)), 0, o.tallyType())

	// Elements on the last edge have landed beyond it. They are found in their own type, which is quicker.
	edge := Take(edges, -1, 0)
	converted := AsType(edge, x.DType())
	exact, onEdge := Equal(converted, edge), Equal(x, converted)
	if o.has(weightsOption) {
		totals = o.tally(totals, Subtract(bins, LogicalAnd(onEdge, exact)))
	} else {
		totals = ScatterAdd(o.tally(totals, bins), -2, Multiply(Count(onEdge), exact), 0)
	}
	return Slice(totals, 0, 1, -1, 1)
}

// spanningEdges returns the edges of equal bins that hold all of x.
func spanningEdges(x *array.Array, bins int) *array.Array {
	d := floatType(x.DType())
	if x.DType() == dtype.Bool {
		x = AsType(x, dtype.Uint8)
	}
	least, greatest := Min(x, Init(AsType(math.Inf(1), x.DType()))), Max(x, Init(AsType(math.Inf(-1), x.DType())))
	empty := Greater(least, greatest)
	lo, hi := Where(empty, 0, AsType(least, d)), Where(empty, 1, AsType(greatest, d))
	if !d.Holds(x.DType()) { // an end that has rounded inward steps out
		const ulp = 0x1p-52
		lo = Where(Greater(lo, least), Subtract(lo, Multiply(Abs(lo), ulp)), lo)
		hi = Where(Less(hi, greatest), Add(hi, Multiply(Abs(hi), ulp)), hi)
	}
	margin := require(Where(Equal(lo, hi), parse(0.5).as(d), 0), LogicalAnd(finite(lo), finite(hi)), "x is not finite, and there is no Range")
	lo, hi = Subtract(lo, margin), Add(hi, margin)

	scale := headroom(finite(Subtract(hi, lo)), d)
	start := Multiply(lo, scale)
	step := Divide(Subtract(Multiply(hi, scale), start), bins)
	lower := Divide(Add(Multiply(Arange(0, bins, 1, d), step), start), scale)
	return join(Clip(lower, lo, hi), ExpandDims(hi, 0))
}
