package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() { families = append(families, searchGraphs) }

func searchGraphs(x, y *array.Array) []*array.Array {
	return []*array.Array{
		ops.SearchSorted(x, x, ops.Left), ops.SearchSorted(x, y, ops.Right, ops.Descending),
		ops.SearchSorted(y, y, ops.Left, ops.Sorter(x)),
	}
}
