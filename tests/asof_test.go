package tests

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A series is the model of AsOf on one sequence, for values of one type.
type series struct {
	tensor
	valueType *elemType
}

// distance is exact between integers, and otherwise rounded.
func (s series) distance(i int, v wide) wide {
	x := s.et.wide(s.data[i])
	if x.Cmp(v) == 0 {
		return newWide()
	}
	d := newWide().Sub(x, v)
	if d.Abs(d); s.et.class != floating && s.valueType.class != floating {
		return d
	}
	if fractionType(s.et, s.valueType) == f32 {
		rounded, _ := d.Float32()
		return big.NewFloat(float64(rounded))
	}
	rounded, _ := d.Float64()
	return big.NewFloat(rounded)
}

// match returns the position that matches v, or -1.
func (s series) match(v wide, m ops.Match) int {
	previous, next := -1, -1
	for i, e := range s.data {
		if x := s.et.wide(e); x != nil && v != nil {
			if x.Cmp(v) <= 0 {
				previous = i
			}
			if x.Cmp(v) >= 0 && next < 0 {
				next = i
			}
		}
	}
	if m == ops.Next || m == ops.Nearest && (previous < 0 || next >= 0 && s.distance(next, v).Cmp(s.distance(previous, v)) < 0) {
		return next
	}
	return previous
}

func TestAsOf(t *testing.T) {
	onPairsOf(t, realTypes, func(t *testing.T, r *rand.Rand, dev array.Device, st, vt *elemType) {
		s := series{vector(st, ascending.sort(st, computable(r, dev, st, oneOf(r, []int{0, 1, 2, 9, 40, 40})))), vt}
		values := vector(vt, computable(r, dev, vt, 40))
		refuses := limited(dev) && (st.class == floating || vt.class == floating) && fractionType(st, vt) == f64
		for _, m := range []ops.Match{ops.Previous, ops.Next, ops.Nearest} {
			limit, opts := math.Inf(1), []ops.Option(nil)
			if r.IntN(2) == 0 {
				limit = oneOf(r, []float64{0, 1, 3, 0x1p20, 0x1p63, 0x1p64, limit})
				opts = append(opts, ops.Tolerance(limit))
			}
			indices, found := ops.AsOf(s.on(dev), values.on(dev), m, opts...)
			if refuses && (m == ops.Nearest || opts != nil) {
				checkMentions(t, array.Eval(indices, found), backend.ErrDType, "AsOf")
				continue
			}
			at, ok := fetch(t, indices, "indices in %v", s), fetch(t, found, "matches in %v", s)
			for i, e := range values.data {
				v, got := vt.wide(e), int(at.data[i].re)
				want := s.match(v, m)
				isFound := want >= 0 && s.distance(want, v).Cmp(big.NewFloat(limit)) <= 0
				if ok.data[i] != truth(isFound) || want >= 0 && got != want || got >= max(len(s.data), 1) {
					t.Fatalf("match %d of %v %s in %v within %v: got %d and %v, want %d and %v",
						m, vt, vt.format(e), s.on(dev), limit, got, ok.data[i].re, want, isFound)
				}
			}
		}
	})
}

func TestAsOfMeasuresIntegersExactly(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		indices, _ := ops.AsOf(vec[int64](dev, math.MinInt64, math.MaxInt64), vec[int64](dev, -1, 0), ops.Nearest)
		checkSlice[uint32](t, indices, 0, 1)

		const epoch = 1 << 62
		_, found := ops.AsOf(vec[int64](dev, epoch), vec[int64](dev, epoch+2, epoch+3), ops.Previous, ops.Tolerance(2))
		checkSlice(t, found, true, false)

		most := uint64(math.MaxUint64)
		_, found = ops.AsOf(vec(dev, most), vec[int64](dev, 0, -1), ops.Next, ops.Tolerance(most))
		checkSlice(t, found, true, false)
		_, found = ops.AsOf(vec(dev, most), vec[int64](dev, -1, -2), ops.Next, ops.Tolerance(0x1p64))
		checkSlice(t, found, true, false)
	})
}

func TestAsOfPrefersAFarNumberToAnInfinity(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		const far = 3e38
		below, _ := ops.AsOf(vec(dev, float32(math.Inf(-1)), far), vec[float32](dev, -far), ops.Nearest)
		checkSlice[uint32](t, below, 1)
		above, _ := ops.AsOf(vec(dev, -far, float32(math.Inf(1))), vec[float32](dev, far), ops.Nearest)
		checkSlice[uint32](t, above, 0)
	})
}

func TestBadAsOf(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		good, unsorted := vec[int32](dev, 1, 2), vec[int32](dev, 1, 3, 2)
		for result := range 2 {
			one := func(results ...*array.Array) *array.Array { return results[result] }
			for _, m := range []ops.Match{ops.Previous, ops.Next, ops.Nearest} {
				checkFailsWhenRead(t, one(ops.AsOf(unsorted, 1, m)), backend.ErrValue, "AsOf", "ascend")
				checkFailsWhenRead(t, one(ops.AsOf(good, 1, m, ops.Tolerance(-1))), backend.ErrValue, "AsOf", "tolerance")
			}
			checkFails(t, one(ops.AsOf(good, 1, ops.Next, ops.Tolerance(good))), backend.ErrShape, "AsOf", "tolerance")
			checkFails(t, one(ops.AsOf(ops.Zeros(dtype.Int8, 2, 2), 1, ops.Next)), backend.ErrShape, "AsOf")
			checkFails(t, one(ops.AsOf(good, 1i, ops.Next)), backend.ErrDType, "AsOf")
			checkFails(t, one(ops.AsOf(good, 1, 3)), backend.ErrValue, "AsOf", "3")
			checkFails(t, one(ops.AsOf(good, 1, ops.Next, ops.Nearest)), backend.ErrValue, "AsOf", "Nearest")
		}
	})
}
