package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() {
	families["sort"] = family{sortChecks, []mutation{
		withoutBarrier("before a merge", "sort_runs.cu", "barrier();\n\t\t\tu32 other"),
		withoutBarrier("after a merge", "sort_runs.cu", "(end - other);\n\t\t\tbarrier();"),
		withoutBarrier("before a run is stored", "sort_runs.cu", "= from;\n\t\tbarrier();"),
		{"last run", "sort_runs.cu", "run < p.runs && ", ""},
		{"end of a row to sort", "sort_runs.cu", " && i < p.rows.n", ""},
		{"load of padding", "sort_runs.cu", "present ? key_of", "true ? key_of"},
		{"store of padding", "sort_runs.cu", "if (present)", ""},
		{"run with no partner", "sort_merge.cu", "greater(p.n - other, (i64)0)", "p.n - other"},
		{"short partner", "sort_merge.cu", "lesser(greater(p.n - other, (i64)0), p.merged)", "(other < p.n ? p.merged : 0)"},
	}}
}

func sortChecks() []check {
	argSort := func(x *array.Array) *array.Array { return ops.ArgSort(x, -1) }
	return []check{
		{"a sort of short rows", random(3, 50), argSort},
		{"a sort of five runs", random(1100), argSort},
	}
}
