package cpu

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/sorting"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Sort sorts in along an axis, stably.
func (c *Context) Sort(out, in backend.View, s backend.Sorting) error {
	return c.order(out, in, ordering{Sorting: s, goal: sortAll})
}

// Partition sets each row of out to the elements of in's row that come before the one of rank k, then those
// that equal it, and then the rest, each group in its first order.
func (c *Context) Partition(out, in backend.View, s backend.Sorting, k int) error {
	return c.order(out, in, ordering{Sorting: s, goal: partition, rank: k})
}

// PartialSort sets each row of out to the elements of in's row whose ranks run from start, in order.
func (c *Context) PartialSort(out, in backend.View, s backend.Sorting, start int) error {
	return c.order(out, in, ordering{Sorting: s, goal: sortRange, rank: start})
}

// Nth sets element j of each row of out to the element of in's row whose rank is the j'th of ranks, in
// row-major order. Ranks are checked as Gather checks indices, even if out is empty. It gives no positions.
func (c *Context) Nth(out, in, ranks backend.View, s backend.Sorting) error {
	n := in.Shape[s.Axis]
	if out.Size() == 0 {
		return c.checkIndices(ranks, -n, n, "index", nil)
	}
	bytes, err := mem.Alloc(8 * min(ranks.Size(), math.MaxInt/8))
	if err != nil {
		return err
	}
	list, src, buf := mem.As[int64](bytes), streamOf(ranks, ranks.Shape), scratches.Get().(*scratch)
	defer scratches.Put(buf)
	for lo := 0; lo < len(list); lo += blockElems {
		checked, err := src.readIndices(buf, lo, min(lo+blockElems, len(list)), -n, n, "index")
		if err != nil {
			return err
		}
		copy(list[lo:], checked)
	}
	return c.order(out, in, ordering{Sorting: s, goal: selectRanks, ranks: sorting.NewRanks(list, n)})
}

// IsSorted sets each element of the Bool out to whether its row of in, along an axis, is in order.
func (c *Context) IsSorted(out, in backend.View, axis int, order dtype.Order) error {
	n, dst := in.Shape[axis], backend.Elems[bool](out)
	if n < 2 {
		mem.Fill(dst, true)
		return nil
	}
	src := rowsOf(in, axis)
	return c.withScratch(len(dst), streamGrain/n, func(s *scratch, from, to int) error {
		for row := from; row < to; row++ {
			dst[row] = true
			for lo, end := row*n, (row+1)*n; lo < end-1 && dst[row]; lo += blockElems - 1 { // blocks overlap by one
				if err := c.Err(); err != nil {
					return err
				}
				dst[row] = kinds[kindOf(in.DType)].isSorted(src.read(s.buffer(0), lo, min(lo+blockElems, end)), in.DType, order)
			}
		}
		return nil
	})
}

// An ordering is a job on each row of n elements, whose result has m.
type ordering struct {
	backend.Sorting
	goal  goal
	rank  int
	ranks sorting.Ranks

	n, m     int
	dst, src stream
}

type goal uint8

const (
	sortAll goal = iota
	partition
	sortRange
	selectRanks
)

// kinds is the one dispatch from a type to the code that orders it, which depends only on a real type's width.
var kinds = [...]struct {
	order    func(c *Context, o *ordering, dst, src []byte) error
	isSorted func(row []byte, d dtype.DType, order dtype.Order) bool
}{
	0: {orderComplex, isSortedComplex},
	1: {orderReal[int8], isSortedReal[int8]},
	2: {orderReal[int16], isSortedReal[int16]},
	4: {orderReal[int32], isSortedReal[int32]},
	8: {orderReal[int64], isSortedReal[int64]},
}

func kindOf(d dtype.DType) int {
	if d.Is(dtype.Complex) {
		return 0
	}
	return d.Size()
}

// rowsOf returns the stream of v's rows along an axis, one after another.
func rowsOf(v backend.View, axis int) stream {
	if axis < len(v.Shape)-1 {
		v.Layout = v.MoveAxis(axis, len(v.Shape)-1)
	}
	return streamOf(v, v.Shape)
}

// sortGrain is the number of elements in a piece of sorting.
const sortGrain = 16 << 10

func (c *Context) order(out, in backend.View, o ordering) error {
	if out.Size() == 0 {
		return nil
	}
	o.n, o.m, o.dst, o.src = in.Shape[o.Axis], out.Shape[o.Axis], rowsOf(out, o.Axis), rowsOf(in, o.Axis)
	return c.Parallel(in.Size()/o.n, sortGrain/max(o.n, o.m), func(from, to int) error { return o.run(c, from, to) })
}

// run orders some rows, through memory of their own if they are not adjacent.
func (o *ordering) run(c *Context, from, to int) error {
	dst, src := o.dst.inPlace(from*o.m, to*o.m), o.src.inPlace(from*o.n, to*o.n)
	if src == nil {
		block, err := mem.Get((to - from) * o.n * o.src.dtype.Size())
		if err != nil {
			return err
		}
		defer mem.Put(block)
		src = o.src.read(block.Bytes, from*o.n, to*o.n)
	}
	order := kinds[kindOf(o.src.dtype)].order
	if dst != nil {
		return order(c, o, dst, src)
	}
	block, err := mem.Get((to - from) * o.m * o.dst.dtype.Size())
	if err != nil {
		return err
	}
	defer mem.Put(block)
	if err := order(c, o, block.Bytes, src); err != nil {
		return err
	}
	o.dst.write(block.Bytes, from*o.m, to*o.m)
	return nil
}

func orderReal[K dtype.Key](c *Context, o *ordering, dst, src []byte) (err error) {
	s, rows := sorting.New(c, dtype.NewCoder[K](o.src.dtype, o.Order)), mem.As[K](src)
	defer s.Close()
	switch {
	case o.goal != sortAll:
	case o.Positions:
		return s.ArgSort(mem.As[uint32](dst), rows, o.n)
	default:
		return s.Sort(mem.As[K](dst), rows, o.n)
	}
	for size := o.m * o.dst.dtype.Size(); len(rows) > 0 && err == nil; dst, rows = dst[size:], rows[o.n:] {
		result := sorting.Result[K]{Values: mem.As[K](dst[:size])}
		if o.Positions {
			result = sorting.Result[K]{Positions: mem.As[uint32](dst[:size])}
		}
		switch o.goal {
		case partition:
			err = s.Partition(result, rows[:o.n], o.rank)
		case sortRange:
			err = s.PartialSort(result, rows[:o.n], o.rank)
		default:
			err = s.Nth(result.Values, rows[:o.n], o.ranks)
		}
	}
	return err
}

func isSortedReal[K dtype.Key](row []byte, d dtype.DType, order dtype.Order) bool {
	s := sorting.New(&background, dtype.NewCoder[K](d, order))
	return s.IsSorted(mem.As[K](row))
}
