package gpu

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/internal/mem"
)

// A Context is one primitive's use of a device. It is not safe for concurrent use.
type Context struct {
	device  *Device
	scratch []*backend.Allocation
	faults  []Fault
}

// Run calls f with a new Context, and then recycles its scratch memory. It returns the faults that f's
// kernels may yet report, each of which the caller must give to [Fault.Check] or [Fault.Discard].
func (d *Device) Run(f func(g *Context) error) ([]Fault, error) {
	g := &Context{device: d}
	defer func() {
		for _, a := range g.scratch {
			d.Free(a)
		}
	}()
	err := f(g)
	return g.faults, err
}

// Capabilities describes the device.
func (g *Context) Capabilities() Capabilities { return g.device.caps }

// Scratch returns memory with unspecified contents, which lasts until the primitive returns and the work
// that it queued is done.
func (g *Context) Scratch(bytes int) (Region, error) {
	a, err := g.device.Allocate(bytes)
	if err != nil {
		return Region{}, err
	}
	g.scratch = append(g.scratch, a)
	return whole(a), nil
}

// scratchView returns a row-major view of scratch memory.
func (g *Context) scratchView(s backend.Spec) (backend.View, error) {
	if _, err := g.Scratch(s.Bytes()); err != nil {
		return backend.View{}, err
	}
	buffer := &backend.Buffer{Allocation: g.scratch[len(g.scratch)-1]}
	return backend.View{Buffer: buffer, DType: s.DType, Layout: backend.RowMajor(s.Shape)}, nil
}

// blocksPerProcessor is enough blocks to keep a multiprocessor full while some of them finish early. More
// would repeat each block's set-up for nothing.
const blocksPerProcessor = 32

// Blocks returns the number of blocks with which to launch a loop of EACH over n indices.
func (g *Context) Blocks(n int) int { return g.limitBlocks(divideUp(n, Threads)) }

func (g *Context) limitBlocks(n int) int { return min(n, blocksPerProcessor*g.device.caps.Processors) }

func divideUp(a, b int) int { return a/b + min(a%b, 1) }

// A Call is a kernel and its arguments, other than its parameters.
type Call struct {
	Kernel  Kernel
	Blocks  int
	Modes   []int    // at most 8 before [Context.Bind], each within the range of int32
	Buffers []Region // see [RegionOf], [Whole] and [Context.Scratch]
}

// Queue queues a call, whose kernel it compiles the first time. P is a struct of 64-bit numbers that
// mirrors the kernel's struct Params. A call of no blocks does nothing.
func Queue[P any](g *Context, call Call, params *P) error {
	return g.queue(call, mem.Bytes(params))
}

func (g *Context) queue(call Call, params []byte) error {
	const maxParamBytes, maxBuffers, maxBlocks = 3840, 29, 1<<31 - 1
	if call.Blocks < 0 || call.Blocks > maxBlocks || len(call.Modes) > maxModes || len(call.Buffers) == 0 || len(call.Buffers) > maxBuffers ||
		len(params) == 0 || len(params)%8 != 0 || len(params) > maxParamBytes {
		return fmt.Errorf("%w: cannot launch %d blocks with %d modes, %d buffers and %d bytes of parameters",
			backend.ErrValue, call.Blocks, len(call.Modes), len(call.Buffers), len(params))
	}
	if call.Blocks == 0 {
		return nil
	}

	d, v := g.device, variant{kernel: call.Kernel, paramBytes: len(params)}
	launch, modes := Launch{Blocks: call.Blocks, Params: params, Buffers: call.Buffers}, v.modes[:]
	if d.caps.RuntimeModes {
		launch.Modes = make([]int32, maxModes)
		modes = launch.Modes
	}
	for i, mode := range call.Modes {
		modes[i] = int32(mode)
	}
	program, err := d.program(v)
	if err != nil {
		return err
	}
	return driverError(d.driver.Launch(program, launch))
}

// A Layout mirrors the kernels' struct Layout, which their function position reads.
type Layout struct {
	rank, offset   int64
	shape, strides [backend.MaxRank]int64
}

// NewLayout returns l, which is not empty, with as few axes as possible. Each costs a kernel a division.
func NewLayout(l backend.Layout) Layout {
	l = l.Collapse()
	out := Layout{rank: int64(len(l.Shape)), offset: int64(l.Offset)}
	for i, n := range l.Shape {
		out.shape[i], out.strides[i] = int64(n), int64(l.Strides[i])
	}
	return out
}

// A Fault is a flag through which a kernel reports bad data, without the host waiting for it.
type Fault struct {
	flag    *backend.Allocation
	explain func(value uint64) error
}

const faultBytes = 16

// Fault returns a Buffer<u64> for a kernel to give to its function report. If it does, the primitive fails
// with the error that explain makes of the value, before anything that depends on it is read or kept.
// Kernels queued in the meantime still run, on whatever the outputs hold.
func (g *Context) Fault(explain func(value uint64) error) (Region, error) {
	flag, err := g.device.Allocate(faultBytes)
	if err != nil {
		return Region{}, err
	}
	if err := g.device.Upload(whole(flag), make([]byte, faultBytes)); err != nil {
		g.device.Free(flag)
		return Region{}, err
	}
	g.faults = append(g.faults, Fault{flag, explain})
	return whole(flag), nil
}

// Check waits for the device, and returns the error that a kernel reported, if any.
func (f Fault) Check() error {
	defer f.Discard()
	var flag struct{ set, value uint64 }
	if err := f.flag.Device.(*Device).Download(mem.Bytes(&flag), whole(f.flag)); err != nil || flag.set == 0 {
		return err
	}
	return f.explain(flag.value)
}

// Discard recycles the flag unread.
func (f Fault) Discard() { f.flag.Device.(*Device).Free(f.flag) }
