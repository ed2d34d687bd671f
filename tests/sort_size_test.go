package tests

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/ops"
)

// ties returns a few elements of a type: its extremes, and if it has them, zeros and NaNs that are equal but
// differ in their bits.
var ties = perType(func(et *elemType) (out []elem) {
	parts := []uint64{0, et.signBit() & et.mask(), (et.signBit() - 1) & et.mask(), et.mask()}
	if et.isInexact() {
		parts = append(parts, et.quietNaN(), et.signBit()|et.quietNaN()|5, et.infinity(), et.signBit()|1)
	}
	for _, re := range parts {
		out = append(out, elem{re: re})
		if et.class == cplx {
			out = append(out, elem{re, et.signBit()}, elem{re, et.mask()}, elem{et.quietNaN(), re})
		}
	}
	return out
})

// An arrangement is a kind of row to sort.
type arrangement struct {
	name string
	draw func(r *rand.Rand, et *elemType, n int) []elem
}

// arrangements has the patterns of values to search for, and those that matter only to a sort.
var arrangements = func() []arrangement {
	all := []arrangement{
		{"random bits", randomElems},
		{"edges", func(r *rand.Rand, et *elemType, n int) []elem { return drawFrom(r, edges(et), n) }},
		{"ties", func(r *rand.Rand, et *elemType, n int) []elem { return drawFrom(r, ties(et), n) }},
		{"zeros of both signs", func(r *rand.Rand, et *elemType, n int) []elem {
			return drawFrom(r, []elem{{}, {re: et.signBit() & et.mask()}}, n)
		}},
		{"all equal", func(r *rand.Rand, et *elemType, n int) []elem { return slices.Repeat(randomElems(r, et, 1), n) }},
		{"low bits", func(r *rand.Rand, et *elemType, n int) []elem {
			out := randomElems(r, et, n)
			for i, e := range out {
				out[i] = elem{e.re & 0x3ff, e.im & 3}
			}
			return out
		}},
		{"organ pipe", func(r *rand.Rand, et *elemType, n int) []elem {
			return append(spread(r, pools(et)[ascending], n/2), spread(r, pools(et)[descending], n-n/2)...)
		}},
	}
	for _, p := range patterns {
		all = append(all, arrangement{p.name, func(r *rand.Rand, et *elemType, n int) []elem {
			return p.draw(r, pools(et)[oneOf(r, directions)], n)
		}})
	}
	return all
}()

// arranged returns rows of n, each in one of the given arrangements, along a random axis of a random layout.
func (s source) arranged(et *elemType, rows, n int, choices ...arrangement) ranked {
	x, axis := tensor{et: et, shape: []int{rows, n}}, 1
	for range rows {
		x.data = append(x.data, oneOf(s.r, choices).draw(s.r, et, n)...)
	}
	if s.r.IntN(3) == 0 {
		x, axis = x.transpose([]int{1, 0}), 0
	}
	return s.rank(s.placeWhole(x), axis, oneOf(s.r, directions))
}

// checkFamily checks every op that orders one array.
func (x ranked) checkFamily(t *testing.T, s source) {
	t.Helper()
	x.checkSorts(t)
	x.checkSelections(t, s)
}

// onCPU runs f as a subtest, if this run has the CPU.
func onCPU(t *testing.T, f func(t *testing.T, s source)) {
	t.Helper()
	onTargets(t, slices.DeleteFunc(slices.Clone(targets), func(x target) bool { return x.dev != array.CPU }),
		func(t *testing.T, dev array.Device) { f(t, source{newRand(t), dev}) })
}

// wordTypes has each kind of number in 32 and 64 bits.
var wordTypes = []*elemType{i32, u32, f32, i64, u64, f64}

func TestSortEveryArrangement(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, a := range someOf(s.r, scaledOn(s.dev, len(arrangements), 8, 3), arrangements) {
			t.Run(a.name, func(t *testing.T) {
				s := source{newRand(t), s.dev}
				for _, et := range someOf(s.r, scaledOn(s.dev, len(allTypes), 2, 2), allTypes) {
					s.arranged(et, 1, 50+s.r.IntN(900), a).checkFamily(t, s)
				}
				for _, et := range someOf(s.r, scaledOn(s.dev, 3, 1, 1), wordTypes) {
					s.arranged(et, 1, 4200+s.r.IntN(scaledOn(s.dev, 10000, 1000, 1000)), a).checkFamily(t, s)
				}
			})
		}
	})
}

func TestCPUSortOfEveryShortLength(t *testing.T) {
	onCPU(t, func(t *testing.T, s source) {
		for n := range 301 {
			for _, et := range thinned(s.r, 1, append(someOf(s.r, 1, allTypes), wordTypes...)) {
				s.arranged(et, 1, n, arrangements...).checkFamily(t, s)
			}
		}
	})
}

// sortThreadCounts includes one that divides no size evenly.
var sortThreadCounts = []int{1, 2, 7}

func TestCPUSortOfManyRowsOnEveryThreadCount(t *testing.T) {
	onCPU(t, func(t *testing.T, s source) {
		for _, n := range thinned(s.r, 2, []int{2, 8, 17, 64, 256, 3000}) {
			x := s.arranged(oneOf(s.r, wordTypes), scaled(80000, 10000)/n, n, arrangements...)
			for _, threads := range sortThreadCounts {
				withThreads(threads, func() { x.checkSorts(t) })
			}
			withThreads(oneOf(s.r, sortThreadCounts), func() { x.checkSelections(t, s) })
		}
	})
}

func TestCPUSortOfLongRowsOnEveryThreadCount(t *testing.T) {
	onCPU(t, func(t *testing.T, s source) {
		sizes := scaled([]int{600001, 1<<18 + 1, 140000, 1 << 17, 70000, 1<<16 - 1}, []int{70000})
		for i, p := range s.r.Perm(len(wordTypes))[:len(sizes)] {
			// Runs of every arrangement make one row hard in all their ways.
			var data []elem
			for _, a := range arrangements {
				data = append(data, a.draw(s.r, wordTypes[p], sizes[i]/len(arrangements)/2)...)
			}
			data = append(data, randomElems(s.r, wordTypes[p], sizes[i]-len(data))...)
			x := s.rank(s.in(contiguous, vector(wordTypes[p], data)), 0, oneOf(s.r, directions))
			for _, threads := range sortThreadCounts {
				withThreads(threads, func() { x.checkSorts(t) })
			}
			withThreads(oneOf(s.r, sortThreadCounts), func() { x.checkSelections(t, s) })
		}
	})
}

// sortTile returns the length of the longest row that one block of a GPU sorts.
func sortTile(et *elemType) int { return 16384 / max(et.dt.Size(), 4) }

// onEachGPUAndType runs f for k of the types on an emulator, one under -short, and all on hardware.
func onEachGPUAndType(t *testing.T, k int, types []*elemType, f func(t *testing.T, s source, et *elemType)) {
	t.Helper()
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		for _, et := range someOf(newRand(t), scaledOn(dev, len(types), k, 1), types) {
			t.Run(et.String(), func(t *testing.T) { f(t, source{newRand(t), dev}, et) })
		}
	})
}

func TestGPUSortInOneBlock(t *testing.T) {
	onEachGPUAndType(t, 3, []*elemType{f32, i64, c128}, func(t *testing.T, s source, et *elemType) {
		// A row is padded to a power of two, and there is one more of them than a block takes.
		tile := sortTile(et)
		for _, n := range thinned(s.r, 3, append(around(2, tile/gpu.Threads), 100, tile/2, tile/2+1, tile)) {
			s.arranged(et, tile/n+1, n, arrangements...).checkFamily(t, s)
		}
	})
}

func TestGPUSortJustPastOneBlock(t *testing.T) {
	onEachGPUAndType(t, len(allTypes), allTypes, func(t *testing.T, s source, et *elemType) {
		x := s.arranged(et, 1, sortTile(et)+1, arrangements[:3]...)
		x.checkFamily(t, s)
		x.checkNth(t, s, 2)
	})
}

func TestGPUSortAroundSpans(t *testing.T) {
	onEachGPUAndType(t, 1, []*elemType{f16, i16}, func(t *testing.T, s source, et *elemType) {
		// A launch has 12 spans for each processor, and scans the counts of rows with more than 8.
		tile := sortTile(et)
		for _, shape := range thinned(s.r, 1, [][2]int{{1, 8 * tile}, {1, 8*tile + 1}, {5, 2*tile + 9}}) {
			s.arranged(et, shape[0], shape[1], arrangements[:3]...).checkFamily(t, s)
		}
	})
}

func TestGPUSelectOrSort(t *testing.T) {
	onEachGPUAndType(t, 1, []*elemType{f16, f32}, func(t *testing.T, s source, et *elemType) {
		// Up to half a row is selected and then sorted, in one block if it fits. Up to 6 ranks are selected.
		tile := sortTile(et)
		n := 2*tile + 10
		x := s.arranged(et, 2, n, arrangements[1:3]...)
		for _, m := range thinned(s.r, 1, []int{tile, n / 2, n/2 + 1}) {
			start := 1 + s.r.IntN(n-m-1)
			x.checkPartialSort(t, start, start+m)
		}
		x.checkPartialSort(t, 0, 9)
		x.checkPartialSort(t, n-9, n)
		x.checkNth(t, s, 2, 3)
		x.checkNth(t, s, 7)
	})
}

func TestGPUSortMemory(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		const bytes = 64 << 10
		x := randomTensor(newRand(t), f32, bytes/4).on(dev)
		mustEval(t, x)
		for name, c := range map[string]struct {
			result *array.Array
			copies float64 // the most that it may take, itself included
		}{
			"Sort of short rows": {ops.Sort(ops.Reshape(x, -1, 64), 1), 1.1},
			"Sort":               {ops.Sort(x, 0), 2.2},
			"ArgSort":            {ops.ArgSort(x, 0), 4.2},
			"Partition":          {ops.Partition(x, 77, 0), 1.2},
			"ArgPartialSort":     {ops.ArgPartialSort(x, 70, 80, 0), 0.3},
			"Nth":                {ops.Nth(x, 77, 0), 0.2},
		} {
			if got := allocatedOn(dev, func() { mustEval(t, c.result) }); float64(got) > c.copies*bytes {
				t.Errorf("%s of %d bytes takes %d", name, bytes, got)
			}
		}
	})
}
