package cpu

import (
	"fmt"
	"math"
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/backend/cpu/internal/sorting"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Sort sorts x in ascending order, stably, with any NaNs last. It may use as much memory again as x takes. It
// panics if x is longer than MaxUint32, or if the system refuses that memory.
func Sort[T dtype.Ordered](x []T) {
	switch d := dtype.Of[T](); d {
	case dtype.Uint8:
		sortNumbers[int8](mem.As[uint8](x), d)
	case dtype.Uint16:
		sortNumbers[int16](mem.As[uint16](x), d)
	case dtype.Uint32:
		sortNumbers[int32](mem.As[uint32](x), d)
	case dtype.Uint64:
		sortNumbers[int64](mem.As[uint64](x), d)
	case dtype.Int8:
		sortNumbers[int8](mem.As[int8](x), d)
	case dtype.Int16:
		sortNumbers[int16](mem.As[int16](x), d)
	case dtype.Int32:
		sortNumbers[int32](mem.As[int32](x), d)
	case dtype.Int64:
		sortNumbers[int64](mem.As[int64](x), d)
	case dtype.Float32:
		sortNumbers[int32](mem.As[float32](x), d)
	case dtype.Float64:
		sortNumbers[int64](mem.As[float64](x), d)
	default:
		sortSlice(mem.As[int16](x), d)
	}
}

// sortNumbers sorts a tiny slice by Go's own comparisons, in less time than its keys would take to make.
func sortNumbers[K dtype.Key, T integer | float](x []T, d dtype.DType) {
	const tiny = 4
	if len(x) > tiny {
		sortTrend[K](x, d)
		return
	}
	for i := 1; i < len(x); i++ {
		v, j := x[i], i
		for ; j > 0 && !(x[j-1] <= v) && v == v; j-- { //nolint:gocritic,staticcheck // NaNs come last
			x[j] = x[j-1]
		}
		x[j] = v
	}
}

// sortTrend does so for a short slice that rises, or that strictly falls.
func sortTrend[K dtype.Key, T integer | float](x []T, d dtype.DType) {
	const vectorMin = 512 // the length from which a vector loop finds the trend sooner, if there is one
	if len(x) < vectorMin || simd.SortOf[K](simd.Tiers[0]).NetworkMax == 0 {
		i := 1
		for i < len(x) && x[i-1] <= x[i] { // a NaN stops both loops
			i++
		}
		if i == len(x) {
			return
		}
		if i == 1 {
			for i < len(x) && x[i-1] > x[i] {
				i++
			}
			if i == len(x) {
				slices.Reverse(x)
				return
			}
		}
	}
	sortSlice(mem.As[K](x), d)
}

// ArgSort sets the first len(x) elements of dst to the positions that sort x as [Sort] does. Those of equal
// elements ascend. It may use 16 bytes of memory for each. It panics where Sort would, or if dst is too short.
func ArgSort[T dtype.Ordered](dst []uint32, x []T) {
	checkSort(len(dst), len(x))
	if dst = dst[:len(x)]; mem.Overlap(dst, x) {
		x = slices.Clone(x)
	}
	switch d := dtype.Of[T](); mem.SizeOf[T]() {
	case 1:
		argSortSlice(dst, mem.As[int8](x), d)
	case 2:
		argSortSlice(dst, mem.As[int16](x), d)
	case 4:
		argSortSlice(dst, mem.As[int32](x), d)
	default:
		argSortSlice(dst, mem.As[int64](x), d)
	}
}

func checkSort(dst, n int) {
	if dst < n || uint64(n) > math.MaxUint32 {
		panic(fmt.Errorf("cpu: cannot sort %d elements (the limit is MaxUint32) with room for %d results", n, dst))
	}
}

func sortSlice[K dtype.Key](x []K, d dtype.DType) {
	coder := dtype.NewCoder[K](d, dtype.Ascending)
	if len(x) > sorting.TinyMax || !sorting.SortTiny(x, coder) {
		sortMany(x, coder)
	}
}

func sortMany[K dtype.Key](x []K, coder dtype.Coder[K]) {
	checkSort(len(x), len(x))
	s := sorting.New(&background, coder)
	defer s.Close()
	if err := s.Sort(x, x, len(x)); err != nil {
		panic(fmt.Errorf("cpu: %w", err))
	}
}

func argSortSlice[K dtype.Key](dst []uint32, x []K, d dtype.DType) {
	if len(x) == 0 {
		return
	}
	s := sorting.New(&background, dtype.NewCoder[K](d, dtype.Ascending))
	defer s.Close()
	if err := s.ArgSort(dst, x, len(x)); err != nil {
		panic(fmt.Errorf("cpu: %w", err))
	}
}
