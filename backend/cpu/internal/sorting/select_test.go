package sorting

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// checkSelections checks each method that selects, at some ascending ranks, against the positions that sort a row.
func checkSelections[K dtype.Key](t *testing.T, s *Sorter[K], row []K, sorted []uint32, ranks ...int) {
	t.Helper()
	check := func(name string, want []uint32, call func(dst Result[K]) error) {
		t.Helper()
		values, positions := make([]K, len(want)), make([]uint32, len(want))
		must(t, call(Result[K]{Values: values}))
		checkValues(t, name, values, want, row)
		if must(t, call(Result[K]{Positions: positions})); !slices.Equal(positions, want) {
			t.Fatalf("%s of %d, at one of the ranks %v, stores the wrong positions", name, len(row), ranks)
		}
	}
	var (
		list   []int64
		chosen []uint32
	)
	for i, rank := range ranks {
		var groups [3][]uint32
		pivot := s.coder.Key(row[sorted[rank]])
		for position, x := range row {
			key := s.coder.Key(x)
			group := simd.Bit(key >= pivot) + simd.Bit(key > pivot)
			groups[group] = append(groups[group], uint32(position))
		}
		check("Partition", slices.Concat(groups[:]...), func(dst Result[K]) error { return s.Partition(dst, row, rank) })
		last := ranks[min(i+1, len(ranks)-1)]
		check("PartialSort", sorted[rank:last+1], func(dst Result[K]) error { return s.PartialSort(dst, row, rank) })
		list, chosen = append(list, int64(rank)), append(chosen, sorted[rank])
	}
	for _, copies := range []int{1, maxBands + 1} {
		values := make([]K, copies*len(list))
		must(t, s.Nth(values, row, NewRanks(slices.Repeat(list, copies), len(row))))
		checkValues(t, "Nth", values, slices.Repeat(chosen, copies), row)
	}
}

// TestFindSurvivesABracketThatMisses plants an outlier at each place that the sample looks at.
func TestFindSurvivesABracketThatMisses(t *testing.T) {
	const n, rank, outlier = sieveMin, sieveMin / 2, 1 << 30
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		s, room := newSorter[int32](t, tier, dtype.Int32, dtype.Ascending), make([]int32, n)
		places := make([]int32, n)
		for i := range places {
			places[i] = int32(i)
		}
		for _, side := range []int32{-1, 1} {
			row := makeRow(n, func(r *rand.Rand) int32 { return r.Int32N(1000) })
			for _, i := range sample(room[:int(math.Pow(n, 2.0/3)/2)], places) {
				row[i] = side * (outlier + i)
			}
			sorted := checkSorts(t, s, row)
			lo, hi, err := s.bracket(room, row, rank, rank)
			if must(t, err); lo <= row[sorted[rank]] && row[sorted[rank]] <= hi {
				t.Fatalf("the bracket from %d to %d does not miss", lo, hi)
			}
			checkSelections(t, s, row, sorted, rank)
		}
	})
}

func TestSharedExtraction(t *testing.T) {
	if testing.Short() {
		t.Skip("only a very long row is shared")
	}
	const n = 8*grain + 77
	withThreads(t, 2)
	row := makeRow(n, tiedBits[int32])
	sorted := checkSorts(t, newSorter[int32](t, simd.Tiers[0], dtype.Float32, dtype.Ascending), row)
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		// The first rank is deep among the zeros, and the second among the NaNs.
		checkSelections(t, newSorter[int32](t, tier, dtype.Float32, dtype.Ascending), row, sorted, 2*n/5, n-n/10)
	})
}
