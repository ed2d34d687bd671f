package sorting

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// countingQuick returns a quick of some keys, and the number of keys that it has split so far.
func countingQuick[K dtype.Key](tier *simd.Tier, keys []K) (q quick[K], work *int) {
	q, work = newQuick(tier, new(testThreads), make([]K, len(keys)), make([]K, len(keys)), keys), new(int)
	counting, split := *q.loops, q.loops.Split
	counting.Split = func(left, right, src []K, pivot K) int {
		*work += len(src)
		return split(left, right, src, pivot)
	}
	q.loops = &counting
	return q, work
}

// killer returns keys on which every pivot is nearly the least of its part, and the keys that a quicksort with
// endless credit splits on them. Each key starts out great and undecided. One that is about to be a pivot becomes
// the least that is left, which changes no split so far, since those all sent it right.
func killer[K dtype.Key](tier *simd.Tier, n int) (keys []K, work int) {
	undecided, next := K(n), K(0)
	keys = make([]K, n)
	for i := range keys {
		keys[i] = undecided + K(i)
	}
	q, split := countingQuick(tier, slices.Clone(keys))
	for p := whole[K](0, n); p.len() > n/4; _, p = q.split(&p) {
		for pivot := q.pivot(&p); pivot >= undecided; pivot = q.pivot(&p) {
			keys[pivot-undecided], q.keys(&p)[slices.Index(q.keys(&p), pivot)] = next, next
			next++
		}
	}
	return keys, *split
}

func TestAnAdversaryGetsBoundedWork(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		testAdversary[int32](t, tier)
		testAdversary[int64](t, tier)
	})
}

func testAdversary[K dtype.Key](t *testing.T, tier *simd.Tier) {
	n := 2 * nintherMax
	if testing.Short() {
		n = 1200
	}
	keys, unbounded := killer[K](tier, n)
	sorted, all := slices.Sorted(slices.Values(keys)), whole[K](0, n)
	bound := int(all.credit) * n
	if unbounded < 4*bound {
		t.Fatalf("the adversary costs only %d, near the bound of %d", unbounded, bound)
	}

	q, work := countingQuick(tier, keys)
	if q.sort(all); !slices.Equal(q.buffers[output], sorted) || *work > bound || q.loops.NetworkMax > 0 && *work < bound/2 {
		t.Errorf("sort is wrong, or splits %d keys where all of its credit is %d", *work, bound)
	}
	var found [1]tie[K]
	q, work = countingQuick(tier, keys)
	if q.find(found[:], all, []int{n - 1}, 0); found[0] != (tie[K]{sorted[n-1], n - 1, n}) || *work > bound || *work < bound/2 {
		t.Errorf("find gives %v for the last rank, and splits %d keys where all of its credit is %d", found[0], *work, bound)
	}
}

// TestRadixFinishesWhatCreditDoesNot starts the radix sort from each buffer.
func TestRadixFinishesWhatCreditDoesNot(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		testRadix[int8](t, tier)
		testRadix[int16](t, tier)
		testRadix[int32](t, tier)
		testRadix[int64](t, tier)
	})
}

func testRadix[K dtype.Key](t *testing.T, tier *simd.Tier) {
	lengths := []int{simd.FewMax + 1, 1<<shortBits - 1, 1 << shortBits, 600}
	if !testing.Short() {
		lengths = append(lengths, 5000)
	}
	for name, draw := range map[string]func(*rand.Rand) K{
		"uniform":      anyBits[K],
		"extreme":      tiedBits[K],
		"equal":        func(*rand.Rand) K { return 5 },
		"narrow":       func(r *rand.Rand) K { return K(r.IntN(7) - 3) },
		"of all sizes": func(r *rand.Rand) K { return anyBits[K](r) >> r.IntN(64) },
	} {
		for _, n := range lengths {
			keys := makeRow(n, draw)
			want := slices.Sorted(slices.Values(keys))
			for credit := range uint8(3) {
				q, work := countingQuick(tier, keys)
				p := whole[K](0, n)
				p.credit = credit
				if q.sort(p); !slices.Equal(q.buffers[output], want) || *work > int(credit)*n {
					t.Fatalf("with a credit of %d, sorting %d %s %T keys goes wrong, or splits too many: %d", credit, n, name, K(0), *work)
				}
			}
		}
	}
}

func TestSharedSplits(t *testing.T) {
	withThreads(t, 2)
	onEachTierIfLong(t, func(t *testing.T, tier *simd.Tier) {
		if testing.Short() {
			s, row := newSorter[int32](t, tier, dtype.Int32, dtype.Ascending), makeRow(2*sharedMin+5, tiedBits[int32])
			positions := make([]uint32, len(row))
			must(t, s.ArgSort(positions, row, len(row)))
			checkPositions(t, s.coder, positions, row)
			return
		}
		// This is long enough for a level with a part for each thread.
		checkSorts(t, newSorter[int32](t, tier, dtype.Int32, dtype.Ascending), makeRow(6*sharedMin+5, anyBits[int32]))
		checkSorts(t, newSorter[int64](t, tier, dtype.Float64, dtype.Descending), makeRow(2*sharedMin+5, tiedBits[int64]))
		checkSorts(t, newSorter[int16](t, tier, dtype.Float16, dtype.Ascending), makeRow(2*sharedMin+5, tiedBits[int16]))
	})
}
