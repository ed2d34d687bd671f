package tests

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

// A folding is an operator, with the reduction and the scan that apply it.
type folding struct {
	name    string
	prefers direction // of an extreme, and 0 for a sum or a product
	reduce  func(a *array.Array, opts ...ops.Option) *array.Array
	scan    func(a *array.Array, axis int, opts ...ops.Option) *array.Array
}

var (
	summing     = &folding{"Sum", 0, ops.Sum, ops.CumSum}
	multiplying = &folding{"Prod", 0, ops.Prod, ops.CumProd}
	minimizing  = &folding{"Min", ascending, ops.Min, ops.CumMin}
	maximizing  = &folding{"Max", descending, ops.Max, ops.CumMax}

	foldings = []*folding{summing, multiplying, minimizing, maximizing}
)

func (f *folding) String() string { return f.name }

// foldingsOn returns those that a device has for a type.
func foldingsOn(dev array.Device, et *elemType) []*folding {
	if !computes(dev, et) {
		return []*folding{minimizing, maximizing}
	}
	return foldings
}

// result returns the type of a fold of elements of type et.
func (f *folding) result(et *elemType) *elemType {
	switch {
	case f.prefers != 0 || et.isInexact():
		return et
	case et.class == unsigned:
		return u64
	default:
		return i64
	}
}

// neutral returns the fold of no elements, in the type of the result.
func (f *folding) neutral(et *elemType) elem {
	switch {
	case f == summing:
		return elem{}
	case f == multiplying:
		return et.fromInt(1)
	case et.isInexact():
		return et.nearestComplex(complex(math.Inf(int(f.prefers)), math.Inf(int(f.prefers))))
	case et.class == signed && f == minimizing:
		return elem{re: et.signBit() - 1}
	case et.class == signed:
		return elem{re: et.signBit()}
	case f == minimizing:
		return elem{re: et.mask()}
	default:
		return elem{}
	}
}

func (et *elemType) asComplex(e elem) complex128 {
	x := et.number(e)
	return complex(x.re.hi, x.im.hi)
}

// nearestComplex rounds z to an inexact type. A real one drops the imaginary part.
func (et *elemType) nearestComplex(z complex128) elem {
	round := et.round
	if et.width == 32 { // the same, and far quicker
		round = func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) }
	}
	if et.class == cplx {
		return elem{round(real(z)), round(imag(z))}
	}
	return elem{re: round(real(z))}
}

// winner returns the position of the first NaN in a row, or else of its first extreme.
func (f *folding) winner(et *elemType, row []elem) (best int) {
	for i, e := range row {
		if f.displaces(et, e, row[best]) {
			best = i
		}
	}
	return best
}

func (f *folding) displaces(et *elemType, later, earlier elem) bool {
	x, y := et.number(later), et.number(earlier)
	return !y.isNaN() && (x.isNaN() || f.prefers.compare(x, y) < 0)
}

// prefixes returns the fold of init, which has at most one element and is of the result's type, and then of
// that with each longer prefix of a row. It folds from left to right, so floats must come from draw.
func (f *folding) prefixes(et *elemType, init, row []elem) []elem {
	out := slices.Concat(init, row)
	switch {
	case f.prefers != 0:
		for i := 1; i < len(out); i++ {
			if !f.displaces(et, out[i], out[i-1]) {
				out[i] = out[i-1]
			}
		}
	case et.isInexact():
		var total complex128
		for i, e := range out {
			switch z := et.asComplex(e); {
			case i == 0:
				total = z
			case f == summing:
				total += z
			case et.class == cplx:
				total *= z
			default:
				total = complex(real(total)*real(z), 0)
			}
			out[i] = et.nearestComplex(total)
		}
	default:
		for i := range out {
			if i >= len(init) && et.class == signed {
				out[i].re = uint64(et.integer(out[i].re))
			}
			if i > 0 && f == summing {
				out[i].re += out[i-1].re
			} else if i > 0 {
				out[i].re *= out[i-1].re
			}
		}
	}
	if len(init) == 0 {
		out = slices.Insert(out, 0, f.neutral(f.result(et)))
	}
	return out
}

// draw returns random elements whose fold does not depend on how they are grouped, even if they repeat.
func (f *folding) draw(r *rand.Rand, et *elemType, shape ...int) tensor {
	var common, rare []elem
	numbers := func(zs ...complex128) (out []elem) {
		for _, z := range zs {
			out = append(out, et.nearestComplex(z))
		}
		return out
	}
	switch {
	case f.prefers != 0: // ties, among elements that are mostly not NaN
		common, rare = randomElems(r, et, 1+logUniform(r, 6)), edges(et)
	case f == summing && et.isInexact():
		common, rare = numbers(1+2i, -3, 4-1i, -2+3i, 7-5i), numbers(complex(math.Inf(1), 1), complex(math.Inf(-1), nan), 0)
	case f == summing:
		return randomTensor(r, et, shape...)
	case et.class == cplx:
		common, rare = numbers(1, -1, 1i, -1i), numbers(0)
	case et.class == floating:
		common, rare = numbers(1, -1), numbers(0, complex(math.Inf(1), 0))
	default: // even factors soon make a product 0
		common, rare = randomElems(r, et, 50), edges(et)
		for i := range common {
			common[i].re |= 1
		}
	}
	data := drawFrom(r, common, sizeOf(shape))
	for range min(len(data), r.IntN(3)) {
		data[r.IntN(len(data))] = oneOf(r, rare)
	}
	return tensor{et, shape, data}
}

// check checks the very bits of an extreme. In a sum or a product, any NaN or zero stands for any other.
func (f *folding) check(t *testing.T, a *array.Array, want tensor, format string, args ...any) {
	t.Helper()
	if f.prefers != 0 || !want.et.isInexact() {
		checkBits(t, a, want, format, args...)
		return
	}
	settle := func(x tensor) tensor {
		x = x.withOneNaN()
		for i, e := range x.data {
			x.data[i] = x.et.unsignedZeros(e)
		}
		return x
	}
	if diff := settle(want).diff(settle(fetch(t, a, format, args...))); diff != "" {
		t.Fatalf(format+": %s", append(args, diff)...)
	}
}

func (et *elemType) unsignedZeros(e elem) elem {
	if e.re == et.signBit() {
		e.re = 0
	}
	if e.im == et.signBit() {
		e.im = 0
	}
	return e
}

// A foldStart is an Init option, or none, and its model.
type foldStart struct {
	options []ops.Option
	values  []elem // one for each result, or none
}

// of returns the elements that come before row i.
func (s foldStart) of(i int) []elem {
	if s.options == nil {
		return nil
	}
	return s.values[i : i+1]
}

// startFor returns no Init, a Go scalar, or an array in any layout that broadcasts to a shape.
func (s source) startFor(f *folding, et *elemType, shape []int) foldStart {
	et = f.result(et)
	switch s.r.IntN(4) {
	case 0:
		x := f.draw(s.r, et)
		if et.isInexact() && et.number(x.data[0]).isNaN() { // a Go scalar's payload need not survive
			x.data[0] = elem{}
		}
		return foldStart{[]ops.Option{ops.Init(et.scalar(x.data[0]))}, x.broadcast(shape).data}
	case 1:
		own := slices.Clone(shape[s.r.IntN(len(shape)+1):])
		if len(own) > 0 && s.r.IntN(2) == 0 {
			own[s.r.IntN(len(own))] = 1
		}
		x := s.place(f.draw(s.r, et, own...))
		return foldStart{[]ops.Option{ops.Init(x.a)}, x.broadcast(shape).data}
	default:
		return foldStart{}
	}
}

// foldedRows returns the elements that each result of a reduction folds, in order. The axes ascend.
func (x tensor) foldedRows(axes []int) (rows [][]elem) {
	var kept []int
	count := 1
	for axis, n := range x.shape {
		if !slices.Contains(axes, axis) {
			kept, count = append(kept, axis), count*n
		}
	}
	data := x.transpose(append(kept, axes...)).data
	for i := range count {
		rows = append(rows, data[i*(len(data)/count):][:len(data)/count])
	}
	return rows
}

// foldShapes returns shapes of three axes, whose middle one is to be folded. Their lengths are on both sides
// of the sizes of batches, blocks, teams and segments, and their widths of those of vectors and warps.
func (s source) foldShapes() (shapes [][]int) {
	limit := scaledOn(s.dev, 400000, 40000, 20000)
	for _, inner := range []int{1, 2, 10, 64, 65, 5000} {
		for _, n := range append(around(8, 32, 64, 1024, 2048, 4096, 16384, 65536), 300007) {
			if n*inner <= limit {
				shapes = append(shapes, []int{1 + s.r.IntN(min(limit/(n*inner), 3)), n, inner})
			}
		}
	}
	return thinned(s.r, 8, append(shapes, []int{1000, 10, 1}, []int{1, 1000, 10}, []int{300, 3, 3}))
}

// roughFloats returns floats of both signs and many sizes, nearly all of whose sums are rounded.
func roughFloats(r *rand.Rand, et *elemType, shape ...int) tensor {
	data := make([]elem, sizeOf(shape))
	for i := range data {
		data[i] = et.nearestComplex(complex(math.Ldexp(r.NormFloat64(), r.IntN(8)), r.NormFloat64()))
	}
	return tensor{et, shape, data}
}

// foldsOfFloats are the ops whose results depend on how they group elements.
var foldsOfFloats = map[string]func(a *array.Array, axis int) *array.Array{
	"Sum":    func(a *array.Array, axis int) *array.Array { return ops.Sum(a, ops.Axis(axis)) },
	"Mean":   func(a *array.Array, axis int) *array.Array { return ops.Mean(a, ops.Axis(axis)) },
	"CumSum": func(a *array.Array, axis int) *array.Array { return ops.CumSum(a, axis) },
}

func TestFoldsRepeatWhateverTheThreadsAndLayout(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		size := scaledOn(s.dev, 300007, 9001, 5003)
		for _, shape := range someOf(s.r, scaledOn(s.dev, 3, 1, 1), [][]int{{1, size}, {size / 2, 2}, {size / 65, 65}}) {
			x := roughFloats(s.r, f32, shape...)
			arrays := []operand{s.in(contiguous, x), s.in(layout{name: "transposed", build: buildTransposed}, x), s.placeWhole(x)}
			for name, f := range foldsOfFloats {
				for axis := range shape {
					var want tensor
					withThreads(1, func() { want = fetch(t, f(arrays[0].a, axis), "%s", name) })
					for i, threads := range []int{7, 2, 7} {
						withThreads(threads, func() {
							checkBits(t, f(arrays[i].a, axis), want, "%s(%v, %d) on %d threads", name, arrays[i], axis, threads)
						})
					}
				}
			}
		}
	})
}

// Each term takes part in about log2(n) additions, and in a few more where a kernel ends in a short loop. Terms
// that are nearly equal make the errors of any long loop add up.
func TestSumsAreAsAccurateAsPairwise(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		n := scaledOn(s.dev, 1<<18, 1<<15, 1<<13) + 5
		bound := (math.Log2(float64(n)) + 8) * 0x1p-24
		terms, sums := make([]float32, 2*n), make([]float64, 2*n) // sums of so few bits are exact
		for i := range terms {
			terms[i] = 0.1 + float32(s.r.IntN(3))*0x1p-26
			if sums[i] = float64(terms[i]); i >= 2 {
				sums[i] += sums[i-2]
			}
		}
		columns := array.FromSlice(terms, n, 2).To(s.dev)
		rows := fetch(t, ops.Transpose(columns), "rows").on(s.dev)
		for name, c := range map[string]struct {
			a    *array.Array
			want []float64
		}{
			"Sum of columns":    {ops.Sum(columns, ops.Axis(0)), sums[2*n-2:]},
			"Sum of rows":       {ops.Sum(rows, ops.Axis(1)), sums[2*n-2:]},
			"Sum of all":        {ops.Sum(columns), []float64{sums[2*n-2] + sums[2*n-1]}},
			"Mean of columns":   {ops.Mean(columns, ops.Axis(0)), []float64{sums[2*n-2] / float64(n), sums[2*n-1] / float64(n)}},
			"CumSum of columns": {ops.CumSum(columns, 0), sums},
			"CumSum of rows":    {ops.Transpose(ops.CumSum(rows, 1)), sums},
		} {
			for i, e := range fetch(t, c.a, "%s", name).data {
				if got := f32.float(e.re); !(math.Abs(got-c.want[i]) <= bound*c.want[i]) {
					t.Fatalf("element %d of the %s is %v, want %v", i, name, got, c.want[i])
				}
			}
		}
	})
}
