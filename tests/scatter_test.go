package tests

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

// A scatterOp is one of the scatters. Its fold is given an element, and then one or more updates in order.
type scatterOp struct {
	name  string
	apply func(a *array.Array, indices, updates ops.Operand, axis int) *array.Array
	fold  func(et *elemType, run []elem) elem
	adds  bool
}

var (
	scatterAdd = scatterOp{"ScatterAdd", ops.ScatterAdd, sumOfRun, true}
	scatterOps = []scatterOp{
		{"Scatter", ops.Scatter, func(_ *elemType, run []elem) elem { return run[len(run)-1] }, false},
		{"ScatterMin", ops.ScatterMin, func(et *elemType, run []elem) elem { return run[minimizing.winner(et, run)] }, false},
		{"ScatterMax", ops.ScatterMax, func(et *elemType, run []elem) elem { return run[maximizing.winner(et, run)] }, false},
		scatterAdd,
	}
)

// sumOfRun rounds once. It is exact for floats that are small whole numbers.
func sumOfRun(et *elemType, run []elem) elem {
	if et.isInexact() {
		re, im := negZero, negZero
		for _, e := range run {
			re, im = re+et.float(e.re), im+et.float(e.im)
		}
		if et.class == cplx {
			return elem{et.round(re), et.round(im)}
		}
		return elem{re: et.round(re)}
	}
	var sum uint64
	for _, e := range run {
		sum += e.re
	}
	if et.class == boolean {
		return truth(sum != 0)
	}
	return elem{re: sum & et.mask()}
}

// model returns x with the updates folded in.
func (op scatterOp) model(x, indices, updates tensor, axis int) tensor {
	if shape := slices.Concat(x.shape[:axis], indices.shape, x.shape[axis+1:]); !slices.Equal(shape, updates.shape) {
		updates = updates.broadcast(shape)
	}
	n, m, inner := x.shape[axis], len(indices.data), sizeOf(x.shape[axis+1:])
	runs := make([][]elem, len(x.data))
	for i, e := range updates.data {
		at := (i/inner/m*n+indices.et.resolve(indices.data[i/inner%m], n))*inner + i%inner
		if runs[at] == nil {
			runs[at] = []elem{x.data[at]}
		}
		runs[at] = append(runs[at], e)
	}
	x.data = slices.Clone(x.data)
	for at, run := range runs {
		if run != nil {
			x.data[at] = op.fold(x.et, run)
		}
	}
	return x
}

// operandFor returns elements on which the model of op is exact, and that often tie without being the same.
func (s source) operandFor(op scatterOp, et *elemType, shape ...int) tensor {
	choices := randomElems(s.r, et, 1+logUniform(s.r, 8))
	switch {
	case !et.isInexact():
	case op.adds:
		choices = slices.Concat(integers(et, -7, -2, 0, 1, 3, 100).data, []elem{{re: et.signBit()}})
	case s.r.IntN(2) == 0:
		choices = append(choices[:1], elem{}, elem{re: et.signBit()})
	}
	for i := range choices {
		if et.class == cplx && op.adds {
			choices[i].im = oneOf(s.r, choices).re
		}
	}
	return tensor{et, shape, drawFrom(s.r, choices, sizeOf(shape))}
}

func checkScatter(t *testing.T, s source, op scatterOp, x, indices operand, axis int) {
	t.Helper()
	if op.adds && !computes(s.dev, x.et) {
		return
	}
	shape := s.shapesInto(slices.Concat(x.shape[:axis], indices.shape, x.shape[axis+1:]))[0]
	updates := s.place(s.operandFor(op, x.et, shape...))
	got := op.apply(x.a, indices.a, updates.a, eitherSign(s.r, axis, x.rank()))
	checkBits(t, got, op.model(x.tensor, indices.tensor, updates.tensor, axis), "%s(%v, %v, %v, %d)", op.name, x, indices, updates, axis)
	checkBits(t, x.a, x.tensor, "the first operand, after %s", op.name)
}

// checkScatters checks each scatter of m random indices along an axis of a shape, in a random type.
func checkScatters(t *testing.T, s source, m int, shape []int, axis int) {
	t.Helper()
	indices := s.indices(shape[axis], m)
	for _, op := range scatterOps[:3] {
		checkScatter(t, s, op, s.place(s.operandFor(op, oneOf(s.r, allTypes), shape...)), indices, axis)
	}
	for _, et := range []*elemType{oneOf(s.r, bitTypes), oneOf(s.r, []*elemType{f16, bf16, f32, f64, c64})} {
		checkScatter(t, s, scatterAdd, s.place(s.operandFor(scatterAdd, et, shape...)), indices, axis)
	}
}

func TestScatters(t *testing.T) {
	onSomeOperands(t, func(t *testing.T, s source, x operand) {
		for axis, n := range x.shape {
			for _, op := range someOf(s.r, scaledOn(s.dev, 4, 2, 1), scatterOps) {
				shape := randomShape(s.r, s.r.IntN(3))
				if n == 0 {
					shape = append(shape, 0)
				}
				checkScatter(t, s, op, s.in(x.layout, s.operandFor(op, x.et, x.shape...)), s.indices(n, shape...), axis)
			}
		}
	})
}

// A GPU folds runs through a tree of 16 branches, sorts keys of 1, 2 or 4 bytes, and adds up to 32 KiB of integers
// in shared memory.
func TestScattersAroundThresholds(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, m := range thinned(s.r, 3, around(16, 32, 256, 1024, 4096)) {
			checkScatters(t, s, m, []int{oneOf(s.r, []int{1, 3})}, 0)
			checkScatters(t, s, m/3, []int{2, oneOf(s.r, []int{2, 40, m}), 3}, 1)
		}
		for _, n := range thinned(s.r, 1, []int{256, 257, 1 << 16, 1<<16 + 1}) {
			for _, op := range someOf(s.r, 2, scatterOps) {
				checkScatter(t, s, op, s.in(contiguous, s.operandFor(op, f32, n)), s.place(integers(i32, n-1, 0, -1, n/2, -n)), 0)
			}
		}
		for _, bytes := range []int{32 << 10, 32<<10 + 8} {
			for _, et := range thinned(s.r, 1, []*elemType{i32, u64}) {
				n := 8 * bytes / et.width
				checkScatter(t, s, scatterAdd, s.random(et, n), s.indices(n, 2*n+9), 0)
			}
		}
	})
}

func TestScattersOfManyUpdates(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, threads := range someOf(s.r, scaledOn(s.dev, 3, 1, 1), oddThreadCounts) {
			m := scaledOn(s.dev, 200000, 10000, 5000)
			withThreads(threads, func() {
				checkScatters(t, s, m, []int{1 + logUniform(s.r, 12)}, 0)
				checkScatters(t, s, m/200, []int{10, 7, 10}, 1)
			})
		}
	})
}

func TestScatterKeepsTheFirstOfEqualExtremes(t *testing.T) {
	onEachType(t, floatTypes, func(t *testing.T, s source, et *elemType) {
		zero, minusZero, one := elem{}, elem{re: et.signBit()}, et.fromInt(1)
		firstNaN, laterNaN := elem{re: et.infinity() + 1}, elem{re: et.mask()}
		for _, op := range scatterOps[1:3] {
			for _, c := range []struct{ element, first, rest, want elem }{
				{minusZero, zero, zero, minusZero},
				{firstNaN, laterNaN, laterNaN, firstNaN},
				{one, firstNaN, laterNaN, firstNaN},
				{elem{re: map[string]uint64{"ScatterMin": 1, "ScatterMax": et.signBit() + 1}[op.name]}, zero, minusZero, zero},
			} {
				updates := vector(et, append([]elem{c.first}, slices.Repeat([]elem{c.rest}, 300)...))
				got := op.apply(vector(et, []elem{c.element}).on(s.dev), ops.Zeros(u8.dt, 301), updates.on(s.dev), 0)
				checkBits(t, got, vector(et, []elem{c.want}), "%s of %+v", op.name, c)
			}
		}
	})
}

func TestScatterAddOfSpecialFloats(t *testing.T) {
	onEachType(t, floatTypes, func(t *testing.T, s source, et *elemType) {
		if !computes(s.dev, et) {
			return
		}
		of := func(values ...float64) tensor {
			return tabulate(et, []int{len(values)}, func(i []int) elem { return elem{re: et.round(values[i[0]])} })
		}
		inf := math.Inf(1)
		updates := of(slices.Repeat([]float64{negZero, 0, 1, -inf, nan, inf}, 40)...).reshape(40, 6)
		got := ops.ScatterAdd(of(negZero, negZero, inf, inf, 1, 1).on(s.dev), vec(s.dev, slices.Repeat([]int{0, 1, 2, 3, 4, 5}, 40)...), updates.reshape(240).on(s.dev), 0)
		checkValues(t, got, of(negZero, 0, inf, nan, nan, inf), "zeros, infinities and NaNs")

		untouched := vector(et, []elem{{re: et.infinity() + 1}, {re: 1}, {re: et.signBit()}, {}})
		checkBits(t, ops.ScatterAdd(untouched.on(s.dev), 3, 0, 0), untouched, "elements that no index names")
	})
}

func TestScatterAddReachesThePartBesideANaN(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		got, err := array.Item[complex64](ops.ScatterAdd(vec(dev, complex(float32(nan), 1)), 0, 2i, 0))
		if err != nil || imag(got) != 3 {
			t.Errorf("got %v and %v, want an imaginary part of 3", got, err)
		}
	})
}

func TestScatterAddRoundsOnce(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		bins := ops.Zeros(u8.dt, 2560).To(dev)
		for _, et := range []*elemType{f16, bf16} {
			checkBits(t, ops.ScatterAdd(ops.Zeros(et.dt, 1), bins, 1, 0), integers(et, 2560), "ones of %v", et)
		}
		checkSlice[float32](t, ops.ScatterAdd(vec[float32](dev, 1<<24), bins, 1, 0), 1<<24+2560)

		// In float32 this sum would be 2049, which is a tie.
		if !limited(dev) {
			updates := vector(f16, []elem{f16.fromInt(1), {re: f16.round(0x1p-14)}})
			checkBits(t, ops.ScatterAdd(integers(f16, 2048).on(dev), vec(dev, 0, 0), updates.on(dev), 0), integers(f16, 2050), "just over a tie")
		}
	})
}

func TestScatterAddIsAccurateAndRepeats(t *testing.T) {
	onEachType(t, []*elemType{f32, f64}, func(t *testing.T, s source, et *elemType) {
		if !computes(s.dev, et) {
			return
		}
		m := scaledOn(s.dev, 200000, 5000, 2000)
		updates := tabulate(et, []int{m}, func([]int) elem { return elem{re: et.round(oneOf(s.r, []float64{0.1, 0.1, s.r.Float64()}))} })
		indices := s.indices(3, m)
		sum := func() *array.Array { return ops.ScatterAdd(ops.Zeros(et.dt, 3), indices.a, updates.on(s.dev), 0) }

		var want [3]big.Float
		for i, e := range updates.data {
			bin := want[indices.et.resolve(indices.data[i], 3)].SetPrec(200)
			bin.Add(bin, big.NewFloat(et.float(e.re)))
		}
		roundings := 1.01
		switch {
		case et == f64 && s.dev == array.CPU: // which adds in turn, with no wider type
			roundings = float64(m)
		case et == f64 || limited(s.dev):
			roundings = math.Log2(float64(m))
		}
		got := fetch(t, sum(), "%d updates", m)
		for i, e := range got.data {
			exact, _ := want[i].Float64()
			if allowed := roundings * math.Ldexp(exact, -et.fraction-1); math.Abs(et.float(e.re)-exact) > allowed {
				t.Errorf("bin %d is %v, want %v within %v", i, et.float(e.re), exact, allowed)
			}
		}
		for _, threads := range oddThreadCounts {
			withThreads(threads, func() { checkBits(t, sum(), got, "on %d threads", threads) })
		}
	})
}

func TestScatterPromotes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := vec[uint8](dev, 1, 2)
		checkSlice[uint8](t, ops.Scatter(x, -1, 9, 0), 1, 9)
		checkSlice[float32](t, ops.ScatterAdd(x, 0, 0.5, 0), 1.5, 2)
		checkSlice[int16](t, ops.ScatterMin(x, vec(dev, 1), vec[int8](dev, -3), 0), 1, -3)
		checkSlice[int64](t, ops.ScatterAdd(vec[int64](dev, 0), vec(dev, 0, 0, 0), vec(dev, true, false, true), 0), 2)
	})
}
