package tests

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/ops"
)

func TestIsIn(t *testing.T) {
	onPairsOf(t, allTypes, func(t *testing.T, r *rand.Rand, dev array.Device, xt, st *elemType) {
		x := vector(xt, edges(xt))
		for _, n := range []int{0, 30} {
			set := vector(st, awkward(r, st, 2*n)).reshape(2, n)
			want := tabulate(b8, x.shape, func(index []int) elem {
				v := xt.number(x.at(index))
				return truth(slices.ContainsFunc(set.data, func(e elem) bool { return ascending.compare(st.number(e), v) == 0 }))
			})
			checkBits(t, ops.IsIn(x.on(dev), set.on(dev)), want, "%v in %v", x, set)
		}
	})
}

func TestUnique(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		r := newRand(t)
		for _, et := range allTypes {
			for _, shape := range someOf(r, scaledOn(dev, 6, 3, 2), [][]int{{}, {0}, {1}, {400}, {9, 7}, {3, 0}}) {
				checkUnique(t, r, dev, tensor{et, shape, drawFrom(r, edges(et), sizeOf(shape))})
			}
		}
	})
}

func checkUnique(t *testing.T, r *rand.Rand, dev array.Device, x tensor) {
	t.Helper()
	var firsts, counts []int
	inverse := make([]int, len(x.data))
	for _, i := range ascending.argSort(x.et, x.data) {
		if n := len(firsts); n == 0 || ascending.compare(x.et.number(x.data[firsts[n-1]]), x.et.number(x.data[i])) != 0 {
			firsts, counts = append(firsts, i), append(counts, 0)
		}
		inverse[i] = len(firsts) - 1
		counts[inverse[i]]++
	}

	size, values := len(firsts), elemsAt(x.data, firsts)
	for _, opts := range [][]ops.Option{nil, {ops.Fill(1)}} {
		if opts != nil {
			size = r.IntN(2*size + 2)
			opts = append(opts, ops.Size(size))
			values = append(values, slices.Repeat([]elem{x.et.fromInt(1)}, size)...)
			firsts, counts = append(firsts, make([]int, size)...), append(counts, make([]int, size)...)
		}
		g := ops.UniqueAll(x.on(dev), opts...)
		checkBits(t, ops.Unique(x.on(dev), opts...), vector(x.et, values[:size]), "%d of %v", size, x)
		checkBits(t, g.Values, vector(x.et, values[:size]), "%d values of %v", size, x)
		checkBits(t, g.Counts, integers(i64, counts[:size]...), "%d counts of %v", size, x)
		checkBits(t, g.Indices, integers(u32, firsts[:size]...), "%d indices of %v", size, x)
		checkBits(t, g.Inverse, integers(u32, inverse...).reshape(x.shape...), "inverse of %v", x)
	}
}

func TestBadUnique(t *testing.T) {
	x := array.FromSlice([]int8{1, 2})
	checkFails(t, ops.Unique(x, ops.Size(-1)), backend.ErrValue, "Unique", "-1")
	checkFails(t, ops.Unique(x, ops.Axis(0)), backend.ErrValue, "Unique", "Axis")
	checkFails(t, ops.Unique(x, ops.Size(3), ops.Fill(300)), backend.ErrValue, "Unique", "300")
	checkFails(t, ops.UniqueAll(x, ops.Size(-1)).Inverse, backend.ErrValue, "UniqueAll", "-1")
	checkFails(t, ops.UniqueAll(x, ops.Size(math.MaxInt)).Values, backend.ErrValue, "UniqueAll", "there cannot be")
	checkFails(t, ops.UniqueAll(x, ops.Descending).Counts, backend.ErrValue, "UniqueAll", "Descending")
}
