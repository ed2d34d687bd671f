package cpu_test

import (
	"fmt"
	"math"

	"example.com/ordo/backend/cpu"
)

func ExampleSearchSorted() {
	sorted, values := []int32{1, 2, 2, 4}, []int32{0, 2, 3, 5}
	ranks := make([]uint32, len(values))
	cpu.SearchSorted(ranks, sorted, values, cpu.Right)
	fmt.Println(ranks)
	// Output: [0 3 3 4]
}

func ExampleIndex() {
	index := cpu.NewIndex([]float64{0.25, 0.5, 0.75})
	ranks := make([]uint32, 2)
	for _, values := range [][]float64{{0.1, 0.5}, {0.9, 0.6}} {
		index.Search(ranks, values, cpu.Left)
		fmt.Println(ranks)
	}
	// Output:
	// [0 1]
	// [3 2]
}

func ExampleSort() {
	x := []float64{2, math.NaN(), 0, math.Copysign(0, -1), -1}
	cpu.Sort(x)
	fmt.Println(x)
	// Output: [-1 0 -0 2 NaN]
}

func ExampleArgSort() {
	ages := []int32{40, 25, 40, 31}
	order := make([]uint32, len(ages))
	cpu.ArgSort(order, ages)
	fmt.Println(order)
	// Output: [1 3 0 2]
}
