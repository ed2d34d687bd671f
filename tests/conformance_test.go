package tests

import (
	"slices"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
	"example.com/ordo/primitive/primitivetest"
)

func list[T array.Elem](data ...T) *array.Array { return array.FromSlice(data) }

func rowsOf[T array.Elem](rows int, data ...T) *array.Array {
	return array.FromSlice(data, rows, len(data)/rows)
}

func gives(want *array.Array, p primitive.Primitive, inputs ...*array.Array) primitivetest.Case {
	return primitivetest.Case{Primitive: p, Inputs: inputs, Want: []*array.Array{want}}
}

func fails(err error, p primitive.Primitive, inputs ...*array.Array) primitivetest.Case {
	return primitivetest.Case{Primitive: p, Inputs: inputs, Err: err}
}

// conformanceCases returns the cases of each primitive, by its name.
func conformanceCases() map[string][]primitivetest.Case {
	x, column := rowsOf[int32](2, 3, 1, 2, 6, 5, 5), rowsOf[int32](2, 2, 5)
	floats, none := rowsOf(2, 1, nan, negZero, 0, -1, 0), ops.Zeros(dtype.Int32, 0, 3)
	joined := gives(rowsOf[int32](2, 3, 1, 2, 2, 6, 5, 5, 5), primitive.Concatenate{Axis: -1}, x, column)
	joined.Variadic = true
	grown := gives(list[float32](1, 2.7182817), primitive.Elementwise{Op: backend.Exp}, list[float32](0, 1))
	grown.Tolerance = 1e-6

	cases := []primitivetest.Case{
		gives(rowsOf[uint32](2, 0, 2, 1, 0, 2, 1), primitive.ArgSort{Axis: 1, Order: dtype.Descending}, floats),
		fails(backend.ErrShape, primitive.ArgSort{Axis: 2}, x),
		gives(rowsOf(2, 3.0, 1, 2, 6, 5, 5), primitive.AsType{DType: dtype.Float64}, x),
		fails(backend.ErrDType, primitive.AsType{}, x),
		gives(rowsOf[int32](2, 2, 2, 5, 5), primitive.BroadcastTo{Shape: []int{2, 2}}, column),
		fails(backend.ErrShape, primitive.BroadcastTo{Shape: []int{2, 2}}, x),
		gives(rowsOf(2, false, true, true, false, true, true), primitive.Compare{Accept: dtype.Less | dtype.Equal}, x, rowsOf(2, 2.5, 5)),
		joined,
		fails(backend.ErrShape, primitive.Concatenate{}, x, column),
		gives(rowsOf[int32](2, 1, -1, 0, 1, 0, 0), primitive.Elementwise{Op: backend.Subtract}, x, column),
		grown,
		fails(backend.ErrDType, primitive.Elementwise{Op: backend.Sqrt}, x),
		gives(array.FromSlice([]int32{3, 1, 2, 6, 5, 5}, 2, 1, 3), primitive.ExpandDims{Axis: 1}, x),
		gives(rowsOf[int32](2, 2, 1, 3, 5, 5, 6), primitive.Flip{Axis: -1}, x),
		gives(list(false, true), primitive.IsSorted{Axis: 1, Order: dtype.Descending}, x),
		gives(list[int8](7, 4, 1, -9), primitive.Ramp{DType: dtype.Int8, Len: 4}, array.Scalar[int64](7), array.Scalar[int64](-3), array.Scalar[int64](-9)),
		gives(list[float32](1, 1.1, 1.2, 2), primitive.Ramp{DType: dtype.Float32, Len: 4}, array.Scalar(1.0), array.Scalar(0.1), array.Scalar(2.0)),
		gives(rowsOf[int32](3, 3, 1, 2, 6, 5, 5), primitive.Reshape{Shape: []int{3, -1}}, x),
		gives(rowsOf[uint32](2, 1, 3, 0, 2), primitive.SearchSorted{Side: backend.Right}, rowsOf[int32](2, 1, 2, 3, 5, 5, 6), rowsOf(2, 1.5, nan, 4, 5)),
		gives(rowsOf[uint32](2, 1, 0), primitive.SearchSorted{Sorter: true}, x, column, rowsOf[uint8](2, 1, 2, 0, 1, 2, 0)),
		fails(backend.ErrIndex, primitive.SearchSorted{Sorter: true}, list(1, 2), none, list(0, 2)),
		gives(rowsOf[int32](2, 3, 2, 6, 5), primitive.Slice{Axis: 1, Stop: 3, Step: 2}, x),
		fails(backend.ErrValue, primitive.Slice{}, x),
		gives(rowsOf(2, negZero, 1, nan, -1, 0, 0), primitive.Sort{Axis: -1}, floats),
		gives(list[int32](2, 5), primitive.Squeeze{}, column),
		gives(rowsOf[int32](2, 2, 3, 5, 6), primitive.Take{Axis: 1}, x, list(-1, 0)),
		fails(backend.ErrIndex, primitive.Take{Axis: 1}, none, list(3)),
		gives(rowsOf[int32](2, 1, 6), primitive.TakeAlongAxis{Axis: 1}, x, rowsOf[uint16](2, 1, 0)),
		fails(backend.ErrIndex, primitive.TakeAlongAxis{Axis: 1}, x, column),
		gives(rowsOf[int32](3, 3, 6, 1, 5, 2, 5), primitive.Transpose{}, x),
		gives(rowsOf[int32](2, 3, 2, 2, 6, 5, 5), primitive.Where{}, list(true, false, true), x, column),

		{Primitive: divMod{4}, Inputs: []*array.Array{column}, Want: []*array.Array{rowsOf[int32](2, 0, 1), rowsOf[int32](2, 2, 1)}},
	}
	byName := map[string][]primitivetest.Case{}
	for _, c := range slices.Concat(cases, rankCases(), foldCases(), selectionCases()) {
		name, _ := primitive.Name(c.Primitive)
		byName[name] = append(byName[name], c)
	}
	return byName
}

// rankCases returns the cases of the primitives that select by rank.
func rankCases() []primitivetest.Case {
	x := rowsOf(2, 4, nan, 1, 4, 9, 7, 8, 6)
	return []primitivetest.Case{
		gives(rowsOf(2, 1, nan, 6, 9), primitive.Nth{Axis: 1}, x, list(0, -1)),
		fails(backend.ErrIndex, primitive.Nth{}, ops.Zeros(dtype.Int32, 3, 0), list(3)),
		gives(rowsOf[uint32](2, 3, 2, 2, 1), primitive.PartialSort{Axis: 1, Start: 1, Stop: 3, Order: dtype.Descending, Positions: true}, x),
		fails(backend.ErrShape, primitive.PartialSort{Stop: 3}, x),
		{Primitive: primitive.TopK{Axis: 1, K: 2}, Inputs: []*array.Array{x}, Want: []*array.Array{rowsOf(2, 4.0, 4, 9, 8), rowsOf[uint32](2, 0, 3, 0, 2)}},
		gives(rowsOf(2, 1, 4, 4, nan, 6, 7, 9, 8), primitive.Partition{Axis: -1, K: 1}, x),
		fails(backend.ErrShape, primitive.Partition{K: -3}, x),
	}
}

// foldCases returns the cases of reductions and scans.
func foldCases() []primitivetest.Case {
	x, rows := rowsOf[int32](2, 3, 1, 2, 6, 5, 5), primitive.Axes{List: []int{-1}}
	least := gives(list[int32](1, 5), primitive.Extreme{Op: backend.Minimum, Over: rows}, x)
	least.Want = append(least.Want, list[uint32](1, 1))
	return []primitivetest.Case{
		least,
		fails(backend.ErrValue, primitive.Extreme{Op: backend.Add, Over: rows}, x),
		gives(array.Scalar[int64](3), primitive.Length{Axis: -1}, x),
		gives(rowsOf[float32](2, 1.5, 6), primitive.Mean{Over: primitive.Axes{List: []int{1}, Keep: true}}, rowsOf[float32](2, 1, 2, 4, 8)),
		gives(list[int64](16, 36), primitive.Reduce{Op: backend.Add, Over: rows, Init: true}, x, list[int64](10, 20)),
		fails(backend.ErrShape, primitive.Reduce{Op: backend.Maximum, Over: rows}, ops.Zeros(dtype.Int32, 3, 0)),
		gives(rowsOf[int64](2, 2, 2, 1, 25, 5, 1), primitive.Scan{Op: backend.Multiply, Axis: 1, Exclusive: true, Reverse: true}, x),
		fails(backend.ErrValue, primitive.Scan{Op: backend.Subtract}, x),
	}
}

// selectionCases returns the cases of the primitives that take masks or indices.
func selectionCases() []primitivetest.Case {
	x, fill := rowsOf[int32](2, 3, 1, 2, 6, 5, 5), array.Scalar[int32](-7)
	outline := func(shape ...int) *array.Array { return ops.Zeros(dtype.Bool, append([]int{0}, shape...)...) }
	packed := gives(list[uint32](0b100101), primitive.PackMask{}, rowsOf(2, true, false, true, false, false, true))
	packed.Want = append(packed.Want, outline(2, 3), array.Scalar[int64](3))
	words := list[uint32](0xffffffe5) // those bits, and garbage past them
	return []primitivetest.Case{
		packed,
		fails(backend.ErrDType, primitive.PackMask{}, x),
		gives(rowsOf[uint32](4, 0, 0, 0, 2, 1, 2, 9, 9), primitive.NonZero{Size: 4, Unravel: true}, words, outline(2, 3), array.Scalar[uint32](9)),
		fails(backend.ErrShape, primitive.NonZero{}, words, outline(33), array.Scalar[uint32](9)),
		gives(rowsOf[int32](2, 3, 2, -7, 6, 5, -7), primitive.Filter{Size: 3, Axis: 1}, x, words, outline(3), fill),
		fails(backend.ErrShape, primitive.Filter{}, x, words, outline(3), fill),
		gives(x, primitive.Require{Problem: "none"}, x, array.Scalar(true)),
		fails(backend.ErrValue, primitive.Require{Problem: "false"}, ops.Zeros(dtype.Int32, 0), array.Scalar(false)),
		gives(rowsOf[int32](2, 8, 1, 9, 8, 5, 9), primitive.Scatter{Axis: 1}, x, list(2, 0, -1), list[int32](7, 8, 9)),
		fails(backend.ErrIndex, primitive.Scatter{Axis: 1}, ops.Zeros(dtype.Int32, 0, 3), list(3), fill),
		gives(rowsOf[int32](2, 3, 1, 2, -8, -9, -9), primitive.ScatterFold{Op: backend.Add}, x, list(1, -1), fill),
		fails(backend.ErrValue, primitive.ScatterFold{Op: backend.Multiply}, x, list(0), fill),
		gives(rowsOf[int32](2, 3, 2, 6, 5), primitive.TakeBounded{Axis: 1}, x, list(-1, 3)),
		gives(rowsOf[int32](2, -7, 1, -7, 5), primitive.TakeBounded{Axis: 1, Fill: true}, x, list(-1, 1), fill),
	}
}

func TestEveryBuiltInHasAConformanceCase(t *testing.T) {
	cases := conformanceCases()
	for _, name := range primitive.Names() {
		succeeds := slices.ContainsFunc(cases[name], func(c primitivetest.Case) bool { return c.Err == nil })
		if !succeeds && !strings.HasPrefix(name, "tests.") {
			t.Errorf("%s has no case with a result", name)
		}
	}
}

func TestPrimitivesConform(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for name, cases := range conformanceCases() {
			t.Run(name, func(t *testing.T) {
				if err := primitivetest.Check(cases, dev); err != nil {
					t.Error(err)
				}
			})
		}
	})
}
