// Traced writes two files to the directory that it is given: a function that uses the built-in primitives which
// the golden file lacks, and the arguments and results of one call. The metadata names every primitive.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"example.com/ordo/array"
	"example.com/ordo/export"
	"example.com/ordo/format/safetensors"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: traced directory")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	// No step of a sum or a product of these rounds. The mask of x fills more than one word.
	elements := make([]float32, 40)
	for i := range elements {
		elements[i] = float32(i*7%11) / 4
	}
	x, m := array.FromSlice(elements), array.FromSlice([]int16{4, -1, 7, 4, 0, 3, 9, 9, -2, 0, 5, 1}, 3, 4)

	f, err := export.Trace(function,
		export.Input{Name: "x", DType: x.DType(), Shape: []int{export.Any}},
		export.Input{Name: "m", DType: m.DType(), Shape: m.Shape()})
	if err != nil {
		return err
	}
	results, err := f.Call(x, m)
	if err != nil {
		return err
	}
	call := map[string]*array.Array{"x": x, "m": m}
	for i, result := range results {
		call[fmt.Sprint(i)] = result
	}
	if err := safetensors.Save(filepath.Join(dir, "call.safetensors"), call, nil); err != nil {
		return err
	}
	names := map[string]string{"primitives": strings.Join(primitive.Names(), " ")}
	return f.WithMetadata(names).Save(filepath.Join(dir, "function.safetensors"))
}

func function(in []*array.Array) []*array.Array {
	x, m := in[0], in[1]
	indices, large := array.FromSlice([]int8{2, -1, 0, 2}), ops.Greater(x, 2)
	top, topAt := ops.TopK(x, 5, 0)
	least, leastAt := ops.MinWithIndex(m, ops.Axis(0), ops.KeepDims)
	checked := array.Apply(primitive.Require{Problem: "x is negative"}, x, ops.All(ops.GreaterEqual(x, 0)))
	return []*array.Array{
		top, topAt, least, leastAt, checked, array.Apply(primitive.Length{Axis: -1}, x),
		ops.Partition(x, -9, 0), ops.ArgPartition(m, 1, 1, ops.Descending), ops.PartialSort(x, 3, ops.End, 0),
		ops.Nth(m, indices, 1, ops.Descending), ops.LexSort([]*array.Array{x, large}, 0),

		ops.Sum(x, ops.Init(0.5)), ops.Sum(m, ops.Axis()), ops.Prod(m, ops.Axis(0)), ops.Mean(m, ops.Axis(-1)),
		ops.Min(m, ops.KeepDims), ops.Max(m, ops.Axis(0), ops.Init(indices)), ops.ArgMax(m), ops.Count(large),
		ops.CumSum(x, 0, ops.Reverse), ops.CumProd(m, 0, ops.Init(indices)),
		ops.CumMin(m, 1, ops.Exclusive), ops.CumMax(x, 0, ops.Exclusive, ops.Reverse, ops.Init(1)),
		ops.Scan(m, func(x, y *array.Array) *array.Array { return ops.Where(y, y, x) }, 1),

		ops.NonZero(large, ops.Size(12), ops.Fill(99)), ops.ArgWhere(m, ops.Size(3)),
		ops.Filter(x, large, ops.Size(4)), ops.Filter(m, ops.Less(m, 1), ops.Size(6), ops.Fill(-7)),
		ops.Filter(m, indices, ops.Axis(1), ops.Size(3)),
		ops.Take(x, m, 0, ops.Clamp), ops.Take(m, indices, 0, ops.Fill(8)),
		ops.Scatter(m, indices, m, 1), ops.ScatterAdd(x, m, 0.25, 0),
		ops.ScatterMin(m, indices, 2, 0), ops.ScatterMax(m, indices, indices, 1),
	}
}
