// Fit learns four buckets that hold equal shares of a sample of latencies, and saves the function that assigns
// them to the file that its argument names. The program apply calls it.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: fit file")
	}
	random, latencies := rand.New(rand.NewPCG(1, 2)), make([]float32, 1_000_000)
	for i := range latencies {
		latencies[i] = float32(10 * random.ExpFloat64())
	}
	edges := ops.Quantile(array.Borrow(latencies), array.FromSlice([]float64{0.25, 0.5, 0.75}), 0)

	// The edges depend on no input, so the file holds them and not the sample.
	bucketize, err := export.Trace(func(in []*array.Array) []*array.Array {
		return []*array.Array{ops.Digitize(in[0], edges, ops.Right)}
	}, export.Input{Name: "latency", DType: dtype.Float32, Shape: []int{export.Any}})
	if err != nil {
		log.Fatal(err)
	}
	if err := bucketize.Save(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	fitted, err := array.ToSlice[float32](edges)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("edges: %.0f\n", fitted)
}
