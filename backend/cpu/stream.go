package cpu

import (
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

// runAt returns the run that starts at element lo, and how much of it comes before hi.
func (s *stream) runAt(lo, hi int) (run, int) {
	l := &s.layout
	last, n := len(l.Shape)-1, hi-lo
	if last > 0 {
		n = min(n, l.Shape[last]-lo%l.Shape[last])
	}
	return run{s.data, l.Position(lo), l.Strides[last]}, n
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
	s.exchange(buf, lo, hi, toBuffer)
	return buf[:(hi-lo)*size]
}

// shortRun is the length below which it is quicker to move runs together, and across rather than along them.
const shortRun = 32

// A direction is the way that elements go between a stream and a buffer.
type direction bool

const toBuffer, fromBuffer direction = false, true

// exchange copies between elements [lo, hi) and the start of buf.
func (s *stream) exchange(buf []byte, lo, hi int, d direction) {
	l, size := &s.layout, s.dtype.Size()
	for first, last := lo, len(l.Shape)-1; lo < hi; {
		far, n := s.runAt(lo, hi)
		near, rows := run{buf, lo - first, 1}, 1
		if last > 0 && n == l.Shape[last] && n < shortRun {
			rows = min((hi-lo)/n, l.Shape[last-1]-lo/n%l.Shape[last-1], blockElems/4)
		}
		farAcross, nearAcross := run{s.data, far.offset, l.Strides[max(last-1, 0)]}, run{buf, near.offset, n}
		switch {
		case rows == 1 && d == toBuffer:
			move(near, far, n, size)
		case rows == 1:
			move(far, near, n, size)
		case d == toBuffer:
			movers[size].rows(nearAcross, farAcross, rows, n, 1, far.stride)
		default:
			movers[size].rows(farAcross, nearAcross, rows, n, far.stride, 1)
		}
		lo += n * rows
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
func (s *stream) write(src []byte, lo, hi int) { s.exchange(src, lo, hi, fromBuffer) }
