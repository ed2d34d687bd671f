package tests

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

// What the tests of the ops built on search share, and the tests that cover all of those ops.

// onPairsOf runs f on each device for each type with itself, and for a sample of the mixed pairs.
func onPairsOf(t *testing.T, types []*elemType, f func(t *testing.T, r *rand.Rand, dev array.Device, x, y *elemType)) {
	t.Helper()
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		r := newRand(t)
		for _, x := range types {
			for _, y := range append(someOf(r, min(scaledOn(dev, len(types), 2, 1), len(types)), types), x) {
				f(t, r, dev, x, y)
			}
		}
	})
}

// awkward returns n elements, of which half are a type's edges.
func awkward(r *rand.Rand, et *elemType, n int) []elem {
	return append(drawFrom(r, edges(et), n-n/2), randomElems(r, et, n/2)...)
}

// keeping returns the elements for whose real part keep is true.
func keeping(et *elemType, data []elem, keep func(x float64) bool) []elem {
	return slices.DeleteFunc(data, func(e elem) bool { return !keep(et.exact(e.re).hi) })
}

// computable is awkward without the numbers so small that dev's arithmetic may flush them, or their differences.
func computable(r *rand.Rand, dev array.Device, et *elemType, n int) []elem {
	return keeping(et, awkward(r, et, n), func(x float64) bool { return !limited(dev) || x == 0 || !(math.Abs(x) < 0x1p-60) })
}

// A wide is a real number with room for the exact sum of any two elements. NaN is nil.
type wide = *big.Float

func newWide() wide { return new(big.Float).SetPrec(2200) }

func (et *elemType) wide(e elem) wide {
	x := et.exact(e.re)
	if math.IsNaN(x.hi) {
		return nil
	}
	return newWide().Add(big.NewFloat(x.hi), big.NewFloat(x.lo))
}

// fractionType is the type in which ops on the given types compute fractions.
func fractionType(types ...*elemType) *elemType {
	if slices.ContainsFunc(types, func(et *elemType) bool { return et.class != floating || et == f64 }) {
		return f64
	}
	return f32
}

// isBetween reports whether got is the point a fraction t of the way from x to y, to within a few roundings of the
// larger of those in type et.
func isBetween(dev array.Device, et *elemType, got float64, x, y, t wide) bool {
	nearest := func(x wide) float64 {
		if x == nil {
			return math.NaN()
		}
		f, _ := x.Float64()
		return et.float(et.round(f))
	}
	want, slack := nearest(x), 0.0
	switch {
	case t.Sign() == 0:
	case x == nil || y == nil || x.IsInf() || y.IsInf():
		want += nearest(y)
	default:
		rise := newWide().Sub(y, x)
		want = nearest(rise.Add(x, rise.Mul(rise, t)))
		slack = math.Ldexp(max(math.Abs(nearest(x)), math.Abs(nearest(y))), 3-et.fraction) + et.float(2)
		if limited(dev) {
			slack += 0x1p-126
		}
	}
	return got == want || math.Abs(got-want) <= slack || math.IsNaN(got) && math.IsNaN(want)
}

func TestCasesBuiltOnSearch(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		nan, inf := float32(math.NaN()), float32(math.Inf(1))

		inSecond := make([]int64, 49)
		inSecond[1] = 1
		for _, one := range []*array.Array{vec[float32](dev, 1), vec[float64](dev, 1), vec[int32](dev, 1)} {
			counts, _ := ops.EvenHistogram(one, 49, ops.Range(0, 49))
			checkSlice(t, counts, inSecond...)
		}

		zeros := ops.Zeros(dtype.Float16, 2500).To(dev)
		counts, _ := ops.EvenHistogram(zeros, 1)
		checkSlice(t, counts, int64(2500))
		checkSlice(t, ops.Histogram(zeros, vec[float32](dev, 0, 1)), int64(2500))

		checkSlice(t, ops.IsIn(vec[int64](dev, 1<<56+1, 1<<56), vec[float64](dev, 1<<56)), false, true)

		g := ops.UniqueAll(vec(dev, 5, nan, 3, nan, 5, 3))
		checkSlice(t, g.Values, 3, 5, nan)
		checkSlice[int64](t, g.Counts, 2, 2, 2)

		checkSlice(t, ops.Interp(vec[float32](dev, 10, 11), vec[float32](dev, 0, 10, 20), vec(dev, 3, 4, inf)), 4, inf)

		checkSlice[float32](t, ops.Median(vec(dev, 1, 2, inf), 0), 2)
		checkSlice[float32](t, ops.Quantile(vec(dev, 1, 2, inf), 0.5, 0), 2)
	})
}

// appliedOps calls every op built on search, in a form that can be traced, on two vectors.
func appliedOps(in []*array.Array) []*array.Array {
	x, knots := in[0], ops.Sort(in[1], 0)
	counts, bounds := ops.EvenHistogram(x, 5)
	previous, hasPrevious := ops.AsOf(knots, x, ops.Previous)
	nearest, hasNearest := ops.AsOf(knots, x, ops.Nearest, ops.Tolerance(1))
	g := ops.UniqueAll(x, ops.Size(6), ops.Fill(-1))
	return []*array.Array{
		ops.Digitize(x, ops.Flip(knots, 0), ops.Left), ops.Histogram(x, knots), ops.Histogram(x, knots, ops.Weights(x)),
		counts, bounds, ops.Bincount(ops.AsType(x, dtype.Int32), ops.Size(9)),
		ops.Interp(x, knots, in[1]), previous, hasPrevious, nearest, hasNearest,
		ops.IsIn(x, in[1]), ops.Unique(x, ops.Size(4)), g.Values, g.Counts, g.Indices, g.Inverse,
		ops.UniqueAll(ops.ExpandDims(x, 0), ops.Size(1)).Inverse, ops.Median(in[1], 0),
		ops.Quantile(in[1], 0.3, 0), // last, since a trace of it needs float64
	}
}

func TestAppliedOpsExportAtAnyLength(t *testing.T) {
	open := []int{export.Any}
	inputs := []export.Input{{Name: "x", DType: dtype.Float32, Shape: open}, {Name: "y", DType: dtype.Float32, Shape: open}}
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		traced, err := export.Trace(func(in []*array.Array) []*array.Array {
			out := appliedOps(in)
			if limited(dev) {
				return out[:len(out)-1]
			}
			return out
		}, inputs...)
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if _, err := traced.WriteTo(&file); err != nil {
			t.Fatal(err)
		}
		f, err := export.Read(&file)
		if err != nil {
			t.Fatal(err)
		}

		r := newRand(t)
		draw := func(n int) *array.Array {
			data := make([]float32, n)
			for i := range data {
				data[i] = float32(r.IntN(20))
			}
			return vec(dev, data...)
		}
		for _, lengths := range [][2]int{{0, 2}, {1, 7}, {300, 12}} {
			in := []*array.Array{draw(lengths[0]), draw(lengths[1])}
			got, err := f.Call(in...)
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range appliedOps(in)[:len(got)] {
				checkBits(t, got[i], fetch(t, want, "result %d", i), "result %d at lengths %v", i, lengths)
			}
		}
	})
}

func TestAppliedOpsOfDataDependentLengthDoNotTrace(t *testing.T) {
	for name, op := range map[string]func(*array.Array, ...ops.Option) *array.Array{
		"Unique": ops.Unique, "Bincount": ops.Bincount,
	} {
		_, err := export.Trace(func(in []*array.Array) []*array.Array { return []*array.Array{op(in[0])} },
			export.Input{Name: "x", DType: dtype.Int32, Shape: []int{3}})
		checkMentions(t, err, backend.ErrValue, name)
	}
}

// Every array argument may be nil or carry an error, which each result then passes on.
func TestAppliedOpsPassErrorsOn(t *testing.T) {
	good := array.FromSlice([]int32{1, 2})
	both := func(x, y *array.Array) []*array.Array { return []*array.Array{x, y} }
	for _, bad := range []*array.Array{ops.Reshape(good, 3), nil} {
		sentinel := backend.ErrShape
		if bad == nil {
			sentinel = backend.ErrValue
		}
		g := ops.UniqueAll(bad)
		even, _ := ops.EvenHistogram(good, 2, ops.Weights(bad))
		for _, a := range slices.Concat([]*array.Array{
			ops.Digitize(bad, good, ops.Left), ops.Digitize(good, bad, ops.Left), even,
			ops.Histogram(bad, good), ops.Histogram(good, bad), ops.Histogram(good, good, ops.Weights(bad)),
			ops.Bincount(bad), ops.Bincount(good, ops.Weights(bad)),
			ops.Interp(bad, good, good), ops.Interp(good, bad, good), ops.Interp(good, good, bad), ops.Interp(1, good, good, ops.Fill(bad)),
			ops.IsIn(bad, good), ops.IsIn(good, bad), ops.Unique(bad), g.Values, g.Counts, g.Indices, g.Inverse,
			ops.Quantile(bad, 0.5, 0), ops.Quantile(good, bad, 0), ops.Median(bad, 0),
		},
			both(ops.EvenHistogram(bad, 2)), both(ops.AsOf(bad, good, ops.Next)), both(ops.AsOf(good, bad, ops.Nearest)),
			both(ops.AsOf(good, good, ops.Previous, ops.Tolerance(bad))),
		) {
			checkMentions(t, a.Err(), sentinel)
		}
	}
}
