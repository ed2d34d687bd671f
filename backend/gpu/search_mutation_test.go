package gpu_test

import (
	"example.com/ordo/array"
	"example.com/ordo/ops"
)

func init() {
	families["search"] = family{searchChecks, []mutation{
		withoutBarrier("before the top is reloaded", "search.cu", "row != loaded) {\n\t\t\tbarrier();"),
		withoutBarrier("after the top is loaded", "search.cu", "barrier();\n\t\t\tloaded = row;"),
		{"check of a sorter", "check_indices.cu", "!in_range(INDEX_TYPE, index, p.least, p.length)", "false"},
		{"clamp of a sorter entry", "search.h", "lesser(entry, (u64)r.n - 1)", "entry"},
		{"last tile", "search.cu", "tile < p.tiles;", "tile <= p.tiles;"},
		{"end of the values", "search.cu", "lesser(end, first + p.tile_values)", "first + p.tile_values"},
		{"end of a row of values", "search.cu", "end = (row + 1) * p.m;", ""},
		{"end of the top", "search.cu", "j < p.top;", "j <= p.top;"},
		{"end of the last window", "search.cu", "lesser(p.index.span - 1, r.n - rank)", "(p.index.span - 1)"},
		{"value that nothing follows", "search.cu", "before(threshold, t.key)", "false"},
		{"end of a level of the index", "search_index.cu", "i < r.n ?", "true ?"},
	}}
}

func searchChecks() []check {
	search := func(shape ...int) func(*array.Array) *array.Array {
		sorted := ops.Sort(random(shape...), -1)
		return func(x *array.Array) *array.Array { return ops.SearchSorted(sorted, x, ops.Right) }
	}
	sorter := func(x *array.Array) *array.Array {
		return ops.SearchSorted(array.FromSlice([]uint32{7, 8, 9}), uint32(9), ops.Left, ops.Sorter(x))
	}
	return []check{
		{"a bad sorter", array.FromSlice([]int8{0, 1, 3}), sorter},
		{"a search with a top", random(1000), search(1001)},
		{"a search of more rows than blocks", random(20, 100), search(20, 300)},
		{"a search with an index", random(1 << 16), search(40003)},
	}
}
