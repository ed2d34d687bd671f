package cpu

import (
	"math"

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
	f := newFolder(g, r.Op, backend.Accumulator(d))
	folded := dst
	if f.d != d {
		block, err := mem.Get(f.outer * f.inner * f.d.Size())
		if err != nil {
			return err
		}
		defer mem.Put(block)
		folded = block.Bytes
	}
	partial, err := f.fold(c, folded)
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

// shortMax is the most elements in a row, or in a slab of narrow rows, for which gathering many into columns is
// quicker than a start on each, where no vector loop takes many rows at a time.
const shortMax = 32

// gridOf returns the grid whose middle axis is the given axes of v. It must be closed.
//
// The other axes keep their order. As many of the last of them as lie closer in memory than the folded axes
// are the inner axis, so that a transposed matrix is read as it is stored. All of them are, if that leaves at
// most short elements in each slab.
func gridOf(v backend.View, folded backend.AxisSet, short int) (g grid) {
	g.n, g.inner = folded.Size(v.Shape), 1
	rank, strides, step := len(v.Shape), v.Strides, math.MaxInt
	if v.Formula != nil {
		strides = backend.RowMajorStrides(v.Shape)
	}
	for axis, n := range v.Shape {
		if folded.Has(axis) && n > 1 {
			step = max(strides[axis], -strides[axis])
		}
	}
	split := rank // the first axis that may be an inner one
	for ; split > 0; split-- {
		axis := split - 1
		if folded.Has(axis) {
			continue
		}
		if v.Shape[axis] > 1 && max(strides[axis], -strides[axis]) > step {
			break
		}
		g.inner *= v.Shape[axis]
	}
	if g.outer = v.Size() / g.n / g.inner; g.n*g.inner <= short && g.outer*g.inner > narrowMax {
		g.outer, g.inner, split = 1, g.outer*g.inner, 0
	}

	var room [backend.MaxRank]int
	order, moved := room[:0], false
	for part := range 3 {
		for axis := range rank {
			if folded.Has(axis) == (part == 1) && (part == 1 || axis < split == (part == 0)) {
				moved = moved || axis != len(order)
				order = append(order, axis)
			}
		}
	}
	if moved {
		v = v.Arrange(func(l backend.Layout) backend.Layout { return l.Permute(order) })
	}
	g.src.open(&v, v.Shape)
	return g
}
