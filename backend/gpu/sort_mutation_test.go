package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func init() {
	families["sort"] = family{sortChecks, []mutation{
		withoutBarrier("after a tile is loaded", "sort_block.cu", "barrier();\n\n\tItems mine;"),
		withoutBarrier("before a merge", "sort_block.cu", "barrier();\n\t\tif (run >= width)"),
		withoutBarrier("after a merge", "sort_block.cu", "own, run);\n\t\tbarrier();"),
		{"load of a row past the last", "sort_block.cu", "lesser(first_row + (slot >> p.log_width), p.rows - 1)", "first_row + (slot >> p.log_width)"},
		{"load past a short row", "sort_block.cu", "lesser(i, n - 1) * p.in", "i * p.in"},
		{"key of padding", "sort_block.cu", "i < n ? key : padding", "key"},
		{"end of the left run", "sort_block.cu", "left == middle || ", ""},
		{"end of the right run", "sort_block.cu", "right < middle + run && ", ""},
		{"look past the last run", "sort_block.cu", "PADDED_TILE + 1", "PADDED_TILE"},
		{"store of a row past the last", "sort_block.cu", "row >= p.rows || ", ""},
		{"store before the first rank", "sort_block.cu", "i < 0 || ", ""},
		{"store past the last rank", "sort_block.cu", " || i >= p.out.n", ""},

		withoutBarrier("within a sum over threads", "sums.h", "= sum + x;\n\tbarrier();"),
		withoutBarrier("before digits are counted", "radix_count.cu", "histogram[thread_id] = 0;\n\tbarrier();"),
		withoutBarrier("after digits are counted", "radix_count.cu", "barrier();\n\tcounts[(i64)block_id"),
		{"end of the last span", "radix.h", "lesser((i64)pass.span_length, pass.in.n - s.first)", "pass.span_length"},
		{"load past a span", "radix.h", "lesser(i, s.length - 1) * pass", "i * pass"},
		{"count past a span", "radix_count.cu", "first + j * THREADS < s.length && ", ""},
		{"count without the prefix", "radix_count.cu", " && digit < DIGITS", ""},
		{"scan past the last span", "radix_scan.cu", "lesser(first + share, (i64)p.spans)", "first + share"},

		withoutBarrier("after warps have ranked", "radix_scatter.cu", "barrier();\n\n\t\tu32 total"),
		withoutBarrier("after slots are known", "radix_scatter.cu", "first += count;\n\t\t}\n\t\tbarrier();"),
		withoutBarrier("after a tile is sorted", "radix_scatter.cu", "= words[j];\n\t\t}\n\t\tbarrier();"),
		withoutBarrier("after elements are stored", "radix_scatter.cu", "barrier();\n\t\tif (p.writes_positions == 0)"),
		withoutBarrier("after positions are sorted", "radix_scatter.cu", "(s.first + i));\n\t\t}\n\t\tbarrier();"),
		{"digit of padding", "radix_scatter.cu", "own + j * LANES < length ?", "true ?"},
		{"place of padding", "radix_scatter.cu", "slot < length ?", "true ?"},
		{"element out of the ranks", "radix_scatter.cu", " && places[j] < p.out.n", " && slot < length"},
		{"position out of the ranks", "radix_scatter.cu", "if (places[j] < p.out.n)", "if (places[j] != ~0u)"},
		{"position past a span", "radix_scatter.cu", "lesser(tile + own + j * LANES, s.length - 1)", "tile + own + j * LANES"},
	}}
}

func sortChecks() []check {
	argSort := func(x *array.Array) *array.Array { return ops.ArgSort(x, -1) }
	middle := func(x *array.Array) *array.Array { return ops.PartialSort(x, 20, 30, -1) }
	argMiddle := func(x *array.Array) *array.Array { return ops.ArgPartialSort(x, 20, 30, -1) }
	partition := func(x *array.Array) *array.Array { return ops.Partition(x, 20, -1) }
	nth := func(x *array.Array) *array.Array { return ops.Nth(x, 20, -1) }
	bytes := func(shape ...int) *array.Array { return ops.AsType(random(shape...), dtype.Uint8) }
	return []check{
		{"a sort of short rows", random(3, 50), argSort},
		{"a sort of a whole tile", random(4096), argSort},
		{"part of a sort of short rows", random(3, 50), middle},
		{"a partition of short rows", random(3, 50), partition},
		{"a sort of long rows", random(2, 4100), argSort},
		{"a sort of many spans of two tiles", bytes(17*4096 - 5), argSort},
		{"part of a sort of a long row", random(4100), middle},
		{"positions of part of a long row", random(4100), argMiddle},
		{"a rank of a long row", random(4100), nth},
	}
}
