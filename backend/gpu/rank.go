package gpu

import (
	"slices"

	"example.com/ordo/backend"
)

var (
	rankNarrowKernel = builtIn("rank_narrow.cu")
	rankFetchKernel  = builtInOrdered("rank_fetch.cu")
)

const (
	// maxSelections is the most ranks of a row that Nth selects. For each digit, a selection reads the row once,
	// and a sort reads it twice, ranks it and writes it.
	maxSelections = 6

	// PartialSort first selects a range that is at most 1/maxSelectedPart of a row. Past that, the
	// selection costs more than it saves of the sort.
	maxSelectedPart = 2

	selectionBytes = 24 // of the kernels' struct Selection
)

// Partition sets each row of out to the elements of in's row that come before the one of rank k, then those
// that equal it, and then the rest, each group in its first order.
//
// Its extra memory is an element for each short row, and at most 2 KiB for each tile of a long one.
func (g *Context) Partition(out, in backend.View, sorting backend.Sorting, k int) error {
	s, err := g.newSorter(in, sorting)
	if err != nil {
		return err
	}
	if !s.short(s.in) {
		return s.split(s.result(out), 0, k, k)
	}
	pivots, err := g.Scratch(s.count * s.dtype.Size())
	if err != nil {
		return err
	}
	if err := s.sort(batch{s.packed(1), pivots, s.none}, s.in, k); err != nil {
		return err
	}
	return s.sortInBlocks(s.result(out), s.in, 0, pivots)
}

// PartialSort sets each row of out to the elements of in's row whose ranks run from start, in order.
//
// For up to half of a long row, it takes a copy of those elements and what [Context.Sort] takes for them.
// For more, it takes two copies of the input. Each copy has positions too, if the result does.
func (g *Context) PartialSort(out, in backend.View, sorting backend.Sorting, start int) error {
	if out.Size() == 0 {
		return nil
	}
	s, err := g.newSorter(in, sorting)
	if err != nil {
		return err
	}
	n, m := in.Shape[s.Axis], out.Shape[s.Axis]
	if s.short(s.in) || s.passes() == 1 || m > n/maxSelectedPart {
		return s.sort(s.result(out), s.in, start)
	}

	low, high := start, start+m-1
	switch { // an end of the row needs no pivot
	case low == 0:
		low = high
	case high == n-1:
		high = low
	}
	kept, err := s.scratch(batch{}, m)
	if err != nil {
		return err
	}
	if err := s.split(kept, start, low, high); err != nil {
		return err
	}
	return s.sort(s.result(out), kept, 0)
}

// Nth sets element j of each row of out to the element of in's row whose rank is the j'th of ranks, in
// row-major order. Ranks are checked as Gather checks indices, even if out is empty. It gives no positions.
//
// For a few ranks of long rows, it takes at most 1 KiB for each rank and tile. Otherwise it takes a copy of
// the input, and what [Context.Sort] takes.
func (g *Context) Nth(out, in, ranks backend.View, sorting backend.Sorting) error {
	n := in.Shape[sorting.Axis]
	if out.Size() == 0 || n == 0 {
		return g.checkIndices(ranks, -n, n, "index")
	}
	s, err := g.newSorter(in, sorting)
	if err != nil {
		return err
	}
	if s.short(s.in) || ranks.Size() > maxSelections {
		return s.sortAndGather(out, in, ranks)
	}
	if err := g.checkIndices(ranks, -n, n, "index"); err != nil {
		return err
	}
	r, err := s.selectKeys(rankList{count: ranks.Size(), mode: TypeMode(ranks.DType), layout: NewLayout(ranks.Layout), memory: Whole(ranks)})
	if err != nil {
		return err
	}
	result := s.result(out)
	p := struct {
		pass pass
		out  rows
	}{r.pass, result.rows}
	return Queue(g, r.call(rankFetchKernel, result.elements, s.in.elements, r.counts, r.selections), &p)
}

// sortAndGather is Nth by its definition.
func (s *sorter) sortAndGather(out, in, ranks backend.View) error {
	sorted, err := s.g.scratchView(in.Spec())
	if err != nil {
		return err
	}
	if err := s.sort(s.result(sorted), s.in, 0); err != nil {
		return err
	}
	// The axes of ranks take the place of the sorted one.
	lookup, rank := backend.Lookup{Length: in.Shape[s.Axis], Stride: sorted.Strides[s.Axis]}, len(ranks.Shape)
	outer, inner := in.Shape[:s.Axis], in.Shape[s.Axis+1:]
	out.Layout = backend.RowMajor(slices.Concat(outer, ranks.Shape, inner))
	sorted.Shape, sorted.Strides = out.Shape, slices.Concat(sorted.Strides[:s.Axis], make([]int, rank), sorted.Strides[s.Axis+1:])
	ranks.Shape, ranks.Strides = slices.Concat(ranks.Shape, inner), slices.Concat(ranks.Strides, make([]int, len(inner)))
	return s.g.Gather(out, sorted, ranks, lookup)
}

// split orders long rows only by where each element lies among those of ranks low and high, stably. It fills
// each row of out with the places that run from start.
func (s *sorter) split(out batch, start, low, high int) error {
	pivots := rankList{count: 1 + flag(low != high), first: low, last: high, memory: s.none}
	found, err := s.selectKeys(pivots)
	if err != nil {
		return err
	}
	r, err := s.newRadix(byClass, int(s.in.rows.n), found.selections, pivots.count)
	if err != nil {
		return err
	}
	return r.distribute(out, s.in, 0, start)
}

// A rankList is the ranks to select in every row: integers on the device, or with no mode, first and last.
type rankList struct {
	count, first, last int
	mode               int
	layout             Layout
	memory             Region
}

// selectKeys finds the key of each rank in each long row, from the most significant digit down. The host waits for
// none of it. The result holds the selections, and the counts of their last digits.
func (s *sorter) selectKeys(ranks rankList) (*radix, error) {
	selections, err := s.g.Scratch(s.count * ranks.count * selectionBytes)
	if err != nil {
		return nil, err
	}
	r, err := s.newRadix(byPrefix, int(s.in.rows.n), selections, ranks.count)
	if err != nil {
		return nil, err
	}
	p := struct {
		n, spans, ranks, fresh, first, last int64
		given                               Layout
	}{s.in.rows.n, r.spans, r.ranks, 1, int64(ranks.first), int64(ranks.last), ranks.layout}
	narrow := Call{rankNarrowKernel, r.lines, []int{ranks.mode}, []Region{selections, r.counts, ranks.memory}}
	for digit := s.passes() - 1; digit >= 0; digit-- {
		if err := r.tally(s.in, digit*digitBits); err != nil {
			return nil, err
		}
		if err := Queue(s.g, narrow, &p); err != nil {
			return nil, err
		}
		p.fresh = 0
	}
	return r, nil
}
