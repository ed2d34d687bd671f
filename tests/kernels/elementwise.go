package kernels

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

func init() { families = append(families, elementwiseGraphs) }

func elementwiseGraphs(x, y *array.Array) []*array.Array {
	wide := ops.Zeros(dtype.Promote(x.DType(), dtype.Int64).Part()).To(x.Device())
	graphs := []*array.Array{
		ops.AsType(x, y.DType()), ops.AsType(y, x.DType()), ops.Less(x, x), ops.Equal(x, y), ops.Where(x, x, x),
		ops.Concatenate([]*array.Array{x}, 0), array.Apply(primitive.Ramp{DType: x.DType(), Len: 2}, wide, wide, wide),
	}
	for op := backend.Op(1); op < backend.NumOps; op++ {
		graphs = append(graphs, array.Apply(primitive.Elementwise{Op: op}, []*array.Array{x, x}[:op.Arity()]...))
	}
	return graphs
}
