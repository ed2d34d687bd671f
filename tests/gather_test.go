package tests

import (
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/ops"
)

// resolve returns the position that an index names on an axis of length n.
func (et *elemType) resolve(e elem, n int) int {
	if et.class == signed && et.integer(e.re) < 0 {
		return n + int(et.integer(e.re))
	}
	return int(e.re)
}

// take is the model of Take.
func (x tensor) take(indices tensor, axis int) tensor {
	picked := x.along(axis, len(indices.data), func(i int) int {
		return indices.et.resolve(indices.data[i], x.shape[axis])
	})
	return picked.reshape(slices.Concat(x.shape[:axis], indices.shape, x.shape[axis+1:])...)
}

// takeAlong is the model of TakeAlongAxis.
func (x tensor) takeAlong(indices tensor, axis int) tensor {
	return tabulate(x.et, jointShape(withDim(x.shape, axis, 1), indices.shape), func(index []int) elem {
		index[axis] = indices.et.resolve(indices.at(index), x.shape[axis])
		return x.at(index)
	})
}

// concatenate is the model of Concatenate, for parts of one type.
func concatenate(parts []tensor, axis int) tensor {
	n := 0
	for _, p := range parts {
		n += p.shape[axis]
	}
	return tabulate(parts[0].et, withDim(parts[0].shape, axis, n), func(index []int) elem {
		i := 0
		for ; index[axis] >= parts[i].shape[axis]; i++ {
			index[axis] -= parts[i].shape[axis]
		}
		return parts[i].at(index)
	})
}

// indices returns random indices into an axis of length n, of a random type.
func (s source) indices(n int, shape ...int) operand {
	et := oneOf(s.r, integerTypes)
	n = min(n, 1<<min(et.width-1, 30))
	return s.place(tabulate(et, shape, func([]int) elem {
		if et.class == signed {
			return et.fromInt(s.r.IntN(2*n) - n)
		}
		return et.fromInt(s.r.IntN(n))
	}))
}

func checkTake(t *testing.T, s source, x operand, axis int, shape ...int) {
	t.Helper()
	indices := s.indices(x.shape[axis], shape...)
	got := ops.Take(x.a, indices.a, eitherSign(s.r, axis, x.rank()))
	checkBits(t, got, x.take(indices.tensor, axis), "Take(%v, %v, %d)", x, indices, axis)
}

func checkTakeAlongAxis(t *testing.T, s source, x operand, axis int, shape ...int) {
	t.Helper()
	indices := s.indices(x.shape[axis], shape...)
	got := ops.TakeAlongAxis(x.a, indices.a, eitherSign(s.r, axis, x.rank()))
	checkBits(t, got, x.takeAlong(indices.tensor, axis), "TakeAlongAxis(%v, %v, %d)", x, indices, axis)
}

func TestTake(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		for axis, n := range x.shape {
			shape := randomShape(s.r, s.r.IntN(3))
			if n == 0 {
				shape = append(shape, 0)
			}
			checkTake(t, s, x, axis, shape...)
		}
	})
}

// checkBoundedTake checks Clamp and Fill, with indices in range, just outside it, and at the ends of their type.
func checkBoundedTake(t *testing.T, s source, x operand, axis int, shape ...int) {
	t.Helper()
	et, n, fill := oneOf(s.r, integerTypes), x.shape[axis], s.random(x.et)
	indices := s.place(tabulate(et, shape, func([]int) elem {
		return oneOf(s.r, []elem{oneOf(s.r, edges(et)), et.fromInt(s.r.IntN(n+4) - 2), et.fromInt(s.r.IntN(n + 1))})
	}))
	model := func(clamp bool) tensor {
		return tabulate(x.et, withDim(x.shape, axis, len(indices.data)), func(index []int) elem {
			i := et.exact(indices.data[index[axis]].re).hi
			if !clamp && (i < 0 || i >= float64(n)) {
				return fill.data[0]
			}
			index[axis] = int(min(max(i, 0), float64(n-1)))
			return x.at(index)
		}).reshape(slices.Concat(x.shape[:axis], shape, x.shape[axis+1:])...)
	}
	checkBits(t, ops.Take(x.a, indices.a, axis, ops.Fill(fill.a)), model(false), "Take(%v, %v, %d, Fill)", x, indices, axis)
	if n > 0 || len(indices.data) == 0 {
		checkBits(t, ops.Take(x.a, indices.a, axis-x.rank(), ops.Clamp), model(true), "Take(%v, %v, %d, Clamp)", x, indices, axis)
	}
}

func TestTakeWithClampAndFill(t *testing.T) {
	onSomeOperands(t, func(t *testing.T, s source, x operand) {
		for axis := range x.shape {
			checkBoundedTake(t, s, x, axis, randomShape(s.r, s.r.IntN(3))...)
		}
	})
}

func TestManyBoundedIndices(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for i, m := range append(around(32, 1024), scaledOn(s.dev, 200000, 9000, 5000)) {
			withThreads(oddThreadCounts[(i+2)%3], func() { checkBoundedTake(t, s, s.random(oneOf(s.r, typesOfEachWidth), 300), 0, m) })
		}
	})
}

func TestTakeAlongAxis(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		for axis, n := range x.shape {
			// Other axes broadcast, from either side.
			shape := randomShape(s.r, x.rank())
			for i, dim := range x.shape {
				if dim != 1 {
					shape[i] = oneOf(s.r, []int{dim, dim, 1})
				}
			}
			checkTakeAlongAxis(t, s, x, axis, withDim(shape, axis, s.r.IntN(2*n+1))...)
		}
	})
}

func TestGatherSweepOfSizes(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, m := range sweep(s.r, 20, scaled(16, 10)) {
			x, axis := s.random(oneOf(s.r, allTypes), oneOf(s.r, [][]int{{1000}, {300, 3}})...), 0
			withThreads(oneOf(s.r, threadCounts), func() {
				checkTake(t, s, x, axis, m)
				checkTakeAlongAxis(t, s, x, axis, withDim(x.shape, axis, m)...)
			})
		}
	})
}

// An index of a narrow type is negative only by its own sign, and may name a
// position that the type cannot hold.
func TestTakeWithNarrowIndices(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		ramp := ops.Arange(0, 70000, 1, i32.dt).To(dev)
		checkSlice[int32](t, ops.Take(ramp, vec[uint8](dev, 128, 255), 0), 128, 255)
		checkSlice[int32](t, ops.Take(ramp, vec[int8](dev, -128, -1), 0), 69872, 69999)
		checkSlice[int32](t, ops.Take(ramp, vec[uint16](dev, 65535), 0), 65535)
		checkSlice[int32](t, ops.TakeAlongAxis(ramp, vec[int16](dev, -32768), 0), 37232)
	})
}

func TestConcatenate(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		for axis := range x.rank() {
			arrays, models := []*array.Array{x.a}, []tensor{x.tensor}
			for range s.r.IntN(4) {
				part := oneOf(s.r, []operand{x, s.random(x.et, withDim(x.shape, axis, s.r.IntN(4))...)})
				arrays, models = append(arrays, part.a), append(models, part.tensor)
			}
			got := ops.Concatenate(arrays, eitherSign(s.r, axis, x.rank()))
			checkBits(t, got, concatenate(models, axis), "Concatenate(%v, %d) from %v", models, axis, x)
		}
	})
}

func TestStack(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		axis := s.r.IntN(x.rank() + 1)
		shape := slices.Insert(slices.Clone(x.shape), axis, 1)
		arrays, models := []*array.Array{x.a}, []tensor{x.reshape(shape...)}
		for range s.r.IntN(4) {
			part := s.random(x.et, x.shape...)
			arrays, models = append(arrays, part.a), append(models, part.reshape(shape...))
		}
		got := ops.Stack(arrays, eitherSign(s.r, axis, len(shape)))
		checkBits(t, got, concatenate(models, axis), "Stack(%v, %d) from %v", models, axis, x)
	})
}

func TestJoiningPromotes(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, other := range allTypes {
			parts := []*array.Array{s.placeWhole(integers(et, 1, 0)).a, s.placeWhole(integers(other, 0, 1)).a}
			want := integers(promote(et, other), 1, 0, 0, 1)
			checkBits(t, ops.Concatenate(parts, 0), want, "Concatenate with %v", other)
			checkBits(t, ops.Stack(parts, 0), want.reshape(2, 2), "Stack with %v", other)
		}
	})
}

func TestConcatenateManyArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		var arrays []*array.Array
		var want []elem
		for range scaled(2000, 200) {
			part := s.random(f32, s.r.IntN(scaled(200, 10)))
			arrays, want = append(arrays, part.a), append(want, part.data...)
		}
		checkBits(t, ops.Concatenate(arrays, 0), vector(f32, want), "%d arrays", len(arrays))
	})
}
