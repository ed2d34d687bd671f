package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// A scanner scans the middle axis of a grid in one type.
type scanner struct {
	grid
	dst  stream
	init *stream // of outer by inner elements, or nil
	op   backend.Op
	d    dtype.DType
}

// Scan sets out, which may have any layout, to a scan of in, which may be a formula.
func (c *Context) Scan(out, in backend.View, scan backend.Scan) error {
	s := &scanner{op: scan.Op, d: out.DType}
	if scan.Op == backend.Add || scan.Op == backend.Multiply {
		s.d = backend.Accumulator(out.DType)
	}
	s.outer, s.n, s.inner = backend.Size(in.Shape[:scan.Axis]), in.Shape[scan.Axis], backend.Size(in.Shape[scan.Axis+1:])
	if s.n*s.inner < shortMax && s.outer >= shortMax && !s.sumsShortRows() {
		toFront := func(l backend.Layout) backend.Layout { return l.MoveAxis(scan.Axis, 0) }
		out, in, s.outer, s.inner = out.Arrange(toFront), in.Arrange(toFront), 1, s.outer*s.inner
	}
	s.dst.open(&out, out.Shape)
	s.src.open(&in, in.Shape)
	defer s.src.close()
	if scan.Init != nil {
		s.init = new(streamOf(*scan.Init, scan.Init.Shape))
	}

	switch {
	case s.op != backend.Add:
		return s.scanColumns(c, s.foldColumns)
	case s.d.Part() == dtype.Float32:
		return scanSums[float32](c, s)
	case s.d.Part() == dtype.Float64:
		return scanSums[float64](c, s)
	default:
		return scanSums[int64](c, s)
	}
}

// through sets results [lo, hi), which are at most a block, to f of those elements.
func (s *scanner) through(buf *scratch, lo, hi int, f func(dst, src []byte)) {
	src := s.src.readAs(s.d, buf.buffer(0), lo, hi)
	if dst := s.dst.inPlace(lo, hi); dst != nil && s.d == s.dst.dtype {
		f(dst, src)
		return
	}
	results := buf.buffer(1)[:len(src)]
	if f(results, src); s.d != s.dst.dtype {
		convert(s.dst.dtype, buf.buffer(0), s.d, results)
		results = buf.buffer(0)
	}
	s.dst.write(results, lo, hi)
}

// A columnStep scans whole rows of a tile. The first half of state holds the results so far, unless fresh says
// that there are none. The second half starts as zeros.
type columnStep func(dst, src, state []byte, fresh bool)

// scanColumns scans the tiles of the grid, a block of rows at a time.
func (s *scanner) scanColumns(c *Context, step columnStep) error {
	tile := min(s.inner, blockElems*16/(2*s.d.Size()), blockElems)
	tiles, rows := divideUp(s.inner, tile), 1
	if tiles == 1 {
		rows = blockElems / tile
	}
	return c.withScratch(s.outer*tiles, streamGrain/(s.n*tile), func(buf *scratch, from, to int) error {
		for task := from; task < to; task++ {
			outer, column := task/tiles, task%tiles*tile
			width := min(tile, s.inner-column)
			state, fresh := buf.buffer(2)[:2*width*s.d.Size()], s.init == nil
			clear(state)
			if !fresh {
				copy(state, s.init.readAs(s.d, state, outer*s.inner+column, outer*s.inner+column+width))
			}
			for row := 0; row < s.n; row += rows {
				if err := c.Err(); err != nil {
					return err
				}
				lo := (outer*s.n+row)*s.inner + column
				s.through(buf, lo, lo+min(rows, s.n-row)*width, func(dst, src []byte) { step(dst, src, state, fresh) })
				fresh = false
			}
		}
		return nil
	})
}

// foldColumns is the columnStep of any op.
func (s *scanner) foldColumns(dst, src, state []byte, fresh bool) {
	row := len(state) / 2
	if fresh {
		copy(dst[:row], src)
	} else {
		apply(s.op, s.d, dst[:row], state, src)
	}
	switch scan := loops[s.d].scan; {
	case len(dst) == row:
	case row == s.d.Size() && scan != nil:
		scan(s.op, dst, src)
	case row < simd.MapElems*s.d.Size(): // the Go loops take one element at a time, so each finds the row before done
		loops[s.d].apply(s.op, dst[row:], dst[:len(dst)-row], src[row:])
	default:
		for at := row; at < len(dst); at += row {
			apply(s.op, s.d, dst[at:][:row], dst[at-row:], src[at:])
		}
	}
	copy(state[:row], dst[len(dst)-row:])
}

// scanRow goes on from the first of dst, with any op but Add, and keeps the result so far in a register.
func scanRow[T integer | float](op backend.Op, out, in []byte) {
	dst, src, _ := typed[T](out, in, in)
	result := dst[0]
	for i := 1; i < len(dst); i++ {
		if op == backend.Multiply {
			result *= src[i]
		} else if beats(op, src[i], result) {
			result = src[i]
		}
		dst[i] = result
	}
}
