package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

func init() {
	families["select"] = family{selectChecks, []mutation{
		withoutBarrier("after the list is made", "select.cu", "barrier();"),
		withoutBarrier("after the totals are read", "mask.h", "barrier();\n\treturn t;"),
		{"bits past a mask", "mask.h", "bits < WORD_BITS ?", "false ?"},
		{"words past a mask", "mask.h", "if (bits <= 0) return 0;", ""},
		{"picks past the size", "select.cu", "lesser((i64)ones.all, p.size - rank)", "(i64)ones.all"},
		{"end of a batch of picks", "select.cu", "lesser(first + k * THREADS, n - 1)", "first + k * THREADS"},
		{"load past a mask", "pack_mask.cu", "lesser(i, p.n - 1)", "i"},
		{"vote past a mask", "pack_mask.cu", ".re != 0 && i < p.n", ".re != 0"},
		{"store past a mask", "pack_mask.cu", " && first + lane * LANES < p.n", ""},
	}}
	families["scatter"] = family{scatterChecks, []mutation{
		withoutBarrier("after the totals are cleared", "scatter_add.cu", "totals[i] = 0;\n\t\tbarrier();"),
		withoutBarrier("before the totals are added up", "scatter_add.cu", "if (PRIVATE) {\n\t\tbarrier();"),
		{"carry", "atomic.h", "> ~low ? 1 : 0", "* 0"},
		{"addition at a bad index", "scatter_add.cu", "if (along < 0) continue;", ""},
		{"key of a bad index", "scatter_keys.cu", "fault), (i64)0)", "fault), (i64)-1)"},
		{"node past a run", "scatter_fold.cu", " && entry + span <= end", " && entry + span <= p.s.m"},
		{"node that straddles", "scatter_fold.cu", "(entry & (span - 1)) == 0 && ", ""},
		{"one thread for a run", "scatter_fold.cu", "if (i > 0 && key_at(keys, i - 1) == key) continue;", ""},
		{"reach past the entries", "scatter_fold.cu", "lesser(reach, p.s.m - start)", "reach"},
		{"element with no run", "scatter_fold.cu", "if (end == start) continue;", ""},
	}}
}

func selectChecks() []check {
	mostly := func(x *array.Array) *array.Array { return ops.Greater(x, 1<<20) }
	return []check{
		{"NonZero", random(9001), func(x *array.Array) *array.Array { return ops.NonZero(mostly(x)) }},
		{"Filter with a Size", random(300), func(x *array.Array) *array.Array { return ops.Filter(x, mostly(x), ops.Size(100)) }},
		{"garbage past a mask", random(1), func(words *array.Array) *array.Array {
			return array.Apply(primitive.NonZero{Size: 9}, words, ops.Zeros(dtype.Bool, 0, 5), array.Scalar[uint32](0))
		}},
	}
}

func scatterChecks() []check {
	type scatter = func(a *array.Array, indices, updates ops.Operand, axis int) *array.Array
	// Uint64 sums carry, and show their upper bits. Other types get small updates, whose sums are exact.
	into := func(op scatter, d dtype.DType, length, step int) func(*array.Array) *array.Array {
		return func(x *array.Array) *array.Array {
			indices, zeros := ops.Multiply(ops.Remainder(x, 3), step), ops.Zeros(d, length)
			if d == dtype.Uint64 {
				return ops.AsType(ops.RightShift(op(zeros, indices, x, 0), 16), dtype.Uint32)
			}
			return ops.AsType(op(zeros, indices, ops.RightShift(x, 24), 0), dtype.Uint32)
		}
	}
	return []check{
		{"a sum of integers", random(1000), into(ops.ScatterAdd, dtype.Uint64, 3, 1)},
		{"a sum of integers at a bad index", random(10), into(ops.ScatterAdd, dtype.Uint64, 2, 1)},
		{"a sum of floats", random(1000), into(ops.ScatterAdd, dtype.Float32, 3, 1)},
		{"a sum of floats at a bad index", random(10), into(ops.ScatterAdd, dtype.Float32, 20, 10)},
		{"a sum of a few floats", random(10), into(ops.ScatterAdd, dtype.Float32, 30, 1)},
		{"a replacement with gaps", random(100), into(ops.Scatter, dtype.Uint32, 5, 2)},
	}
}
