package gpu_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/emulator"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

// queue queues a call on a buffer of scratch memory.
func queue[P any](d *gpu.Device, call gpu.Call, params *P) error {
	_, err := d.Run(func(g *gpu.Context) error {
		scratch, err := g.Scratch(8)
		if err != nil {
			return err
		}
		call.Buffers = []gpu.Region{scratch}
		return gpu.Queue(g, call, params)
	})
	return err
}

func TestBadCallsNeverReachTheDriver(t *testing.T) {
	d, f := newFake(t, mebibyte)
	_, noBuffers := d.Run(func(g *gpu.Context) error { return gpu.Queue(g, gpu.Call{Blocks: 1}, new(int64)) })
	for name, err := range map[string]error{
		"negative blocks": queue(d, gpu.Call{Blocks: -1}, new(int64)),
		"too many modes":  queue(d, gpu.Call{Blocks: 1, Modes: make([]int, 1000)}, new(int64)),
		"no buffers":      noBuffers,
		"no parameters":   queue(d, gpu.Call{Blocks: 1}, new(struct{})),
		"half a word":     queue(d, gpu.Call{Blocks: 1}, new(int32)),
		"too many words":  queue(d, gpu.Call{Blocks: 1}, new([513]int64)),
	} {
		if !errors.Is(err, backend.ErrValue) {
			t.Errorf("a call with %s gives error %v", name, err)
		}
	}
	if err := queue(d, gpu.Call{Blocks: 0}, new(int64)); err != nil || len(f.sources)+len(f.launches) > 0 {
		t.Errorf("%d compilations and %d launches, and error %v", len(f.sources), len(f.launches), err)
	}
	checkEmpty(t, d, f)
}

func TestEachVariantIsCompiledOnce(t *testing.T) {
	for runtimeModes, want := range map[bool]int{false: 4, true: 2} {
		_, f := newFake(t, mebibyte)
		f.caps.RuntimeModes = runtimeModes
		d := gpu.NewDevice(f)
		var wg sync.WaitGroup
		for i := range 32 {
			wg.Go(func() {
				call := gpu.Call{Kernel: []gpu.Kernel{"one", "another"}[i%2], Blocks: 1, Modes: []int{7, i / 2 % 2}}
				if err := queue(d, call, new(int64)); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if len(f.sources) != want || len(f.launches) != 32 {
			t.Errorf("with RuntimeModes %v: %d compilations and %d launches", runtimeModes, len(f.sources), len(f.launches))
		}
	}
}

func TestHeadersAreIncludedOnce(t *testing.T) {
	d, f := newFake(t, mebibyte)
	kernel := gpu.Kernel("#include \"order.h\"\r\n  #include \"exact.h\"\n#include \"order.h\"\n#include \"unknown.h\"")
	if err := queue(d, gpu.Call{Kernel: kernel, Blocks: 1}, new(int64)); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"typedef int Type;", "struct Exact {", "#define LAST_KEY", "#include", "#include \"unknown.h\"\n"} {
		if n := strings.Count(f.sources[0], text); n != 1 {
			t.Errorf("the source has %d of %q", n, text)
		}
	}
}

// compiledModes has an emulator compile modes in, as hardware does.
type compiledModes struct{ gpu.Driver }

func (c compiledModes) Capabilities() gpu.Capabilities {
	caps := c.Driver.Capabilities()
	caps.RuntimeModes, caps.Processors = false, 3
	return caps
}

func (c compiledModes) Compile(source string) (gpu.Program, error) {
	return c.Driver.Compile("#undef MODE\n" + source)
}

// miscompiled is a driver whose searches are off by one.
type miscompiled struct{ gpu.Driver }

func (m miscompiled) Compile(source string) (gpu.Program, error) {
	return m.Driver.Compile(strings.Replace(source, "out[i] = rank;", "out[i] = rank + 1;", 1))
}

func TestSelfTest(t *testing.T) {
	for name, driver := range map[string]gpu.Driver{
		"plain":          testdevice.Emulator(t).Driver(),
		"compiled modes": compiledModes{testdevice.Deferred(testdevice.Emulator(t, emulator.MetalLimits).Driver())},
	} {
		d := gpu.NewDevice(driver)
		if err := d.SelfTest(); err != nil || d.Stats().Active != 0 {
			t.Errorf("%s: error %v, and %+v", name, err, d.Stats())
		}
	}
	idle, _ := newFake(t, mebibyte)
	full, _ := newFake(t, 1000)
	for d, want := range map[*gpu.Device]error{
		gpu.NewDevice(miscompiled{testdevice.Emulator(t).Driver()}): backend.ErrDevice,
		idle: backend.ErrDevice,
		full: backend.ErrMemory,
	} {
		if err := d.SelfTest(); !errors.Is(err, want) {
			t.Errorf("%v gives error %v, want %v", d, err, want)
		}
	}
}

// launchesOf returns the blocks of each launch that computes a.
func launchesOf(t *testing.T, f *fake, a *array.Array) []int {
	t.Helper()
	f.launches = nil
	mustEval(t, a)
	return f.launches
}

func TestWhenASearchBuildsAnIndex(t *testing.T) {
	d, f := newFake(t, math.MaxInt)
	for _, c := range []struct {
		dt       dtype.DType
		sorted   []int
		values   int
		launches int
	}{
		{dtype.Float32, []int{32769}, 1 << 16, 2},
		{dtype.Float32, []int{32768}, 1 << 16, 1},
		{dtype.Float32, []int{32769}, 1<<16 - 1, 1},
		{dtype.Int64, []int{8193}, 1 << 16, 2},
		{dtype.Int64, []int{8192}, 1 << 16, 1},
		{dtype.Complex64, []int{1 << 20}, 1 << 20, 1},
		{dtype.Float32, []int{2, 1 << 20}, 1 << 20, 1},
	} {
		search := ops.SearchSorted(ops.Zeros(c.dt, c.sorted...).To(d), ops.Zeros(c.dt, c.values), ops.Left)
		if got := launchesOf(t, f, search); len(got) != c.launches {
			t.Errorf("%+v makes %d launches", c, len(got))
		}
	}
}

func TestKeptIndexIsBuiltAFewTimes(t *testing.T) {
	d, f := newFake(t, math.MaxInt)
	sorted := ops.Abs(ops.Zeros(dtype.Int32, 1<<24).To(d))
	mustEval(t, sorted)
	var builds []int
	for round := range 1000 {
		if len(launchesOf(t, f, ops.SearchSorted(sorted, ops.Zeros(dtype.Int32, 1<<14), ops.Left))) > 1 {
			builds = append(builds, round)
		}
	}
	if len(builds) < 3 || len(builds) > 5 || builds[0] != 3 || slices.Max(builds) > 500 {
		t.Errorf("the index is built in rounds %v", builds)
	}
}

func TestLaunchesOfHugeArraysAreBounded(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("needs a 64-bit int")
	}
	d, f := newFake(t, math.MaxInt)
	x := ops.Zeros(dtype.Int8, math.MaxInt>>42, 1<<21).To(d)
	for name, a := range map[string]*array.Array{
		"Abs":          ops.Abs(x),
		"Take":         ops.Take(x, ops.Zeros(dtype.Int8, 1<<21), 1),
		"IsSorted":     ops.IsSorted(x, 1),
		"SearchSorted": ops.SearchSorted(x, x, ops.Left),
	} {
		if blocks := launchesOf(t, f, a); slices.Min(blocks) < f.caps.Processors || slices.Max(blocks) > 32*f.caps.Processors {
			t.Errorf("%s launches %v blocks", name, blocks)
		}
	}
}
