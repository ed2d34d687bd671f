package cpu

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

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

// readPlain returns up to a block of indices as they are stored, in one of its results, if they are of a type in which
// any that is negative reads as at least length. Otherwise it returns none.
func (s *stream) readPlain(buf []byte, lo, hi, length int) (narrow []uint32, wide []uint64) {
	switch {
	case s.dtype == dtype.Uint32 || s.dtype == dtype.Int32 && length <= math.MaxInt32:
		return mem.As[uint32](s.read(buf, lo, hi)), nil
	case s.dtype.Size() == 8:
		return nil, mem.As[uint64](s.read(buf, lo, hi))
	default:
		return nil, nil
	}
}

// readWide returns up to a block of integer elements in buf's second buffer. A huge Uint64 wraps.
func (s *stream) readWide(buf *scratch, lo, hi int) []int64 {
	convert(dtype.Int64, buf.buffer(1), s.dtype, s.read(buf.buffer(0), lo, hi))
	return mem.As[int64](buf.buffer(1))[:hi-lo]
}

// readIndices is readWide for indices, of which the negative ones count from the end. It is an error for any to
// be outside [least, length).
func (s *stream) readIndices(buf *scratch, lo, hi, least, length int, what string) ([]int64, error) {
	indices := s.readWide(buf, lo, hi)
	if s.dtype.Is(dtype.Unsigned) {
		least = 0
	}
	for i, index := range indices {
		if uint64(index-int64(least)) >= uint64(length)-uint64(least) {
			return nil, backend.BadIndex(what, dtype.ValueOf(index).Convert(s.dtype), length)
		}
		indices[i] = index + int64(length)&(index>>63)
	}
	return indices, nil
}
