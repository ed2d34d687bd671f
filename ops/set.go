package ops

import (
	"math"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// IsIn returns whether each element of x is among those of set, which has any shape and order. They compare
// exactly and by the ordering, so NaN is in a set that holds NaN.
func IsIn(x Operand, set *array.Array) *array.Array {
	if failed := firstFailure(asArray(x), set); failed != nil {
		return failed
	}
	sorted := Sort(flatten(set), 0)
	values := parse(x).beside(set.DType())
	below := SearchSorted(sorted, values, Left)
	if set.DType().Is(dtype.Complex) || values.DType().Is(dtype.Complex) { // whose NaNs are not all equal
		return Less(below, SearchSorted(sorted, values, Right))
	}
	// The last element stands twice, so that no index is out of range unless the set is empty.
	next := Take(join(sorted, lastOf(sorted)), below, 0, Fill(0))
	found := Equal(next, values)
	if set.DType().Is(dtype.Float) && values.DType().Is(dtype.Float) {
		found = LogicalOr(found, LogicalAnd(IsNaN(next), IsNaN(values)))
	}
	return LogicalAnd(found, length(sorted))
}

// Unique returns a vector of a's distinct elements in ascending order. Of those that the ordering holds equal, such
// as NaNs or the two zeros, it keeps the first.
//
// Its length depends on data, so it evaluates a when it is called, unless it is given [Size]. [Fill] is the other
// option, and is 0 by default.
func Unique(a *array.Array, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, sizeOption|fillOption)
	if failed != nil {
		return firstFailure(a, failed)
	}
	sorted := o.keep(Sort(flatten(a), 0))
	return Filter(sorted, runStarts(sorted), opts...)
}

// Groups describes the distinct elements of an array.
type Groups struct {
	Values  *array.Array // as [Unique] gives
	Counts  *array.Array // the Int64 number of times that each occurs
	Indices *array.Array // the Uint32 row-major position at which each first occurs
	Inverse *array.Array // for each element of the array, and in its shape, the Uint32 position of its value
}

// UniqueAll is [Unique] with counts and positions. The entries that [Size] adds have a count and an index of 0.
// Inverse ignores Size, so it points past the end for a value that is cut off.
func UniqueAll(a *array.Array, opts ...Option) Groups {
	o, failed := parseOptions(opts, sizeOption|fillOption)
	if failed == nil && (o.size < 0 || o.size == math.MaxInt) {
		failed = failf(backend.ErrValue, "there cannot be %d entries", o.size)
	}
	if failed != nil {
		a = firstFailure(a, failed)
	}
	elements := flatten(a)
	order := o.keep(ArgSort(elements, 0))
	sorted := o.keep(Take(elements, order, 0))
	isStart := o.keep(runStarts(sorted))

	var sizing []Option
	if o.has(sizeOption) {
		sizing = []Option{Size(o.size + 1), Fill(AsType(length(sorted), dtype.Uint32))}
	}
	bounds := NonZero(join(isStart, Full(true, dtype.Bool, 1)), sizing...)
	starts := butLast(bounds)
	ranks := AsType(CumSum(isStart, 0, Init(-1)), dtype.Uint32)
	g := Groups{
		Values:  Take(sorted, starts, 0, Fill(o.fillValue(a.DType()))),
		Counts:  AsType(Subtract(butFirst(bounds), starts), dtype.Int64),
		Indices: Take(order, starts, 0, Fill(0)),
	}
	if a.Rank() == 1 {
		g.Inverse = Scatter(ranks, order, ranks, 0)
	} else { // a search is slower, but gives a's shape without reading it
		g.Inverse = Take(ranks, SearchSorted(sorted, a, Left), 0)
	}
	return g
}

// keep evaluates a if a selection is about to, since it would otherwise be computed again for the result.
func (o *options) keep(a *array.Array) *array.Array {
	if !o.has(sizeOption) {
		if err := array.Eval(a); err != nil {
			return array.Fail(err)
		}
	}
	return a
}

// runStarts returns whether each element of a sorted vector is the first of those that equal it.
func runStarts(sorted *array.Array) *array.Array {
	if sorted.DType().Is(dtype.Complex) { // whose NaNs are not all equal
		sorted = SearchSorted(sorted, sorted, Left)
	}
	previous := butLast(sorted)
	differs := NotEqual(previous, butFirst(sorted))
	if sorted.DType().Is(dtype.Float) {
		differs = LogicalAnd(differs, Equal(previous, previous))
	}
	return join(fullLike(firstOf(sorted), true, dtype.Bool), differs)
}
