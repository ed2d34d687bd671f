package cpu

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// gatherGrain is the number of elements in a piece of work in which each may miss the cache.
const gatherGrain = 32 << 10

// Gather looks up elements along an axis. Both starts and indices broadcast to out's shape. Each element of out
// is the one that lies its index along the axis from its start. Indices are checked even if out is empty.
func (c *Context) Gather(out, starts, indices backend.View, l backend.Lookup) error {
	switch {
	case out.Size() == 0 && l.Bounds == backend.Checked:
		return c.checkIndices(indices, -l.Length, l.Length, "index", nil)
	case out.Size() == 0:
		return nil
	case l.Length == 0 && l.Bounds == backend.Filled:
		repeat(out.Bytes(), l.Fill.Bytes())
		return nil
	}
	shape := out.Shape
	starts.Layout, indices.Layout = starts.BroadcastTo(shape), indices.BroadcastTo(shape)

	g := gatherer{Lookup: l, dst: out.Bytes(), size: out.DType.Size(), width: 1}
	if last := len(shape) - 1; last >= 0 && indices.Strides[last] == 0 {
		g.width, g.widthStride = shape[last], starts.Strides[last]
		shape, starts.Layout, indices.Layout = shape[:last], starts.Without(last), indices.Without(last)
	}
	g.origins, g.indices = streamOf(starts, shape), streamOf(indices, shape)
	return c.withScratch(backend.Size(shape), gatherGrain/g.width, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			if err := g.gather(s, lo, min(lo+blockElems, to)); err != nil {
				return err
			}
		}
		return nil
	})
}

// A gatherer copies a run for each index. The run is one element, unless the index is the same all along the
// last axis.
type gatherer struct {
	backend.Lookup
	dst                      []byte
	origins, indices         stream
	size, width, widthStride int
}

func (g *gatherer) gather(s *scratch, lo, hi int) error {
	if g.width == 1 && g.origins.isConstant() && g.Length > 0 {
		table := run{g.origins.data, g.origins.layout.Offset, g.Stride}
		narrow, wide := g.indices.readPlain(s.buffer(0), lo, hi, g.Length)
		if lo += movers[g.size].lookUp(g.dst[lo*g.size:], table, g.Length, narrow, wide); lo == hi {
			return nil
		}
	}

	positions, outside, err := g.readIndices(s, lo, hi)
	if err != nil {
		return err
	}
	for rest := positions; len(rest) > 0; {
		r, n := g.origins.runAt(hi-len(rest), hi)
		for i, index := range rest[:n] {
			rest[i] = int64(r.offset+i*r.stride) + index*int64(g.Stride)
		}
		rest = rest[n:]
	}
	if g.width == 1 {
		movers[g.size].pick(run{g.dst, lo, 1}, packed(g.origins.data), positions)
	} else {
		for i, position := range positions {
			move(run{g.dst, (lo + i) * g.width, 1}, run{g.origins.data, int(position), g.widthStride}, g.width, g.size)
		}
	}
	switch {
	case g.Bounds != backend.Filled:
	case g.width == 1:
		movers[g.size].put(g.dst[lo*g.size:], outside, g.Fill.Bytes())
	default:
		for _, i := range outside {
			repeat(g.dst[(lo+int(i))*g.width*g.size:][:g.width*g.size], g.Fill.Bytes())
		}
	}
	return nil
}

// readIndices returns a block of indices, brought into range, and the places of those that were outside it.
func (g *gatherer) readIndices(s *scratch, lo, hi int) (indices []int64, outside []uint16, err error) {
	if g.Bounds == backend.Checked {
		indices, err = g.indices.readIndices(s, lo, hi, -g.Length, g.Length, "index")
		return indices, nil, err
	}
	indices, outside = g.indices.readWide(s, lo, hi), mem.As[uint16](s.buffer(2))
	n, last, unsigned := 0, int64(g.Length-1), g.indices.dtype.Is(dtype.Unsigned)
	for i, index := range indices {
		if unsigned {
			index = int64(min(uint64(index), math.MaxInt64))
		}
		outside[n], indices[i] = uint16(i), min(max(index, 0), last)
		n += int(simd.Bit(indices[i] != index))
	}
	return indices, outside[:n], nil
}
