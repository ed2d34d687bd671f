package tests

import (
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

// truePositions returns the row-major positions of the elements that are not zero. A NaN is one.
func (x tensor) truePositions() (positions []int) {
	magnitude := x.et.mask()
	if x.et.isInexact() {
		magnitude &^= x.et.signBit()
	}
	for i, e := range x.data {
		if (e.re|e.im)&magnitude != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// A sizing is the options Size and Fill. Its size is negative if neither is given.
type sizing struct {
	size int
	fill elem
	opts []ops.Option
}

var unsized = sizing{size: -1}

// sizing returns no options, or a Size near or far from the count, which may come with a Fill of type et.
func (s source) sizing(et *elemType, count int) sizing {
	if s.r.IntN(2) == 0 {
		return unsized
	}
	z := sizing{size: max(oneOf(s.r, []int{0, count / 2, count - 1, count, count + 1, count + count/2 + 40}), 0)}
	z.opts = []ops.Option{ops.Size(z.size)}
	if s.r.IntN(3) > 0 {
		fill := s.random(et)
		z.fill, z.opts = fill.data[0], append(z.opts, ops.Fill(fill.a))
	}
	return z
}

// pick returns (outer, picks, inner) elements in row-major order, cut or padded to the size.
func (z sizing) pick(outer int, picks []int, inner int, at func(outer, along, inner int) elem) (data []elem, size int) {
	if size = z.size; size < 0 {
		size = len(picks)
	}
	data = slices.Repeat([]elem{z.fill}, outer*size*inner)
	for o := range outer {
		for k, along := range picks[:min(size, len(picks))] {
			for i := range inner {
				data[(o*size+k)*inner+i] = at(o, along, i)
			}
		}
	}
	return data, size
}

// indicesIn is the model of ArgWhere, for a mask of a shape that is true at the given positions.
func (z sizing) indicesIn(shape, picks []int) tensor {
	data, size := z.pick(1, picks, len(shape), func(_, position, axis int) elem {
		return u32.fromInt(position / sizeOf(shape[axis+1:]) % shape[axis])
	})
	return tensor{u32, []int{size, len(shape)}, data}
}

// filter is the model of Filter along an axis.
func (z sizing) filter(x tensor, picks []int, axis int) tensor {
	inner := sizeOf(x.shape[axis+1:])
	data, size := z.pick(sizeOf(x.shape[:axis]), picks, inner, func(o, along, i int) elem {
		return x.data[(o*x.shape[axis]+along)*inner+i]
	})
	return tensor{x.et, withDim(x.shape, axis, size), data}
}

var densities = []float64{0, 0.001, 0.05, 0.5, 0.95, 0.999, 1}

// maskOf returns a Bool mask in a random layout. Some of its stretches may depart from the density.
func (s source) maskOf(density float64, shape ...int) operand {
	data, stretch := make([]elem, sizeOf(shape)), oneOf(s.r, []int{0, 0, 50, 3000})
	for i := range data {
		if stretch > 0 && s.r.IntN(stretch) == 0 {
			density = oneOf(s.r, densities)
		}
		data[i] = truth(s.r.Float64() < density)
	}
	return s.place(tensor{b8, shape, data})
}

func checkNonZero(t *testing.T, s source, mask operand) {
	t.Helper()
	picks := mask.truePositions()
	z := s.sizing(u32, len(picks))
	want := z.indicesIn([]int{len(mask.data)}, picks)
	checkBits(t, ops.NonZero(mask.a, z.opts...), want.reshape(len(want.data)), "NonZero(%v) of size %d", mask, z.size)
	z = s.sizing(u32, len(picks))
	checkBits(t, ops.ArgWhere(mask.a, z.opts...), z.indicesIn(mask.shape, picks), "ArgWhere(%v) of size %d", mask, z.size)
}

func checkFilter(t *testing.T, s source, x, mask operand) {
	t.Helper()
	picks := mask.truePositions()
	z := s.sizing(x.et, len(picks))
	checkBits(t, ops.Filter(x.a, mask.a, z.opts...), z.filter(x.reshape(len(x.data)), picks, 0), "Filter(%v, %v) of size %d", x, mask, z.size)
}

func checkFilterAlong(t *testing.T, s source, x, mask operand, axis int) {
	t.Helper()
	picks := mask.truePositions()
	z := s.sizing(x.et, len(picks))
	if axis > 0 || s.r.IntN(2) == 0 {
		z.opts = append(z.opts, ops.Axis(eitherSign(s.r, axis, x.rank())))
	}
	checkBits(t, ops.Filter(x.a, mask.a, z.opts...), z.filter(x.tensor, picks, axis), "Filter(%v, %v) on axis %d, of size %d", x, mask, axis, z.size)
}

// onSomeOperands is onEachOperand with a few of the shapes for each layout, for ops that are slow to emulate.
func onSomeOperands(t *testing.T, f func(t *testing.T, s source, x operand)) {
	t.Helper()
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, l := range thinned(s.r, 4, allLayouts) {
			for _, shape := range someOf(s.r, scaledOn(s.dev, len(sampleShapes), 2, 1), sampleShapes) {
				f(t, s, s.in(l, randomTensor(s.r, et, shape...)))
			}
		}
	})
}

func TestNonZeroOfEveryType(t *testing.T) {
	onSomeOperands(t, func(t *testing.T, s source, x operand) {
		choices := append(randomElems(s.r, x.et, 2), elem{}, elem{re: 1})
		if x.et.isInexact() {
			choices = append(choices, elem{re: x.et.signBit()}, elem{re: x.et.quietNaN()})
		}
		if x.et.class == cplx {
			choices = append(choices, elem{im: 1}, elem{im: x.et.signBit()})
		}
		mask := s.in(x.layout, tensor{x.et, x.shape, drawFrom(s.r, choices, len(x.data))})
		checkNonZero(t, s, mask)
		checkFilter(t, s, x, mask)
	})
}

func TestFilter(t *testing.T) {
	onSomeOperands(t, func(t *testing.T, s source, x operand) {
		checkFilter(t, s, x, s.maskOf(oneOf(s.r, densities), x.shape...))
		for axis, n := range x.shape {
			checkFilterAlong(t, s, x, s.maskOf(oneOf(s.r, densities), n), axis)
		}
	})
}

func TestSelectionFromScalarsAndEmptyArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range [][]int{{}, {0}, {0, 3}, {3, 0}} {
			for i := range 8 {
				x, density := s.random(i16, shape...), float64(i%2)
				checkNonZero(t, s, s.maskOf(density, shape...))
				checkFilter(t, s, x, s.maskOf(density, shape...))
				for axis, n := range shape {
					checkFilterAlong(t, s, x, s.maskOf(density, n), axis)
				}
			}
		}
	})
}

func TestFillOfAGoScalar(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := vec[float32](dev, 0, 2)
		checkSlice[uint32](t, ops.NonZero(x, ops.Size(2), ops.Fill(7)), 1, 7)
		checkSlice[float32](t, ops.Filter(x, x, ops.Size(2), ops.Fill(0.7)), 2, 0.7)
		checkSlice[float32](t, ops.Filter(x, x, ops.Fill(5)), 2)
		checkSlice[float32](t, ops.Take(x, vec(dev, 1, -1), 0, ops.Fill(-3)), 2, -3)
	})
}

// typesOfEachWidth has one type for each size of element.
var typesOfEachWidth = []*elemType{u8, f16, f32, i64, c128}

// A word holds 32 elements of a mask. On a GPU, a warp packs 256, and a block packs 2,048 and selects from 8,192.
func TestSelectionAroundThresholds(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, n := range around(8, 16, 32, 64, 256, 1024, 2048, 8192) {
			for _, density := range someOf(s.r, scaledOn(s.dev, 4, 2, 1), densities) {
				mask, et := s.maskOf(density, n), oneOf(s.r, typesOfEachWidth)
				checkNonZero(t, s, mask)
				checkFilter(t, s, s.random(et, n), mask)
			}
		}
	})
}

// oddThreadCounts split a large kernel's work evenly and unevenly.
var oddThreadCounts = []int{1, 2, 7}

// From 16 tiles on, an emulator's blocks take several each.
func TestSelectionFromLargeArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, threads := range someOf(s.r, scaledOn(s.dev, 3, 1, 1), oddThreadCounts) {
			n := scaledOn(s.dev, 300000, 17*8192, 3*8192) + s.r.IntN(100)
			withThreads(threads, func() {
				for _, shape := range [][]int{{n}, {n / 301, 301}} {
					mask := s.maskOf(oneOf(s.r, densities[1:]), shape...)
					checkNonZero(t, s, mask)
					checkFilter(t, s, s.random(oneOf(s.r, typesOfEachWidth), shape...), mask)
				}
				for _, shape := range [][]int{{2, n / 6, 3}, {1, 5, n / 20}, {n / 20, 5, 1}} {
					checkFilterAlong(t, s, s.random(oneOf(s.r, typesOfEachWidth), shape...), s.maskOf(0.6, shape[1]), 1)
				}
			})
		}
	})
}

// A loaded function may give these primitives any words.
func TestSelectionIgnoresBitsPastTheMask(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, n := range []int{1, 31, 33, 1000, 8200} {
			words, x := s.random(u32, (n+31)/32), s.random(f32, n)
			var picks []int
			for i := range n {
				if words.data[i/32].re>>(i%32)&1 != 0 {
					picks = append(picks, i)
				}
			}
			outline := ops.Zeros(b8.dt, 0, n)
			for _, size := range []int{len(picks) / 2, len(picks) + 40} {
				z := sizing{size: size}
				got := array.Apply(primitive.NonZero{Size: size}, words.a, outline, ops.Zeros(u32.dt))
				checkBits(t, got, z.indicesIn(x.shape, picks).reshape(size), "NonZero of %d bits of %v", n, words)
				got = array.Apply(primitive.Filter{Size: size}, x.a, words.a, outline, ops.Zeros(f32.dt))
				checkBits(t, got, z.filter(x.tensor, picks, 0), "Filter(%v) by %v", x, words)
			}
		}
	})
}

func TestSelectionEvaluatesOnlyItsMaskAndOnlyOnce(t *testing.T) {
	values, valueRuns := counted()
	mask, maskRuns := counted()
	picked := ops.Filter(values, ops.Greater(mask, 1))
	checkRuns(t, valueRuns, 0)
	checkRuns(t, maskRuns, 1)
	checkSlice[int32](t, picked, 2)
	checkRuns(t, maskRuns, 1)
}
