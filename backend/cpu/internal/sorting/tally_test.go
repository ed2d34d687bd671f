package sorting

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

func TestTally(t *testing.T) {
	const n, limit = 2 * tallyMin, 2 * tallyMin / tallyLoad
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		s := newSorter[int64](t, tier, dtype.Float64, dtype.Ascending)
		// rowOf has every one of some elements, and so many of the first two that a sample finds repeats.
		rowOf := func(elements []int64) []int64 {
			row := makeRow(n, func(r *rand.Rand) int64 { return elements[r.IntN([]int{2, len(elements)}[r.IntN(2)])] })
			copy(row[n-len(elements):], elements)
			return row
		}
		table := s.tally(rowOf([]int64{1, 2}))
		defer table.close()
		var last []int64 // elements that hash to the last slot, from which a search wraps around
		for x := int64(1); len(last) < limit; x++ {
			if table.of(x) == len(table.slots)-1 {
				last = append(last, x)
			}
		}

		for name, c := range map[string]struct {
			elements []int64
			tallied  bool
		}{
			"as many as fit":          {makeRow(limit, func(r *rand.Rand) int64 { return r.Int64N(1 << 60) }), true},
			"one too many":            {makeRow(limit+1, func(r *rand.Rand) int64 { return r.Int64N(1 << 60) }), false},
			"a few in one slot":       {last[:maxProbes], true},
			"too many in one slot":    {last, false},
			"a zero that is moved on": {append(last[:4:4], 0), true},
			"one zero and one NaN":    {[]int64{1, 2, math.MinInt64, -1}, true},
			"both zeros":              {[]int64{1, 2, 0, math.MinInt64}, false},
			"two NaNs":                {[]int64{1, 2, -1, math.MaxInt64}, false},
		} {
			t.Run(name, func(t *testing.T) {
				row := rowOf(c.elements)
				got := s.tally(row)
				if got != nil {
					got.close()
				}
				if (got != nil) != c.tallied {
					t.Errorf("there is a tally: %t, want %t", got != nil, c.tallied)
				}
				checkSorts(t, s, row)
			})
		}
	})
}

func TestTallyHashPartsOppositeFloats(t *testing.T) {
	h := hash{golden, 64 - tallyBits}
	for x := 1.0; x < 100; x++ {
		if h.of(int64(math.Float64bits(x))) == h.of(int64(math.Float64bits(-x))) {
			t.Errorf("%v and %v share a slot", x, -x)
		}
	}
}
