package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() { families = append(families, gatherGraphs) }

func gatherGraphs(x, y *array.Array) []*array.Array {
	return []*array.Array{ops.Take(x, 0, 0), ops.Take(y, x, 0, ops.Clamp), ops.Take(x, y, 0, ops.Fill(false)), ops.Take(y, x, 0)}
}
