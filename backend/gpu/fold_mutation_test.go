package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func init() {
	families["fold"] = family{foldChecks, []mutation{
		withoutBarrier("before a team gathers", "reduce.cu", "barrier();\n\t\t\tu32 other"),
		withoutBarrier("before the next tile is gathered", "reduce.cu", "barrier();\n\t\tif (!at.live"),
		withoutBarrier("before a team regroups", "scan.cu", "x.at[k].im;\n\t\t}\n\t\tbarrier();"),
		withoutBarrier("between the parts of complex elements", "scan.cu", "if (part == 1) barrier();"),
		withoutBarrier("between levels of totals", "scan.cu", "barrier();\n\t\t\tif (((at.member"),
		{"last row to fold", "fold.h", "at.row < t.rows", "true"},
		{"last segment", "fold.h", "lesser(t.span, t.n - at.first)", "t.span"},
		{"load past a segment", "fold.h", "lesser(j, at.count - 1)", "j"},
		{"padding of a batch", "reduce.cu", "j < at.count ? j : ABSENT", "j"},
		{"first of equal extremes", "reduce.cu", "y.j < x.j ?", "false ?"},
		{"store past a segment", "scan.cu", " || j >= at.count", ""},
	}}
}

func foldChecks() []check {
	low := func(x *array.Array) *array.Array { return ops.AsType(x, dtype.Uint32) }
	sum := func(x *array.Array) *array.Array { return low(ops.Sum(x, ops.Axis(0))) }
	cumSum := func(x *array.Array) *array.Array { return low(ops.CumSum(x, 0)) }
	complexCumSum := func(x *array.Array) *array.Array {
		return cumSum(ops.AsType(ops.BitwiseAnd(x, 7), dtype.Complex64))
	}
	argMax := func(x *array.Array) *array.Array { return ops.ArgMax(ops.BitwiseAnd(x, 7), ops.Axis(1)) }
	return []check{
		{"a sum of long columns", random(3001, 3), sum},
		{"extremes with ties", random(9, 300), argMax},
		{"a scan of long columns", random(3001, 3), cumSum},
		{"a scan of complex elements", random(1000), complexCumSum},
		{"a scan of more tiles than blocks", random(9, 4200), cumSum},
		{"a sum of more tiles than blocks", random(129, 4200), sum},
	}
}
