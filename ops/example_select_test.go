package ops_test

import (
	"fmt"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func ExampleNonZero() {
	mask := ops.Greater(array.FromSlice([]int32{5, 1, 7, 0, 2, 9}, 2, 3), 4)
	fmt.Println(ops.NonZero(mask))
	fmt.Println(ops.ArgWhere(mask))
	// Output:
	// array([0, 2, 5], dtype=uint32)
	// array([[0, 0],
	//        [0, 2],
	//        [1, 2]], dtype=uint32)
}

func ExampleFilter() {
	a := array.FromSlice([]int32{5, 1, 7, 0, 2, 9}, 2, 3)
	fmt.Println(ops.Filter(a, ops.Greater(a, 4)))
	fmt.Println(ops.Filter(a, array.FromSlice([]bool{true, false, true}), ops.Axis(1)))
	// Output:
	// array([5, 7, 9], dtype=int32)
	// array([[5, 7],
	//        [0, 9]], dtype=int32)
}

func ExampleSize() {
	a := array.FromSlice([]int32{5, 1, 7, 9})
	fmt.Println(ops.Filter(a, ops.Greater(a, 4), ops.Size(2)))
	fmt.Println(ops.Filter(a, ops.Greater(a, 4), ops.Size(5), ops.Fill(-1)))
	// Output:
	// array([5, 7], dtype=int32)
	// array([5, 7, 9, -1, -1], dtype=int32)
}

func ExampleTake_outOfRange() {
	a, indices := array.FromSlice([]int32{10, 20, 30}), array.FromSlice([]int32{-1, 1, 3})
	fmt.Println(ops.Take(a, indices, 0, ops.Clamp))
	fmt.Println(ops.Take(a, indices, 0, ops.Fill(0)))
	// Output:
	// array([10, 20, 30], dtype=int32)
	// array([0, 20, 0], dtype=int32)
}

func ExampleScatter() {
	a := array.FromSlice([]int32{5, 5, 5})
	indices, updates := array.FromSlice([]int32{0, 2, 0}), array.FromSlice([]int32{9, 1, 7})
	fmt.Println(ops.Scatter(a, indices, updates, 0))
	fmt.Println(ops.ScatterMin(a, indices, updates, 0))
	fmt.Println(ops.ScatterMax(a, indices, updates, 0))
	// Output:
	// array([7, 5, 1], dtype=int32)
	// array([5, 5, 1], dtype=int32)
	// array([9, 5, 5], dtype=int32)
}

func ExampleScatterAdd() {
	bins := array.FromSlice([]uint8{2, 0, 2, 2, 3})
	fmt.Println(ops.ScatterAdd(ops.Zeros(dtype.Int64, 4), bins, 1, 0))
	// Output: array([1, 0, 3, 1], dtype=int64)
}
