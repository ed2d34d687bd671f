package gpu_test

import (
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

func TestLaunchesOfSorts(t *testing.T) {
	d, f := newFake(t, math.MaxInt)
	zeros := func(dt dtype.DType, shape ...int) *array.Array { return ops.Zeros(dt, shape...).To(d) }
	const long, pass = 1 << 24, 3 // a pass counts, scans, and then scatters or narrows
	for name, c := range map[string]struct {
		a        *array.Array
		launches int
	}{
		"short rows":                {ops.ArgSort(zeros(dtype.Float32, 1000, 4096), 1), 1},
		"part of short rows":        {ops.PartialSort(zeros(dtype.Float64, 1000, 2048), 3, 5, 1), 1},
		"a partition of short rows": {ops.Partition(zeros(dtype.Float32, 1000, 8), 3, 1), 2},
		"a row of few spans":        {ops.Sort(zeros(dtype.Float32, 4097), 0), 4 * (pass - 1)},
		"bytes":                     {ops.Sort(zeros(dtype.Int8, long), 0), pass},
		"halves":                    {ops.Sort(zeros(dtype.Float16, long), 0), 2 * pass},
		"Complex64":                 {ops.Sort(zeros(dtype.Complex64, long), 0), 8 * pass},
		"a partition":               {ops.Partition(zeros(dtype.Int32, long), 9, 0), 4*pass + pass},
		"the first few":             {ops.PartialSort(zeros(dtype.Int32, long), 0, 9, 0), 4*pass + pass + 1},
	} {
		if blocks := launchesOf(t, f, c.a); len(blocks) != c.launches || slices.Max(blocks) > max(1000, 32*f.caps.Processors) {
			t.Errorf("%s: launches of %v blocks, want %d launches", name, blocks, c.launches)
		}
	}
}

// A wide is a driver that claims the processors of real hardware, and so gets as many blocks.
type wide struct{ gpu.Driver }

func (w wide) Capabilities() gpu.Capabilities {
	caps := w.Driver.Capabilities()
	caps.Processors = 132
	return caps
}

func TestSortOfMoreSpansThanAWarpHasLanes(t *testing.T) {
	x := ops.AsType(random((gpu.Lanes+2)*4096+1), dtype.Uint8)
	if err := firstFailure([]check{
		{"ArgSort", x, func(x *array.Array) *array.Array { return ops.ArgSort(x, 0) }},
		{"Nth", x, func(x *array.Array) *array.Array { return ops.AsType(ops.Nth(x, 100000, 0), dtype.Uint32) }},
	}, gpu.NewDevice(wide{testdevice.Emulator(t).Driver()})); err != nil {
		t.Error(err)
	}
}
