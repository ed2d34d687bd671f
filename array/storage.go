package array

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/internal/mem"
)

// A storage is memory that an evaluation holds, on the host or on a GPU.
type storage struct {
	buffer backend.Buffer
	block  *mem.Block  // host memory that is to be recycled
	device *gpu.Device // whose allocation is to be recycled
}

// allocate gets memory on a GPU, or on the host if device is nil. Host memory that is to be kept is of
// exactly the size.
func (s *storage) allocate(device *gpu.Device, bytes int, keep bool) (err error) {
	switch {
	case device != nil:
		if s.buffer.Allocation, err = device.Allocate(bytes); err == nil {
			s.device = device
		}
	case keep:
		s.buffer.Bytes, err = mem.Alloc(bytes)
	default:
		if s.block, err = mem.Get(bytes); err == nil {
			s.buffer.Bytes = s.block.Bytes
		}
	}
	return err
}

// recycle gives the memory back, unless it has been kept.
func (s *storage) recycle() {
	if s.block != nil {
		mem.Put(s.block)
		s.block = nil
	}
	if s.device != nil {
		s.device.Free(s.buffer.Allocation)
		s.device = nil
	}
}

// keep leaves the memory to the garbage collector, and returns a buffer of it that outlives s.
func (s *storage) keep() *backend.Buffer {
	if s.device != nil {
		s.device.Keep(s.buffer.Allocation)
	}
	s.block, s.device = nil, nil
	return &backend.Buffer{Bytes: s.buffer.Bytes, Allocation: s.buffer.Allocation, Frozen: true}
}

// gpuOf returns the GPU that a view is on, or nil.
func gpuOf(v *backend.View) *gpu.Device {
	if v.Buffer.Allocation == nil {
		return nil
	}
	device, _ := v.Buffer.Allocation.Device.(*gpu.Device)
	return device
}

// temporary returns storage that lasts until the end of the current step.
func (e *evaluation) temporary() *storage {
	e.temporaries = append(e.temporaries, new(storage))
	return e.temporaries[len(e.temporaries)-1]
}

func (e *evaluation) dropTemporaries() {
	for _, s := range e.temporaries {
		s.recycle()
	}
	e.temporaries = emptied(e.temporaries)
	e.dropFormulas()
}

// pack returns a row-major copy of v, in a temporary on a GPU, or on the host if device is nil.
func (e *evaluation) pack(device *gpu.Device, v backend.View) (backend.View, error) {
	return e.packInto(e.temporary(), device, v, false)
}

func (e *evaluation) packInto(s *storage, device *gpu.Device, v backend.View, keep bool) (backend.View, error) {
	dst := backend.View{Buffer: &s.buffer, DType: v.DType, Layout: backend.RowMajor(v.Shape)}
	if err := s.allocate(device, v.Spec().Bytes(), keep); err != nil {
		return dst, err
	}
	return dst, e.copy(dst, v)
}

// move returns a copy of v on another device. Axes that are broadcast stay so, and take no memory.
func (e *evaluation) move(s *storage, device *gpu.Device, v backend.View, keep bool) (backend.View, error) {
	shape := v.Shape
	v.Layout = v.Unbroadcast()
	moved, err := e.packInto(s, device, v, keep)
	moved.Layout = moved.BroadcastTo(shape)
	moved.Shape = shape
	return moved, err
}

// copy stores the elements of src in the row-major dst, wherever the two are.
func (e *evaluation) copy(dst, src backend.View) (err error) {
	to, from := gpuOf(&dst), gpuOf(&src)
	switch {
	case src.Size() == 0:
		return nil
	case to == nil && from == nil:
		return e.cpu.Copy(dst, src)
	case to == from:
		_, err := to.Run(func(g *gpu.Context) error { return g.Copy(dst, src) })
		return err
	case to != nil && from != nil:
		src, err = e.pack(nil, src)
	case !src.IsRowMajor():
		src, err = e.pack(from, src)
	}
	if err != nil {
		return err
	}
	if to != nil {
		return to.Upload(gpu.RegionOf(dst), src.Bytes())
	}
	if err := e.checkFaults(); err != nil {
		return err
	}
	return from.Download(dst.Bytes(), gpu.RegionOf(src))
}
