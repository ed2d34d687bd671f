package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func init() { families = append(families, sortGraphs) }

// Unrolled kernels are slow to compile, so they are listed for one type of each width of key.
func sortGraphs(x, _ *array.Array) []*array.Array {
	graphs := []*array.Array{ops.IsSorted(x, 0)}
	if d := x.DType(); d == dtype.Float16 || d == dtype.Int64 || d == dtype.Complex128 {
		short := ops.Reshape(x, -1, 64)
		graphs = append(graphs, ops.Sort(x, 0), ops.Partition(x, 1, 0), ops.Nth(x, 0, 0), ops.ArgSort(short, 1), ops.Partition(short, 1, 1))
	}
	return graphs
}
