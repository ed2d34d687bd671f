package cpu

import (
	"iter"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// A stream is a view seen as one list of elements in row-major order. Kernels read a block of it at a
// time, so that their loops see only adjacent elements, whatever the layout.
type stream struct {
	data   []byte
	dtype  dtype.DType
	layout backend.Layout // collapsed

	program *program // which computes the elements, if they are not in memory
}

// The parts of the layout of a stream that is one run. Its length is never read.
var endless, adjacent, repeated = []int{math.MaxInt}, []int{1}, []int{0}

// open makes s the stream of v broadcast to a shape that is not empty. If v may be a formula, s must be closed.
func (s *stream) open(v *backend.View, shape []int) {
	if s.dtype = v.DType; v.Formula != nil {
		s.program = compile(v.Formula, shape)
		return
	}
	s.data = v.Buffer.Bytes
	switch size := backend.Size(v.Shape); {
	case size == backend.Size(shape) && v.IsRowMajor():
		s.layout = backend.Layout{Shape: endless, Strides: adjacent, Offset: v.Offset}
	case size == 1:
		s.layout = backend.Layout{Shape: endless, Strides: repeated, Offset: v.Offset}
	default:
		s.layout = v.BroadcastTo(shape).Collapse()
	}
}

func (s *stream) close() {
	if s.program != nil {
		s.program.close()
	}
}

// packedStream returns the stream of the elements in b.
func packedStream(d dtype.DType, b []byte) stream {
	return stream{data: b, dtype: d, layout: backend.Layout{Shape: endless, Strides: adjacent}}
}

func streamOf(v backend.View, shape []int) (s stream) {
	s.open(&v, shape)
	return s
}

// isPacked reports whether the elements are adjacent in memory.
func (s *stream) isPacked() bool { return len(s.layout.Shape) == 1 && s.layout.Strides[0] == 1 }

// isConstant reports whether the elements are all the same one.
func (s *stream) isConstant() bool { return len(s.layout.Shape) == 1 && s.layout.Strides[0] == 0 }

// runs yields the runs that make up elements [lo, hi), each with its length.
func (s *stream) runs(lo, hi int) iter.Seq2[run, int] {
	return func(yield func(run, int) bool) {
		l := &s.layout
		last := len(l.Shape) - 1
		r := run{s.data, l.Position(lo), l.Strides[last]}
		if last == 0 {
			yield(r, hi-lo)
			return
		}
		// Step along the last two axes, and divide only when they wrap.
		columns, rows := l.Shape[last], l.Shape[last-1]
		column, row := lo%columns, lo/columns%rows
		for {
			n := min(columns-column, hi-lo)
			if lo += n; !yield(r, n) || lo == hi {
				return
			}
			if row++; row < rows {
				r.offset += l.Strides[last-1] - column*r.stride
			} else {
				r.offset, row = l.Position(lo), 0
			}
			column = 0
		}
	}
}

// inPlace returns the memory of elements [lo, hi) if they are adjacent, and otherwise nil.
func (s *stream) inPlace(lo, hi int) []byte {
	l, size := &s.layout, s.dtype.Size()
	switch last := len(l.Shape) - 1; {
	case last < 0 || l.Strides[last] != 1:
		return nil
	case last == 0:
		return s.data[(l.Offset+lo)*size : (l.Offset+hi)*size]
	case lo%l.Shape[last]+hi-lo > l.Shape[last]:
		return nil
	default:
		return s.data[l.Position(lo)*size:][:(hi-lo)*size]
	}
}

// read returns elements [lo, hi): in place if they are adjacent, and otherwise in buf.
func (s *stream) read(buf []byte, lo, hi int) []byte {
	if b := s.inPlace(lo, hi); b != nil {
		return b
	}
	size := s.dtype.Size()
	if s.program != nil {
		s.program.run(buf, lo, hi)
		return buf[:(hi-lo)*size]
	}
	s.transfer(buf, lo, hi, false)
	return buf[:(hi-lo)*size]
}

// shortRun is the length below which it is quicker to move runs together, and across rather than along them.
const shortRun = 32

// transfer copies elements [lo, hi) to the start of buf, or back.
func (s *stream) transfer(buf []byte, lo, hi int, back bool) {
	l, size, near := &s.layout, s.dtype.Size(), packed(buf)
	for last := len(l.Shape) - 1; lo < hi; {
		far, n := run{s.data, l.Position(lo), l.Strides[last]}, hi-lo
		if last > 0 {
			columns := l.Shape[last]
			if n = min(n, columns-lo%columns); n == columns && columns < shortRun {
				rows := min((hi-lo)/columns, l.Shape[last-1]-lo/columns%l.Shape[last-1], blockElems/4)
				across, farAcross := run{buf, near.offset, columns}, run{s.data, far.offset, l.Strides[last-1]}
				if n *= rows; back {
					movers[size](farAcross, across, rows, columns, far.stride, 1)
				} else {
					movers[size](across, farAcross, rows, columns, 1, far.stride)
				}
				lo, near.offset = lo+n, near.offset+n
				continue
			}
		}
		if back {
			move(far, near, n, size)
		} else {
			move(near, far, n, size)
		}
		lo, near.offset = lo+n, near.offset+n
	}
}

// readInto stores elements [lo, hi) at the start of dst.
func (s *stream) readInto(dst []byte, lo, hi int) {
	if src := s.read(dst, lo, hi); &src[0] != &dst[0] {
		copy(dst, src)
	}
}

// readAs is read for elements that are converted to type d.
func (s *stream) readAs(d dtype.DType, buf []byte, lo, hi int) []byte {
	if d == s.dtype {
		return s.read(buf, lo, hi)
	}
	if src := s.inPlace(lo, hi); src != nil {
		convert(d, buf, s.dtype, src)
		return buf[:(hi-lo)*d.Size()]
	}
	raw := scratches.Get().(*scratch)
	defer scratches.Put(raw)
	for at := lo; at < hi; at += blockElems {
		convert(d, buf[(at-lo)*d.Size():], s.dtype, s.read(raw.buffer(0), at, min(at+blockElems, hi)))
	}
	return buf[:(hi-lo)*d.Size()]
}

// write stores src as elements [lo, hi).
func (s *stream) write(src []byte, lo, hi int) { s.transfer(src, lo, hi, true) }
