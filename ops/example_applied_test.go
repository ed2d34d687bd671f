package ops_test

import (
	"fmt"
	"math"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func ExampleDigitize() {
	x, edges := array.FromSlice([]float64{-3, 10, 12.5, 99}), array.FromSlice([]int32{0, 10, 20})
	fmt.Println(ops.Digitize(x, edges, ops.Right))
	fmt.Println(ops.Digitize(x, edges, ops.Left))
	fmt.Println(ops.Digitize(x, ops.Flip(edges, 0), ops.Right))
	// Output:
	// array([0, 2, 2, 3], dtype=uint32)
	// array([0, 1, 2, 3], dtype=uint32)
	// array([3, 1, 1, 0], dtype=uint32)
}

func ExampleHistogram() {
	x, edges := array.FromSlice([]int32{0, 1, 7, 10, 11}), array.FromSlice([]int32{0, 1, 10})
	fmt.Println(ops.Histogram(x, edges))
	fmt.Println(ops.Histogram(x, edges, ops.Weights(array.FromSlice([]float32{0.5, 1, 2, 4, 8}))))
	// Output:
	// array([1, 3], dtype=int64)
	// array([0.5, 7], dtype=float32)
}

func ExampleEvenHistogram() {
	x := array.FromSlice([]int32{1, 2, 2, 7})
	fmt.Println(ops.EvenHistogram(x, 3))
	fmt.Println(ops.EvenHistogram(x, 2, ops.Range(0, 3)))
	// Output:
	// array([3, 0, 1], dtype=int64) array([1, 3, 5, 7], dtype=float64)
	// array([1, 2], dtype=int64) array([0, 1.5, 3], dtype=float64)
}

func ExampleBincount() {
	x := array.FromSlice([]uint8{3, 0, 3, 1})
	fmt.Println(ops.Bincount(x))
	fmt.Println(ops.Bincount(x, ops.Size(6)))
	// Output:
	// array([1, 1, 0, 2], dtype=int64)
	// array([1, 1, 0, 2, 0, 0], dtype=int64)
}

func ExampleInterp() {
	xp, fp := array.FromSlice([]float32{0, 10, 20}), array.FromSlice([]float32{1, 3, 0})
	x := array.FromSlice([]float32{-5, 5, 15, 25})
	fmt.Println(ops.Interp(x, xp, fp))
	fmt.Println(ops.Interp(x, xp, fp, ops.Fill(-1)))
	// Output:
	// array([1, 2, 1.5, 0], dtype=float32)
	// array([-1, 2, 1.5, -1], dtype=float32)
}

func ExampleIsIn() {
	fmt.Println(ops.IsIn(array.FromSlice([]int32{1, 2, 3}), array.FromSlice([]float64{3, 1.5, 2})))
	// Output: array([false, true, true], dtype=bool)
}

func ExampleUnique() {
	a := array.FromSlice([]int32{5, 3, 5, 9, 3})
	fmt.Println(ops.Unique(a))
	fmt.Println(ops.Unique(a, ops.Size(4), ops.Fill(-1)))
	// Output:
	// array([3, 5, 9], dtype=int32)
	// array([3, 5, 9, -1], dtype=int32)
}

func ExampleUniqueAll() {
	g := ops.UniqueAll(array.FromSlice([]int32{5, 3, 5, 9, 3}))
	fmt.Println(g.Values)
	fmt.Println(g.Counts)
	fmt.Println(g.Indices)
	fmt.Println(g.Inverse)
	// Output:
	// array([3, 5, 9], dtype=int32)
	// array([2, 2, 1], dtype=int64)
	// array([1, 0, 3], dtype=uint32)
	// array([1, 0, 1, 2, 0], dtype=uint32)
}

func ExampleQuantile() {
	a, q := array.FromSlice([]int32{40, 10, 30, 20}), array.FromSlice([]float64{0.25, 0.75})
	fmt.Println(ops.Quantile(a, q, 0))
	fmt.Println(ops.Quantile(a, q, 0, ops.Nearest))
	// Output:
	// array([17.5, 32.5], dtype=float64)
	// array([20, 30], dtype=int32)
}

func ExampleMedian() {
	fmt.Println(ops.Median(array.FromSlice([]float64{1, math.Inf(1), 2, 9, 7, 8}, 2, 3), 1))
	// Output: array([2, 8], dtype=float64)
}

func ExampleAsOf() {
	times, values := array.FromSlice([]int64{10, 20, 30}), array.FromSlice([]int64{5, 20, 28})
	fmt.Println(ops.AsOf(times, values, ops.Previous))
	fmt.Println(ops.AsOf(times, values, ops.Nearest, ops.Tolerance(2)))
	// Output:
	// array([0, 1, 1], dtype=uint32) array([false, true, true], dtype=bool)
	// array([0, 1, 2], dtype=uint32) array([false, true, true], dtype=bool)
}
