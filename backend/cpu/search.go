package cpu

import (
	"math"
	"math/bits"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/search"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// searchGrain returns the number of values in a piece of a search of n elements. A value costs more as the
// sequence outgrows each cache.
func searchGrain(n int) int { return 64 << 10 >> min(bits.Len(uint(n))/5, 5) }

// SearchSorted sets the Uint32 out to the rank of each value in its row of sorted, as ops.SearchSorted
// defines it. The sorter may be nil, and the values a formula. Unlike other kernels, it accepts an empty out.
func (c *Context) SearchSorted(out, sorted, values, sorter *backend.View, side backend.Side, order dtype.Order) error {
	last := len(sorted.Shape) - 1
	var q query
	q.sorted, q.n, q.side, q.order = sorted, sorted.Shape[last], side, order
	if sorter != nil {
		var err error
		if q.sorter, err = c.checkSorter(*sorter); err != nil {
			return err
		}
	}
	if q.dst = mem.As[uint32](out.Bytes()); len(q.dst) == 0 {
		return nil
	}
	if q.n == 0 {
		clear(q.dst)
		return nil
	}
	if values.Formula != nil && sorted.DType.Is(dtype.Complex) { // whose search reads the values' parts
		v, err := c.stored(*values)
		if err != nil {
			return err
		}
		values = &v
	}
	q.values.open(values, out.Shape)
	defer q.values.close()
	q.stride = sorted.Strides[last]
	batch := backend.SearchBatch(out.Shape, sorted.Shape, values.Shape)
	if batch == nil {
		q.m, q.starts.Offset, q.indexed = len(q.dst), sorted.Offset, sorter == nil
		return q.searchRows(c, 0, 1)
	}
	return searchBatch(c, q, batch)
}

// A query is a search of one or more rows of n elements, each for m values.
type query struct {
	dst    []uint32
	values stream
	first  int // the value whose rank is dst[0]
	n, m   int
	side   backend.Side
	order  dtype.Order

	sorted  *backend.View
	starts  backend.Layout // of its rows
	stride  int            // within a row
	indexed bool           // whether its buffer may keep an index of it

	sorter       []uint32 // or nil
	sorterStarts backend.Layout
}

// searchBatch searches a batch of rows with the given shape.
func searchBatch(c *Context, q query, batch []int) error {
	q.starts = q.sorted.RowStarts(batch).Collapse()
	q.sorterStarts = backend.RowMajor(q.sorted.Shape).RowStarts(batch).Collapse()
	q.m = len(q.dst) / backend.Size(batch)
	const rowCost = 16 // in values
	return c.Parallel(backend.Size(batch), searchGrain(q.n)/(q.m+rowCost), func(from, to int) error {
		return q.searchRows(c, from, to)
	})
}

func (q *query) searchRows(c *Context, from, to int) error {
	switch d := q.sorted.DType; {
	case d.Is(dtype.Complex):
		for row := from; row < to; row++ {
			if err := searchComplex(c, *q, row); err != nil {
				return err
			}
		}
		return nil
	case d.Size() == 1:
		return searchReal[int8](c, q, from, to)
	case d.Size() == 2:
		return searchReal[int16](c, q, from, to)
	case d.Size() == 4:
		return searchReal[int32](c, q, from, to)
	default:
		return searchReal[int64](c, q, from, to)
	}
}

// sorterOf returns the sorter of a row, or nil.
func (q *query) sorterOf(row int) []uint32 {
	if q.sorter == nil {
		return nil
	}
	return q.sorter[q.sorterStarts.Position(row):][:q.n]
}

func searchReal[K dtype.Key](c *Context, q *query, from, to int) error {
	var seq search.Sequence[K]
	seq.Data, seq.Stride, seq.Len = mem.As[K](q.sorted.Buffer.Bytes), q.stride, q.n
	seq.Coder = dtype.NewCoder[K](q.sorted.DType, q.order)
	var index *search.Index[K]
	if q.indexed && search.WantsIndex[K](q.n, q.m) {
		index = backend.Memo[search.Index[K]](*q.sorted, int(q.order))
	}
	loc := locator[K]{q.sorted.DType, q.values.dtype, q.side, q.order}

	var (
		raw   [search.MaxFew]complex128
		elems [search.MaxFew]K
		each  [search.MaxFew]backend.Side
	)
	few := search.Few(q.n, q.m)
	for row := from; row < to; row++ {
		seq.Offset, seq.Sorter = q.starts.Position(row), q.sorterOf(row)
		first, dst := q.first+row*q.m, q.dst[row*q.m:][:q.m]
		if few {
			values, sides := loc.locate(elems[:], each[:], q.values.read(mem.Bytes(&raw), first, first+q.m))
			seq.Ranks(dst, values, sides, index)
		} else if err := searchStream(c, dst, search.NewJob(seq, q.m, index), q.values, first, loc, searchGrain(q.n)); err != nil {
			return err
		}
	}
	return nil
}

// searchStream runs a job on as many values as dst has room for, from the given one on.
func searchStream[K dtype.Key](c *Context, dst []uint32, job *search.Job[K], values stream, first int, loc locator[K], grain int) error {
	defer job.Close()
	return c.withScratch(len(dst), grain, func(s *scratch, from, to int) error {
		step := blockElems
		if values.isPacked() && loc.from == loc.to {
			step = to - from // no buffer is needed
		}
		for lo := from; lo < to; lo += step {
			hi := min(lo+step, to)
			raw := values.read(s.buffer(0), first+lo, first+hi)
			elems, sides := loc.locate(mem.As[K](s.buffer(1)), mem.As[backend.Side](s.buffer(2)), raw)
			job.Run(dst[lo:hi], elems, sides)
		}
		return nil
	})
}

// checkedSorter is the memo of a sorter whose entries are all in range.
type checkedSorter struct{ entries atomic.Pointer[[]uint32] }

// checkSorter returns a sorter's entries in row-major order, or an error if any is out of range.
func (c *Context) checkSorter(v backend.View) ([]uint32, error) {
	if v.Size() == 0 {
		return nil, nil
	}
	memo := backend.Memo[checkedSorter](v, 0)
	if memo != nil {
		if entries := memo.entries.Load(); entries != nil {
			return *entries, nil
		}
	}

	var entries, converted []uint32
	if v.IsRowMajor() && v.DType.Size() == 4 {
		entries = mem.As[uint32](v.Bytes())
	} else {
		bytes, err := mem.Alloc(4 * min(v.Size(), math.MaxInt/4))
		if err != nil {
			return nil, err
		}
		converted = mem.As[uint32](bytes)
		entries = converted
	}
	if err := c.checkIndices(v, 0, v.Shape[len(v.Shape)-1], "sorter entry", converted); err != nil {
		return nil, err
	}
	if memo != nil {
		memo.entries.Store(&entries)
	}
	return entries, nil
}
