package cpu

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/internal/mem"
)

// rowSegment is how much of a row stays in the first-level cache for a second look.
const rowSegment = 4096

// A rowFinder finds the first NaN, or else the first extreme, of each row of a grid whose inner axis is 1, with a
// vector loop that does all of that while a row is in the cache.
type rowFinder struct {
	grid
	loop simd.Extremes
}

// find stores the extremes, and unless positions is nil, where they are.
func (f *rowFinder) find(c *Context, values []byte, positions []uint32) error {
	switch grain := streamGrain / f.n; {
	case f.n > rowSegment:
		return findInLong(c, *f, values, positions)
	case f.outer <= grain:
		return f.findInShort(values, positions, 0, f.outer)
	default:
		shared := *f // as in foldSegments
		return c.Parallel(f.outer, grain, func(from, to int) error { return shared.findInShort(values, positions, from, to) })
	}
}

// withRoom calls use with memory for a segment, if the stream needs any.
func (f *rowFinder) withRoom(use func(buf []byte)) error {
	if f.src.isPacked() {
		use(nil)
		return nil
	}
	block, err := mem.Get(rowSegment * f.src.dtype.Size())
	if err == nil {
		defer mem.Put(block)
		use(block.Bytes)
	}
	return err
}

func (f *rowFinder) findInShort(values []byte, positions []uint32, from, to int) error {
	return f.withRoom(func(buf []byte) {
		for row, step := from, rowSegment/f.n; row < to; row += step {
			var at *uint32
			if positions != nil {
				at = &positions[row]
			}
			rows := min(step, to-row)
			f.loop(&values[row*f.src.dtype.Size()], at, &f.src.read(buf, row*f.n, (row+rows)*f.n)[0], f.n, rows)
		}
	})
}

// findInLong finds the extreme of each segment, then the first extreme of those, and then looks in that segment again.
// A segment that would be too short for the loop, or past the end, starts earlier.
func findInLong(c *Context, f rowFinder, values []byte, positions []uint32) error {
	size, segments := f.src.dtype.Size(), max(divideUp(f.n, rowSegment), simd.ExtremesMin)
	partial, err := mem.Get(f.outer * segments * size)
	if err != nil {
		return err
	}
	defer mem.Put(partial)
	look := func(buf []byte, value *byte, position *uint32, row, segment int) (start int) {
		start = min(segment*rowSegment, f.n-simd.ExtremesMin)
		n := min(rowSegment, f.n-start)
		f.loop(value, position, &f.src.read(buf, row*f.n+start, row*f.n+start+n)[0], n, 1)
		return start
	}

	if err := c.Parallel(f.outer*segments, streamGrain/rowSegment, func(from, to int) error {
		return f.withRoom(func(buf []byte) {
			for task := from; task < to; task++ {
				look(buf, &partial.Bytes[task*size], nil, task/segments, task%segments)
			}
		})
	}); err != nil {
		return err
	}
	upper := rowFinder{grid{packedStream(f.src.dtype, partial.Bytes), f.outer, segments, 1}, f.loop}
	if err := upper.find(c, values, positions); err != nil || positions == nil {
		return err
	}
	return c.Parallel(f.outer, streamGrain/rowSegment, func(from, to int) error {
		return f.withRoom(func(buf []byte) {
			for row := from; row < to; row++ {
				start := look(buf, &values[row*size], &positions[row], row, int(positions[row]))
				positions[row] += uint32(start)
			}
		})
	})
}
