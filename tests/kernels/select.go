package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func init() { families = append(families, selectGraphs, scatterGraphs) }

// selectGraphs gives each op a Size, since no count is ever computed here.
func selectGraphs(x, _ *array.Array) []*array.Array {
	mask, size := ops.Zeros(dtype.Bool, x.Size()).To(x.Device()), ops.Size(2)
	return []*array.Array{
		ops.NonZero(x, size), ops.ArgWhere(ops.Reshape(mask, 2, -1), size),
		ops.Filter(x, mask, size), ops.Filter(ops.BroadcastTo(x, 2, x.Size()), mask, size, ops.Axis(1)),
	}
}

func scatterGraphs(x, y *array.Array) []*array.Array {
	indices := ops.Zeros(dtype.Int32, x.Size()).To(x.Device())
	return []*array.Array{
		ops.Scatter(y, x, y, 0), ops.ScatterMax(x, indices, x, 0),
		ops.ScatterAdd(x, indices, x, 0), ops.ScatterAdd(ops.Slice(x, 0, 0, 2, 1), indices, x, 0),
	}
}
