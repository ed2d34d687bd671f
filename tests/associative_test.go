package tests

import (
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// composeMaps is associative and does not commute. A Uint32 stands for the map v -> a*v + b modulo 2^16, with
// the odd a in its upper half and b in its lower, and the result is x followed by y.
func composeMaps(x, y *array.Array) *array.Array {
	const low = 0xffff
	scale := func(m *array.Array) *array.Array { return ops.BitwiseOr(ops.RightShift(m, 16), 1) }
	shift := ops.BitwiseAnd(ops.Add(ops.Multiply(scale(y), x), y), low)
	return ops.BitwiseOr(ops.LeftShift(ops.Multiply(scale(x), scale(y)), 16), shift)
}

// composedPrefixes is folding.prefixes for composeMaps. With no init, its first element means nothing.
func composedPrefixes(init, row []elem) []elem {
	out := slices.Concat(init, row)
	for i := 1; i < len(out); i++ {
		a, b := uint16(out[i-1].re>>16)|1, uint16(out[i-1].re)
		c, d := uint16(out[i].re>>16)|1, uint16(out[i].re)
		out[i].re = uint64(a*c)<<16 | uint64(c*b+d)
	}
	return append(make([]elem, 1-len(init)), out...)
}

// associativeShapes has every short length, whose trees all differ, and some shapes of more axes.
func associativeShapes(s source) [][]int {
	shapes := slices.Clone(sampleShapes[1:])
	for _, n := range sweep(s.r, 12, scaledOn(s.dev, 10, 6, 5)) {
		shapes = append(shapes, []int{n})
	}
	return thinned(s.r, 10, shapes)
}

func TestReduceWithAnOperatorKeepsTheOrder(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range append(associativeShapes(s), []int{}) {
			x := s.random(u32, shape...)
			r := s.overAny(x)
			if len(shape) == 1 {
				r = s.over(x, 0)
			}
			start := s.startFor(maximizing, u32, r.shape)
			got := ops.Reduce(r.a, composeMaps, slices.Concat(r.options, start.options)...)
			if r.length == 0 && start.options == nil {
				checkMentions(t, got.Err(), backend.ErrShape, "Reduce", "Init")
				continue
			}
			want := r.each(u32, func(i int, row []elem) elem { return composedPrefixes(start.of(i), row)[len(row)] })
			checkBits(t, got, want, "Reduce of %v with %d Init", r, len(start.options))
		}
	})
}

func TestScanWithAnOperatorKeepsTheOrder(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range associativeShapes(s) {
			for _, style := range someOf(s.r, 2, scanStyles) {
				x, axis := s.random(u32, shape...), s.r.IntN(len(shape))
				start := s.startFor(maximizing, u32, slices.Delete(slices.Clone(shape), axis, axis+1))
				style.exclusive = style.exclusive && start.options != nil
				got := ops.Scan(x.a, composeMaps, eitherSign(s.r, axis, len(shape)), append(style.options(), start.options...)...)
				want := style.model(x.tensor, axis, u32, func(i int, row []elem) []elem { return composedPrefixes(start.of(i), row) })
				checkBits(t, got, want, "Scan(%v, %d) %+v with %d Init", x, axis, style, len(start.options))
			}
		}
	})
}

func TestAnOperatorMayTakeWholeMatrices(t *testing.T) {
	product := func(x, y *array.Array) *array.Array {
		return ops.Sum(ops.Multiply(ops.ExpandDims(x, 3), ops.ExpandDims(y, 1)), ops.Axis(2))
	}
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		matrices := ops.Reshape(vec[int64](dev, 1, 1, 0, 1, 1, 0, 1, 1, 2, 0, 0, 3), 3, 2, 2)
		checkSlice[int64](t, ops.Reduce(matrices, product, ops.Axis(0)), 4, 3, 2, 3)
		checkSlice[int64](t, ops.Scan(matrices, product, 0), 1, 1, 0, 1, 2, 1, 1, 1, 4, 3, 2, 3)
	})
}

func TestOperatorErrors(t *testing.T) {
	less := func(x, y *array.Array) *array.Array { return ops.Less(x, y) }
	total := func(x, _ *array.Array) *array.Array { return ops.Max(x) }
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := ops.Zeros(dtype.Uint32, 4, 3).To(dev)
		checkFails(t, ops.Reduce(x, nil), backend.ErrValue, "Reduce", "nil")
		checkFails(t, ops.Reduce(x, less), backend.ErrDType, "Reduce", "bool")
		checkFails(t, ops.Reduce(x, composeMaps, ops.Axis(2)), backend.ErrShape, "Reduce", "axis 2")
		checkFails(t, ops.Reduce(x, composeMaps, ops.Axis(1), ops.Init(x)), backend.ErrShape, "Reduce")
		checkFails(t, ops.Scan(x, total, 0), backend.ErrShape, "Scan", "[2 3]")
		checkFails(t, ops.Scan(x, composeMaps, -3), backend.ErrShape, "Scan", "axis -3")
		checkFails(t, ops.Scan(x, composeMaps, 0, ops.Exclusive), backend.ErrValue, "Scan", "Init")
		checkFails(t, ops.Scan(x, composeMaps, 0, ops.KeepDims), backend.ErrValue, "Scan", "KeepDims")

		failing := func(x, _ *array.Array) *array.Array { return ops.Flip(x, 7) }
		checkMentions(t, ops.Scan(x, failing, 0).Err(), backend.ErrShape, "axis 7")
	})
}
