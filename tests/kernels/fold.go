package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func init() { families = append(families, foldGraphs) }

// foldGraphs takes the paths of several launches for a few types only, since those differ just in their modes.
func foldGraphs(x, y *array.Array) []*array.Array {
	short := ops.Slice(x, 0, 0, 2, 1)
	graphs := []*array.Array{ops.Sum(short), ops.ArgMax(short), ops.CumSum(short, 0)}
	switch x.DType() {
	case dtype.Bool:
		return append(graphs, ops.Any(x), ops.Count(ops.Less(x, y)))
	case dtype.Float16, dtype.Complex64:
		return append(graphs, ops.Mean(x), ops.Prod(short, ops.Init(2)), ops.ArgMin(x), ops.CumMax(x, 0, ops.Init(1), ops.Reverse))
	default:
		return graphs
	}
}
