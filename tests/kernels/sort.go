package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() { families = append(families, sortGraphs) }

func sortGraphs(x, _ *array.Array) []*array.Array {
	return []*array.Array{ops.Sort(x, 0), ops.ArgSort(x, 0, ops.Descending), ops.IsSorted(x, 0)}
}
