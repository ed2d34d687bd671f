package cpu

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A finder finds the first element of each column of a grid that equals its extreme, or is NaN. That gives
// the extreme's position, and the sign of a zero or the bits of a NaN, which the order of a fold loses.
//
// It reads only the segments whose own extreme is the column's.
type finder struct {
	folder
	extremes, partial []byte // of the columns and of their segments, in the folder's type

	values    []byte   // in the stream's type
	positions []uint32 // or nil
}

// findElems is how many elements of narrow rows are compared at a time. More cost more past the match.
const findElems = 256

func (f *finder) find(c *Context) error {
	if nan, zero := classify(f.d, f.extremes); f.positions == nil && !nan && !zero {
		return nil
	}
	f.tile = min(f.inner, blockElems)
	tasks, grain := f.outer*f.tiles(), streamGrain/(min(f.n, foldSegment)*f.tile)
	if tasks <= grain {
		return f.findTasks(c, 0, tasks)
	}
	shared := *f // as in foldSegments
	return c.Parallel(tasks, grain, func(from, to int) error { return shared.findTasks(c, from, to) })
}

// A hunt is the search of one tile.
type hunt struct {
	*finder
	*scratch
	equal, unordered loop

	first, width int    // the tile's first column among all the grid's, and how many it has
	wanted       []byte // its extremes, repeated for as many rows as are compared at a time
	hasNaN       bool
	open         []byte // 1 for each column that is still to be found
	left         int    // how many are
}

func (f *finder) findTasks(c *Context, from, to int) error {
	h := hunt{finder: f, scratch: scratches.Get().(*scratch)}
	defer scratches.Put(h.scratch)
	h.equal = newLoop(backend.Term{Kind: backend.CompareTerm, Accept: dtype.Equal, DType: dtype.Bool}, f.d, f.d, f.d)
	h.unordered = newLoop(backend.Term{Kind: backend.CompareTerm, Accept: unequal, DType: dtype.Bool}, f.d, f.d, f.d)

	size, segments, tiles := f.d.Size(), f.segments(), f.tiles()
	for task := from; task < to; task++ {
		outer, column := task/tiles, task%tiles*f.tile
		h.start(outer*f.inner+column, min(f.tile, f.inner-column))
		for segment := 0; segment < segments && h.left > 0; segment++ {
			if segments > 1 && !h.meets(f.partial[((outer*segments+segment)*f.inner+column)*size:]) {
				continue
			}
			if err := c.Err(); err != nil {
				return err
			}
			h.search(outer*f.n*f.inner+column, segment*foldSegment, min((segment+1)*foldSegment, f.n))
		}
	}
	return nil
}

// flags returns the i'th of some buffers of a block of bytes.
func (h *hunt) flags(i int) []byte { return h.buffer(2)[i*blockElems:][:blockElems] }

// start opens the columns of a tile for which there is something to find.
func (h *hunt) start(first, width int) {
	size := h.d.Size()
	extremes := h.extremes[first*size:][:width*size]
	h.first, h.width, h.open, h.left, h.hasNaN = first, width, h.flags(0)[:width], 0, false
	for i := range h.open {
		nan, zero := classify(h.d, extremes[i*size:][:size])
		h.open[i], h.hasNaN = 0, h.hasNaN || nan
		if nan || zero || h.positions != nil {
			h.open[i] = 1
			h.left++
		}
	}
	if h.left > 0 {
		rows := 1
		if width == h.inner {
			rows = min(max(findElems/width, 1), h.n)
		}
		h.wanted = h.buffer(1)[:rows*len(extremes)]
		repeat(h.wanted, extremes)
	}
}

// classify reports whether any part of some elements is NaN, and whether any is a float zero.
func classify(d dtype.DType, elements []byte) (nan, zero bool) {
	if !d.Is(dtype.Inexact) {
		return false, false
	}
	if d.Part() == dtype.Float32 {
		return classifyParts(mem.As[float32](elements))
	}
	return classifyParts(mem.As[float64](elements))
}

func classifyParts[T float](parts []T) (nan, zero bool) {
	for _, x := range parts {
		nan, zero = nan || x != x, zero || x == 0 //nolint:gocritic // the test for NaN
	}
	return nan, zero
}

// match returns a byte for each of n elements that is 1 if it is what its column wants. Only a column whose
// extreme is NaN has any.
func (h *hunt) match(elements []byte, n int) []byte {
	matches := h.flags(1)[:n]
	h.equal.run(matches, &operands{elements, h.wanted, h.wanted}, n)
	if h.hasNaN {
		h.unordered.run(h.flags(2), &operands{elements, elements, elements}, n)
		apply(backend.BitwiseOr, dtype.Bool, matches, matches, h.flags(2))
	}
	return matches
}

// meets reports whether any of a segment's extremes is that of an open column.
func (h *hunt) meets(partial []byte) bool {
	if size := h.d.Size(); h.width == 1 && !h.hasNaN && !h.d.Is(dtype.Complex) {
		_, zero := classify(h.d, partial[:size])
		_, wantZero := classify(h.d, h.wanted[:size])
		return zero && wantZero || bytes.Equal(partial[:size], h.wanted[:size])
	}
	for i, m := range h.match(partial, h.width) {
		if m&h.open[i] != 0 {
			return true
		}
	}
	return false
}

// search reads rows [from, to) of the tile that starts at an element of the stream, until no column is open.
func (h *hunt) search(first, from, to int) {
	step := len(h.wanted) / (h.width * h.d.Size())
	for row := from; row < to && h.left > 0; row += step {
		lo, n := first+row*h.inner, min(step, to-row)*h.width
		matches := h.match(h.src.readAs(h.d, h.buffer(0), lo, lo+n), n)
		if bytes.IndexByte(matches, 1) < 0 {
			continue
		}
		matches = matches[:divideUp(n, 8)*8]
		clear(matches[n:])
		for at := 0; at < n && h.left > 0; at += 8 {
			for word := binary.LittleEndian.Uint64(matches[at:]); word != 0; word &= word - 1 {
				h.found(lo, row, at+bits.TrailingZeros64(word)/8)
			}
		}
	}
}

// found notes a match at the i'th of the elements that start at a place in the stream, and at a row.
func (h *hunt) found(lo, row, i int) {
	column := i
	if i >= h.width {
		row, column = row+int(uint32(i)/uint32(h.width)), int(uint32(i)%uint32(h.width))
	}
	if h.open[column] == 0 {
		return
	}
	h.open[column] = 0
	h.left--
	result := h.first + column
	if h.positions != nil {
		h.positions[result] = uint32(row)
	}
	if nan, zero := classify(h.d, h.wanted[column*h.d.Size():][:h.d.Size()]); nan || zero {
		h.src.readInto(h.values[result*h.src.dtype.Size():], lo+i, lo+i+1)
	}
}
