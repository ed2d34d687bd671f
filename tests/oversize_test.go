package tests

import (
	"context"
	"errors"
	"math"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

// oversizes are lengths that no machine can hold. In bytes the first overflows for no type, and the last for most.
var oversizes = []int64{1 << 46, 1 << 59, 1 << 62, math.MaxInt64 - 3}

// checkTooLarge checks that a is refused for its size. The context ends a kernel that would try regardless.
func checkTooLarge(t *testing.T, a *array.Array, name string, n int, alsoFine ...error) {
	t.Helper()
	_, err := pollsOf(t, a, 100)
	for _, sentinel := range append(alsoFine, backend.ErrShape, backend.ErrMemory) {
		if errors.Is(err, sentinel) {
			return
		}
	}
	t.Errorf("%s with size %d gives error %v", name, n, err)
}

func TestOversizeResultsAreErrors(t *testing.T) {
	for _, size := range oversizes {
		n := need64Bits(t, size)
		x, sized := list[int8](3, 1, 2), ops.Size(n)
		long, mask := ops.BroadcastTo(list[int8](1), n), ops.BroadcastTo(list(true), n)
		rows := ops.BroadcastTo(list[int8](2, 1), n/2, 2)
		counts, _ := ops.EvenHistogram(x, n)
		ranged, _ := ops.EvenHistogram(x, n, ops.Range(0, 1))
		top, _ := ops.TopK(rows, 1, 1)
		for name, a := range map[string]*array.Array{
			"Filter to a Size":         ops.Filter(x, x, sized),
			"ArgWhere to a Size":       ops.ArgWhere(ops.Reshape(x, 1, 3, 1), sized),
			"Unique to a Size":         ops.Unique(x, sized),
			"UniqueAll to a Size":      ops.UniqueAll(x, sized).Counts,
			"Bincount to a Size":       ops.Bincount(x, sized),
			"Bincount of one element":  ops.Bincount(list(size)),
			"EvenHistogram":            counts,
			"EvenHistogram of a Range": ranged,
			"Histogram":                ops.Histogram(long, list[int8](0, 2)),
			"Sort":                     ops.Sort(long, 0),
			"ArgSort of rows":          ops.ArgSort(rows, 1),
			"Partition of rows":        ops.Partition(rows, 1, 1),
			"TopK of rows":             top,
			"Nth":                      ops.Nth(x, long, 0),
			"Median":                   ops.Median(long, 0),
			"Unique":                   ops.Unique(long),
			"IsIn":                     ops.IsIn(x, long),
			"Interp":                   ops.Interp(long, list(0, 1), list(0, 1)),
			"CumSum":                   ops.CumSum(long, 0),
			"CumMax":                   ops.CumMax(long, 0),
			"Scan":                     ops.Scan(long, addPairs, 0),
			"Filter":                   ops.Filter(long, mask),
			"Filter of columns":        ops.Filter(rows, list(true, false), ops.Axis(1)),
			"Sum of rows":              ops.Sum(rows, ops.Axis(1)),
		} {
			checkTooLarge(t, a, name, n)
		}
	}
}

// These results are small, so a kernel may set to work. But what it keeps on the way may grow with its input.
func TestOversizeInputsOfSmallResults(t *testing.T) {
	for _, size := range oversizes[1:] { // the partial results of the first would fit in some machines
		n := need64Bits(t, size)
		for _, et := range []*elemType{b8, i8, f32, f64} {
			long := ops.BroadcastTo(integers(et, 1).on(array.CPU), n)
			rows := ops.BroadcastTo(integers(et, 0, 1).on(array.CPU), n/2, 2)
			for name, a := range map[string]*array.Array{
				"Sum":               ops.Sum(long),
				"Sum of columns":    ops.Sum(rows, ops.Axis(0)),
				"Mean":              ops.Mean(rows),
				"Max":               ops.Max(ops.Add(rows, rows), ops.Axis(0)),
				"ArgMax of columns": ops.ArgMax(rows, ops.Axis(0)),
				"Count":             ops.Count(long),
				"All":               ops.All(long),
				"IsSorted":          ops.IsSorted(long, 0),
				"ScatterAdd":        ops.ScatterAdd(list(0, 0), ops.BroadcastTo(list[int8](1), n), long, 0),
			} {
				checkTooLarge(t, a, name+" of "+et.String(), n, context.Canceled, nil)
			}
		}
	}
}

func TestOversizeCallsAreErrors(t *testing.T) {
	for name, fn := range map[string]func(x *array.Array) *array.Array{
		"a chain":      func(x *array.Array) *array.Array { return ops.Add(ops.Multiply(x, 2), 1) },
		"an outer sum": func(x *array.Array) *array.Array { return ops.Add(x, ops.ExpandDims(x, 1)) },
		"Concatenate":  func(x *array.Array) *array.Array { return ops.Concatenate([]*array.Array{x, x, x, x}, 0) },
		"Sort":         func(x *array.Array) *array.Array { return ops.Sort(x, 0) },
		"CumSum":       func(x *array.Array) *array.Array { return ops.CumSum(x, 0) },
		"Unique":       func(x *array.Array) *array.Array { return ops.Unique(x, ops.Size(2)) },
		"a huge Size": func(x *array.Array) *array.Array {
			return ops.NonZero(ops.Take(x, list(0), 0), ops.Size(need64Bits(t, 1<<46)))
		},
	} {
		f := imported(t, func(in []*array.Array) []*array.Array { return []*array.Array{fn(in[0])} },
			export.Input{Name: "x", DType: dtype.Int8, Shape: []int{export.Any}})
		for _, size := range oversizes {
			n := need64Bits(t, size)
			out, err := f.Call(ops.BroadcastTo(list[int8](1), n))
			if err != nil {
				out = []*array.Array{array.Fail(err)}
			}
			checkTooLarge(t, out[0], name, n)
		}
	}
}
