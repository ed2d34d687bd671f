package metal

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/backend/emulator"
	"example.com/ordo/backend/gpu"
)

// emulate has a machine run the real source of each kernel, on the emulator.
func emulate(t *testing.T, m *fakeMetal) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a C++ compiler")
	}
	device, err := emulator.Open(emulator.MetalLimits)
	if err != nil {
		if os.Getenv("ORDO_REQUIRE_TOOLS") == "1" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	d := device.(*gpu.Device).Driver()
	m.compile = func(source string) (fakeKernel, error) {
		program, err := d.Compile("#undef MODE\n" + source)
		_, parameters, _ := strings.Cut(source, "\nKERNEL(")
		parameters, _, _ = strings.Cut(parameters, ")")
		return func(table [][]byte, groups, _ size) {
			buffers := table[2:][:strings.Count(parameters, "Buffer<")+backend.MaxInputs*strings.Count(parameters, "FORMULA_BUFFERS")]
			if err := runOn(d, program, gpu.Launch{Blocks: int(groups.width), Params: table[0]}, buffers); err != nil {
				t.Error(err)
			}
		}, err
	}
}

// runOn launches a program on copies of buffers, and copies them back.
func runOn(d gpu.Driver, p gpu.Program, l gpu.Launch, buffers [][]byte) error {
	var errs []error
	for _, b := range buffers {
		m, err := d.Allocate(len(b))
		if err != nil {
			return err
		}
		defer d.Free(m)
		region := gpu.Region{Memory: m, Bytes: len(b)}
		l.Buffers, errs = append(l.Buffers, region), append(errs, d.Upload(region, b))
	}
	errs = append(errs, d.Launch(p, l))
	for i, b := range slices.Backward(buffers) { // an unused input may be bound to the output's memory
		errs = append(errs, d.Download(b, l.Buffers[i]))
	}
	return errors.Join(errs...)
}

func TestOpenAcceptsAGPUThatAgreesWithTheCPU(t *testing.T) {
	m := newFakeMetal(t)
	emulate(t, m)
	opened, err := open(func() (binding, error) { return m, nil })
	if err != nil {
		t.Fatal(err)
	}

	// The self-test stages no upload. This one ends in the middle of its second block.
	r := &rig{driver: opened.(*gpu.Device).Driver().(*driver), t: t}
	x, want := r.filled(make([]byte, 2*gpu.Threads)...), make([]byte, 2*gpu.Threads)
	r.ok(r.Launch(r.unstage, gpu.Launch{Blocks: 1, Params: make([]byte, 8), Buffers: []gpu.Region{x, x}}))
	src := bytes.Repeat([]byte{1, 2, 3}, gpu.Threads/2+1)
	r.ok(r.Upload(gpu.Region{Memory: x.Memory, Offset: 1, Bytes: len(src)}, src))
	copy(want[1:], src)
	r.wantBytes(x, want...)
}

func TestOpenRefusesAGPUThatDoesNot(t *testing.T) {
	m := newFakeMetal(t)
	m.compile = func(string) (fakeKernel, error) { return func([][]byte, size, size) {}, nil }
	device, err := open(func() (binding, error) { return m, nil })
	wantError(t, err, backend.ErrDevice, "differs from the CPU's")
	if device != nil {
		t.Errorf("the device is %v", device)
	}
}
