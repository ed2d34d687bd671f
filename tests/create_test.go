package tests

import (
	"math"
	"testing"
	"time"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func TestZerosAndFull(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, shape := range sampleShapes {
			checkBits(t, ops.Zeros(et.dt, shape...).To(s.dev), integers(et, 0).reshape().broadcast(shape), "Zeros")
			checkBits(t, ops.Full(1, et.dt, shape...).To(s.dev), integers(et, 1).reshape().broadcast(shape), "Full")
		}
		for _, e := range edges(et) {
			checkValues(t, ops.Full(et.scalar(e), et.dt, 2).To(s.dev), vector(et, []elem{e, e}), "Full(%s)", et.format(e))
		}
	})
}

func TestArangeOfWholeNumbers(t *testing.T) {
	onEachType(t, realTypes[1:], func(t *testing.T, s source, et *elemType) {
		for range scaled(200, 20) {
			start, stop, step := s.r.IntN(128), s.r.IntN(128), oneOf(s.r, []int{-200, -7, -1, 1, 2, 7, 200})
			var want []int
			for v := start; (stop-v)*step > 0; v += step {
				want = append(want, v)
			}
			checkBits(t, ops.Arange(start, stop, step, et.dt).To(s.dev), integers(et, want...), "Arange(%d, %d, %d)", start, stop, step)
		}
	})
}

func TestArangeIsExactAtTheEndsOfATypesRange(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		const top, bottom = int64(math.MaxInt64), int64(math.MinInt64)
		checkSlice(t, ops.Arange(top-2, top, 1, dtype.Int64).To(dev), top-2, top-1)
		checkSlice(t, ops.Arange(bottom, top, top, dtype.Int64).To(dev), bottom, -1, top-1)
		checkSlice(t, ops.Arange(top, bottom, bottom, dtype.Int64).To(dev), top, -1)
		checkSlice[uint64](t, ops.Arange(uint64(1<<64-1), uint64(1<<64-3), -1, dtype.Uint64).To(dev), 1<<64-1, 1<<64-2)
		checkSlice[uint8](t, ops.Arange(254, 256, 1, dtype.Uint8).To(dev), 254, 255)
		checkSlice[uint8](t, ops.Arange(1, -1, -1, dtype.Uint8).To(dev), 1, 0)
		checkSlice[float32](t, ops.Arange(1<<24, 1<<24+4, 1, dtype.Float32).To(dev), 1<<24, 1<<24, 1<<24+2, 1<<24+4)
	})
}

// Each element is start + i*step, rounded twice: neither a running sum, whose
// error grows, nor a fused multiply-add, which only some platforms have.
func TestRampsOfFloats(t *testing.T) {
	onEachType(t, floatTypes, func(t *testing.T, s source, et *elemType) {
		ramp := func(start, step float64, n int) tensor {
			return tabulate(et, []int{n}, func(index []int) elem {
				return elem{re: et.round(start + float64(float64(index[0])*step))}
			})
		}
		for _, n := range sweep(s.r, 4, scaled(11, 5))[2:] {
			start, stop := 128*s.r.NormFloat64(), 128*s.r.NormFloat64() // exact products, which fusing cannot change

			step := (stop - start) / (float64(n) - 0.5)
			checkBits(t, ops.Arange(start, stop, step, et.dt).To(s.dev), ramp(start, step, n), "Arange(%v, %v, %v)", start, stop, step)

			want := ramp(start, (stop-start)/float64(n-1), n)
			want.data[n-1].re = et.round(stop)
			checkBits(t, ops.Linspace(start, stop, n, et.dt).To(s.dev), want, "Linspace(%v, %v, %d)", start, stop, n)
		}
		checkBits(t, ops.Linspace(3, 5, 0, et.dt).To(s.dev), integers(et), "Linspace of none")
		checkBits(t, ops.Linspace(3, 5, 1, et.dt).To(s.dev), integers(et, 3), "Linspace of one")
	})
}

func TestLinspaceOfSubnormalsStaysInOrder(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat64
	checkSlice(t, ops.Linspace(0, 3*tiny, 6, dtype.Float64), 0, tiny, tiny, 2*tiny, 2*tiny, 3*tiny)
}

func TestLongRamps(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		n := scaled(300001, 30001)
		want := tabulate(f64, []int{n}, func(index []int) elem { return f64.fromInt(3*index[0] - 7) })
		withThreads(4, func() {
			checkBits(t, ops.Arange(-7, 3*n-7, 3, dtype.Float64).To(dev), want, "Arange")
			checkBits(t, ops.Linspace(-7, float64(3*n-10), n, dtype.Float64).To(dev), want, "Linspace")
		})
	})
}

func TestGoTypesCountAsTheirUnderlyingType(t *testing.T) {
	type celsius float32
	word, unsignedWord := dtype.Int64, dtype.Uint64
	if math.MaxInt == math.MaxInt32 {
		word, unsignedWord = dtype.Int32, dtype.Uint32
	}
	for _, c := range []struct {
		a    *array.Array
		want dtype.DType
	}{
		{array.FromSlice([]int{1}), word},
		{array.Borrow([]uint{1}), unsignedWord},
		{array.Scalar(time.Second), dtype.Int64},
		{array.FromSlice([]celsius{1}), dtype.Float32},
	} {
		if got := c.a.DType(); got != c.want {
			t.Errorf("%v has dtype %v, want %v", c.a, got, c.want)
		}
	}
	checkSlice[celsius](t, ops.Add(array.FromSlice([]float32{20}), celsius(1.5)), 21.5)
}
