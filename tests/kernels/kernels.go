// Package kernels lists Ordo's GPU kernels, for tests that compile them without running them.
package kernels

import (
	"errors"
	"maps"
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// Sources returns the source of each kernel, as a driver with the given capabilities receives it: once for
// every type that it takes, and for a sample of the pairs of types.
func Sources(caps gpu.Capabilities) ([]string, error) {
	caps.MemoryBytes, caps.Processors = max(caps.MemoryBytes, 1<<30), max(caps.Processors, 1)
	r := &recorder{caps: caps, sources: map[string]bool{}}
	device := gpu.NewDevice(r)
	all := dtype.All()
	for i, d := range all {
		for _, a := range graphs(device, d, all[(7*i+3)%len(all)]) {
			if errors.Is(a.Err(), backend.ErrDType) {
				continue
			}
			if err := array.Eval(a); err != nil {
				return nil, err
			}
		}
	}
	return slices.Sorted(maps.Keys(r.sources)), nil
}

// A family returns arrays that use each of its kernels on the type of x, where that is valid. The type of y
// is another. Both are vectors on the device, long enough for every kernel's longest path.
type family func(x, y *array.Array) []*array.Array

// families is filled in by this package's other files.
var families []family

func graphs(device array.Device, d, other dtype.DType) []*array.Array {
	const long = 1 << 17
	x, y := ops.Zeros(d, long).To(device), ops.Zeros(other, long).To(device)
	var all []*array.Array
	for _, f := range families {
		all = append(all, f(x, y)...)
	}
	return all
}

// A recorder is a driver that notes what it is asked to compile, and does nothing else.
type recorder struct {
	caps    gpu.Capabilities
	sources map[string]bool
}

func (r *recorder) Compile(source string) (gpu.Program, error) {
	r.sources[source] = true
	return source, nil
}

func (r *recorder) Capabilities() gpu.Capabilities     { return r.caps }
func (*recorder) Allocate(int) (gpu.Memory, error)     { return new(int), nil }
func (*recorder) Free(gpu.Memory)                      {}
func (*recorder) Upload(gpu.Region, []byte) error      { return nil }
func (*recorder) Download([]byte, gpu.Region) error    { return nil }
func (*recorder) Launch(gpu.Program, gpu.Launch) error { return nil }
func (*recorder) Synchronize() error                   { return nil }
