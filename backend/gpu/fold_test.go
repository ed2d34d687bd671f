package gpu_test

import (
	"math"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

func TestLaunchesOfFolds(t *testing.T) {
	_, f := newFake(t, math.MaxInt)
	f.caps.Processors = 132 // an H100's
	d := gpu.NewDevice(f)
	for _, c := range []struct {
		shape              []int
		axis, reduce, scan int
	}{
		{[]int{1000, 10}, 0, 1, 1},
		{[]int{1000, 10}, 1, 1, 1},
		{[]int{1000, 1000}, 0, 1, 1},
		{[]int{1000, 1000}, 1, 1, 1},
		{[]int{1000, 100_000}, 0, 1, 3},
		{[]int{1000, 100_000}, 1, 2, 3},
		{[]int{1_000_000}, 0, 2, 3},
		{[]int{100_000_000}, 0, 2, 4},
	} {
		x := ops.Zeros(dtype.Float32, c.shape...).To(d)
		mustEval(t, x)
		reduce, scan := launchesOf(t, f, ops.Sum(x, ops.Axis(c.axis))), launchesOf(t, f, ops.CumSum(x, c.axis))
		if len(reduce) != c.reduce || len(scan) != c.scan {
			t.Errorf("%+v: a sum launches %v blocks, and a scan %v", c, reduce, scan)
		}
	}
}

// shortened is a driver whose launches of decide.cu see only the start of their input, so that reading on fails.
type shortened struct{ gpu.Driver }

type decision struct{ gpu.Program }

func (s shortened) Compile(source string) (gpu.Program, error) {
	p, err := s.Driver.Compile(source)
	if strings.Contains(source, "DECISIVE") {
		p = decision{p}
	}
	return p, err
}

func (s shortened) Launch(p gpu.Program, l gpu.Launch) error {
	if d, ok := p.(decision); ok {
		p, l.Buffers[1].Bytes = d.Program, l.Buffers[1].Bytes/16
	}
	return s.Driver.Launch(p, l)
}

func TestAnyStopsEarly(t *testing.T) {
	d, data := gpu.NewDevice(shortened{testdevice.Emulator(t).Driver()}), make([]bool, 1<<17)
	data[0] = true
	if got, err := array.Item[bool](ops.Any(array.FromSlice(data).To(d))); !got || err != nil {
		t.Errorf("Any is %v, and the error is %v", got, err)
	}
	data[0] = false
	if _, err := array.Item[bool](ops.Any(array.FromSlice(data).To(d))); err == nil {
		t.Error("Any of no true elements did not read them all")
	}
}
