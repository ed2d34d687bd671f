package tests

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func TestDigitize(t *testing.T) {
	onPairsOf(t, allTypes, func(t *testing.T, r *rand.Rand, dev array.Device, xt, et *elemType) {
		rising := vector(et, ascending.sort(et, awkward(r, et, r.IntN(12))))
		x := vector(xt, awkward(r, xt, 24)).reshape(4, 6)
		if xt == et {
			copy(x.data, rising.data)
		}
		n := len(rising.data)
		level := n == 0 || ascending.compare(et.number(rising.data[0]), et.number(rising.data[n-1])) == 0
		for _, side := range sides {
			var up, down []int
			for _, e := range x.data {
				below := 0
				for _, edge := range rising.data {
					if sign := ascending.compare(et.number(edge), xt.number(e)); sign < 0 || sign == 0 && side == ops.Right {
						below++
					}
				}
				up, down = append(up, below), append(down, n-below)
			}
			if level {
				down = up
			}
			checkBits(t, ops.Digitize(x.on(dev), rising.on(dev), side), integers(u32, up...).reshape(4, 6), "%v in %v", x, rising)
			checkBits(t, ops.Digitize(x.on(dev), rising.flip(0).on(dev), side), integers(u32, down...).reshape(4, 6), "%v in falling %v", x, rising)
		}
	})
}

// binned returns the sum of weight(i) over the elements in each bin.
func binned(x, bounds tensor, weight func(i int) int) []int {
	totals := make([]int, len(bounds.data)-1)
	for i, e := range x.data {
		v := x.et.number(e)
		for bin := range totals {
			lower := ascending.compare(bounds.et.number(bounds.data[bin]), v)
			upper := ascending.compare(v, bounds.et.number(bounds.data[bin+1]))
			if lower <= 0 && (upper < 0 || upper == 0 && bin == len(totals)-1) {
				totals[bin] += weight(i)
			}
		}
	}
	return totals
}

func once(int) int { return 1 }

func TestHistogram(t *testing.T) {
	onPairsOf(t, realTypes, func(t *testing.T, r *rand.Rand, dev array.Device, xt, et *elemType) {
		numbers := keeping(et, awkward(r, et, r.IntN(8)), func(x float64) bool { return !math.IsNaN(x) })
		bounds := vector(et, ascending.sort(et, append(numbers, et.fromInt(0), et.fromInt(1))))
		converted := fetch(t, ops.AsType(bounds.on(array.CPU), xt.dt), "converting the edges")
		x := vector(xt, append(awkward(r, xt, 40), converted.data...))
		checkBits(t, ops.Histogram(x.on(dev), bounds.on(dev)), integers(i64, binned(x, bounds, once)...), "%v in %v", x, bounds)

		wt := oneOf(r, [][2]*elemType{{i8, i64}, {u16, u64}, {f32, f32}})
		weights := ops.Weights(ops.Arange(0, len(x.data), 1, wt[0].dt).To(dev))
		want := integers(wt[1], binned(x, bounds, func(i int) int { return i })...)
		checkBits(t, ops.Histogram(x.on(dev), bounds.on(dev), weights), want, "%v in %v, weighted", x, bounds)
	})
}

func TestEvenHistogramHoldsEveryElementAndAgreesWithItsEdges(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		r := newRand(t)
		for _, et := range realTypes {
			for _, n := range []int{0, 1, 2, 3, 60} {
				x := vector(et, keeping(et, computable(r, dev, et, n), func(x float64) bool { return x-x == 0 }))
				bins := 1 + r.IntN(50)
				counts, found := ops.EvenHistogram(x.on(dev), bins)
				if !computes(dev, fractionType(et)) {
					checkMentions(t, counts.Err(), backend.ErrDType, "EvenHistogram")
					continue
				}
				bounds := fetch(t, found, "edges for %v", x)
				want, total := binned(x, bounds, once), 0
				for _, count := range want {
					total += count
				}
				if bounds.et != fractionType(et) || len(want) != bins || total != len(x.data) {
					t.Fatalf("%d bins of %v hold %d of %v", len(want), bounds, total, x)
				}
				checkBits(t, counts, integers(i64, want...), "%v", x)
				for i, e := range bounds.data[:bins] {
					share := newWide().Quo(newWide().SetInt64(int64(i)), newWide().SetInt64(int64(bins)))
					if !isBetween(dev, bounds.et, bounds.et.float(e.re), bounds.et.wide(bounds.data[0]), bounds.et.wide(bounds.data[bins]), share) {
						t.Fatalf("edge %d of %v for %v is uneven", i, found, x.on(dev))
					}
				}
			}
		}
		for want, x := range map[[3]float32][]float32{
			{0, 0.5, 1}: {}, {2.5, 3, 3.5}: {3, 3}, {-math.MaxFloat32, 0, math.MaxFloat32}: {math.MaxFloat32, -math.MaxFloat32},
		} {
			_, found := ops.EvenHistogram(vec(dev, x...), 2)
			checkSlice(t, found, want[:]...)
		}
	})
}

// A subnormal width can round up so far that the steps pass the end of the range.
func TestEvenHistogramKeepsItsEdgesInRange(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat64
	counts, found := ops.EvenHistogram(array.FromSlice([]float64{3 * tiny, 4 * tiny}), 5, ops.Range(0, 3*tiny))
	checkSlice(t, found, 0, tiny, tiny, 2*tiny, 2*tiny, 3*tiny)
	checkSlice[int64](t, counts, 0, 0, 0, 0, 1)
}

func TestBincount(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		r := newRand(t)
		for _, et := range integerTypes {
			for _, n := range []int{0, 1, 300} {
				x, counts, sums, used := make([]int, n), make([]int, 200), make([]int, 200), 0
				for i := range x {
					x[i] = r.IntN(128)
					counts[x[i]], sums[x[i]], used = counts[x[i]]+1, sums[x[i]]+i, max(used, x[i]+1)
				}
				a, size := integers(et, x...).on(dev), r.IntN(200)
				checkBits(t, ops.Bincount(a), integers(i64, counts[:used]...), "%d of %v", n, et)
				checkBits(t, ops.Bincount(a, ops.Size(size)), integers(i64, counts[:size]...), "%d of %v in %d", n, et, size)
				checkBits(t, ops.Bincount(a, ops.Weights(ops.Arange(0, n, 1, dtype.Float32))), integers(f32, sums[:used]...), "%d of %v, weighted", n, et)
			}
		}
		checkSlice[int64](t, ops.Bincount(ops.Reshape(vec(dev, true, false, true, true), 2, 2)), 1, 3)
		checkSlice[int64](t, ops.Bincount(vec[uint64](dev, math.MaxUint64, 1), ops.Size(2)), 0, 1)
		checkSlice(t, ops.Bincount(vec[uint8](dev, 255)), slices.Concat(make([]int64, 255), []int64{1})...)
	})
}

func TestBadBins(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x, none, grid := vec[float32](dev, 1, 3, 2), vec[float32](dev), ops.Zeros(dtype.Int8, 2, 2)
		gap, negative := vec(dev, 1, float32(math.NaN())), vec[int8](dev, 1, -1)
		counts := func(counts, _ *array.Array) *array.Array { return counts }

		checkFailsWhenRead(t, ops.Digitize(1, x, ops.Left), backend.ErrValue, "Digitize", "neither ascend nor descend")
		checkFailsWhenRead(t, ops.Digitize(none, x, ops.Left), backend.ErrValue, "Digitize")
		checkFails(t, ops.Digitize(1, grid, ops.Left), backend.ErrShape, "Digitize", "2 axes")
		checkFails(t, ops.Digitize(1, x, 7), backend.ErrValue, "Digitize")

		for _, bounds := range []*array.Array{x, none, vec[float32](dev, 1), gap, vec[float32](dev, 2, 1)} {
			checkFailsWhenRead(t, ops.Histogram(x, bounds), backend.ErrValue, "Histogram", "edges")
		}
		checkFails(t, ops.Histogram(x, grid), backend.ErrShape, "Histogram")
		checkFails(t, ops.Histogram(x, x, ops.Weights(gap)), backend.ErrShape, "Histogram", "weights", "[2]", "[3]")
		checkFails(t, ops.Histogram(x, x, ops.Range(0, 1)), backend.ErrValue, "Histogram", "Range")

		checkFailsWhenRead(t, counts(ops.EvenHistogram(gap, 2)), backend.ErrValue, "EvenHistogram", "not finite")
		checkFails(t, counts(ops.EvenHistogram(x, 0)), backend.ErrValue, "EvenHistogram", "0 bins")
		checkFails(t, counts(ops.EvenHistogram(x, 2, ops.Range(2, 1))), backend.ErrValue, "EvenHistogram", "descends")
		checkFails(t, counts(ops.EvenHistogram(x, 2, ops.Range(0, math.NaN()))), backend.ErrValue, "EvenHistogram", "not finite")
		checkFails(t, counts(ops.EvenHistogram(vec(dev, 1i), 2)), backend.ErrDType, "EvenHistogram")

		checkFails(t, ops.Bincount(negative), backend.ErrValue, "Bincount", "negative")
		checkFailsWhenRead(t, ops.Bincount(negative, ops.Size(3)), backend.ErrValue, "Bincount", "negative")
		checkFails(t, ops.Bincount(x), backend.ErrDType, "Bincount", "float32")
		checkFails(t, ops.Bincount(grid, ops.Size(-1)), backend.ErrValue, "Bincount", "-1")
		checkFails(t, ops.Bincount(vec[uint64](dev, math.MaxUint64)), backend.ErrShape, "Bincount", "too many")
		checkFails(t, ops.Bincount(vec[uint64](dev, 1<<62)), backend.ErrShape, "Bincount")
	})
}
