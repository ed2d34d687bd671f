package tests

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A quantileMethod picks a rank from a position, or else says how far to go between two.
type quantileMethod struct {
	option   ops.Option
	rank     func(position float64) float64
	fraction func(t float64) float64
}

var quantileMethods = []quantileMethod{
	{option: ops.Linear, fraction: func(t float64) float64 { return t }},
	{option: ops.Midpoint, fraction: func(t float64) float64 { return math.Ceil(t) / 2 }},
	{option: ops.Lower, rank: math.Floor},
	{option: ops.Higher, rank: math.Ceil},
	{option: ops.Nearest, rank: math.RoundToEven},
}

func (m quantileMethod) resultType(et *elemType) *elemType {
	if m.rank == nil && et.class != floating {
		return f64
	}
	return et
}

// accepts reports whether got is quantile q of a sorted row.
func (m quantileMethod) accepts(dev array.Device, et *elemType, sorted []elem, q float64, got elem) bool {
	position, rt := float64(q*float64(len(sorted)-1)), m.resultType(et)
	switch below := math.Floor(position); {
	case et.number(sorted[len(sorted)-1]).isNaN():
		return rt.number(got).isNaN()
	case m.rank != nil:
		return got == sorted[int(m.rank(position))]
	default:
		x, y := et.wide(sorted[int(below)]), et.wide(sorted[int(math.Ceil(position))])
		return isBetween(dev, rt, rt.float(got.re), x, y, big.NewFloat(m.fraction(position-below)))
	}
}

func TestQuantileAndMedian(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		r := newRand(t)
		for _, et := range realTypes {
			for _, m := range slices.Repeat(quantileMethods, scaledOn(dev, 6, 1, 1)) {
				n, axis := oneOf(r, []int{1, 2, 3, 4, 11, 70}), r.IntN(3)
				pool := keeping(et, computable(r, dev, et, 200), func(x float64) bool { return !math.IsNaN(x) || r.IntN(n) == 0 })
				x := tensor{et, slices.Insert([]int{2, 3}, axis, n), drawFrom(r, pool, 6*n)}
				qs := []float64{0, 0.1, 0.25, 0.5, r.Float64(), 1}

				quantiles := ops.Quantile(x.on(dev), array.FromSlice(qs), eitherSign(r, axis, 3), m.option, ops.KeepDims)
				median := ops.Median(x.on(dev), axis, m.option, ops.KeepDims)
				if !computes(dev, m.resultType(et)) && m.rank == nil {
					checkMentions(t, quantiles.Err(), backend.ErrDType, "Quantile")
					continue
				}
				got := fetch(t, ops.Concatenate([]*array.Array{quantiles, ops.ExpandDims(median, 0)}, 0), "%v", x)
				if qs = append(qs, 0.5); got.et != m.resultType(et) || !slices.Equal(got.shape[1:], withDim(x.shape, axis, 1)) {
					t.Fatalf("method %v of %v along %d gives %v", m.option, x, axis, got)
				}
				sorted, row := x.sort(axis, ascending), make([]elem, n)
				for i, index := range indicesOf(got.shape) {
					for j := range row {
						index[1+axis] = j
						row[j] = sorted.at(index)
					}
					if q := qs[index[0]]; !m.accepts(dev, et, row, q, got.data[i]) {
						t.Fatalf("method %v at %v of %v gives %s", m.option, q, vector(et, row).on(dev), got.et.format(got.data[i]))
					}
				}
			}
		}
	})
}

func TestQuantileShapesAndExtremes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		grid := integers(f32, 1, 5, 3, 2, 8, 4).reshape(2, 3).on(dev)
		checkBits(t, ops.Quantile(grid, 1, 1), integers(f32, 5, 8), "a scalar q")
		checkBits(t, ops.Quantile(grid, array.FromSlice([]float32{0, 0.5}, 2, 1), 1), integers(f32, 1, 2, 3, 4).reshape(2, 1, 2), "a matrix q")
		checkBits(t, ops.Quantile(grid, ops.Zeros(dtype.Float64, 0), 0), integers(f32).reshape(0, 3), "no q")
		checkBits(t, ops.Median(ops.Slice(grid, 0, 0, 0, 1), 1), integers(f32), "no rows")

		const most = math.MaxFloat32
		checkSlice[float32](t, ops.Median(vec[float32](dev, most, most), 0), most)
		checkSlice[float32](t, ops.Quantile(vec[float32](dev, most, -most), 0.5, 0), 0)
		checkSlice[int64](t, ops.Median(vec[int64](dev, 1<<62+1, 0, 1<<62+3), 0, ops.Lower), 1<<62+1)
		if !limited(dev) {
			checkSlice(t, ops.Median(vec[int8](dev, -128, 127), 0), -0.5)
			checkSlice(t, ops.Quantile(vec[int64](dev, math.MinInt64, math.MaxInt64), 0.75, 0), 0x1p62)
			checkSlice(t, ops.Median(vec[int64](dev, math.MinInt64, math.MaxInt64), 0), -0.5)
			checkSlice[float64](t, ops.Quantile(vec[int64](dev, -1<<62, 1<<62+2), 0.3, 0, ops.Midpoint), 1)
			checkSlice(t, ops.Median(vec[uint64](dev, 1<<63+1024, 1<<63+1025), 0), 0x1p63+2048)
		}
	})
}

func TestBadQuantile(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x, none := vec[float32](dev, 1, 2), vec[float32](dev)
		for _, q := range []ops.Operand{-0.1, 2, math.NaN(), array.FromSlice([]float64{0.5, 1.5})} {
			checkFailsWhenRead(t, ops.Quantile(x, q, 0), backend.ErrValue, "Quantile", "[0, 1]")
		}
		checkFailsWhenRead(t, ops.Quantile(none, 0.5, 0), backend.ErrValue, "Quantile", "empty")
		checkFailsWhenRead(t, ops.Median(none, 0), backend.ErrValue, "Median", "empty")
		checkFails(t, ops.Median(x, 1), backend.ErrShape, "Median", "1")
		checkFails(t, ops.Median(vec(dev, 1i), 0), backend.ErrDType, "Median")
		checkFails(t, ops.Quantile(x, 1i, 0), backend.ErrDType, "Quantile", "q")
		checkFails(t, ops.Quantile(x, 0.5, 0, ops.Lower, ops.Nearest), backend.ErrValue, "Quantile", "method is given twice")
		checkFails(t, ops.Quantile(x, 0.5, 0, ops.Previous), backend.ErrValue, "Quantile", "Previous does not apply")
	})
}
