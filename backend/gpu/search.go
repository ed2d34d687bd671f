package gpu

import (
	"runtime"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var searchKernel = builtInOrdered("search.cu")

const (
	// topBytes is the shared memory in which a block holds the top of a search. More would save a step
	// for each doubling, and leave room for fewer blocks on a multiprocessor.
	topBytes = 16 << 10

	// searchBlocks is how many blocks of a search fit on a multiprocessor at once. Each loads its own top,
	// so there should be no more.
	searchBlocks = 8

	// minTopValues is the number of values in a row from which it repays a block to load a top for it.
	minTopValues = Lanes
)

// searchParams mirrors the Params of search.cu.
type searchParams struct {
	total, m                       int64
	right                          int64
	top                            int64
	tiles, tileValues, tilesPerRow int64
	index                          indexShape
	rows, sorter                   rows
	values                         Formula
}

// SearchSorted sets the Uint32 out to the rank of each value in its row of sorted. The values may be a
// formula, and the sorter nil. Without a sorter, a search that is too small to repay an index is one launch.
func (g *Context) SearchSorted(out, sorted, values, sorter *backend.View, side backend.Side, order dtype.Order) error {
	n, total := sorted.Shape[len(sorted.Shape)-1], out.Size()
	seq := sequence{view: sorted, sorter: sorter, order: order}
	if sorter != nil {
		if err := g.checkIndices(*sorter, 0, n, "sorter entry"); err != nil {
			return err
		}
	}
	if total == 0 || n == 0 {
		return g.Fill(RegionOf(*out), 0)
	}

	batch := backend.SearchBatch(out.Shape, sorted.Shape, values.Shape)
	count := backend.Size(batch)
	p := &searchParams{total: int64(total), m: int64(total / count), right: int64(side)}
	p.rows, p.sorter = seq.rows(batch)

	blocks := searchBlocks * g.device.caps.Processors
	tileValues := Threads * divideUp(divideUp(total, blocks), Threads)
	topKeys := topBytes / keyBytes(sorted.DType)
	var index *searchIndex
	if count == 1 {
		var err error
		if index, err = g.searchIndex(seq, total); err != nil {
			return err
		}
	}
	indexMemory := Region{Memory: Whole(*sorted).Memory}
	switch m := total / count; {
	case index != nil:
		p.index, p.top, indexMemory = index.shape, index.top, whole(index.memory)
	case m >= minTopValues || count == 1:
		// A key costs the block one read, and every doubling of them spares each of its values one.
		span := divideUp(n, min(max(min(tileValues, m), Threads), topKeys))
		p.index.span, p.top = int64(span), int64(n/span)
	default:
		p.index.span = int64(n) + 1
	}
	p.tileValues, p.tiles = int64(tileValues), int64(divideUp(total, tileValues))
	if p.top > 0 {
		p.tilesPerRow = int64(divideUp(total/count, tileValues))
		p.tiles = p.tilesPerRow * int64(count)
	}

	buffers := []Region{RegionOf(*out), Whole(*sorted), seq.sorterMemory(), indexMemory}
	call := Call{searchKernel.of(sorted.DType), min(int(p.tiles), blocks), append(seq.modes(), TypeMode(values.DType)), buffers}
	err := g.Bind(&call, &p.values, values.Arrange(func(l backend.Layout) backend.Layout { return l.BroadcastTo(out.Shape) }))
	if err == nil {
		err = Queue(g, call, p)
	}
	runtime.KeepAlive(index) // another search may have replaced it
	return err
}

// A sequence is what the kernels of search.h read.
type sequence struct {
	view, sorter *backend.View
	order        dtype.Order
}

func (s sequence) modes() []int {
	sorterType := 0
	if s.sorter != nil {
		sorterType = TypeMode(s.sorter.DType)
	}
	return []int{TypeMode(s.view.DType), int(s.order), sorterType}
}

// rows returns the rows of the sequence and of the sorter, broadcast to a batch.
func (s sequence) rows(batch []int) (sorted, sorter rows) {
	of := func(v *backend.View) rows {
		last := len(v.Shape) - 1
		return rows{int64(v.Shape[last]), int64(v.Strides[last]), NewLayout(v.RowStarts(batch))}
	}
	if s.sorter != nil {
		sorter = of(s.sorter)
	}
	return of(s.view), sorter
}

func (s sequence) sorterMemory() Region {
	if s.sorter == nil {
		return Region{Memory: Whole(*s.view).Memory}
	}
	return Whole(*s.sorter)
}
