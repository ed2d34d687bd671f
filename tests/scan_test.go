package tests

import (
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A scanStyle is a choice of the options of a scan, other than Init.
type scanStyle struct{ exclusive, reverse bool }

var scanStyles = []scanStyle{{false, false}, {true, false}, {false, true}, {true, true}}

func (s scanStyle) options() (opts []ops.Option) {
	if s.exclusive {
		opts = append(opts, ops.Exclusive)
	}
	if s.reverse {
		opts = append(opts, ops.Reverse)
	}
	return opts
}

// model scans x, given a function that returns the folds of none of row i, of one element, and so on.
func (s scanStyle) model(x tensor, axis int, et *elemType, prefixes func(i int, row []elem) []elem) tensor {
	i := -1
	return x.mapRows(axis, et, x.shape[axis], func(row []elem) []elem {
		if i++; s.reverse {
			slices.Reverse(row)
		}
		out := prefixes(i, row)
		if !s.exclusive {
			out = out[1:]
		}
		if out = out[:len(row)]; s.reverse {
			slices.Reverse(out)
		}
		return out
	})
}

// checkScan checks a scan with random options.
func checkScan(t *testing.T, s source, f *folding, x operand, axis int) {
	t.Helper()
	style, start := oneOf(s.r, scanStyles), s.startFor(f, x.et, slices.Delete(slices.Clone(x.shape), axis, axis+1))
	want := style.model(x.tensor, axis, f.result(x.et), func(i int, row []elem) []elem { return f.prefixes(x.et, start.of(i), row) })
	got := f.scan(x.a, eitherSign(s.r, axis, x.rank()), append(style.options(), start.options...)...)
	f.check(t, got, want, "Cum%v(%v, %d) %+v with %d Init", f, x, axis, style, len(start.options))
}

func TestScanEveryTypeLayoutAndShape(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, f := range foldingsOn(s.dev, et) {
			for _, l := range thinned(s.r, 3, allLayouts) {
				for _, shape := range someOf(s.r, scaledOn(s.dev, len(sampleShapes), 3, 2), sampleShapes[1:]) {
					checkScan(t, s, f, s.in(l, f.draw(s.r, et, shape...)), s.r.IntN(len(shape)))
				}
			}
		}
	})
}

func TestScanLongAndWideArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range s.foldShapes() {
			et := oneOf(s.r, append([]*elemType{f32, f32, f64, i32, i64}, oneOf(s.r, allTypes)))
			f := oneOf(s.r, foldingsOn(s.dev, et))
			checkScan(t, s, f, s.in(oneOf(s.r, []layout{contiguous, oneOf(s.r, allLayouts)}), f.draw(s.r, et, shape...)), 1)
		}
	})
}

// Columns this long have more segments than a GPU's launch makes a tree of.
func TestScanOfVeryLongColumns(t *testing.T) {
	if testing.Short() {
		t.Skip("scans a million elements")
	}
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		const width = 17
		n := 64*1000 + 3
		if !emulated(dev) {
			n = 64*5000 + 3
		}
		r := newRand(t)
		terms, sums := make([]int32, n*width), make([]int64, n*width)
		for i := range terms {
			terms[i] = r.Int32()
			if sums[i] = int64(terms[i]); i >= width {
				sums[i] += sums[i-width]
			}
		}
		got, err := array.ToSlice[int64](ops.CumSum(array.Borrow(terms, n, width).To(dev), 0))
		if same := slices.Equal(got, sums); err != nil || !same {
			t.Errorf("error %v, and the sums are right: %v", err, same)
		}
	})
}

// Terms near half the spacing of the sum round one way or the other with their grouping, and a zero after them
// shows up any two results that are grouped differently.
func TestCumSumNeverDecreases(t *testing.T) {
	onEachType(t, []*elemType{f16, f32, f64}, func(t *testing.T, s source, et *elemType) {
		if !computes(s.dev, et) {
			return
		}
		size := scaledOn(s.dev, 140000, 14000, 5000)
		for _, shape := range thinned(s.r, 1, [][]int{{size, 1}, {size / 3, 3}, {size / 70, 70}}) {
			large := math.Ldexp(1, et.fraction+1)
			terms := []elem{{}, {}, {}, {}}
			for _, x := range []float64{1, 1, 0.7, 1.3, 0x1p-9} {
				terms = append(terms, elem{re: et.round(x)})
			}
			x := tensor{et, shape, drawFrom(s.r, terms, sizeOf(shape))}
			for range shape[1] * 2 {
				x.data[s.r.IntN(len(x.data))>>s.r.IntN(12)] = elem{re: et.round(large)}
			}
			a := s.placeWhole(x).a
			for _, style := range scanStyles {
				opts := style.options()
				if s.r.IntN(2) == 0 {
					opts = append(opts, ops.Init(large))
				}
				got := fetch(t, ops.CumSum(a, 0, opts...), "CumSum")
				if style.reverse {
					slices.Reverse(got.data)
				}
				for i := shape[1]; i < len(got.data); i++ {
					if earlier := got.data[i-shape[1]]; got.data[i].re < earlier.re { // such floats ascend with their bits
						t.Fatalf("%+v CumSum of %v falls from %s to %s at %d", style, x, et.format(earlier), et.format(got.data[i]), i)
					}
				}
			}
		}
	})
}

// These inputs have drawn wrong answers from other array libraries.
func TestScanKnownPitfalls(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		ones := vector(f16, slices.Repeat([]elem{f16.fromInt(1)}, 3000))
		checkBits(t, ops.Slice(ops.CumSum(ones.on(dev), 0), 0, -1, ops.End, 1), integers(f16, 3000), "CumSum of 3000 ones")

		sums, err := array.ToSlice[float32](ops.CumSum(vec[float32](dev, 1<<24, 1, 1, 0), 0))
		if err != nil || !slices.IsSorted(sums) || sums[0] != 1<<24 || sums[3] > 1<<24+2 {
			t.Errorf("the sums are %v, and the error is %v", sums, err)
		}
	})
}

func TestScanErrors(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := ops.Zeros(dtype.Int8, 2, 3).To(dev)
		checkFails(t, ops.CumSum(x, 2), backend.ErrShape, "CumSum", "axis 2")
		checkFails(t, ops.CumProd(array.Scalar(2).To(dev), 0), backend.ErrShape, "CumProd", "axis 0")
		checkFails(t, ops.CumMin(x, 1, ops.Init(x)), backend.ErrShape, "CumMin", "Init")
		checkFails(t, ops.CumMax(x, 0, ops.Init(-129)), backend.ErrValue, "CumMax", "-129")
		checkFails(t, ops.CumSum(x, 0, ops.KeepDims), backend.ErrValue, "CumSum", "KeepDims")
		checkFails(t, ops.CumSum(x, 0, ops.Reverse, ops.Reverse), backend.ErrValue, "CumSum", "twice")
		if limited(dev) {
			checkFails(t, ops.CumSum(vec(dev, 1.0), 0), backend.ErrDType, "CumSum", "float64")
		}
	})
}
