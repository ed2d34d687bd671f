package main

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

// A layout returns a first operand, of the given shape, as a view of the memory that holds it.
type layout func(memory *array.Array, shape []int) *array.Array

// layouts is Ordo's side of bench/ops/layouts.py.
var layouts = map[string]layout{
	"contiguous": func(a *array.Array, _ []int) *array.Array { return a },
	"transposed": func(a *array.Array, _ []int) *array.Array { return ops.Transpose(a) },
	"strided":    func(a *array.Array, _ []int) *array.Array { return ops.Slice(a, 0, 0, ops.End, 2) },
	"reversed":   func(a *array.Array, _ []int) *array.Array { return ops.Flip(a, 0) },
	"broadcast":  func(a *array.Array, shape []int) *array.Array { return ops.BroadcastTo(a, shape...) },
}
