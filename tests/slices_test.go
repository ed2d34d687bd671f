package tests

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/dtype"
)

func TestSearchAndSortOnSlices(t *testing.T) {
	t.Run("uint8", testSlices[uint8])
	t.Run("uint16", testSlices[uint16])
	t.Run("uint32", testSlices[uint32])
	t.Run("uint64", testSlices[uint64])
	t.Run("uint", testSlices[uint])
	t.Run("int8", testSlices[int8])
	t.Run("int16", testSlices[int16])
	t.Run("int32", testSlices[int32])
	t.Run("int64", testSlices[int64])
	t.Run("int", testSlices[int])
	t.Run("float16", testSlices[dtype.F16])
	t.Run("bfloat16", testSlices[dtype.BF16])
	t.Run("float32", testSlices[float32])
	t.Run("float64", testSlices[float64])
	t.Run("named type", testSlices[time.Duration])
}

func testSlices[T dtype.Ordered](t *testing.T) {
	t.Run("search", testSearchOnSlices[T])
	t.Run("sort", testSortOnSlices[T])
}

func testSortOnSlices[T dtype.Ordered](t *testing.T) {
	r, et := newRand(t), typeFor(dtype.Of[T]())
	for _, n := range thinned(r, 12, sweep(r, scaled(130, 40), scaled(13, 12))) {
		// Elements on each side of the slice must stay as they are.
		a, skip := oneOf(r, arrangements), 1+r.IntN(16)
		model := slices.Concat(randomElems(r, et, skip), a.draw(r, et, n), randomElems(r, et, 16))
		memory, order := pack[T](et, model), ascending.argSort(et, model[skip:][:n])
		check := func(what string, want, got tensor) {
			t.Helper()
			if diff := want.diff(got); diff != "" {
				t.Fatalf("%s of %d elements, %s: %s", what, n, a.name, diff)
			}
		}

		dst := slices.Repeat([]uint32{guard}, n+1)
		cpu.ArgSort(dst, memory[skip:][:n])
		check("ArgSort", vector(u32, append(integers(u32, order...).data, elem{re: guard})), vector(u32, unpack(u32, dst)))
		check("the input after ArgSort", vector(et, model), vector(et, unpack(et, memory)))

		cpu.Sort(memory[skip:][:n])
		copy(model[skip:], elemsAt(model[skip:], order))
		check("Sort", vector(et, model), vector(et, unpack(et, memory)))
	}
}

func testSearchOnSlices[T dtype.Ordered](t *testing.T) {
	r, et := newRand(t), typeFor(dtype.Of[T]())
	pool := pools(et)[ascending]
	for _, n := range thinned(r, 12, sweep(r, scaled(70, 4), scaled(16, 12))) {
		skip := r.IntN(16) // so that the sequence starts anywhere in a cache line
		model := sortedElems(r, pool, skip+n)
		sorted := pack[T](et, model)[skip:]
		for _, kernel := range []struct {
			name   string
			search func([]uint32, []T, backend.Side)
		}{
			{"SearchSorted", func(dst []uint32, values []T, side backend.Side) { cpu.SearchSorted(dst, sorted, values, side) }},
			{"Index.Search", cpu.NewIndex(sorted).Search},
		} {
			for _, m := range []int{0, 1, logUniform(r, 6), logUniform(r, scaled(14, 11))} {
				p := oneOf(r, patterns)
				q := query{vector(et, model[skip:]), vector(et, p.draw(r, pool, m)), oneOf(r, sides), ascending}
				dst := slices.Repeat([]uint32{guard}, m+1)
				kernel.search(dst, pack[T](et, q.values.data), q.side)
				if err := q.verify(vector(u32, unpack(u32, dst[:m]))); err != nil {
					t.Fatalf("%s of %s values: %v", kernel.name, p.name, err)
				}
				if dst[m] != guard {
					t.Fatalf("%s for %d values wrote past them", kernel.name, m)
				}
			}
		}
	}
}

func TestIndexFromManyGoroutines(t *testing.T) {
	r := newRand(t)
	sorted := vector(f64, spread(r, pools(f64)[ascending], scaled(200000, 10000)))
	index := cpu.NewIndex(pack[float64](f64, sorted.data))
	together(func(i int) {
		r := rand.New(rand.NewPCG(*seedFlag, uint64(i)))
		m := scaled(1<<18, 1<<13) >> i
		q, dst := query{sorted, vector(f64, drawFrom(r, sorted.data, m)), oneOf(r, sides), ascending}, make([]uint32, m)
		index.Search(dst, pack[float64](f64, q.values.data), q.side)
		if err := q.verify(vector(u32, unpack(u32, dst))); err != nil {
			t.Error(err)
		}
	})
}

func TestOneValueOnSlicesAllocatesNothing(t *testing.T) {
	sorted, value, dst := make([]float64, 100000), []float64{1}, []uint32{0}
	index := cpu.NewIndex(sorted)
	allocations := testing.AllocsPerRun(20, func() {
		cpu.SearchSorted(dst, sorted, value, cpu.Left)
		index.Search(dst, value, cpu.Right)
	})
	if allocations != 0 || dst[0] != 100000 {
		t.Errorf("got %d with %v allocations", dst[0], allocations)
	}
}

func TestIndexTakesASeventhOfTheSequence(t *testing.T) {
	sorted := make([]int64, scaled(1000000, 100000))
	const slack = 200 << 10
	if got, limit := allocatedBy(func() { cpu.NewIndex(sorted) }), 8*len(sorted)/7+slack; got > limit {
		t.Errorf("NewIndex allocates %d bytes, want at most %d", got, limit)
	}
}

func TestMisusedSlicesPanic(t *testing.T) {
	sorted, values := []uint32{1, 2, 3}, []uint32{1, 2}
	index := cpu.NewIndex(sorted)
	for name, misuse := range map[string]func(){
		"SearchSorted into a short dst":  func() { cpu.SearchSorted(make([]uint32, 1, 8), sorted, values, cpu.Left) },
		"SearchSorted from no side":      func() { cpu.SearchSorted(make([]uint32, 2), sorted, values, 7) },
		"ArgSort into a short dst":       func() { cpu.ArgSort(make([]uint32, 1, 8), values) },
		"Index.Search into a short dst":  func() { index.Search(make([]uint32, 1, 8), values, cpu.Left) },
		"Index.Search from no side":      func() { index.Search(make([]uint32, 2), values, 7) },
		"Index.Search into the sequence": func() { index.Search(sorted[1:], values, cpu.Left) },
	} {
		if panicOf(misuse) == nil {
			t.Errorf("%s does not panic", name)
		}
	}
}
