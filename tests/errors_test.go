package tests

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// checkError checks that err wraps the sentinel, mentions the given texts, and
// names the line that calls the helper which calls checkError.
func checkError(t *testing.T, err, sentinel error, mentions []string) {
	t.Helper()
	var located *array.Error
	if !errors.Is(err, sentinel) || !errors.As(err, &located) {
		t.Errorf("got error %v, want an *array.Error that wraps %q", err, sentinel)
		return
	}
	_, file, line, _ := runtime.Caller(2)
	if located.File != file || located.Line != line {
		t.Errorf("error %q is from %s:%d, want %s:%d", err, located.File, located.Line, file, line)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("error %q does not mention %q", err, text)
		}
	}
}

// checkRefused checks an error from the calling line.
func checkRefused(t *testing.T, err, sentinel error, mentions ...string) {
	t.Helper()
	checkError(t, err, sentinel, mentions)
}

// checkFails checks that a, made on the calling line, carries an error at once.
func checkFails(t *testing.T, a *array.Array, sentinel error, mentions ...string) {
	t.Helper()
	checkError(t, a.Err(), sentinel, mentions)
}

// checkFailsWhenRead checks that a, made on the calling line, cannot be read.
func checkFailsWhenRead(t *testing.T, a *array.Array, sentinel error, mentions ...string) {
	t.Helper()
	_, err := tryFetch(a)
	checkError(t, err, sentinel, mentions)
}

func TestErrorMessage(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	bad := ops.Take(array.FromSlice([]int32{1, 2, 3}), 7, 0)
	want := fmt.Sprintf("ordo: Take: out of range: index 7 on an axis of length 3 (errors_test.go:%d)", line+1)
	if err := array.Eval(ops.Add(bad, 1)); err == nil || err.Error() != want {
		t.Errorf("got error %v, want %s", err, want)
	}
}

func TestBadShapes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		point, row, grid := ops.Zeros(dtype.Int32).To(dev), ops.Zeros(dtype.Int32, 5).To(dev), ops.Zeros(dtype.Int32, 2, 3).To(dev)
		other, bad := ops.Transpose(grid), backend.ErrShape

		checkFails(t, array.FromSlice([]int{1, 2, 3}, 2, 2), bad, "FromSlice", "3", "[2 2]")
		checkFails(t, array.Borrow([]int{1, 2}, -1, -2), bad, "Borrow", "-1")
		checkFails(t, ops.Zeros(dtype.Int8, 2, -3), bad, "Zeros", "-3")
		checkFails(t, ops.Add(row, grid), bad, "Add", "[5]", "[2 3]")
		checkFails(t, ops.Less(row, grid), bad, "Less", "[5]", "[2 3]")
		checkFails(t, ops.Where(row, grid, 0), bad, "Where", "[5]", "[2 3]")
		checkFails(t, ops.Clip(grid, 0, row), bad, "Clip", "[5]", "[2 3]")
		checkFails(t, ops.Reshape(grid, 4, 2), bad, "Reshape", "[4 2]")
		checkFails(t, ops.Reshape(grid, -1, 4), bad, "Reshape", "[-1 4]")
		checkFails(t, ops.Reshape(grid, -1, -1), bad, "Reshape", "[-1 -1]")
		checkFails(t, ops.Reshape(grid, -2, -3), bad, "Reshape", "-2")
		checkFails(t, ops.Reshape(ops.Zeros(dtype.Int8, 0), 0, -1), bad, "Reshape", "[0 -1]")
		checkFails(t, ops.Transpose(grid, 0, 0), bad, "Transpose")
		checkFails(t, ops.Transpose(grid, 1), bad, "Transpose")
		checkFails(t, ops.BroadcastTo(grid, 3), bad, "BroadcastTo", "[2 3]", "[3]")
		checkFails(t, ops.BroadcastTo(grid, 1, 3), bad, "BroadcastTo", "[2 3]", "[1 3]")
		checkFails(t, ops.Squeeze(grid, 0), bad, "Squeeze", "[2 3]")
		checkFails(t, ops.Squeeze(ops.ExpandDims(row, 0), 0, -2), bad, "Squeeze")
		checkFails(t, ops.Concatenate([]*array.Array{grid, other}, 0), bad, "Concatenate", "[2 3]", "[3 2]")
		checkFails(t, ops.Concatenate([]*array.Array{grid, row}, 0), bad, "Concatenate", "[2 3]", "[5]")
		checkFails(t, ops.Stack([]*array.Array{grid, other}, 0), bad, "Stack", "[2 3]", "[3 2]")
		checkFails(t, ops.TakeAlongAxis(grid, row, 0), bad, "TakeAlongAxis", "[2 3]", "[5]")
		checkFails(t, ops.TakeAlongAxis(grid, other, 1), bad, "TakeAlongAxis", "[2 3]", "[3 2]")
		checkFails(t, ops.SearchSorted(point, row, ops.Left), bad, "SearchSorted")
		checkFails(t, ops.SearchSorted(grid, other, ops.Left), bad, "SearchSorted", "[2 3]", "[3 2]")
		checkFails(t, ops.SearchSorted(row, 1, ops.Left, ops.Sorter(vec(dev, 0, 1))), bad, "SearchSorted", "[5]", "[2]")
		checkFails(t, ops.SearchSorted(grid, 1, ops.Left, ops.Sorter(vec(dev, 0, 1, 2))), bad, "SearchSorted", "[2 3]", "[3]")
	})
}

func TestBadShapesForFoldsAndSelections(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		point, row, grid := ops.Zeros(dtype.Int32).To(dev), ops.Zeros(dtype.Int32, 5).To(dev), ops.Zeros(dtype.Int32, 2, 3).To(dev)
		other, none, bad := ops.Transpose(grid), ops.Zeros(dtype.Int32, 0).To(dev), backend.ErrShape

		checkFails(t, ops.Filter(grid, row), bad, "Filter", "5", "[2 3]")
		checkFails(t, ops.Filter(grid, vec(dev, true, true), ops.Axis(1)), bad, "Filter", "2", "[2 3]")
		checkFails(t, ops.Filter(grid, other), bad, "Filter", "[2 3]", "[3 2]")
		checkFails(t, ops.Filter(grid, ops.Zeros(dtype.Bool, 1, 3), ops.Size(1)), bad, "Filter", "[1 3]", "[2 3]")
		checkFails(t, ops.Filter(grid, ops.Zeros(dtype.Bool, 6)), bad, "Filter", "6", "[2 3]")
		checkFails(t, ops.Filter(row, point), bad, "Filter", "[5]")
		checkFails(t, ops.Filter(row, none), bad, "Filter", "[5]")
		checkFails(t, ops.Filter(point, row), bad, "Filter")
		checkFails(t, ops.Filter(grid, grid, ops.Axis(0)), bad, "Filter")
		checkFails(t, ops.Filter(row, row, ops.Axis()), bad, "Filter")
		checkFails(t, ops.Filter(row, row, ops.Fill(row)), bad, "Filter", "fill", "[5]")
		checkFails(t, ops.Take(row, 0, 0, ops.Fill(row)), bad, "Take", "fill", "[5]")
		checkFails(t, ops.Take(none, 0, 0, ops.Clamp), bad, "Take", "[0]")
		for _, op := range scatterOps {
			checkFails(t, op.apply(grid, row, grid, 0), bad, op.name, "[2 3]", "[5 3]")
			checkFails(t, op.apply(row, 0, row, 0), bad, op.name, "[5]")
		}

		checkFails(t, ops.Sum(grid, ops.Axis(1, -1)), bad, "Sum", "[1 -1]")
		checkFails(t, ops.Prod(grid, ops.Axis(0), ops.Init(row)), bad, "Prod", "Init", "[5]", "[3]")
		checkFails(t, ops.CumSum(grid, 1, ops.Init(row)), bad, "CumSum", "Init", "[5]", "[2]")
		checkFails(t, ops.Reduce(grid, addPairs, ops.Axis(0), ops.Init(row)), bad, "Reduce", "[5]", "[3]")
		checkFails(t, ops.Scan(grid, addPairs, 1, ops.Init(row)), bad, "Scan", "[5]", "[2]")
		checkFails(t, ops.Min(none), bad, "Min", "[0]")
		checkFails(t, ops.ArgMax(none), bad, "ArgMax", "[0]")
		checkFails(t, ops.Reduce(none, addPairs), bad, "Reduce", "[0]")
		checkFails(t, ops.Reduce(row, func(_, _ *array.Array) *array.Array { return grid }), bad, "Reduce", "[2 3]")

		checkFails(t, ops.Partition(row, 5, 0), bad, "Partition", "5")
		checkFails(t, ops.ArgPartition(row, -6, 0), bad, "ArgPartition", "-6")
		checkFails(t, ops.PartialSort(row, 3, 2, 0), bad, "PartialSort", "[3, 2)")
		checkFails(t, ops.ArgPartialSort(row, -1, 2, 0), bad, "ArgPartialSort", "[-1, 2)")
		checkFails(t, firstOfTwo(ops.TopK(row, 6, 0)), bad, "TopK", "6")
		checkFails(t, firstOfTwo(ops.TopK(row, math.MaxInt, 0)), bad, "TopK")
		checkFails(t, ops.LexSort([]*array.Array{grid, other}, 0), bad, "LexSort", "[2 3]", "[3 2]")
	})
}

func addPairs(x, y *array.Array) *array.Array { return ops.Add(x, y) }

func firstOfTwo(a, _ *array.Array) *array.Array { return a }

// foldsByName holds the ops that take Axis and KeepDims, and scansByName those that take Exclusive and Reverse.
var (
	foldsByName = map[string]func(*array.Array, ...ops.Option) *array.Array{
		"Sum": ops.Sum, "Prod": ops.Prod, "Min": ops.Min, "Max": ops.Max, "Count": ops.Count, "Any": ops.Any, "All": ops.All,
		"Mean": ops.Mean, "ArgMin": ops.ArgMin, "ArgMax": ops.ArgMax,
	}
	scansByName = map[string]func(*array.Array, int, ...ops.Option) *array.Array{
		"CumSum": ops.CumSum, "CumProd": ops.CumProd, "CumMin": ops.CumMin, "CumMax": ops.CumMax,
	}
)

func TestBadAxes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for _, shape := range [][]int{{}, {0}, {1, 1}} {
			a, rank, bad := ops.Zeros(dtype.Int32, shape...).To(dev), len(shape), backend.ErrShape
			for _, axis := range []int{rank, -rank - 1, math.MaxInt, math.MinInt} {
				named := fmt.Sprint(axis)
				checkFails(t, ops.Sort(a, axis), bad, "Sort", named)
				checkFails(t, ops.ArgSort(a, axis), bad, "ArgSort", named)
				checkFails(t, ops.IsSorted(a, axis), bad, "IsSorted", named)
				checkFails(t, ops.Slice(a, axis, 0, 1, 1), bad, "Slice", named)
				checkFails(t, ops.Flip(a, axis), bad, "Flip", named)
				checkFails(t, ops.Squeeze(a, axis), bad, "Squeeze", named)
				checkFails(t, ops.Transpose(a, axis, 0), bad, "Transpose", named)
				checkFails(t, ops.Take(a, a, axis), bad, "Take", named)
				checkFails(t, ops.TakeAlongAxis(a, a, axis), bad, "TakeAlongAxis", named)
				checkFails(t, ops.Concatenate([]*array.Array{a}, axis), bad, "Concatenate", named)
				checkFails(t, ops.LexSort([]*array.Array{a, a}, axis), bad, "LexSort", named)
				checkFails(t, ops.Partition(a, 0, axis), bad, "Partition", named)
				checkFails(t, ops.ArgPartition(a, 0, axis), bad, "ArgPartition", named)
				checkFails(t, ops.PartialSort(a, 0, 0, axis), bad, "PartialSort", named)
				checkFails(t, ops.ArgPartialSort(a, 0, 0, axis), bad, "ArgPartialSort", named)
				checkFails(t, firstOfTwo(ops.TopK(a, 0, axis)), bad, "TopK", named)
				checkFails(t, ops.Nth(a, 0, axis), bad, "Nth", named)
				checkFails(t, ops.Take(a, a, axis, ops.Clamp), bad, "Take", named)
				checkFails(t, ops.Filter(a, vec(dev, true), ops.Axis(axis)), bad, "Filter", named)
				checkFails(t, firstOfTwo(ops.MinWithIndex(a, ops.Axis(axis))), bad, "MinWithIndex", named)
				checkFails(t, firstOfTwo(ops.MaxWithIndex(a, ops.Axis(axis))), bad, "MaxWithIndex", named)
				checkFails(t, ops.Reduce(a, addPairs, ops.Axis(axis)), bad, "Reduce", named)
				checkFails(t, ops.Scan(a, addPairs, axis), bad, "Scan", named)
				for name, fold := range foldsByName {
					checkFails(t, fold(ops.AsType(a, dtype.Float32), ops.Axis(axis)), bad, name, named)
				}
				for name, scan := range scansByName {
					checkFails(t, scan(a, axis), bad, name, named)
				}
				for _, op := range scatterOps {
					checkFails(t, op.apply(a, a, 1, axis), bad, op.name, named)
				}
			}
			for _, axis := range []int{rank + 1, -rank - 2, math.MaxInt, math.MinInt} {
				checkFails(t, ops.ExpandDims(a, axis), bad, "ExpandDims", fmt.Sprint(axis))
				checkFails(t, ops.Stack([]*array.Array{a}, axis), bad, "Stack", fmt.Sprint(axis))
			}
		}
	})
}

func TestBadTypes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		floats, bools, bad := vec[float32](dev, 0), vec(dev, false), backend.ErrDType
		for _, dt := range []dtype.DType{0, dtype.Complex128 + 1, 255} {
			checkFails(t, ops.Zeros(dt, 1), bad, "Zeros")
			checkFails(t, ops.Full(1, dt, 1), bad, "Full")
			checkFails(t, ops.AsType(floats, dt), bad, "AsType")
			checkFails(t, ops.Arange(0, 1, 1, dt), bad, "Arange")
			checkFails(t, ops.Linspace(0, 1, 2, dt), bad, "Linspace")
		}
		checkFails(t, array.FromValue(dtype.Value{}), bad, "FromValue")
		checkFails(t, ops.Arange(0, 1, 1, dtype.Bool), bad, "Arange", "bool")
		checkFails(t, ops.Arange(0, 1, 1, dtype.Complex64), bad, "Arange", "complex64")
		checkFails(t, ops.Linspace(0, 1, 2, dtype.Int32), bad, "Linspace", "int32")
		checkFails(t, ops.Take(floats, floats, 0), bad, "Take", "float32")
		checkFails(t, ops.TakeAlongAxis(floats, bools, 0), bad, "TakeAlongAxis", "bool")
		checkFails(t, ops.SearchSorted(floats, 0, ops.Left, ops.Sorter(floats)), bad, "SearchSorted", "float32")
		checkFails(t, ops.SearchSorted(floats, 0, ops.Left, ops.Sorter(bools)), bad, "SearchSorted", "bool")
		checkFails(t, ops.Take(floats, floats, 0, ops.Clamp), bad, "Take", "float32")
		checkFails(t, ops.Nth(floats, 0.5, 0), bad, "Nth", "float64")
		checkFails(t, ops.NonZero(bools, ops.Fill(array.Scalar[int32](1))), bad, "NonZero", "int32", "uint32")
		checkFails(t, ops.Filter(floats, bools, ops.Fill(array.Scalar(1.0))), bad, "Filter", "float64", "float32")
		checkFails(t, ops.Scan(vec(dev, 1, 2), func(x, y *array.Array) *array.Array { return ops.Less(x, y) }, 0), bad, "Scan", "bool")
		for _, op := range scatterOps {
			checkFails(t, op.apply(floats, bools, 1, 0), bad, op.name, "bool")
		}
		if doubles := vec[float64](dev, 0); limited(dev) {
			checkFails(t, ops.ScatterAdd(doubles, 0, 1, 0), bad, "ScatterAdd", "float64")
			checkFails(t, ops.Sum(doubles), bad, "Sum", "float64")
			checkFails(t, ops.CumProd(doubles, 0), bad, "CumProd", "float64")
			checkFails(t, ops.Mean(bools), bad, "Mean", "float64")
		}
	})
}

type strangeDevice []string

func (strangeDevice) String() string { return "strange" }

func TestBadArguments(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		a, bad := vec(dev, 0, 1), backend.ErrValue
		checkFails(t, ops.Add(a, "1"), bad, "Add", "string")
		checkFails(t, ops.Less(nil, a), bad, "Less")
		checkFails(t, ops.SearchSorted(a, []int{1}, ops.Left), bad, "SearchSorted", "[]int")
		checkFails(t, ops.SearchSorted(a, a, ops.Right+6), bad, "SearchSorted", "7")
		checkFails(t, ops.SearchSorted(a, a, ops.Left, nil), bad, "SearchSorted")
		checkFails(t, ops.Sort(a, 0, ops.Sorter(a)), bad, "Sort", "Sorter")
		checkFails(t, ops.Sort(a, 0, ops.Descending+1), bad, "Sort")
		checkFails(t, ops.Slice(a, 0, 0, 2, 0), bad, "Slice", "0")
		checkFails(t, ops.Slice(a, 0, 2, 0, -1), bad, "Slice", "-1")
		checkFails(t, ops.Concatenate(nil, 0), bad, "Concatenate")
		checkFails(t, ops.Stack(nil, 0), bad, "Stack")
		checkFails(t, ops.Full(300, dtype.Uint8, 2), bad, "Full", "300", "uint8")
		checkFails(t, ops.Full(0.5, dtype.Int32, 2), bad, "Full", "0.5", "int32")
		checkFails(t, ops.Full(2, dtype.Bool, 2), bad, "Full", "2", "bool")
		checkFails(t, ops.Full(1i, dtype.Float32, 2), bad, "Full", "float32")
		checkFails(t, ops.Arange(0, 5, 0, dtype.Int32), bad, "Arange")
		checkFails(t, ops.Arange(0, 5, 0.5, dtype.Int32), bad, "Arange", "0.5")
		checkFails(t, ops.Arange(0, 257, 1, dtype.Uint8), bad, "Arange", "256", "uint8")
		checkFails(t, ops.Arange(0, nan, 1, dtype.Float32), bad, "Arange")
		checkFails(t, ops.Arange(0, a, 1, dtype.Float32), bad, "Arange")
		checkFails(t, ops.Linspace(0, math.Inf(1), 3, dtype.Float32), bad, "Linspace")
		checkFails(t, a.To(nil), backend.ErrDevice, "To")
		checkFails(t, a.To(strangeDevice{}), backend.ErrDevice, "To", "strange")
		checkRefused(t, array.EvalContext(nil, a), bad, "EvalContext") //nolint:staticcheck // the nil is the test
	})
}

func TestBadOptions(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		a, bad := vec[uint8](dev, 0, 1), backend.ErrValue
		for name, fold := range foldsByName {
			checkFails(t, fold(a, ops.Reverse), bad, name, "Reverse")
			checkFails(t, fold(a, ops.Axis(0), ops.Axis(0)), bad, name, "Axis", "twice")
			checkFails(t, fold(a, ops.Init("1")), bad, name)
			checkFails(t, fold(a, nil), bad, name)
		}
		for name, scan := range scansByName {
			checkFails(t, scan(a, 0, ops.KeepDims), bad, name, "KeepDims")
			checkFails(t, scan(a, 0, ops.Init(nil)), bad, name)
		}
		checkFails(t, ops.Max(a, ops.Init(300)), bad, "Max", "300", "uint8")
		checkFails(t, ops.ArgMax(a, ops.Init(0)), bad, "ArgMax", "Init")
		checkFails(t, ops.Reduce(a, nil), bad, "Reduce", "nil")
		checkFails(t, ops.Scan(a, addPairs, 0, ops.Exclusive), bad, "Scan", "Exclusive", "Init")
		checkFails(t, ops.LexSort(nil, 0), bad, "LexSort")
		checkFails(t, ops.Partition(a, 0, 0, ops.Clamp), bad, "Partition", "Clamp")
		checkFails(t, ops.Nth(a, "0", 0), bad, "Nth", "string")
		checkFails(t, ops.NonZero(a, ops.Size(-1)), bad, "NonZero", "-1")
		checkFails(t, ops.NonZero(a, ops.Fill(-1)), bad, "NonZero", "-1", "uint32")
		checkFails(t, ops.ArgWhere(a, ops.Axis(0)), bad, "ArgWhere", "Axis")
		checkFails(t, ops.Filter(a, a, ops.Size(1), ops.Size(1)), bad, "Filter", "Size", "twice")
		checkFails(t, ops.Filter(a, a, ops.Fill(0.5)), bad, "Filter", "0.5", "uint8")
		checkFails(t, ops.Take(a, 0, 0, ops.Clamp, ops.Fill(0)), bad, "Take", "Clamp", "Fill")
		checkFails(t, ops.Take(a, 0, 0, ops.Size(1)), bad, "Take", "Size")
		checkFails(t, ops.Scatter(a, 0, 256, 0), bad, "Scatter", "256", "uint8")
		checkFails(t, ops.ScatterAdd(a, nil, 1, 0), bad, "ScatterAdd")
	})
}

func TestBadIndices(t *testing.T) {
	onEachType(t, integerTypes, func(t *testing.T, s source, et *elemType) {
		a, bad := vec[float32](s.dev, 30, 10, 20), backend.ErrIndex
		for _, e := range thinned(s.r, 6, edges(et)) {
			value, named := et.number(e).re.hi, et.format(e)
			indices := s.placeWhole(vector(et, []elem{{re: 1}, {re: 2}, e})).a
			if value < -3 || value >= 3 {
				checkFailsWhenRead(t, ops.Take(a, indices, 0), bad, "Take", named)
				checkFailsWhenRead(t, ops.TakeAlongAxis(a, indices, 0), bad, "TakeAlongAxis", named)
				checkFailsWhenRead(t, ops.Nth(a, indices, 0), bad, "Nth", named)
				op := oneOf(s.r, scatterOps)
				checkFailsWhenRead(t, op.apply(oneOf(s.r, []*array.Array{a, vec[int8](s.dev, 1, 2, 3)}), indices, 1, 0), bad, op.name, named)
			}
			if value < 0 || value >= 3 {
				// No search for 5 reaches the last entry, and no search at all has no values.
				checkFailsWhenRead(t, ops.SearchSorted(a, 5, ops.Left, ops.Sorter(indices)), bad, "SearchSorted", named)
				checkFailsWhenRead(t, ops.SearchSorted(a, vec[int](s.dev), ops.Left, ops.Sorter(indices)), bad, named)
			}
		}

		// An index is checked even if the axis or the result is empty.
		zero := integers(et, 0).on(s.dev)
		checkFailsWhenRead(t, ops.Take(vec[float32](s.dev), zero, 0), bad, "Take")
		checkFailsWhenRead(t, ops.Take(ops.Zeros(dtype.Int8, 0, 0), zero, 0), bad, "Take")
		checkFailsWhenRead(t, ops.Nth(ops.Zeros(dtype.Int8, 0, 0), zero, 0), bad, "Nth")
		for _, op := range scatterOps {
			checkFailsWhenRead(t, op.apply(vec[int32](s.dev), zero, 1, 0), bad, op.name)
			checkFailsWhenRead(t, op.apply(ops.Zeros(dtype.Int8, 1, 0), ops.Add(zero, 1), 1, 0), bad, op.name)
		}
	})
}

func TestOneBadIndexAmongMany(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		n := scaled(300000, 30000)
		a := ops.Zeros(dtype.Int8, n).To(s.dev)
		for _, i := range []int{0, s.r.IntN(n), n - 1} {
			indices := make([]int, n)
			indices[i] = n
			withThreads(4, func() {
				checkFailsWhenRead(t, ops.Take(a, vec(s.dev, indices...), 0), backend.ErrIndex)
				checkFailsWhenRead(t, oneOf(s.r, scatterOps).apply(a, vec(s.dev, indices...), 1, 0), backend.ErrIndex)
				checkFailsWhenRead(t, ops.SearchSorted(a, 0, ops.Left, ops.Sorter(vec(s.dev, indices...))), backend.ErrIndex)
			})
		}
	})
}

func TestSizesPastTheLimits(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		const huge = math.MaxInt/2 + 1
		long, tallest := ops.Zeros(dtype.Int8, huge).To(dev), ops.Zeros(dtype.Int8, slices.Repeat([]int{1}, 32)...).To(dev)
		bad := backend.ErrShape

		checkFails(t, ops.Zeros(dtype.Int16, huge), bad, "Zeros")
		checkFails(t, ops.Zeros(dtype.Int8, huge, 4), bad, "Zeros") // the product wraps to 0
		checkFails(t, array.FromSlice([]int8{}, huge, 4), bad, "FromSlice")
		checkFails(t, ops.Reshape(vec[int8](dev), huge, 4), bad, "Reshape")
		checkFails(t, ops.Reshape(vec[int8](dev, 1), huge, 4, -1), bad, "Reshape")
		checkFails(t, ops.BroadcastTo(long, 2, huge), bad, "BroadcastTo")
		checkFails(t, ops.AsType(long, dtype.Int16), bad, "AsType")
		checkFails(t, ops.Add(long, ops.ExpandDims(long, 1)), bad, "Add")
		checkFails(t, ops.Concatenate([]*array.Array{long, long, long, long}, 0), bad, "Concatenate")
		checkFails(t, ops.Stack([]*array.Array{long, long}, 0), bad, "Stack")
		checkFails(t, ops.Take(ops.ExpandDims(long, 0), long, 0), bad, "Take")
		checkFails(t, ops.ArgSort(long, 0), bad, "ArgSort")
		checkFails(t, ops.SearchSorted(vec[int8](dev, 1), long, ops.Left), bad, "SearchSorted")
		checkFails(t, ops.Arange(0, 1e300, 1, dtype.Float64), bad, "Arange")
		checkFails(t, ops.Arange(0, uint64(math.MaxUint64), 1, dtype.Uint64), bad, "Arange")
		checkFails(t, ops.Linspace(0, 1, math.MaxInt, dtype.Float64), bad, "Linspace")
		checkFails(t, ops.Zeros(dtype.Int8, slices.Repeat([]int{1}, 33)...), bad, "Zeros", "33")
		checkFails(t, ops.ExpandDims(tallest, 0), bad, "ExpandDims", "33")
		checkFails(t, ops.Take(tallest, tallest, 0), bad, "Take", "63")
		checkFails(t, ops.Scatter(tallest, tallest, 1, 0), bad, "Scatter", "63")
		checkFails(t, ops.ScatterAdd(ops.ExpandDims(long, 0), long, 1, 0), bad, "ScatterAdd")
		checkFails(t, ops.NonZero(tallest, ops.Size(huge)), bad, "NonZero")
		checkFails(t, ops.Filter(ops.ExpandDims(long, 0), vec(dev, true), ops.Size(2)), bad, "Filter")
		checkFails(t, ops.CumSum(long, 0), bad, "CumSum")
	})
}

// need64Bits returns n as an int, or skips the test where an int cannot hold it.
func need64Bits(t *testing.T, n int64) int {
	t.Helper()
	if n > math.MaxInt {
		t.Skip("needs a 64-bit int")
	}
	return int(n)
}

func TestLongestSequence(t *testing.T) {
	n := need64Bits(t, math.MaxUint32)
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		longest, values := ops.Zeros(dtype.Int8, n).To(dev), vec[int8](dev, -1, 0, 1)
		checkSlice[uint32](t, ops.SearchSorted(longest, values, ops.Left), 0, 0, math.MaxUint32)
		checkSlice[uint32](t, ops.SearchSorted(longest, values, ops.Right), 0, math.MaxUint32, math.MaxUint32)
		checkFails(t, ops.SearchSorted(ops.Zeros(dtype.Int8, n+1), values, ops.Left), backend.ErrShape, "4294967296")

		tooLong := ops.Zeros(dtype.Bool, n+1).To(dev)
		checkFails(t, ops.NonZero(tooLong, ops.Size(1)), backend.ErrShape, "NonZero", "4294967296")
		checkFails(t, ops.ArgMax(tooLong), backend.ErrShape, "ArgMax", "4294967296")
		checkFails(t, ops.Partition(tooLong, 0, 0), backend.ErrShape, "Partition", "4294967296")
	})
}

func TestHugeAllocationsAreErrors(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for _, size := range []int64{1 << 46, 1 << 59} {
			huge, bad := ops.Zeros(dtype.Int64, need64Bits(t, size)).To(dev), backend.ErrMemory
			_, readErr := array.ToSlice[int64](huge)
			if !errors.Is(readErr, bad) {
				t.Errorf("ToSlice of %d elements gives error %v", size, readErr)
			}
			checkRefused(t, array.Eval(ops.Arange(0, size, 1, dtype.Int64).To(dev)), bad)
			checkRefused(t, array.Eval(ops.Sort(ops.Reshape(huge, -1, 2), 1)), bad, "Sort")
			checkRefused(t, array.Eval(ops.SearchSorted(vec(dev, 1), huge, ops.Left)), bad, "SearchSorted")
			checkRefused(t, array.Eval(ops.Take(ops.Concatenate([]*array.Array{huge, vec(dev, 1)}, 0), 0, 0)), bad, "Concatenate")
			checkRefused(t, array.Eval(ops.CumSum(huge, 0)), bad, "CumSum")
			checkRefused(t, array.Eval(ops.Scatter(huge, 0, 1, 0)), bad, "Scatter")
			checkRefused(t, array.Eval(ops.NonZero(vec(dev, 1), ops.Size(huge.Size()))), bad, "NonZero")

			// The array itself is unharmed.
			checkSlice[int64](t, ops.Slice(huge, 0, -2, ops.End, 1), 0, 0)
		}
	})
}
