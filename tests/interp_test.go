package tests

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func TestInterp(t *testing.T) {
	onPairsOf(t, realTypes, func(t *testing.T, r *rand.Rand, dev array.Device, xt, kt *elemType) {
		for range scaledOn(dev, 4, 1, 1) {
			knots := keeping(kt, computable(r, dev, kt, 2+r.IntN(10)), func(x float64) bool { return x-x == 0 })
			xp := vector(kt, ascending.sort(kt, append(knots, oneOf(r, append(knots, elem{})))))
			ft := oneOf(r, []*elemType{f16, f32, f32, f64, i64})
			fp := vector(ft, drawFrom(r, computable(r, dev, ft, 40), len(xp.data)))
			x := vector(xt, append(computable(r, dev, xt, 40), fetch(t, ops.AsType(xp.on(array.CPU), xt.dt), "the knots").data...))

			result, et := ops.Interp(x.on(dev), xp.on(dev), fp.on(dev)), fractionType(xt, kt, ft)
			if !computes(dev, et) {
				checkMentions(t, result.Err(), backend.ErrDType, "Interp")
				continue
			}
			got := fetch(t, result, "%v among %v", x, xp)
			if got.et != et || !slices.Equal(got.shape, x.shape) {
				t.Fatalf("%v among %v with %v gives %v", x, xp, fp, got)
			}
			for i, e := range x.data {
				if y := et.float(got.data[i].re); !isInterpolated(dev, et, y, xt.wide(e), xp, fp) {
					t.Fatalf("%s among %v with %v gives %v", xt.format(e), xp.on(dev), fp.on(dev), y)
				}
			}
		}
	})
}

func isInterpolated(dev array.Device, et *elemType, got float64, x wide, xp, fp tensor) bool {
	if x == nil {
		return math.IsNaN(got)
	}
	next := slices.IndexFunc(xp.data, func(e elem) bool { return xp.et.wide(e).Cmp(x) > 0 })
	if next <= 0 {
		return isBetween(dev, et, got, fp.et.wide(fp.data[(next+len(fp.data))%len(fp.data)]), nil, newWide())
	}
	start, y0, y1 := xp.et.wide(xp.data[next-1]), fp.et.wide(fp.data[next-1]), fp.et.wide(fp.data[next])
	t := newWide().Quo(newWide().Sub(x, start), newWide().Sub(xp.et.wide(xp.data[next]), start))
	underflows := t.Cmp(big.NewFloat(et.float(1<<et.fraction))) < 0
	return isBetween(dev, et, got, y0, y1, t) || underflows && isBetween(dev, et, got, y0, y1, newWide())
}

func TestInterpAtTheEndsOfRanges(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		const most = math.MaxFloat32
		ends := vec[float32](dev, -most, most)
		checkSlice[float32](t, ops.Interp(vec[float32](dev, -most, 0, most), ends, ends), -most, 0, most)
		checkSlice[float32](t, ops.Interp(0.7, vec[float32](dev, 0.5, 0.7, 0.9), vec[float32](dev, 1, 2, 99)), 2)
		checkSlice[float32](t, ops.Interp(vec[float32](dev, 0, 1, 2, 3), vec[float32](dev, 1, 2), ends, ops.Fill(7)), 7, -most, most, 7)
		negativeZeros := ops.Negative(vec[float32](dev, 0, 0))
		checkBits(t, ops.Interp(vec[float32](dev, 0, 3), vec[float32](dev, 1, 2), negativeZeros), fetch(t, negativeZeros, "-0"), "beyond the knots")
		if limited(dev) {
			return
		}
		const epoch = 1 << 62
		fp := vec[float64](dev, 0, 4)
		checkSlice[float64](t, ops.Interp(vec[int64](dev, epoch+2, epoch+4), vec[int64](dev, epoch+1, epoch+5), fp), 1, 3)
		checkSlice[float64](t, ops.Interp(vec[float64](dev, epoch), vec[int64](dev, epoch-1, epoch+3), fp), 1)
		checkSlice(t, ops.Interp(vec[int64](dev, epoch+1), vec[float64](dev, epoch, epoch+1024), fp), 1.0/256)
		checkSlice[float64](t, ops.Interp(0, vec[int64](dev, math.MinInt64, math.MaxInt64), fp), 2)
	})
}

func TestBadInterp(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		pair, none := vec[float32](dev, 1, 2), vec[float32](dev)
		for _, xp := range []*array.Array{vec[float32](dev, 2, 1), vec(dev, 1, float32(math.Inf(1))), vec(dev, 1, float32(math.NaN())), none} {
			checkFailsWhenRead(t, ops.Interp(pair, xp, xp), backend.ErrValue, "Interp", "xp")
		}
		checkFails(t, ops.Interp(1, pair, vec[float32](dev, 1)), backend.ErrShape, "Interp", "xp has 2 elements, and fp has 1")
		checkFails(t, ops.Interp(1, pair, ops.Zeros(dtype.Float32, 2, 2)), backend.ErrShape, "Interp", "fp")
		checkFails(t, ops.Interp(1i, pair, pair), backend.ErrDType, "Interp")
		checkFails(t, ops.Interp(1, pair, pair, ops.Clamp), backend.ErrValue, "Interp", "Clamp")
	})
}
