package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/ordo/backend/cpu"
)

func BenchmarkSort(b *testing.B) {
	benchmarkSort(b, func(r *rand.Rand) int32 { return int32(r.Uint32()) })
	benchmarkSort(b, func(r *rand.Rand) float32 { return float32(r.NormFloat64()) })
	benchmarkSort(b, func(r *rand.Rand) int64 { return int64(r.Uint64()) })
	benchmarkSort(b, (*rand.Rand).NormFloat64)
}

// benchmarkSort sorts rows of a pool that is too long for the branch predictor to learn.
func benchmarkSort[T int32 | int64 | float32 | float64](b *testing.B, draw func(*rand.Rand) T) {
	for _, n := range []int{2, 3, 5, 8, 13, 32, 64, 128, 256, 1000, 30_000, 1_000_000} {
		r, pool, row, positions := rand.New(rand.NewPCG(1, 2)), make([]T, max(50_000/n, 1)*n), make([]T, n), make([]uint32, n)
		for _, distinct := range []int{len(pool), 16} {
			for i := range pool {
				if pool[i] = draw(r); i >= distinct {
					pool[i] = pool[r.IntN(distinct)]
				}
			}
			for name, sort := range map[string]func(x []T){
				"Sort":    func(x []T) { cpu.Sort(row[:copy(row, x)]) },
				"ArgSort": func(x []T) { cpu.ArgSort(positions, x) },
			} {
				b.Run(fmt.Sprintf("%s/%T/n=%d/few=%t", name, row[0], n, distinct < len(pool)), func(b *testing.B) {
					for b.Loop() {
						for at := 0; at < len(pool); at += n {
							sort(pool[at : at+n])
						}
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(pool)), "ns/element")
				})
			}
		}
	}
}
