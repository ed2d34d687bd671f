package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Scatter folds updates into out at the indices along an axis, which are checked as Gather checks them, even if
// out is empty. Updates has out's shape, with that of indices in place of the axis. Op is Add, Minimum, Maximum,
// or 0 to replace. Updates of one element take effect in row-major order.
func (c *Context) Scatter(out, indices, updates backend.View, axis int, op backend.Op) error {
	length := out.Shape[axis]
	if out.Size() == 0 || updates.Size() == 0 {
		return c.checkIndices(indices, -length, length, "index", nil)
	}
	s := scatterer{
		grid:    grid{streamOf(updates, updates.Shape), backend.Size(out.Shape[:axis]), indices.Size(), backend.Size(out.Shape[axis+1:])},
		indices: streamOf(indices, indices.Shape), length: length, op: op, d: out.DType,
	}
	if op == backend.Add && s.d.Is(dtype.Inexact) {
		s.d = dtype.Promote(s.d, dtype.Float64)
	}
	if s.d == out.DType {
		return s.scatter(c, out.Bytes())
	}

	wide, err := mem.Get(out.Size() * s.d.Size())
	if err != nil {
		return err
	}
	defer mem.Put(wide)
	convert(s.d, wide.Bytes, out.DType, out.Bytes())
	if err := s.scatter(c, wide.Bytes); err != nil {
		return err
	}
	// A part that was NaN keeps its bits, which the round trip would not.
	parts := func(b []byte, d dtype.DType) backend.View {
		return backend.View{Buffer: &backend.Buffer{Bytes: b}, DType: d.Part(), Layout: backend.RowMajor([]int{len(b) / d.Part().Size()})}
	}
	out, sums := parts(out.Bytes(), out.DType), parts(wide.Bytes, s.d)
	const before, after, isNaN, rounded = 0, 1, backend.MaxInputs, backend.MaxInputs + 1
	return c.Compute(out, &backend.Formula{Inputs: []backend.View{out, sums}, Terms: []backend.Term{
		{Kind: backend.CompareTerm, Accept: unequal, DType: dtype.Bool, Args: [...]uint8{before, before, before}},
		{Kind: backend.ConvertTerm, DType: out.DType, Args: [...]uint8{after, after, after}},
		{Kind: backend.WhereTerm, DType: out.DType, Args: [...]uint8{isNaN, before, rounded}},
	}})
}

// A scatterer folds a grid of updates, in one type, into rows of the given length.
type scatterer struct {
	grid
	indices stream
	length  int
	op      backend.Op
	d       dtype.DType

	constant []byte // a block of the updates, if they are all the same, as a count's are
}

func (s *scatterer) scatter(c *Context, dst []byte) error {
	slab := len(dst) / s.outer
	if s.src.isConstant() {
		buf := scratches.Get().(*scratch)
		defer scratches.Put(buf)
		s.constant = s.src.readAs(s.d, buf.buffer(0), 0, min(s.n*s.inner, blockElems))
	}
	return c.withScratch(s.outer, gatherGrain/(s.n*s.inner), func(buf *scratch, from, to int) error {
		for outer := from; outer < to; outer++ {
			for lo, rows := 0, min(max(gatherGrain/s.inner, 1), blockElems); lo < s.n; lo += rows {
				if err := c.Err(); err != nil {
					return err
				}
				if err := s.scatterBlock(buf, dst[outer*slab:][:slab], outer*s.n, lo, min(lo+rows, s.n)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// scatterBlock applies rows [lo, hi) of the slab of updates that starts at a row.
func (s *scatterer) scatterBlock(buf *scratch, dst []byte, first, lo, hi int) error {
	loop := loops[s.d].scatter
	// Half floats and complex numbers have no loop for extremes, and half floats are added in a wider type.
	single := s.inner == 1 && (s.op == 0 || s.op == backend.Add || s.d.Is(dtype.Real) && backend.Accumulator(s.d) == s.d)
	if single {
		narrow, wide := s.indices.readPlain(buf.buffer(0), lo, hi, s.length)
		if lo += loop(s.op, dst, narrow, wide, s.updates(buf, first+lo, first+hi)); lo == hi {
			return nil
		}
	}
	indices, err := s.indices.readIndices(buf, lo, hi, -s.length, s.length, "index")
	if err != nil {
		return err
	}
	if single {
		loop(s.op, dst, nil, mem.As[uint64](indices), s.updates(buf, first+lo, first+hi))
		return nil
	}
	size := s.d.Size()
	for i, index := range indices {
		for column, start := 0, (first+lo+i)*s.inner; column < s.inner; column += blockElems {
			updates := s.updates(buf, start+column, start+min(column+blockElems, s.inner))
			if elements := dst[(int(index)*s.inner+column)*size:][:len(updates)]; s.op == 0 {
				copy(elements, updates)
			} else {
				apply(s.op, s.d, elements, elements, updates)
			}
		}
	}
	return nil
}

// updates returns up to a block of them.
func (s *scatterer) updates(buf *scratch, lo, hi int) []byte {
	if s.constant != nil {
		return s.constant[:(hi-lo)*s.d.Size()]
	}
	return s.src.readAs(s.d, buf.buffer(2), lo, hi)
}

// The functions below apply updates to single elements, at whichever indices are not nil. They stop at one that is out
// of range, and return how many they have applied.

func scatterElements[T integer | float](op backend.Op, dst []byte, narrow []uint32, wide []uint64, updates []byte) int {
	if narrow != nil {
		return scatterAt(op, mem.As[T](dst), narrow, mem.As[T](updates))
	}
	return scatterAt(op, mem.As[T](dst), wide, mem.As[T](updates))
}

func scatterBools(op backend.Op, dst []byte, narrow []uint32, wide []uint64, updates []byte) int {
	if op == backend.Add {
		op = backend.Maximum
	}
	return scatterElements[uint8](op, dst, narrow, wide, updates)
}

// scatterComplex only adds and replaces.
func scatterComplex[T complex64 | complex128](op backend.Op, dst []byte, narrow []uint32, wide []uint64, updates []byte) int {
	if narrow != nil {
		return addOrReplace(op, mem.As[T](dst), narrow, mem.As[T](updates))
	}
	return addOrReplace(op, mem.As[T](dst), wide, mem.As[T](updates))
}

func addOrReplace[T integer | float | complex64 | complex128, I uint32 | uint64](op backend.Op, dst []T, indices []I, updates []T) (n int) {
	updates = updates[:len(indices)]
	if op == backend.Add {
		for ; n < len(indices) && uint64(indices[n]) < uint64(len(dst)); n++ {
			dst[indices[n]] += updates[n]
		}
		return n
	}
	for ; n < len(indices) && uint64(indices[n]) < uint64(len(dst)); n++ {
		dst[indices[n]] = updates[n]
	}
	return n
}

func scatterAt[T integer | float, I uint32 | uint64](op backend.Op, dst []T, indices []I, updates []T) (n int) {
	if op != backend.Minimum && op != backend.Maximum {
		return addOrReplace(op, dst, indices, updates)
	}
	for updates = updates[:len(indices)]; n < len(indices) && uint64(indices[n]) < uint64(len(dst)); n++ {
		if y := updates[n]; beats(op, y, dst[indices[n]]) {
			dst[indices[n]] = y
		}
	}
	return n
}
