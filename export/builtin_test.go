package export_test

import (
	"reflect"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

func TestEveryRegisteredPrimitiveRoundTrips(t *testing.T) {
	m := array.FromSlice([]float32{5, 3, 1, 2, 8, 4}, 2, 3)
	indices := array.FromSlice([]int32{0, 1, 2, 1, 2, 0}, 2, 3)
	packed := array.ApplyMulti(primitive.PackMask{}, 3, array.FromSlice([]bool{true, false, true}))
	fill, rows := array.Scalar[float32](-1), primitive.Axes{List: []int{-1}, Keep: true}
	cases := map[string]struct {
		p  primitive.Primitive
		in arrays
	}{
		"ArgSort":       {primitive.ArgSort{Axis: -1, Order: dtype.Descending}, arrays{m}},
		"AsType":        {primitive.AsType{DType: dtype.BFloat16}, arrays{m}},
		"BroadcastTo":   {primitive.BroadcastTo{Shape: []int{2, 2, 3}}, arrays{m}},
		"Compare":       {primitive.Compare{Accept: dtype.Less | dtype.Unordered}, arrays{m, indices}},
		"Concatenate":   {primitive.Concatenate{Axis: 1}, arrays{m, ops.Negative(m), m}},
		"Elementwise":   {primitive.Elementwise{Op: backend.Subtract}, arrays{m, floats(1, 2, 3)}},
		"ExpandDims":    {primitive.ExpandDims{Axis: 1}, arrays{m}},
		"Extreme":       {primitive.Extreme{Op: backend.Maximum, Over: primitive.Axes{All: true}}, arrays{m}},
		"Filter":        {primitive.Filter{Size: 3, Axis: 1}, arrays{m, packed[0], packed[1], fill}},
		"Flip":          {primitive.Flip{Axis: 1}, arrays{m}},
		"IsSorted":      {primitive.IsSorted{Axis: 1, Order: dtype.Descending}, arrays{m}},
		"Length":        {primitive.Length{Axis: 1}, arrays{m}},
		"Mean":          {primitive.Mean{Over: rows}, arrays{m}},
		"NonZero":       {primitive.NonZero{Size: 3, Unravel: true}, arrays{packed[0], packed[1], array.Scalar[uint32](9)}},
		"Nth":           {primitive.Nth{Axis: 1, Order: dtype.Descending}, arrays{m, indices}},
		"PackMask":      {primitive.PackMask{}, arrays{ops.Less(m, 4)}},
		"PartialSort":   {primitive.PartialSort{Axis: 1, Start: 1, Stop: ops.End, Order: dtype.Descending, Positions: true}, arrays{m}},
		"Partition":     {primitive.Partition{Axis: 1, K: -2, Order: dtype.Descending, Positions: true}, arrays{m}},
		"Ramp":          {primitive.Ramp{DType: dtype.Int16, Len: 4}, arrays{array.Scalar(1), array.Scalar(2), array.Scalar(7)}},
		"Reduce":        {primitive.Reduce{Op: backend.Multiply, Over: rows, Init: true}, arrays{m, fill}},
		"Require":       {primitive.Require{Problem: "a \"quoted\" problem"}, arrays{m, array.Scalar(true)}},
		"Reshape":       {primitive.Reshape{Shape: []int{-1, 2}}, arrays{m}},
		"Scan":          {primitive.Scan{Op: backend.Add, Axis: 1, Exclusive: true, Reverse: true, Init: true}, arrays{m, fill}},
		"Scatter":       {primitive.Scatter{Axis: 1}, arrays{m, indices, m}},
		"ScatterFold":   {primitive.ScatterFold{Op: backend.Minimum, Axis: 1}, arrays{m, indices, m}},
		"SearchSorted":  {primitive.SearchSorted{Side: backend.Right, Order: dtype.Descending, Sorter: true}, arrays{m, m, indices}},
		"Slice":         {primitive.Slice{Axis: 1, Start: -3, Stop: ops.End, Step: 2}, arrays{m}},
		"Sort":          {primitive.Sort{Axis: 1, Order: dtype.Descending}, arrays{m}},
		"Squeeze":       {primitive.Squeeze{Axes: []int{0}}, arrays{ops.Reshape(m, 1, 6, 1)}},
		"Take":          {primitive.Take{Axis: 1}, arrays{m, indices}},
		"TakeAlongAxis": {primitive.TakeAlongAxis{Axis: 1}, arrays{m, indices}},
		"TakeBounded":   {primitive.TakeBounded{Axis: -2, Fill: true}, arrays{m, indices, fill}},
		"TopK":          {primitive.TopK{Axis: -1, K: 2}, arrays{m}},
		"Transpose":     {primitive.Transpose{Axes: []int{1, 2, 0}}, arrays{ops.Reshape(m, 2, 1, 3)}},
		"Where":         {primitive.Where{}, arrays{ops.Less(m, 4), m, ops.Negative(m)}},
	}
	outputs := map[string]int{"Extreme": 2, "PackMask": 3, "TopK": 2}
	for _, name := range primitive.Names() {
		t.Run(name, func(t *testing.T) {
			c, ok := cases[name]
			if !ok {
				t.Fatal("the primitive has no case")
			}
			inputs := make([]export.Input, len(c.in))
			for i, a := range c.in {
				inputs[i] = export.Input{DType: a.DType(), Shape: a.Shape()}
			}
			fn := func(in arrays) arrays { return array.ApplyMulti(c.p, max(outputs[name], 1), in...) }
			f := reloaded(t, trace(t, fn, inputs...))

			steps := f.Graph().Steps
			if got, _ := primitive.Name(c.p); got != name || len(steps) != 1 || !reflect.DeepEqual(steps[0].Primitive, c.p) {
				t.Errorf("the steps are %#v, want one %#v", steps, c.p)
			}
			checkSame(t, call(t, f, c.in...), fn(slices.Clone(c.in)))
		})
	}
}
