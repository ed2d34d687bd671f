package ops_test

import (
	"fmt"
	"math"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func ExampleArgSort() {
	a := array.FromSlice([]float64{4, math.NaN(), 7, 4, 7})
	fmt.Println(ops.ArgSort(a, 0))
	fmt.Println(ops.ArgSort(a, 0, ops.Descending))
	// Output:
	// array([0, 3, 2, 4, 1], dtype=uint32)
	// array([2, 4, 0, 3, 1], dtype=uint32)
}

// To sort by a computed key, take the elements at the positions that sort the key.
func ExampleArgSort_byKey() {
	a := array.FromSlice([]int32{-5, 2, 5, -1, -2})
	fmt.Println(ops.TakeAlongAxis(a, ops.ArgSort(ops.Abs(a), 0), 0))
	// Output:
	// array([-1, 2, -2, -5, 5], dtype=int32)
}

func ExampleIsSorted() {
	rows := array.FromSlice([]int32{1, 2, 2, 3, 1, 2}, 2, 3)
	fmt.Println(ops.IsSorted(rows, 1))
	// Output:
	// array([true, false], dtype=bool)
}

func ExampleLexSort() {
	year := array.FromSlice([]int16{2021, 2020, 2021, 2020})
	month := array.FromSlice([]uint8{3, 12, 1, 6})
	fmt.Println(ops.LexSort([]*array.Array{month, year}, 0)) // the last key decides
	// Output:
	// array([3, 1, 2, 0], dtype=uint32)
}

func ExamplePartition() {
	a := array.FromSlice([]int32{9, 3, 5, 7, 1, 5})
	fmt.Println(ops.Partition(a, 2, 0))
	fmt.Println(ops.ArgPartition(a, 2, 0))
	// Output:
	// array([3, 1, 5, 5, 9, 7], dtype=int32)
	// array([1, 4, 2, 5, 0, 3], dtype=uint32)
}

func ExamplePartialSort() {
	a := array.FromSlice([]int32{9, 3, 5, 7, 1, 5})
	fmt.Println(ops.PartialSort(a, 1, 4, 0))
	fmt.Println(ops.ArgPartialSort(a, 4, ops.End, 0))
	// Output:
	// array([3, 5, 5], dtype=int32)
	// array([3, 0], dtype=uint32)
}

func ExampleTopK() {
	values, indices := ops.TopK(array.FromSlice([]int32{6, 8, 1, 6, 6}), 3, 0)
	fmt.Println(values)
	fmt.Println(indices)
	// Output:
	// array([8, 6, 6], dtype=int32)
	// array([1, 0, 3], dtype=uint32)
}

func ExampleNth() {
	a := array.FromSlice([]int32{9, 3, 5, 7, 1})
	fmt.Println(ops.Nth(a, array.FromSlice([]int32{0, 2, -1}), 0)) // the least, the median and the greatest
	// Output:
	// array([1, 5, 9], dtype=int32)
}
