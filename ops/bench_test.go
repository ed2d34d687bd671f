package ops_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

// BenchmarkOneValue measures a whole trip through the graph for one value, where overhead is everything.
func BenchmarkOneValue(b *testing.B) {
	sorted := make([]int32, 1_000_000)
	for i := range sorted {
		sorted[i] = int32(2 * i)
	}
	owned, same, mixed := array.FromSlice(sorted), make([]int32, 1), make([]float64, 1)
	for name, search := range map[string]func(value int32) *array.Array{
		"borrowed": func(value int32) *array.Array {
			same[0] = value
			return ops.SearchSorted(array.Borrow(sorted), array.Borrow(same), ops.Left)
		},
		"mixed": func(value int32) *array.Array {
			mixed[0] = float64(value) + 0.5
			return ops.SearchSorted(array.Borrow(sorted), array.Borrow(mixed), ops.Left)
		},
		"scalar": func(value int32) *array.Array { return ops.SearchSorted(owned, int(value), ops.Left) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := array.ToSlice[uint32](search(rand.Int32N(2_000_000))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkNode measures the cost of building and evaluating one op of a chain. One on a single element is computed
// at once, and any other is a node.
func BenchmarkNode(b *testing.B) {
	const nodes = 100
	for _, n := range []int{1, 2} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			x := array.FromSlice(make([]float32, n))
			b.ReportAllocs()
			for b.Loop() {
				sum := x
				for range nodes {
					sum = ops.Add(sum, x)
				}
				if _, err := array.ToSlice[float32](sum); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*nodes), "ns/node")
		})
	}
}

// BenchmarkShort measures whole trips through the graph on a thousand elements, where overhead is about half.
func BenchmarkShort(b *testing.B) {
	data, mask := make([]float32, 1000), make([]bool, 1000)
	for i := range data {
		data[i], mask[i] = rand.Float32(), rand.IntN(2) == 0
	}
	for name, op := range map[string]func(x *array.Array) *array.Array{
		"Add":       func(x *array.Array) *array.Array { return ops.Add(x, array.Borrow(data)) },
		"Multiply":  func(x *array.Array) *array.Array { return ops.Multiply(x, 3) },
		"Sum":       func(x *array.Array) *array.Array { return ops.Sum(x) },
		"Max":       func(x *array.Array) *array.Array { v, _ := ops.MaxWithIndex(x); return v },
		"CumSum":    func(x *array.Array) *array.Array { return ops.CumSum(x, 0) },
		"Filter":    func(x *array.Array) *array.Array { return ops.Filter(x, array.Borrow(mask)) },
		"Sort":      func(x *array.Array) *array.Array { return ops.Sort(x, 0) },
		"Partition": func(x *array.Array) *array.Array { return ops.Partition(x, 500, 0) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := array.ToSlice[float32](op(array.Borrow(data))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkResult shows what a new result costs, beside one that is computed into the caller's memory.
func BenchmarkResult(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000, 1_000_000} {
		x, y, dst := make([]float32, n), make([]float32, n), make([]float32, n)
		for i := range x {
			x[i], y[i] = rand.Float32(), rand.Float32()
		}
		for name, read := range map[string]func(a *array.Array) error{
			"ToSlice": func(a *array.Array) error { _, err := array.ToSlice[float32](a); return err },
			"CopyTo":  func(a *array.Array) error { return array.CopyTo(dst, a) },
		} {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				for b.Loop() {
					if err := read(ops.Add(array.Borrow(x), array.Borrow(y))); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/element")
			})
		}
	}
}
