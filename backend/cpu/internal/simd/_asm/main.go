// Command _asm generates the assembly of package simd, one family of loops for each run. Each loop is written
// once, with the width of its elements and the instruction set as parameters.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

var widths = []int{1, 2, 4, 8}

var families = map[string]func(){"search": searchLoops, "sort": sortLoops, "network": networks, "stream": streamLoops}

func main() {
	flag.Parse()
	family, ok := families[flag.Arg(0)]
	if !ok {
		log.Fatalf("no family of loops is named %q", flag.Arg(0))
	}
	ConstraintExpr("amd64,!purego")
	family()
	Generate()
}

func searchLoops() {
	for _, isa := range []isa{avx2, avx512} {
		for _, width := range widths {
			t := target{isa, width}
			t.encodeInts()
			t.encodeFloats()
			t.masks()
			t.bounds()
			if width >= 4 {
				t.bucket("bucketInts", t.intDistances)
				t.bucket("bucketFloats", t.floatDistances)
			}
			t.root()
			t.node()
			t.leaf()
		}
		target{isa, 4}.place()
	}
	for _, width := range widths {
		prefetch(width)
	}
	lookup()
}

func sortLoops() {
	for _, width := range widths {
		t := target{avx2, width}
		t.recode()
		t.encodeRaw()
		t.anyLess()
		t.within()
	}
	for _, width := range []int{4, 8} {
		target{avx2, width}.split()
		target{avx512, width}.split()
		target{avx2, width}.pick()
		target{avx2, width}.sieve()
		target{avx2, width}.deal()
	}
	packBools()
	positions()
}

func streamLoops() {
	var table table
	table.applies()
	table.compares()
	table.converts()
	table.halfConverts()
	table.wheres()
	table.gathers()
	table.folds()
	table.extremes()
	table.write("../stream_table_amd64.go")
	for _, width := range []int{4, 8} {
		target{avx2, width}.sumRow()
		target{avx2, width}.sumColumns()
	}
}
