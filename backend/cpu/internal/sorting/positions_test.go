package sorting

import (
	"math/rand/v2"
	"testing"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// TestTiesAreBrokenAtEveryDepth orders keys whose bits differ in a few places, far apart. Each packing has room
// for only some of those, and leaves runs of ties for the next.
func TestTiesAreBrokenAtEveryDepth(t *testing.T) {
	const nested = -1<<63 | 1<<41 | 1<<19 | 7
	lengths := []int{40, narrowMax, narrowMax + 1}
	if !testing.Short() {
		lengths = append(lengths, 3*grain+1)
	}
	onEachTier(t, func(t *testing.T, tier *simd.Tier) {
		s := newSorter[int64](t, tier, dtype.Int64, dtype.Descending)
		for _, n := range lengths {
			for _, varying := range []int64{nested, -1<<63 | 1, -1<<63 | 0xfff} {
				row, positions := makeRow(n, func(r *rand.Rand) int64 { return anyBits[int64](r) & varying }), make([]uint32, n)
				must(t, s.order(positions, row, true))
				checkPositions(t, s.coder, positions, row)

				even := positions[:n/2]
				for i := range even {
					even[i] = uint32(2 * i)
				}
				must(t, s.order(even, row, false))
				checkPositions(t, s.coder, even, row)
				for _, position := range even {
					if position%2 != 0 {
						t.Fatalf("ordering the even positions of %d gives %d", n, position)
					}
				}
			}
		}
	})
}
