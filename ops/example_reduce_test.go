package ops_test

import (
	"fmt"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func ExampleSum() {
	a := array.FromSlice([]int8{100, 100, 100, 1, 2, 3}, 2, 3)
	fmt.Println(ops.Sum(a))
	fmt.Println(ops.Sum(a, ops.Axis(0), ops.Init(1000)))
	fmt.Println(ops.Sum(a, ops.Axis(-1), ops.KeepDims))
	// Output:
	// array(306, dtype=int64)
	// array([1101, 1102, 1103], dtype=int64)
	// array([[300],
	//        [6]], dtype=int64)
}

func ExampleMaxWithIndex() {
	a := array.FromSlice([]int32{3, 9, 9, 7, 2, 5}, 2, 3)
	values, indices := ops.MaxWithIndex(a, ops.Axis(1))
	fmt.Println(values)
	fmt.Println(indices)
	// Output:
	// array([9, 7], dtype=int32)
	// array([1, 0], dtype=uint32)
}

func ExampleCount() {
	negative := ops.Less(array.FromSlice([]float32{0.5, -2, 3, -1}), 0)
	fmt.Println(ops.Count(negative), ops.Any(negative), ops.All(negative))
	// Output: array(2, dtype=int64) array(true, dtype=bool) array(false, dtype=bool)
}

func ExampleCumSum() {
	lengths := array.FromSlice([]int32{3, 1, 4, 2})
	fmt.Println(ops.CumSum(lengths, 0))
	fmt.Println(ops.CumSum(lengths, 0, ops.Exclusive, ops.Init(100)))
	fmt.Println(ops.CumSum(lengths, 0, ops.Reverse))
	// Output:
	// array([3, 4, 8, 10], dtype=int64)
	// array([100, 103, 104, 108], dtype=int64)
	// array([10, 7, 6, 2], dtype=int64)
}

// Searching the running sums of weights picks each item with a chance in proportion to its weight.
func ExampleCumSum_sampling() {
	weights := array.FromSlice([]float32{0.5, 0, 0.125, 0.375})
	uniform := array.FromSlice([]float32{0.1, 0.5, 0.6, 0.9})
	fmt.Println(ops.SearchSorted(ops.CumSum(weights, 0), uniform, ops.Right))
	// Output: array([0, 2, 2, 3], dtype=uint32)
}

func ExampleReduce() {
	xor := func(x, y *array.Array) *array.Array { return ops.BitwiseXor(x, y) }
	fmt.Println(ops.Reduce(array.FromSlice([]uint8{5, 9, 5, 7, 9}), xor))
	// Output: array(7, dtype=uint8)
}

// This fills each gap with the last reading before it.
func ExampleScan() {
	latest := func(x, y *array.Array) *array.Array { return ops.Where(ops.Equal(y, 0), x, y) }
	fmt.Println(ops.Scan(array.FromSlice([]int32{4, 0, 0, 7, 0, 2}), latest, 0))
	// Output: array([4, 4, 4, 7, 7, 2], dtype=int32)
}
