package tests

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A reduction is an operand, options that name some of its axes, and what those mean for the model.
type reduction struct {
	operand
	axes    []int
	options []ops.Option
	shape   []int    // of the result
	rows    [][]elem // the elements of each result
	length  int      // of each row
}

func (r reduction) String() string {
	return fmt.Sprintf("%v over %v to %v", r.operand, r.axes, r.shape)
}

// over names the given axes, which ascend, in any order and with any signs. It may keep them.
func (s source) over(x operand, axes ...int) reduction {
	r := reduction{operand: x, axes: axes, rows: x.foldedRows(axes), length: 1}
	var named []int
	for _, i := range s.r.Perm(len(axes)) {
		named = append(named, eitherSign(s.r, axes[i], x.rank()))
	}
	if len(axes) < x.rank() || s.r.IntN(2) == 0 {
		r.options = append(r.options, ops.Axis(named...))
	}
	keep := s.r.IntN(2) == 0
	if keep {
		r.options = append(r.options, ops.KeepDims)
	}
	for axis, n := range x.shape {
		if !slices.Contains(axes, axis) {
			r.shape = append(r.shape, n)
		} else if r.length *= n; keep {
			r.shape = append(r.shape, 1)
		}
	}
	return r
}

// overAny is over for a random set of axes, which may be empty.
func (s source) overAny(x operand) reduction {
	var axes []int
	for axis := range x.rank() {
		if s.r.IntN(5) < 3 {
			axes = append(axes, axis)
		}
	}
	return s.over(x, axes...)
}

// each returns the tensor of f of each row.
func (r reduction) each(et *elemType, f func(i int, row []elem) elem) tensor {
	data := make([]elem, len(r.rows))
	for i, row := range r.rows {
		data[i] = f(i, row)
	}
	return tensor{et, r.shape, data}
}

// checkReduce checks a reduction, with or without Init, and for an extreme, the ops that give its position.
func checkReduce(t *testing.T, s source, f *folding, r reduction) {
	t.Helper()
	start := s.startFor(f, r.et, r.shape)
	got := f.reduce(r.a, slices.Concat(r.options, start.options)...)
	if f.prefers != 0 && r.length == 0 && start.options == nil {
		checkMentions(t, got.Err(), backend.ErrShape, f.name)
	} else {
		want := r.each(f.result(r.et), func(i int, row []elem) elem { return f.prefixes(r.et, start.of(i), row)[len(row)] })
		f.check(t, got, want, "%v of %v with %d Init", f, r, len(start.options))
	}
	if f.prefers == 0 {
		return
	}

	arg, withIndex := ops.ArgMin, ops.MinWithIndex
	if f == maximizing {
		arg, withIndex = ops.ArgMax, ops.MaxWithIndex
	}
	values, indices := withIndex(r.a, r.options...)
	if r.length == 0 {
		for _, a := range []*array.Array{values, indices, arg(r.a, r.options...)} {
			checkMentions(t, a.Err(), backend.ErrShape, f.name)
		}
		return
	}
	winners := r.each(u32, func(_ int, row []elem) elem { return u32.fromInt(f.winner(r.et, row)) })
	checkBits(t, arg(r.a, r.options...), winners, "Arg%v of %v", f, r)
	mustEval(t, values, indices)
	checkBits(t, indices, winners, "%vWithIndex of %v", f, r)
	checkBits(t, values, r.each(r.et, func(i int, row []elem) elem { return row[winners.data[i].re] }), "%vWithIndex of %v", f, r)
}

func TestReduceEveryTypeLayoutAndShape(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, f := range foldingsOn(s.dev, et) {
			for _, l := range thinned(s.r, 3, allLayouts) {
				for _, shape := range someOf(s.r, scaledOn(s.dev, len(sampleShapes), 3, 2), sampleShapes) {
					checkReduce(t, s, f, s.overAny(s.in(l, f.draw(s.r, et, shape...))))
				}
			}
		}
	})
}

func TestReduceEverySetOfAxes(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		shape := []int{3, 5, 1, 9, 4}
		for set := range 1 << len(shape) {
			axes := slices.DeleteFunc([]int{0, 1, 2, 3, 4}, func(axis int) bool { return set>>axis&1 == 0 })
			for _, f := range []*folding{summing, maximizing} {
				checkReduce(t, s, f, s.over(s.place(f.draw(s.r, oneOf(s.r, []*elemType{i32, f32}), shape...)), axes...))
			}
		}
	})
}

func TestReduceLongAndWideArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range s.foldShapes() {
			et := oneOf(s.r, append([]*elemType{f32, f32, f64, i32, i64}, oneOf(s.r, allTypes)))
			f := oneOf(s.r, foldingsOn(s.dev, et))
			checkReduce(t, s, f, s.over(s.in(oneOf(s.r, []layout{contiguous, oneOf(s.r, allLayouts)}), f.draw(s.r, et, shape...)), 1))
		}
	})
}

// Each row has zeros of both signs or NaNs of many payloads from some point on, and elements that lose before it.
func TestExtremesKeepTheBitsOfTheFirst(t *testing.T) {
	onEachType(t, []*elemType{f16, bf16, f32, f64, c64}, func(t *testing.T, s source, et *elemType) {
		zeros := []elem{{}, {re: et.signBit()}}
		nans := []elem{{re: et.quietNaN()}, {re: et.mask()}, {re: et.infinity() + 1}, {re: et.signBit() | et.infinity() + 2}}
		for _, f := range []*folding{minimizing, maximizing} {
			for _, n := range thinned(s.r, 1, []int{5, 100, scaledOn(s.dev, 20000, 2500, 2500)}) {
				var data []elem
				for _, tied := range [][]elem{zeros, nans, zeros, nans} {
					first := s.r.IntN(n)
					data = slices.Concat(data, slices.Repeat([]elem{et.fromInt(int(f.prefers))}, first), drawFrom(s.r, tied, n-first))
				}
				x, axis := tensor{et, []int{4, n}, data}, s.r.IntN(2)
				placed := s.placeWhole(x.transpose([]int{1 - axis, axis}))
				checkReduce(t, s, f, s.over(placed, axis))
				checkScan(t, s, f, placed, axis)
			}
		}
	})
}

func TestMeanOfEveryType(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		result := et
		if !et.isInexact() {
			result = f64
		}
		if !computes(s.dev, result) {
			checkFails(t, ops.Mean(ops.Zeros(et.dt, 2).To(s.dev)), backend.ErrDType, "Mean")
			return
		}
		terms := integers(et, 0, 1, 2, 5, 100).data
		if et.class == cplx {
			terms = append(terms, et.nearestComplex(3+7i))
		}
		for _, shape := range append(thinned(s.r, 4, sampleShapes), []int{2500, 2}) {
			r := s.overAny(s.place(tensor{et, shape, drawFrom(s.r, terms, sizeOf(shape))}))
			got, n := fetch(t, ops.Mean(r.a, r.options...), "Mean of %v", r).withOneNaN(), float64(r.length)
			want := r.each(result, func(_ int, row []elem) elem {
				var sum complex128
				for _, e := range row {
					sum += et.asComplex(e)
				}
				return result.nearestComplex(complex(real(sum)/n, imag(sum)/n))
			}).withOneNaN()
			for i := range min(len(got.data), len(want.data)) {
				if g, w := got.data[i], want.data[i]; result.width == 16 && max(g.re, w.re)-min(g.re, w.re) == 1 {
					want.data[i] = g // it is rounded twice
				}
			}
			if diff := want.diff(got); diff != "" {
				t.Fatalf("Mean of %v: %s", r, diff)
			}
		}
	})
}

// checkTruths checks Count, Any and All, with and without Init.
func checkTruths(t *testing.T, s source, r reduction) {
	t.Helper()
	counts := r.each(i64, func(_ int, row []elem) (count elem) {
		for _, e := range row {
			count.re += truth(r.et.asComplex(e) != 0).re
		}
		return count
	})
	start := s.startFor(maximizing, b8, r.shape)
	opts := slices.Concat(r.options, start.options)
	checkBits(t, ops.Count(r.a, r.options...), counts, "Count of %v", r)
	checkBits(t, ops.Any(r.a, opts...), r.each(b8, func(i int, _ []elem) elem {
		return truth(counts.data[i].re > 0 || slices.Contains(start.of(i), truth(true)))
	}), "Any of %v", r)
	checkBits(t, ops.All(r.a, opts...), r.each(b8, func(i int, row []elem) elem {
		return truth(counts.data[i].re == uint64(len(row)) && !slices.Contains(start.of(i), truth(false)))
	}), "All of %v", r)
}

func TestCountAnyAndAllOfEveryType(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		zeros := slices.DeleteFunc(slices.Clone(edges(et)), func(e elem) bool { return et.asComplex(e) != 0 })
		for _, shape := range thinned(s.r, 4, sampleShapes) {
			choices := slices.Concat(drawFrom(s.r, zeros, 1+s.r.IntN(4)), drawFrom(s.r, edges(et), s.r.IntN(6)))
			checkTruths(t, s, s.overAny(s.place(tensor{et, shape, drawFrom(s.r, choices, sizeOf(shape))})))
		}
	})
}

// Stopping early in one row must not end another. The rows are settled by their first element, their last, one
// in between, and none.
func TestOneElementSettlesAnyAndAll(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		n := scaledOn(s.dev, 70001, 16411, 16411)
		for _, usual := range thinned(s.r, 1, []bool{false, true}) {
			x := tensor{b8, []int{4, n}, slices.Repeat([]elem{truth(usual)}, 4*n)}
			for row, i := range []int{0, n - 1, s.r.IntN(n)} {
				x.data[row*n+i] = truth(!usual)
			}
			for axis := range 2 {
				r := s.over(s.placeWhole(x.transpose([]int{1 - axis, axis})), axis)
				checkTruths(t, s, r)
				f := map[bool]*folding{false: maximizing, true: minimizing}[usual]
				checkBits(t, f.reduce(r.a, r.options...), r.each(b8, func(i int, _ []elem) elem { return truth(usual == (i == 3)) }), "%v of %v", f, r)
			}
		}
	})
}

func TestInitTakesPartInPromotion(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := vec[int8](dev, 100, 100, -3)
		checkSlice[int64](t, ops.Sum(x, ops.Init(1000)), 1197)
		checkSlice[float32](t, ops.Sum(x, ops.Init(0.5)), 197.5)
		checkSlice[float32](t, ops.Prod(vec[float32](dev, 1.5, -2, 0.25), ops.Init(3)), -2.25)
		checkSlice[complex64](t, ops.Prod(vec[complex64](dev, 1+2i, 3-1i), ops.Init(2)), 10+10i)
		checkSlice[int8](t, ops.Max(x, ops.Init(127)), 127)
		checkSlice[int32](t, ops.Min(x, ops.Init(array.Scalar[int32](-70000))), -70000)
		checkSlice[int64](t, ops.Count(x, ops.Init(4)), 7)
		checkSlice[float32](t, ops.CumSum(x, 0, ops.Init(0.5), ops.Exclusive), 0.5, 100.5, 200.5)
		checkSlice[int64](t, ops.Sum(x, ops.Init(ops.Sum(x))), 394)
	})
}

// These inputs have drawn wrong answers from other array libraries.
func TestReduceKnownPitfalls(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		ones := func(shape ...int) *array.Array { return ops.BroadcastTo(vec[float32](dev, 1), shape...) }
		if !emulated(dev) && !testing.Short() {
			checkSlice[float32](t, ops.Sum(ones(20_000_000, 2), ops.Axis(0)), 2e7, 2e7)
		}
		checkSlice[float32](t, ops.Sum(ones(1_000_000), ops.Init(10)), 1_000_010)
		checkFails(t, ops.Max(vec[float32](dev)), backend.ErrShape, "Max")

		// Neither a half float nor a narrow integer holds these on the way.
		halves := ops.AsType(vec[float32](dev, 60000, 60000, -60000, -59008), dtype.Float16)
		checkSlice[float32](t, ops.AsType(ops.Sum(halves), dtype.Float32), 992)
		checkSlice[float32](t, ops.AsType(ops.Mean(ops.Slice(halves, 0, 0, 2, 1)), dtype.Float32), 60000)
		if !limited(dev) {
			checkSlice(t, ops.Mean(vec[int64](dev, math.MaxInt64, math.MaxInt64)), 0x1p63)
		}
	})
}

func TestReduceErrors(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := ops.Zeros(dtype.Int8, 2, 3).To(dev)
		checkFails(t, ops.Sum(x, ops.Axis(2)), backend.ErrShape, "Sum", "axis 2")
		checkFails(t, ops.Any(x, ops.Axis(-3)), backend.ErrShape, "Any", "axis -3")
		checkFails(t, ops.ArgMin(x, ops.Axis(1, -1)), backend.ErrShape, "ArgMin", "repeat")
		checkFails(t, ops.Prod(x, ops.Axis(0), ops.Init(ops.Zeros(dtype.Int64, 2))), backend.ErrShape, "Prod", "Init")
		checkFails(t, ops.Max(x, ops.Init(300)), backend.ErrValue, "Max", "300")
		checkFails(t, ops.Count(x, ops.Reverse), backend.ErrValue, "Count", "Reverse")
		checkFails(t, ops.Mean(x, ops.Init(1)), backend.ErrValue, "Mean", "Init")
		checkFails(t, ops.ArgMax(x, ops.Init(1)), backend.ErrValue, "ArgMax", "Init")
		checkFails(t, ops.Min(x, ops.KeepDims, ops.KeepDims), backend.ErrValue, "Min", "twice")
		checkFails(t, ops.All(x, nil), backend.ErrValue, "All", "nil")
		if limited(dev) {
			checkFails(t, ops.Sum(vec(dev, 1.0)), backend.ErrDType, "Sum", "float64")
		}
	})
}
