package gpu

import (
	"math"
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	isSortedKernel  = builtInOrdered("is_sorted.cu")
	sortBlockKernel = builtInOrdered("sort_block.cu")
)

// tileBytes is how much of a block's shared memory holds the elements that it sorts at once: 4096 of up to four
// bytes, 2048 of eight or 1024 of sixteen. A row that fits is short. More would lengthen the runs that a
// radix pass writes, but leave no room for counters.
const tileBytes = SharedBytes / 2

// rows mirrors the kernels' struct Rows: the runs of a view along one axis.
type rows struct {
	n, stride int64
	starts    Layout
}

func rowsOf(l backend.Layout, axis int) rows {
	return rows{int64(l.Shape[axis]), int64(l.Strides[axis]), NewLayout(l.Without(axis))}
}

// IsSorted sets each element of the Bool out to whether its row of in, along an axis, is in order.
func (g *Context) IsSorted(out, in backend.View, axis int, order dtype.Order) error {
	if err := g.Fill(RegionOf(out), 1); err != nil {
		return err
	}
	pairs := out.Size() * max(in.Shape[axis]-1, 0)
	p := struct {
		pairs int64
		rows  rows
	}{int64(pairs), rowsOf(in.Layout, axis)}
	modes := []int{TypeMode(in.DType), int(order)}
	return Queue(g, Call{isSortedKernel.of(in.DType), g.Blocks(pairs), modes, []Region{RegionOf(out), Whole(in)}}, &p)
}

// Sort sorts in along an axis, stably.
//
// Short rows take one launch and no extra memory. Long ones take a copy of the input, and to give positions
// a second copy and one of the output. Their counts add at most 1 KiB for each tile.
func (g *Context) Sort(out, in backend.View, s backend.Sorting) error {
	return g.PartialSort(out, in, s, 0)
}

// A batch is rows of elements, of the positions that those had in the input, or of both in one layout. A
// region that it lacks is empty.
type batch struct {
	rows                rows
	elements, positions Region
}

func (b batch) hasElements() bool  { return b.elements.Bytes > 0 }
func (b batch) hasPositions() bool { return b.positions.Bytes > 0 }

// A sorter queues the kernels that order the rows of one array, which is not empty.
type sorter struct {
	g *Context
	backend.Sorting
	dtype dtype.DType
	in    batch
	count int    // of rows
	none  Region // for a buffer that a launch does not use
}

func (g *Context) newSorter(in backend.View, s backend.Sorting) (*sorter, error) {
	none, err := g.Scratch(0)
	return &sorter{g, s, in.DType, batch{rowsOf(in.Layout, s.Axis), Whole(in), none}, in.Size() / in.Shape[s.Axis], none}, err
}

// result returns the batch that fills out.
func (s *sorter) result(out backend.View) batch {
	b := batch{rowsOf(backend.RowMajor(out.Shape), s.Axis), RegionOf(out), s.none}
	if s.Positions {
		b.elements, b.positions = b.positions, b.elements
	}
	return b
}

// packed returns rows of n that lie one after another.
func (s *sorter) packed(n int) rows { return rowsOf(backend.RowMajor([]int{s.count, n}), 1) }

// scratch gives b packed rows of n, and whatever memory it lacks for elements and for the positions that the
// result may need.
func (s *sorter) scratch(b batch, n int) (_ batch, err error) {
	b.rows = s.packed(n)
	size := min(s.count*n, math.MaxInt/16) // no more could be allocated
	if !b.hasElements() {
		b.elements, err = s.g.Scratch(size * s.dtype.Size())
	}
	if !b.hasPositions() && err == nil {
		b.positions, err = s.g.Scratch(size * 4 * flag(s.Positions))
	}
	return b, err
}

// wordBytes is the size of the kernels' Word. It is that of their Key too, in which they pack a Complex64.
func (s *sorter) wordBytes() int { return max(s.dtype.Size(), 4) }

func (s *sorter) tile() int { return tileBytes / s.wordBytes() }

func (s *sorter) short(b batch) bool { return b.rows.n <= int64(s.tile()) }

// sort fills each row of out with the ranks of in's row that run from start.
func (s *sorter) sort(out, in batch, start int) error {
	if s.short(in) {
		return s.sortInBlocks(out, in, start, s.none)
	}
	return s.sortByDigits(out, in, start)
}

// sortInBlocks is sort for short rows. Given an element for each row as its pivot, it only partitions them.
func (s *sorter) sortInBlocks(out, in batch, start int, pivots Region) error {
	logWidth, pivoted := bits.Len64(uint64(in.rows.n-1)), pivots.Bytes > 0
	p := struct {
		out, in                                                            rows
		rows, descending, logWidth, start, readsPositions, writesPositions int64
	}{
		out.rows, in.rows, int64(s.count), int64(s.Order), int64(logWidth), int64(start),
		int64(flag(in.hasPositions())), int64(flag(out.hasPositions())),
	}
	buffers := []Region{out.elements, in.elements, in.positions, pivots}
	if out.hasPositions() {
		buffers[0] = out.positions
	}
	modes := []int{TypeMode(s.dtype), flag(out.hasPositions() || pivoted || s.dtype.Is(dtype.Float|dtype.Complex)), flag(pivoted)}
	return Queue(s.g, Call{sortBlockKernel[s.wordBytes()], divideUp(s.count, s.tile()>>logWidth), modes, buffers}, &p)
}
