package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Reduce sets out, whose elements are those of the axes that are left, to a reduction of in, which may be a formula.
func (c *Context) Reduce(out, in backend.View, r backend.Reduction) error {
	return c.reduce(out.Bytes(), nil, out.DType, in, r)
}

// Extreme is Reduce with Minimum or Maximum, which also gives each result's Uint32 position among its elements.
func (c *Context) Extreme(values, positions, in backend.View, op backend.Op, axes backend.AxisSet) error {
	return c.reduce(values.Bytes(), mem.As[uint32](positions.Bytes()), in.DType, in, backend.Reduction{Op: op, Axes: axes})
}

func (c *Context) reduce(dst []byte, positions []uint32, d dtype.DType, in backend.View, r backend.Reduction) error {
	short, extremes := shortMax, simd.Tiers[0].Stream.Extremes[r.Op][d]
	if extremes != nil || simd.Tiers[0].Stream.Fold[r.Op][d] != nil {
		short = simd.ExtremesMin - 1
	}
	g := gridOf(in, r.Axes, short)
	defer g.src.close()
	if extremes == nil || g.inner > 1 || g.n < simd.ExtremesMin {
		return c.reduceGrid(dst, positions, d, g, r)
	}
	if err := (&rowFinder{g, extremes}).find(c, dst, positions); err != nil {
		return err
	}
	return c.applyInit(dst, d, r)
}

func (c *Context) reduceGrid(dst []byte, positions []uint32, d dtype.DType, g grid, r backend.Reduction) error {
	f := newFolder(c, g, r.Op, backend.Accumulator(d))
	folded := dst
	if f.d != d {
		block, err := mem.Get(f.outer * f.inner * f.d.Size())
		if err != nil {
			return err
		}
		defer mem.Put(block)
		folded = block.Bytes
	}
	partial, err := f.fold(folded)
	if err != nil {
		return err
	}
	if partial != nil {
		defer mem.Put(partial)
	}

	if r.Op == backend.Minimum || r.Op == backend.Maximum {
		l := finder{folder: f, extremes: folded, values: dst, positions: positions}
		if partial != nil {
			l.partial = partial.Bytes
		}
		if f.d != d {
			convert(d, dst, f.d, folded)
		}
		if err := l.find(c); err != nil {
			return err
		}
		return c.applyInit(dst, d, r)
	}
	if err := c.applyInit(folded, f.d, r); err != nil {
		return err
	}
	if r.Mean && f.d.Part() == dtype.Float32 {
		divide(mem.As[float32](folded), f.n)
	} else if r.Mean {
		divide(mem.As[float64](folded), f.n)
	}
	if f.d != d {
		convert(d, dst, f.d, folded)
	}
	return nil
}

func divide[T float](sums []T, n int) {
	for i, sum := range sums {
		sums[i] = T(float64(sum) / float64(n))
	}
}

// applyInit folds r's Init, if it has one, into the results, which are of type d.
func (c *Context) applyInit(results []byte, d dtype.DType, r backend.Reduction) error {
	if r.Init == nil {
		return nil
	}
	init, op, size := streamOf(*r.Init, r.Init.Shape), r.Op, d.Size()
	return c.withScratch(len(results)/size, streamGrain, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			hi := min(lo+blockElems, to)
			apply(op, d, results[lo*size:hi*size], init.readAs(d, s.buffer(0), lo, hi), results[lo*size:])
		}
		return nil
	})
}
