package tests

import (
	"os"
	"runtime/debug"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// checkEvery checks that a has n elements, and each of them against a formula.
func checkEvery[T array.Elem](t *testing.T, a *array.Array, n int, want func(i int) T) {
	t.Helper()
	got, err := array.ToSlice[T](a)
	if err != nil || len(got) != n {
		t.Fatalf("got %d elements and error %v, want %d elements", len(got), err, n)
	}
	for i, v := range got {
		if v != want(i) {
			t.Fatalf("element %d is %v, want %v", i, v, want(i))
		}
	}
}

func TestLengthsPastInt32(t *testing.T) {
	if os.Getenv("ORDO_HUGE") != "1" {
		t.Skip("needs 12 GB of memory; set ORDO_HUGE=1")
	}
	// The elements are all 1, but for a 2 near the end, and a 0 on each side of 2^31.
	n := need64Bits(t, 1<<31+1<<20+3)
	early, late, peak := 5, n-1000, n-7
	data := make([]uint8, n)
	for i := range data {
		data[i] = 1
	}
	data[early], data[late], data[peak] = 0, 0, 2
	x := array.Borrow(data)

	passed := func(i int, marks ...int) (count int) {
		for _, mark := range marks {
			if i >= mark {
				count++
			}
		}
		return count
	}
	nonzero := func(i int) int { return i + passed(i, early, late-1) }
	run := func(name string, f func(t *testing.T)) {
		debug.FreeOSMemory()
		debug.FreeOSMemory() // which takes what the first moved out of the pools
		t.Run(name, f)
	}

	run("Sum", func(t *testing.T) {
		checkSlice(t, ops.Sum(x), uint64(n-1))
		checkSlice(t, ops.Count(x), int64(n-2))
	})
	run("ArgMax", func(t *testing.T) {
		checkSlice(t, ops.ArgMax(x), uint32(peak))
		checkSlice(t, ops.ArgMin(ops.Flip(x, 0)), uint32(n-1-late))
	})
	run("Sort and a long sequence", func(t *testing.T) {
		sorted := ops.Sort(x, 0)
		mustEval(t, sorted)
		checkEvery(t, sorted, n, func(i int) uint8 { return uint8(passed(i, 2, n-1)) })
		ranks := []uint32{2, uint32(n - 1), uint32(n), uint32(n)}
		for _, m := range []int{4, 1 << 24} {
			values := ops.AsType(ops.Remainder(ops.Arange(0, m, 1, dtype.Int32), 4), dtype.Uint8)
			checkEvery(t, ops.SearchSorted(sorted, values, ops.Right), m, func(i int) uint32 { return ranks[i%4] })
		}
	})
	run("SearchSorted of many values", func(t *testing.T) {
		checkEvery(t, ops.SearchSorted(list[uint8](0, 1, 2), x, ops.Left), n, func(i int) uint32 { return uint32(data[i]) })
	})
	run("CumSum", func(t *testing.T) {
		// Integers would sum to 64 bits each.
		sums := ops.CumSum(ops.AsType(ops.NotEqual(x, 1), dtype.Float16), 0)
		counts := pack[dtype.F16](f16, integers(f16, 0, 1, 2, 3).data)
		checkEvery(t, sums, n, func(i int) dtype.F16 { return counts[passed(i, early, late, peak)] })
	})
	run("Filter", func(t *testing.T) {
		checkEvery(t, ops.Filter(x, x), n-2, func(i int) uint8 { return data[nonzero(i)] })
	})
	run("NonZero", func(t *testing.T) {
		checkEvery(t, ops.NonZero(x), n-2, func(i int) uint32 { return uint32(nonzero(i)) })
	})
}
