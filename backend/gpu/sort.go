package gpu

import (
	"math"
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	isSortedKernel  = builtInOrdered("is_sorted.cu")
	sortRunsKernel  = builtInOrdered("sort_runs.cu")
	sortMergeKernel = builtInOrdered("sort_merge.cu")
	sortEmitKernel  = builtIn("sort_emit.cu")
)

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
func (g *Context) Sort(out, in backend.View, s backend.Sorting) error {
	axis, order, emitPositions := s.Axis, s.Order, s.Positions
	positions, err := g.sortPositions(in, axis, order)
	if err != nil {
		return err
	}
	p := struct {
		total   int64
		out, in rows
	}{int64(in.Size()), rowsOf(out.Layout, axis), rowsOf(in.Layout, axis)}
	modes := []int{bitsMode(out.DType), flag(emitPositions)}
	return Queue(g, Call{sortEmitKernel, g.Blocks(in.Size()), modes, []Region{Whole(out), Whole(in), positions}}, &p)
}

// sortPositions returns the positions that sort each row, one row after another. It sorts short runs in
// shared memory, and then merges pairs of runs until each row is one.
func (g *Context) sortPositions(in backend.View, axis int, order dtype.Order) (Region, error) {
	n, total := in.Shape[axis], in.Size()
	width := 1 << bits.Len(uint(min(n, Threads)-1))
	runsPerRow := divideUp(n, width)
	runs := total / n * runsPerRow

	keys, positions, err := g.sortScratch(in)
	if err != nil {
		return Region{}, err
	}
	p := struct {
		runs, runsPerRow, width int64
		rows                    rows
	}{int64(runs), int64(runsPerRow), int64(width), rowsOf(in.Layout, axis)}
	blocks, modes := g.limitBlocks(divideUp(runs, Threads/width)), []int{TypeMode(in.DType), int(order)}
	err = Queue(g, Call{sortRunsKernel.of(in.DType), blocks, modes, []Region{keys, positions, Whole(in)}}, &p)
	if err != nil || runsPerRow == 1 {
		return positions, err
	}

	nextKeys, nextPositions, err := g.sortScratch(in)
	for merged := int64(width); merged < int64(n) && err == nil; merged *= 2 {
		p := struct{ total, n, merged int64 }{int64(total), int64(n), merged}
		err = Queue(g, Call{sortMergeKernel.of(in.DType), g.Blocks(total), nil, []Region{nextKeys, nextPositions, keys, positions}}, &p)
		keys, positions, nextKeys, nextPositions = nextKeys, nextPositions, keys, positions
	}
	return positions, err
}

func (g *Context) sortScratch(in backend.View) (keys, positions Region, err error) {
	n := min(in.Size(), math.MaxInt/16) // no more could be allocated
	if keys, err = g.Scratch(n * keyBytes(in.DType)); err == nil {
		positions, err = g.Scratch(4 * n)
	}
	return keys, positions, err
}
