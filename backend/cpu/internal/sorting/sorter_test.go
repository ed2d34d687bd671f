package sorting

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

var errStopped = errors.New("stopped")

// testThreads gives each piece a goroutine. If it is impatient, it stops after a number of calls of Err.
type testThreads struct {
	impatient bool
	patience  int64
	polls     atomic.Int64
}

func (t *testThreads) Err() error {
	if t.polls.Add(1) > t.patience && t.impatient {
		return errStopped
	}
	return nil
}

func (t *testThreads) Parallel(n, grain int, f func(lo, hi int) error) error {
	var pieces sync.WaitGroup
	errs := make([]error, (n+grain-1)/grain)
	for i := range errs {
		pieces.Go(func() {
			if errs[i] = t.Err(); errs[i] == nil {
				errs[i] = f(i*grain, min((i+1)*grain, n))
			}
		})
	}
	pieces.Wait()
	return errors.Join(errs...)
}

// withThreads sets the number of threads that a Sorter plans for, until the test ends.
func withThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func onEachTier(t *testing.T, test func(t *testing.T, tier *simd.Tier)) {
	for _, tier := range simd.Tiers {
		t.Run(tier.Name, func(t *testing.T) { test(t, tier) })
	}
}

// onEachTierIfLong is onEachTier for tests of long rows, which under -short take only the first tier.
func onEachTierIfLong(t *testing.T, test func(t *testing.T, tier *simd.Tier)) {
	if testing.Short() {
		test(t, simd.Tiers[0])
		return
	}
	onEachTier(t, test)
}

func newSorter[K dtype.Key](t *testing.T, tier *simd.Tier, d dtype.DType, order dtype.Order) *Sorter[K] {
	s := New(new(testThreads), dtype.NewCoder[K](d, order))
	s.tier, s.loops = tier, simd.SortOf[K](tier)
	t.Cleanup(s.Close)
	return &s
}

// makeRow returns n elements, drawn with a fixed seed.
func makeRow[K dtype.Key](n int, draw func(r *rand.Rand) K) []K {
	row, rng := make([]K, n), rand.New(rand.NewPCG(1, uint64(n)))
	for i := range row {
		row[i] = draw(rng)
	}
	return row
}

func anyBits[K dtype.Key](r *rand.Rand) K { return K(r.Uint64()) }

// tiedBits draws zeros and NaNs of both signs, or an integer's extremes, a third of the time.
func tiedBits[K dtype.Key](r *rand.Rand) K {
	if r.IntN(3) == 0 {
		return [...]K{0, -1, dtype.MaxKey[K](), ^dtype.MaxKey[K]()}[r.IntN(4)]
	}
	return anyBits[K](r)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkPositions checks that the pairs of key and position rise, as only those of the stable order do.
func checkPositions[K dtype.Key](t *testing.T, c dtype.Coder[K], positions []uint32, row []K) {
	t.Helper()
	var before K
	for i, position := range positions {
		key := c.Key(row[position])
		if i > 0 && (key < before || key == before && position <= positions[i-1]) {
			t.Fatalf("of %d, rank %d has key %d from %d, after key %d from %d", len(row), i, key, position, before, positions[i-1])
		}
		before = key
	}
}

func checkValues[K dtype.Key](t *testing.T, name string, values []K, positions []uint32, row []K) {
	t.Helper()
	for i, position := range positions {
		if values[i] != row[position] {
			t.Fatalf("%s of %d stores %d at %d, want %d", name, len(row), values[i], i, row[position])
		}
	}
}

// checkSorts checks ArgSort, and Sort both in place and not. It returns the positions.
func checkSorts[K dtype.Key](t *testing.T, s *Sorter[K], row []K) []uint32 {
	t.Helper()
	positions, values := make([]uint32, len(row)), make([]K, len(row))
	must(t, s.ArgSort(positions, row, len(row)))
	checkPositions(t, s.coder, positions, row)
	must(t, s.Sort(values, row, len(row)))
	checkValues(t, "Sort", values, positions, row)
	copy(values, row)
	must(t, s.Sort(values, values, len(row)))
	checkValues(t, "Sort in place", values, positions, row)
	return positions
}

// TestEveryMethodOnEveryTier takes rows on each side of the thresholds that one thread meets.
func TestEveryMethodOnEveryTier(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		for _, order := range []dtype.Order{dtype.Ascending, dtype.Descending} {
			testEveryMethod(t, newSorter[int32](t, tier, dtype.Float32, order))
			testEveryMethod(t, newSorter[int64](t, tier, dtype.Int64, order))
			if !testing.Short() {
				testEveryMethod(t, newSorter[int8](t, tier, dtype.Uint8, order))
				testEveryMethod(t, newSorter[int16](t, tier, dtype.Float16, order))
				testEveryMethod(t, newSorter[int32](t, tier, dtype.Int32, order))
				testEveryMethod(t, newSorter[int64](t, tier, dtype.Float64, order))
			}
		}
	})
}

func testEveryMethod[K dtype.Key](t *testing.T, s *Sorter[K]) {
	lengths := []int{TinyMax, simd.FewMax + 1, 257, sieveMin}
	if !testing.Short() {
		lengths = append(lengths, 1, TinyMax+1, 128, 129, 256, tallyMin, narrowMax, narrowMax+1, 4*nintherMax+1)
	}
	for _, n := range lengths {
		row := makeRow(n, tiedBits[K])
		positions := checkSorts(t, s, row)
		checkSelections(t, s, row, positions, 0, n/2, n-1)
		if testing.Short() {
			continue
		}
		few := slices.Clone(row[:min(n, TinyMax)])
		if want := checkSorts(t, s, row[:len(few)]); SortTiny(few, s.coder) {
			checkValues(t, "SortTiny", few, want, row)
		} else if !s.coder.IsFloat() || !slices.Equal(few, row[:len(few)]) {
			t.Errorf("SortTiny gives up on %v, and leaves %v", row[:len(few)], few)
		}

		must(t, s.Sort(row, row, n))
		if !s.IsSorted(row) {
			t.Errorf("IsSorted is false of %d sorted elements", n)
		}
		checkSorts(t, s, row)
		slices.Reverse(row)
		checkSorts(t, s, row)
		row[n/3], row[n-1] = row[n-1], row[n/3]
		checkSorts(t, s, row)
	}
}

// TestLongCallsStop tells each method to stop at points all through its work.
func TestLongCallsStop(t *testing.T) {
	n, points := 2*sharedMin+1, int64(8)
	if testing.Short() {
		points = 1
	}
	row, few := makeRow(n, tiedBits[int32]), makeRow(n, func(r *rand.Rand) int32 { return r.Int32N(9) })
	values, positions := make([]int32, n), make([]uint32, n)
	methods := map[string]func(s *Sorter[int32]) error{
		"Sort":        func(s *Sorter[int32]) error { return s.Sort(values, row, n) },
		"Sort of few": func(s *Sorter[int32]) error { return s.Sort(values, few, n) },
		"ArgSort":     func(s *Sorter[int32]) error { return s.ArgSort(positions, row, n) },
		"Partition":   func(s *Sorter[int32]) error { return s.Partition(Result[int32]{Values: values}, row, n/2) },
		"PartialSort": func(s *Sorter[int32]) error { return s.PartialSort(Result[int32]{Positions: positions[2:]}, row, 1) },
		"Nth":         func(s *Sorter[int32]) error { return s.Nth(values[:2], row, NewRanks([]int64{0, int64(n - 1)}, n)) },
		"extractShared": func(s *Sorter[int32]) error {
			e := extractor[int32]{s.codec(), &s.tier.Masks, Result[int32]{Values: values}, row, false}
			return extractShared(e, s.threads, bands[int32]{{hi: math.MaxInt32, take: n / 4}})
		},
	}
	onEachTierIfLong(t, func(t *testing.T, tier *simd.Tier) {
		s := newSorter[int32](t, tier, dtype.Float32, dtype.Ascending)
		for _, procs := range []int{1, 2} {
			withThreads(t, procs)
			for name, method := range methods {
				var polls int64
				if points > 1 {
					patient := new(testThreads)
					s.threads = patient
					must(t, method(s))
					polls = patient.polls.Load()
				}
				for patience := int64(0); patience < max(polls, 1); patience += polls/points + 1 {
					threads := &testThreads{impatient: true, patience: patience}
					s.threads = threads
					// The number of polls varies with the order in which threads finish.
					if err, told := method(s), patience == 0 || threads.polls.Load() > patience; errors.Is(err, errStopped) != told {
						t.Errorf("%s on %d threads, told to stop after %d of %d polls, returns %v", name, procs, patience, polls, err)
					}
				}
			}
		}
	})
}

// TestMemoryIsBounded allows twice the input and the output, and the quarter that a size class may add.
func TestMemoryIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("the rows must be long enough to dwarf the buffers")
	}
	withThreads(t, 1)
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		testMemory[int8](t, tier, dtype.Int8)
		testMemory[int16](t, tier, dtype.Float16)
		testMemory[int32](t, tier, dtype.Float32)
		testMemory[int64](t, tier, dtype.Int64)
		testMemory[int64](t, tier, dtype.Float64)
	})
}

func testMemory[K dtype.Key](t *testing.T, tier *simd.Tier, d dtype.DType) {
	const n = 2*grain + 1
	buffers := 256 << 10
	if d.Size() == 2 { // a tally with a slot for every element
		buffers += 12 << 16
	}
	values, positions, size := make([]K, n), make([]uint32, n), mem.SizeOf[K]()
	for name, draw := range map[string]func(*rand.Rand) K{
		"random bits": anyBits[K],
		"mostly NaNs": func(r *rand.Rand) K { return [...]K{-1, anyBits[K](r)}[r.IntN(10)/9] },
	} {
		row := makeRow(n, draw)
		check := func(method string, perElement int, call func(s *Sorter[K]) error) {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.GC() // the second empties the pools
			s := newSorter[K](t, tier, d, dtype.Ascending)
			runtime.ReadMemStats(&before)
			must(t, call(s))
			runtime.ReadMemStats(&after)
			if used := int(after.TotalAlloc - before.TotalAlloc); used > n*perElement*5/4+buffers {
				t.Errorf("%s of %v, %s, allocates %.1f bytes for each element; want about %d", method, d, name, float64(used)/n, perElement)
			}
		}
		check("Sort", 2*(size+size), func(s *Sorter[K]) error { return s.Sort(values, row, n) })
		// A narrow key still takes a whole word with its position, twice over.
		check("ArgSort", 2*(max(size, 4)+4), func(s *Sorter[K]) error { return s.ArgSort(positions, row, n) })
	}
}
