package cpu

import (
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/internal/mem"
)

// Copy stores the elements of in, in row-major order, as the elements of out. The two have one type and
// one size, and out too may have any layout. In may be a formula.
func (c *Context) Copy(out, in backend.View) error {
	if out.Size() == 0 {
		return nil
	}
	if last := len(out.Shape) - 1; last > 0 && out.Shape[last] > 2*panelElems && slices.Equal(out.Shape, in.Shape) && (isTransposed(out) || isTransposed(in)) {
		return c.copyPanels(out, in)
	}
	src := streamOf(in, in.Shape)
	defer src.close()
	return c.transfer(streamOf(out, out.Shape), src, out.Size())
}

// panelElems is how many columns of a transposed matrix are read at a time. Each has a cache line and a page of its
// own, which must last until the next row needs them, but fewer leave the result's runs too short to prefetch.
const panelElems = 512

// isTransposed reports whether v, or an input of its formula, has neighbors in memory along its last axis but one.
func isTransposed(v backend.View) bool {
	if v.Formula != nil {
		return slices.ContainsFunc(v.Formula.Inputs, isTransposed)
	}
	last, size := len(v.Shape)-1, v.DType.Size()
	bytesApart := func(axis int) int { return max(v.Strides[axis], -v.Strides[axis]) * size }
	return last > 0 && v.Shape[last] > 1 && v.Shape[last-1] > 1 && bytesApart(last) >= simd.LineBytes && bytesApart(last-1) < simd.LineBytes
}

func (c *Context) copyPanels(out, in backend.View) error {
	last := len(out.Shape) - 1
	columns := out.Shape[last]
	return c.Parallel(divideUp(columns, panelElems), streamGrain/(out.Size()/columns*panelElems), func(from, to int) (err error) {
		for lo := from * panelElems; lo < to*panelElems && err == nil; lo += panelElems {
			panel := func(l backend.Layout) backend.Layout { return l.Cut(last, lo, min(lo+panelElems, columns)) }
			err = c.Copy(out.Arrange(panel), in.Arrange(panel))
		}
		return err
	})
}

// Compute sets out, which may have any layout, to the elements of a formula.
func (c *Context) Compute(out backend.View, f *backend.Formula) error {
	n := out.Size()
	if n == 0 || n > streamGrain/4 || !out.IsRowMajor() {
		return c.Copy(out, backend.View{DType: out.DType, Layout: backend.Layout{Shape: out.Shape}, Formula: f})
	}
	p := compile(f, out.Shape)
	defer p.close()
	p.run(out.Bytes(), 0, n) // which needs no closure for threads
	return nil
}

// stored returns v if it is row-major, and otherwise its elements in new memory.
func (c *Context) stored(v backend.View) (backend.View, error) {
	if v.Formula == nil && v.IsRowMajor() {
		return v, nil
	}
	bytes, err := mem.Alloc(v.Spec().Bytes())
	if err != nil {
		return v, err
	}
	out := backend.View{Buffer: &backend.Buffer{Bytes: bytes}, DType: v.DType, Layout: backend.RowMajor(v.Shape)}
	return out, c.Copy(out, v)
}

// Require fails with problem's error unless the 0-d Bool ok is true.
func (*Context) Require(ok backend.View, problem func() error) error {
	if ok.Bytes()[0] == 0 {
		return problem()
	}
	return nil
}

// transfer copies the first n elements of a stream.
func (c *Context) transfer(dst, src stream, n int) error {
	return c.withScratch(n, streamGrain, func(s *scratch, from, to int) error {
		switch {
		case src.isPacked():
			dst.write(src.inPlace(from, to), from, to)
		case dst.isPacked():
			src.readInto(dst.inPlace(from, to), from, to)
		default:
			for lo := from; lo < to; lo += blockElems {
				hi := min(lo+blockElems, to)
				dst.write(src.read(s.buffer(0), lo, hi), lo, hi)
			}
		}
		return nil
	})
}
