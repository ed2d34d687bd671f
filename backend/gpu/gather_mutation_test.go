package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() {
	families["gather"] = family{gatherChecks, []mutation{
		{"end of a grid loop", "common.h", "i < (n);", "i <= (n);"},
		{"gather at a bad index", "gather.cu", "report(fault, index);\n\t\t\tcontinue;", "report(fault, index);"},
		{"least index", "element.h", "(i64)index >= (is(t, KIND_SIGNED) ? least : 0) && ", ""},
		{"greatest index", "element.h", " && (i64)index < length", ""},
	}}
}

func gatherChecks() []check {
	take := func(x *array.Array) *array.Array { return ops.Take(array.FromSlice([]uint32{7, 8, 9}), x, 0) }
	return []check{
		{"Take", array.FromSlice([]int8{-3, 2}), take},
		{"Take before the start", array.FromSlice([]int8{-4}), take},
		{"Take past the end", array.FromSlice([]int8{3}), take},
	}
}
