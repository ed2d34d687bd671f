package simd

import (
	"bytes"
	"math"
	"testing"
	"unsafe"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/guard"
	"example.com/ordo/internal/mem"
)

// TestFolds covers the one kind of loop in a Stream that is not a Map. Package cpu has the Go that those match.
func TestFolds(t *testing.T) {
	tests := map[dtype.DType]func(*testing.T, Fold, backend.Op, guard.Edge){
		dtype.Int32: testFold[int32], dtype.Uint32: testFold[uint32], dtype.Float32: testFold[float32],
		dtype.Int64: testFold[int64], dtype.Uint64: testFold[uint64], dtype.Float64: testFold[float64],
	}
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		for op, folds := range &tier.Stream.Fold {
			for d, fold := range &folds {
				if fold != nil {
					tests[dtype.DType(d)](t, fold, backend.Op(op), edge)
				}
			}
		}
	})
}

func testFold[T number](t *testing.T, fold Fold, op backend.Op, edge guard.Edge) {
	const longest, gap = 131, 3
	lengths := []int{1, 3, 4, 7, 8, 9, 16, 31, 32, 33, 64, longest}
	if !testing.Short() {
		for n := range 70 {
			lengths = append(lengths, n+1)
		}
	}
	rng, pool := newRand(), make([]T, 2*FoldRows*(longest+gap))
	specials := []float64{0, negativeZero, math.Inf(1), math.Inf(-1), math.NaN()}
	for i := range pool {
		switch isFloat := T(1)/2 != 0; {
		case !isFloat:
			pool[i] = T(rng.Uint64())
		case rng.IntN(16) == 0:
			pool[i] = T(specials[rng.IntN(len(specials))])
		default:
			pool[i] = T(rng.NormFloat64())
		}
	}

	in, out := newFence[T](t, len(pool), edge), newFence[T](t, longest, edge)
	for _, n := range lengths {
		for rows := 1; rows <= FoldRows; rows++ {
			stride := n + rng.IntN(gap+1)
			src, dst := in.hold(pool[rng.IntN(len(pool)/2):][:(rows-1)*stride+n]), out.take(n)
			size, count := mem.SizeOf[T](), 1+int(Bit(n%2 == 0 && rng.IntN(2) == 0)) // the two halves in turn
			fold(&mem.As[byte](dst)[0], &mem.As[byte](src)[0], n/count, stride*size, rows, count, n/2*size, n/2*size)
			column := make([]T, rows)
			for i, got := range dst {
				for row := range column {
					column[row] = src[row*stride+i]
				}
				want, anyZero := foldColumn(op, column, rows == FoldRows), op == backend.Minimum || op == backend.Maximum
				if !same(got, want) && (!anyZero || got != want) {
					t.Fatalf("the %v of %T %v, at %d of %d, is %v; want %v", op, got, column, i, n, got, want)
				}
			}
		}
	}
}

// foldColumn folds as a balanced tree, or else from left to right.
func foldColumn[T number](op backend.Op, column []T, balanced bool) T {
	cut := len(column) - 1
	if cut == 0 {
		return column[0]
	}
	if balanced {
		cut = len(column) / 2
	}
	switch x, y := foldColumn(op, column[:cut], balanced), foldColumn(op, column[cut:], balanced); op {
	case backend.Add:
		return x + y
	case backend.Multiply:
		return x * y
	case backend.Minimum:
		return min(x, y)
	default:
		return max(x, y)
	}
}

func TestExtremes(t *testing.T) {
	tests := map[dtype.DType]func(*testing.T, Extremes, backend.Op, guard.Edge){
		dtype.Int32: testExtremes[int32], dtype.Uint32: testExtremes[uint32], dtype.Float32: testExtremes[float32],
		dtype.Int64: testExtremes[int64], dtype.Uint64: testExtremes[uint64], dtype.Float64: testExtremes[float64],
	}
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		for op, loops := range &tier.Stream.Extremes {
			for d, loop := range &loops {
				if loop != nil {
					tests[dtype.DType(d)](t, loop, backend.Op(op), edge)
				}
			}
		}
	})
}

func testExtremes[T number](t *testing.T, loop Extremes, op backend.Op, edge guard.Edge) {
	const rows, longest = 3, 150
	rng, in, out, places := newRand(), newFence[T](t, rows*longest, edge), newFence[T](t, rows, edge), newFence[uint32](t, rows, edge)
	for n := ExtremesMin; n <= longest; n += 1 + n/16 {
		choices := []T{0, T(rng.Uint64()), T(rng.Uint64()), -T(rng.Uint32())}
		if T(1)/2 != 0 {
			choices = []T{0, T(negativeZero), T(rng.NormFloat64()), T(math.NaN()), -T(math.NaN())}
		}
		src := in.take(rows * n)
		for i := range src { // the later choices are rare
			src[i] = choices[rng.IntN([]int{2, len(choices)}[Bit(rng.IntN(n) == 0)])]
		}
		for _, positions := range [][]uint32{nil, places.take(rows)} {
			values := out.take(rows)
			loop(&mem.As[byte](values)[0], unsafe.SliceData(positions), &mem.As[byte](src)[0], n, rows)
			for i := range rows {
				row, first := src[i*n:][:n], 0
				for j, x := range row {
					if best := row[first]; !math.IsNaN(float64(best)) && (math.IsNaN(float64(x)) || op == backend.Minimum && x < best || op == backend.Maximum && x > best) {
						first = j
					}
				}
				if !bytes.Equal(mem.Bytes(&values[i]), mem.Bytes(&row[first])) || positions != nil && int(positions[i]) != first {
					t.Fatalf("the %v of %T %v is %v, at %v; want element %d", op, row[0], row, values[i], positions, first)
				}
			}
		}
	}
}

func TestGathers(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		const longest, widest = 3 * MapElems, 5
		rng, in, out := newRand(), newFence[byte](t, longest*widest*8, edge), newFence[byte](t, longest*8, edge)
		for size, gather := range &tier.Stream.Gather {
			for stride := -widest; stride <= widest && gather != nil; stride++ {
				n := MapElems * (1 + rng.IntN(3))
				src, dst, first := in.take(((n-1)*max(stride, -stride)+1)*size), out.take(n*size), (n-1)*max(-stride, 0)
				for i := range src {
					src[i] = byte(rng.Uint32())
				}
				gather(&dst[0], &src[first*size], n, stride*size)
				for i := range n {
					if want := src[(first+i*stride)*size:][:size]; !bytes.Equal(dst[i*size:][:size], want) {
						t.Fatalf("element %d of %d, of size %d and stride %d, is %x; want %x", i, n, size, stride, dst[i*size:][:size], want)
					}
				}
			}
		}
	})
}
