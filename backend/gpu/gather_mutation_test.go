package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() {
	families["gather"] = family{gatherChecks, []mutation{
		{"end of a grid loop", "common.h", "i < (n);", "i <= (n);"},
		{"gather at a bad index", "index.h", "return -1;", ""},
		{"clamp to the start", "gather.cu", "(i64)index < 0 ? 0", "false ? 0"},
		{"clamp to the end", "gather.cu", "(u64)p.length - 1", "(u64)p.length"},
		{"fill past the end", "gather.cu", "index < (u64)p.length ?", "index <= (u64)p.length ?"},
		{"least index", "element.h", "(i64)index >= (is(t, KIND_SIGNED) ? least : 0) && ", ""},
		{"greatest index", "element.h", " && (i64)index < length", ""},
	}}
}

func gatherChecks() []check {
	take := func(opts ...ops.Option) func(*array.Array) *array.Array {
		return func(x *array.Array) *array.Array { return ops.Take(array.FromSlice([]uint32{7, 8, 9}), x, 0, opts...) }
	}
	return []check{
		{"Take", array.FromSlice([]int8{-3, 2}), take()},
		{"Take before the start", array.FromSlice([]int8{-4}), take()},
		{"Take past the end", array.FromSlice([]int8{3}), take()},
		{"Take with Clamp", array.FromSlice([]int8{-1, 3}), take(ops.Clamp)},
		{"Take with Fill", array.FromSlice([]int8{-1, 3}), take(ops.Fill(1))},
	}
}
