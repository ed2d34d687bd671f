package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Copy stores the elements of in, in row-major order, as the elements of out. The two have one type and
// one size, and out too may have any layout.
func (c *Context) Copy(out, in backend.View) error {
	if out.Size() == 0 {
		return nil
	}
	return c.transfer(streamOf(out, out.Shape), streamOf(in, in.Shape), out.Size())
}

// Compute sets out, which may have any layout, to the elements of a formula.
func (c *Context) Compute(out backend.View, f *backend.Formula) error {
	n := out.Size()
	if n == 0 {
		return nil
	}
	p := compile(f, out.Shape)
	defer p.close()
	if n <= streamGrain && out.IsRowMajor() { // which needs no closure for threads
		p.run(out.Bytes(), 0, n)
		return nil
	}
	return c.transfer(streamOf(out, out.Shape), stream{dtype: out.DType, program: p}, n)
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
	src := streamOf(v, v.Shape)
	defer src.close()
	return out, c.transfer(packedStream(v.DType, bytes), src, v.Size())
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

// Ramp sets element i of the vector out to first + i*step, except that the last is last. The three
// are 0-d, and all Int64, Uint64 or Float64, in which the sum is taken before it is converted.
func (c *Context) Ramp(out, firstView, stepView, lastView backend.View) error {
	value := func(v backend.View) dtype.Value { return dtype.Load(v.DType, v.Bytes()) }
	first, step, last := value(firstView), value(stepView), value(lastView)
	dst, size := out.Bytes(), out.DType.Size()
	err := c.withScratch(out.Size(), streamGrain, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			wide := s.buffer(0)[:8*min(blockElems, to-lo)]
			if first.DType() == dtype.Float64 {
				ramp(mem.As[float64](wide), lo, first, step)
			} else {
				ramp(mem.As[uint64](wide), lo, first, step) // wrapping serves both signs
			}
			convert(out.DType, dst[lo*size:], first.DType(), wide)
		}
		return nil
	})
	last.Convert(out.DType).Store(dst[len(dst)-size:])
	return err
}

func ramp[T uint64 | float64](dst []T, start int, first, step dtype.Value) {
	a, b := dtype.To[T](first), dtype.To[T](step)
	for i := range dst {
		dst[i] = a + T(T(start+i)*b) //nolint:unconvert // it forbids a fused multiply-add
	}
}
