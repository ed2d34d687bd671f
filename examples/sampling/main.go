// Sampling draws items in proportion to their weights, by searching the cumulative distribution.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func main() {
	weights := array.FromSlice([]float64{5, 0, 1, 2.5, 1.5})

	random, uniform := rand.New(rand.NewPCG(1, 2)), make([]float64, 1_000_000)
	for i := range uniform {
		uniform[i] = random.Float64()
	}

	// CumSum never decreases, so it can be searched. The side Right steps over an item of no weight.
	sums := ops.CumSum(weights, 0)
	cdf := ops.Divide(sums, ops.Take(sums, -1, 0))
	items := ops.SearchSorted(cdf, array.Borrow(uniform), ops.Right)

	counts := ops.Bincount(items, ops.Size(weights.Size()))
	shares, err := array.ToSlice[float64](ops.Divide(ops.AsType(counts, dtype.Float64), len(uniform)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", shares)
}
