package tests

import (
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// argPartition is the model of ArgPartition.
func (x ranked) argPartition(k int) tensor {
	n, pivots := x.shape[x.axis], x.sorted.slice(x.axis, k, k+1, 1)
	sides := tabulate(i8, x.shape, func(index []int) elem {
		return i8.fromInt(x.d.compare(x.et.number(x.at(index)), x.et.number(pivots.at(index))))
	})
	return sides.mapRows(x.axis, u32, n, func(row []elem) (positions []elem) {
		for _, side := range integers(i8, -1, 0, +1).data {
			for i := range row {
				if row[i] == side {
					positions = append(positions, elem{re: uint64(i)})
				}
			}
		}
		return positions
	})
}

// ranks is the model of taking the ranks from start to before stop.
func (x ranked) ranks(of tensor, start, stop int) tensor {
	return of.along(x.axis, stop-start, func(i int) int { return start + i })
}

func (x ranked) checkPartition(t *testing.T, s source, k int) {
	t.Helper()
	named, opts, want := eitherSign(s.r, k, x.shape[x.axis]), x.d.options(), x.argPartition(k)
	checkBits(t, ops.ArgPartition(x.a, named, x.named, opts...), want, "ArgPartition at %d of %v", named, x)
	checkBits(t, ops.Partition(x.a, named, x.named, opts...), x.takeAlong(want, x.axis), "Partition at %d of %v", named, x)
}

func (x ranked) checkPartialSort(t *testing.T, start, stop int) {
	t.Helper()
	order, sorted, opts := x.ranks(x.order, start, stop), x.ranks(x.sorted, start, stop), x.d.options()
	if start == 0 && x.d == descending {
		values, indices := ops.TopK(x.a, stop, x.named)
		checkBits(t, indices, order, "indices of TopK %d of %v", stop, x)
		checkBits(t, values, sorted, "TopK %d of %v", stop, x)
	} else {
		checkBits(t, ops.ArgPartialSort(x.a, start, stop, x.named, opts...), order, "ArgPartialSort [%d, %d) of %v", start, stop, x)
	}
	if stop == x.shape[x.axis] && start%2 == 1 {
		stop = ops.End
	}
	checkBits(t, ops.PartialSort(x.a, start, stop, x.named, opts...), sorted, "PartialSort [%d, %d) of %v", start, stop, x)
}

// checkNth checks random ranks of the given shape, and of any layout and of any type that holds them.
func (x ranked) checkNth(t *testing.T, s source, shape ...int) {
	t.Helper()
	n, et := x.shape[x.axis], oneOf(s.r, integerTypes)
	reach := int(min(uint64(n), et.mask()/2))
	ranks := s.place(tabulate(et, shape, func([]int) elem {
		if et.class == signed && s.r.IntN(2) == 0 {
			return et.fromInt(-1 - s.r.IntN(reach))
		}
		return et.fromInt(s.r.IntN(reach))
	}))
	want := x.sorted.along(x.axis, len(ranks.data), func(i int) int { return (int(et.exact(ranks.data[i].re).hi) + n) % n })
	want.shape = slices.Concat(x.shape[:x.axis], shape, x.shape[x.axis+1:])
	checkBits(t, ops.Nth(x.a, ranks.a, x.named, x.d.options()...), want, "Nth at %v of %v", ranks, x)
}

// checkSelections checks each op that selects by rank, at random ranks that favor the ends.
func (x ranked) checkSelections(t *testing.T, s source) {
	t.Helper()
	n := x.shape[x.axis]
	m := min(n, oneOf(s.r, []int{1, s.r.IntN(20), s.r.IntN(n/2 + 1), s.r.IntN(n + 1)}))
	start := oneOf(s.r, []int{0, n - m, s.r.IntN(n - m + 1)})
	x.checkPartialSort(t, start, start+m)
	if n == 0 {
		x.checkNth(t, s, 0)
		return
	}
	x.checkPartition(t, s, oneOf(s.r, []int{0, n - 1, s.r.IntN(n), s.r.IntN(n)}))
	x.checkNth(t, s, oneOf(s.r, [][]int{{}, {0}, {1}, {3}, {2, 2}, {3, 7}})...)
}

func TestSelectAlongEveryAxis(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, shape := range thinned(s.r, 3, sampleShapes) {
			for axis := range shape {
				s.rank(s.random(et, shape...), axis, oneOf(s.r, directions)).checkSelections(t, s)
			}
		}
	})
}

func TestSelectEveryRankAmongTies(t *testing.T) {
	onEachType(t, []*elemType{i8, f32, c128}, func(t *testing.T, s source, et *elemType) {
		const n = 12
		for _, d := range directions {
			x := s.rank(s.placeWhole(vector(et, drawFrom(s.r, ties(et), n))), 0, d)
			for _, k := range thinned(s.r, 3, s.r.Perm(n)) {
				x.checkPartition(t, s, k)
				for stop := k; stop <= n; stop++ {
					x.checkPartialSort(t, k, stop)
				}
			}
		}
	})
}

func TestTopKTakesTheFirstOfTiesAndNaNsLast(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		values, indices := ops.TopK(vec[int32](dev, 6, 6, 1, 6, 6, 6), 2, 0)
		checkSlice[int32](t, values, 6, 6)
		checkSlice[uint32](t, indices, 0, 1)

		values, indices = ops.TopK(vec(dev, nan, math.Inf(-1), nan, 3), 3, 0)
		checkSlice(t, values, 3, math.Inf(-1), nan)
		checkSlice[uint32](t, indices, 3, 1, 0)
	})
}

func TestBadRanks(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		a, empty := vec[float32](dev, 3, 1, 2), vec[float32](dev)
		both := func(values, indices *array.Array) *array.Array {
			if values.Err() == nil {
				t.Error("TopK gives values with no error")
			}
			return indices
		}
		checkFails(t, both(ops.TopK(a, 4, 0)), backend.ErrShape, "TopK", "3", "4")
		checkFails(t, both(ops.TopK(a, -1, 0)), backend.ErrShape, "TopK", "-1")
		checkFails(t, both(ops.TopK(a, ops.End, 0)), backend.ErrShape, "TopK")
		checkFails(t, ops.Partition(a, 3, 0), backend.ErrShape, "Partition", "3")
		checkFails(t, ops.ArgPartition(a, -4, 0), backend.ErrShape, "ArgPartition", "-4")
		checkFails(t, ops.Partition(empty, 0, 0), backend.ErrShape, "Partition")
		checkFails(t, ops.PartialSort(a, -1, 2, 0), backend.ErrShape, "PartialSort", "-1")
		checkFails(t, ops.PartialSort(a, 2, 1, 0), backend.ErrShape, "PartialSort", "[2, 1)")
		checkFails(t, ops.ArgPartialSort(a, 0, 4, 0), backend.ErrShape, "ArgPartialSort", "4")
		checkFails(t, ops.Nth(a, 0.5, 0), backend.ErrDType, "Nth")
		checkFails(t, ops.Nth(a, true, 0), backend.ErrDType, "Nth", "bool")

		checkFails(t, ops.Partition(a, 0, -2), backend.ErrShape, "Partition", "-2")
		checkFails(t, ops.PartialSort(a, 0, 1, 1), backend.ErrShape, "PartialSort", "axis 1")
		checkFails(t, ops.Nth(a, 0, -2), backend.ErrShape, "Nth", "-2")
		checkFails(t, ops.Partition(a, 0, 0, ops.Sorter(a)), backend.ErrValue, "Partition", "Sorter")
		checkFails(t, ops.PartialSort(a, 0, 1, 0, ops.Sorter(a)), backend.ErrValue, "PartialSort", "Sorter")
		checkFails(t, ops.Nth(a, 0, 0, ops.Sorter(a)), backend.ErrValue, "Nth", "Sorter")
	})
}

func TestNthChecksEveryRank(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for _, shape := range [][]int{{1, 3}, {2, 5000}, {0, 3}, {2, 0}} {
			a := ops.Zeros(dtype.Float32, shape...).To(dev)
			checkFailsWhenRead(t, ops.Nth(a, vec(dev, shape[1]), 1), backend.ErrIndex, "Nth")
			checkFailsWhenRead(t, ops.Nth(a, vec[uint64](dev, math.MaxUint64), 1), backend.ErrIndex, "Nth", "18446744073709551615")
			if shape[1] > 0 {
				checkFailsWhenRead(t, ops.Nth(a, vec[int16](dev, 0, -5001, 1), 1), backend.ErrIndex, "Nth", "-5001")
				checkFailsWhenRead(t, ops.Nth(a, vec(dev, append(make([]int16, 100), 5000)...), 1), backend.ErrIndex, "Nth", "5000")
			}
		}
	})
}
