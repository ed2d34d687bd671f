package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// gatherGrain is the number of elements in a piece of work in which each may miss the cache.
const gatherGrain = 32 << 10

// Gather looks up elements along an axis of the given length and stride. Both starts and indices
// broadcast to out's shape. Each element of out is the one that lies its index along the axis from its
// start. An index outside [-length, length) is an error, and a negative one counts from the end.
// The indices are checked even if out is empty.
func (c *Context) Gather(out, starts, indices backend.View, l backend.Lookup) error {
	length, stride := l.Length, l.Stride
	if out.Size() == 0 {
		return c.checkIndices(indices, -length, length, "index", nil)
	}
	shape := out.Shape
	starts.Layout, indices.Layout = starts.BroadcastTo(shape), indices.BroadcastTo(shape)

	// If the index is the same all along the last axis, it picks a whole run.
	width, widthStride := 1, 0
	if last := len(shape) - 1; last >= 0 && indices.Strides[last] == 0 {
		width, widthStride = shape[last], starts.Strides[last]
		shape, starts.Layout, indices.Layout = shape[:last], starts.Without(last), indices.Without(last)
	}

	dst, size := out.Bytes(), out.DType.Size()
	origins, picks := streamOf(starts, shape), streamOf(indices, shape)
	return c.withScratch(backend.Size(shape), gatherGrain/width, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			hi := min(lo+blockElems, to)
			positions, err := picks.readIndices(s, lo, hi, -length, length, "index")
			if err != nil {
				return err
			}
			rest := positions
			for r, n := range origins.runs(lo, hi) {
				for i, index := range rest[:n] {
					rest[i] = int64(r.offset+i*r.stride) + (index+int64(length)&(index>>63))*int64(stride)
				}
				rest = rest[n:]
			}
			if width == 1 {
				pick(run{dst, lo, 1}, packed(origins.data), positions, size)
				continue
			}
			for i, position := range positions {
				move(run{dst, (lo + i) * width, 1}, run{origins.data, int(position), widthStride}, width, size)
			}
		}
		return nil
	})
}

// checkIndices returns an error if any element of v is outside [least, length). Unless dst is nil, it
// stores the elements there.
func (c *Context) checkIndices(v backend.View, least, length int, what string, dst []uint32) error {
	if v.Size() == 0 {
		return nil
	}
	src := streamOf(v, v.Shape)
	return c.withScratch(v.Size(), streamGrain, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			indices, err := src.readIndices(s, lo, min(lo+blockElems, to), least, length, what)
			if err != nil {
				return err
			}
			if dst != nil {
				dtype.Convert(dtype.Uint32, mem.As[byte](dst[lo:]), dtype.Int64, mem.As[byte](indices))
			}
		}
		return nil
	})
}

// readIndices returns up to a block of integer elements in one of buf's buffers, or an error if any is
// outside [least, length).
func (s *stream) readIndices(buf *scratch, lo, hi, least, length int, what string) ([]int64, error) {
	raw, indices := s.read(buf.buffer(0), lo, hi), mem.As[int64](buf.buffer(1))[:hi-lo]
	dtype.Convert(dtype.Int64, mem.As[byte](indices), s.dtype, raw)
	if s.dtype.Is(dtype.Unsigned) {
		least = 0 // a huge index has wrapped
	}
	for i, index := range indices {
		if index < int64(least) || index >= int64(length) {
			return nil, backend.BadIndex(what, dtype.Load(s.dtype, raw[i*s.dtype.Size():]), length)
		}
	}
	return indices, nil
}
