// Package emulator is a GPU driver that needs no GPU. It compiles kernels with the host's C++ compiler,
// and runs them under the real launch logic, so that a primitive can be tested anywhere. It is not fast.
//
// It is stricter than hardware. A launch fails if a thread indexes outside a buffer or a shared array, or
// if a barrier, shuffle or ballot is not reached by every thread that must reach it. Fresh memory holds
// garbage. Each thread runs until it has to wait, so a missing barrier gives a wrong result in one of the
// two thread orders.
//
// It runs on Linux and macOS, on amd64 and arm64. The compiler is $CXX, or else c++.
package emulator

import (
	"bytes"
	"fmt"
	"math"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/internal/mem"
)

// An Option changes how an emulator behaves.
type Option uint8

const (
	// Reversed runs blocks and threads from last to first.
	Reversed Option = 1 << iota
	// MetalLimits takes away float64 arithmetic, and flushes subnormals to zero in float32 arithmetic.
	MetalLimits
)

// Open returns a new device, or an error that says what the emulator lacks here.
func Open(options ...Option) (backend.Device, error) {
	d := &driver{name: fmt.Sprint("emulator:", opened.Add(1)-1)}
	for _, o := range options {
		d.options |= o
	}
	var err error
	if d.compiler, err = findCompiler(); err != nil {
		return nil, fmt.Errorf("%w: emulator: %w", backend.ErrDevice, err)
	}
	return gpu.NewDevice(d), nil
}

var opened atomic.Int64

// driver does each piece of work before it returns, which is one way to keep a queue in order.
type driver struct {
	name     string
	options  Option
	compiler compiler
}

// An allocation's bytes are nil once it is freed.
type allocation struct{ bytes []byte }

func (d *driver) Capabilities() gpu.Capabilities {
	return gpu.Capabilities{
		Name:         d.name,
		MemoryBytes:  min(16<<30, math.MaxInt),
		Processors:   1, // so that small arrays make blocks loop
		Float64:      d.options&MetalLimits == 0,
		RuntimeModes: true,
	}
}

func (*driver) Allocate(n int) (gpu.Memory, error) {
	const alignment = 32
	b, err := mem.Alloc(n + alignment)
	if err != nil {
		return nil, err
	}
	b = b[-mem.Address(b)%alignment:][:n]
	for rest := b; len(rest) > 0; {
		rest = rest[copy(rest, garbage):]
	}
	return &allocation{b}, nil
}

var garbage = bytes.Repeat([]byte{0xa5}, 4096)

func (*driver) Free(m gpu.Memory) { m.(*allocation).bytes = nil }

// memoryOf returns the bytes of a region.
func memoryOf(r gpu.Region) ([]byte, error) {
	a, ok := r.Memory.(*allocation)
	if !ok || a.bytes == nil || r.Offset < 0 || r.Bytes < 0 || r.Bytes > len(a.bytes)-r.Offset {
		return nil, fmt.Errorf("%w: emulator: %d bytes at %d are not in allocated memory", backend.ErrDevice, r.Bytes, r.Offset)
	}
	return a.bytes[r.Offset:][:r.Bytes], nil
}

func (*driver) Upload(dst gpu.Region, src []byte) error {
	b, err := memoryOf(dst)
	copy(b, src)
	return err
}

func (*driver) Download(dst []byte, src gpu.Region) error {
	b, err := memoryOf(src)
	copy(dst, b)
	return err
}

func (*driver) Synchronize() error { return nil }
