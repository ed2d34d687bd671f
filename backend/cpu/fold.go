package cpu

import (
	"bytes"
	"errors"
	"math/bits"
	"runtime"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// The order of a fold depends only on the number of its elements, and never on the layout, the tier or the
// threads. Each segment of foldSegment elements is folded alone, and then the results are folded likewise.
// Within a segment, a level cuts its n elements into eight parts of n/8, and folds the elements at the same
// place in each, and then any that are left over, which gives the next level.
//
// So a level is one vertical vector operation on adjacent memory, whether the folded axis is the last or not.
const (
	// foldSegment is long enough that its upper levels cost little, and short enough to convert in the cache.
	foldSegment = 4096
	foldLevels  = 4 // of a segment

	// narrowMax is the widest row for which a level is folded as a whole. Wider ones are folded a row at a
	// time, which needs memory for only eight rows of each level.
	narrowMax = 64

	// tileBytes is how much of a wide row is folded at a time. Longer runs suit the prefetcher, until eight
	// of them no longer fit in the second-level cache.
	tileBytes = 32 << 10

	// prefetchMin is the least distance in bytes at which a prefetch arrives in time.
	prefetchMin = 4 << 10
)

// A grid is a stream seen with three axes, of which the middle one is folded or scanned.
type grid struct {
	src             stream
	outer, n, inner int
}

// A folder folds a grid in one type.
type folder struct {
	grid
	op     backend.Op
	d      dtype.DType
	shift  int       // the logarithm of d's size
	vector simd.Fold // or nil
	tile   int       // the most columns in a task
}

func newFolder(g grid, op backend.Op, d dtype.DType) folder {
	f := folder{g, op, d, bits.TrailingZeros(uint(d.Size())), simd.Tiers[0].Stream.Fold[op][d], g.inner}
	if g.inner > narrowMax {
		f.tile = min(g.inner, tileBytes/d.Size())
		if procs := runtime.GOMAXPROCS(0); procs > 1 && f.tile*min(g.n, foldSegment) > streamGrain {
			share := g.outer * f.segments() * g.inner / (procs * piecesPerThread)
			f.tile = min(f.tile, max(share, tileBytes/16/d.Size()))
		}
	}
	return f
}

func (f *folder) segments() int { return divideUp(f.n, foldSegment) }
func (f *folder) tiles() int    { return divideUp(f.inner, f.tile) }

func divideUp(a, b int) int { return a/b + min(a%b, 1) }

// fold sets dst, of outer by inner elements, to the folds. If there is more than one segment, it returns the
// folds of those, of outer by segments by inner elements, in memory that the caller should recycle.
func (f *folder) fold(c *Context, dst []byte) (partial *mem.Block, err error) {
	if f.n <= foldSegment {
		return nil, f.foldSegments(c, dst)
	}
	if partial, err = mem.Get(len(dst) * f.segments()); err != nil {
		return nil, err
	}
	if err := f.foldSegments(c, partial.Bytes); err != nil {
		return nil, err
	}
	upper := newFolder(grid{packedStream(f.d, partial.Bytes), f.outer, f.segments(), f.inner}, f.op, f.d)
	above, err := upper.fold(c, dst)
	if above != nil {
		mem.Put(above)
	}
	return partial, err
}

// foldSegments sets dst to the fold of each segment.
func (f *folder) foldSegments(c *Context, dst []byte) error {
	tasks, grain := f.outer*f.segments()*f.tiles(), streamGrain/(min(f.n, foldSegment)*f.tile)
	if tasks <= grain && (f.d != dtype.Bool || f.n <= foldSegment) {
		return f.foldTasks(dst, 0, tasks, nil)
	}
	shared := *f
	var v *verdicts
	if f.d == dtype.Bool && f.n > foldSegment {
		v = newVerdicts(dst, f.op, f.outer*f.tiles())
	}
	err := c.Parallel(tasks, grain, func(from, to int) error { return shared.foldTasks(dst, from, to, v) })
	if errors.Is(err, errDecided) {
		return nil
	}
	return err
}

// foldTasks folds some of the tiles of the segments.
func (f *folder) foldTasks(dst []byte, from, to int, v *verdicts) error {
	size, segments, tiles := f.d.Size(), f.segments(), f.tiles()
	block, err := mem.Get(f.scratchElems() * size)
	if err != nil {
		return err
	}
	defer mem.Put(block)

	outer, segment, tile := from/tiles/segments, from/tiles%segments, from%tiles
	for range to - from {
		column, row := tile*f.tile, segment*foldSegment
		width, n := min(f.tile, f.inner-column), min(foldSegment, f.n-row)
		result, first := dst[((outer*segments+segment)*f.inner+column)*size:][:width*size], (outer*f.n+row)*f.inner+column
		if lane := outer*tiles + tile; v == nil || !v.decided[lane].Load() {
			if f.inner <= narrowMax {
				f.foldNarrow(result, first, n, block.Bytes)
			} else {
				f.foldWide(result, first, n, block.Bytes)
			}
			if v != nil && v.decide(lane, result) {
				return errDecided
			}
		}
		if tile++; tile == tiles {
			if tile, segment = 0, segment+1; segment == segments {
				segment, outer = 0, outer+1
			}
		}
	}
	return nil
}

// gatherElems is the length of each of the rows that a narrow fold reads or converts at a time.
const gatherElems = foldSegment / simd.FoldRows

func (f *folder) scratchElems() int {
	if f.inner <= narrowMax {
		return foldSegment + 2*nextLevel(min(f.n, foldSegment))*f.inner
	}
	return foldLevels * simd.FoldRows * f.tile
}

// nextLevel returns the length of the level that follows one of n.
func nextLevel(n int) int { return (n + simd.FoldRows - 1) / simd.FoldRows }

// foldNarrow folds the n whole rows that start at an element of the stream, a level at a time.
func (f *folder) foldNarrow(dst []byte, first, n int, scratch []byte) {
	size, row := f.d.Size(), len(dst)
	if f.inner == 1 && f.src.dtype == dtype.Bool && f.op != backend.Multiply {
		f.foldTruth(dst, f.src.read(scratch, first, first+n))
		return
	}
	if n <= simd.FoldRows {
		f.foldSource(dst, first, f.inner, n, scratch)
		return
	}
	level, spare := scratch[foldSegment*size:][:nextLevel(n)*row], scratch[foldSegment*size+nextLevel(n)*row:]
	part := n / simd.FoldRows * f.inner
	for lo := 0; lo < part; lo += gatherElems {
		f.foldSource(level[lo*size:min(lo+gatherElems, part)*size], first+lo, part, simd.FoldRows, scratch)
	}
	if rest := n % simd.FoldRows; rest > 0 {
		f.foldSource(level[part*size:], first+simd.FoldRows*part, f.inner, rest, scratch)
	}
	for n = nextLevel(n); n > simd.FoldRows; n = nextLevel(n) {
		part := n / simd.FoldRows * row
		f.foldRows(spare[:part], level, part, simd.FoldRows)
		if rest := n % simd.FoldRows; rest > 0 {
			f.foldRows(spare[part:][:row], level[simd.FoldRows*part:], row, rest)
		}
		level, spare = spare, level
	}
	f.foldRows(dst, level, row, n)
}

// foldTruth folds Bools, which need no tree, and no widening to be counted.
func (f *folder) foldTruth(dst, src []byte) {
	switch f.op {
	case backend.Add:
		dtype.ValueOf(bytes.Count(src, []byte{1})).Convert(f.d).Store(dst)
	case backend.Maximum:
		dst[0] = uint8(simd.Bit(bytes.IndexByte(src, 1) >= 0))
	default:
		dst[0] = uint8(simd.Bit(bytes.IndexByte(src, 0) < 0))
	}
}

// foldWide folds a tile of n rows, which starts at an element of the stream, depth first.
func (f *folder) foldWide(dst []byte, first, n int, scratch []byte) {
	lengths := [foldLevels + 1]int{n}
	top := 0
	for top == 0 || lengths[top] > 1 {
		lengths[top+1] = nextLevel(lengths[top])
		top++
	}
	f.foldElement(dst, first, lengths[:top], 0, scratch)
}

// foldElement sets dst to row i of the level that follows those with the given lengths.
func (f *folder) foldElement(dst []byte, first int, lengths []int, i int, scratch []byte) {
	last := len(lengths) - 1
	step, rows := lengths[last]/simd.FoldRows, simd.FoldRows
	if i == step {
		i, step, rows = simd.FoldRows*step, 1, lengths[last]%simd.FoldRows
	}
	if last == 0 {
		f.foldSource(dst, first+i*f.inner, step*f.inner, rows, scratch)
		return
	}
	for row := range rows {
		f.foldElement(scratch[row*len(dst):][:len(dst)], first, lengths[:last], i+row*step, scratch[simd.FoldRows*len(dst):])
	}
	f.foldRows(dst, scratch, len(dst), rows)
}

// foldSource is foldRows for rows of the stream, whose places count elements.
func (f *folder) foldSource(dst []byte, first, stride, rows int, scratch []byte) {
	size := f.d.Size()
	width := len(dst) >> f.shift
	if f.src.isPacked() && f.src.dtype == f.d && f.vector != nil {
		ahead := 0
		if stride == width {
			ahead = max(rows*len(dst), prefetchMin)
		}
		f.vector(&dst[0], &f.src.inPlace(first, first+(rows-1)*stride+width)[0], width, stride*size, rows, ahead)
		return
	}
	if stride == width || f.src.isPacked() && f.src.dtype == f.d {
		f.foldRows(dst, f.src.readAs(f.d, scratch, first, first+(rows-1)*stride+width), stride*size, rows)
		return
	}
	for row := range rows {
		buf, lo := scratch[row*len(dst):], first+row*stride
		if src := f.src.readAs(f.d, buf, lo, lo+width); &src[0] != &buf[0] {
			copy(buf, src)
		}
	}
	f.foldRows(dst, scratch, len(dst), rows)
}

// foldRows is a [simd.Fold].
func (f *folder) foldRows(dst, src []byte, stride, rows int) {
	if f.vector == nil {
		f.foldPairs(dst, src, stride, rows)
		return
	}
	_ = src[(rows-1)*stride+len(dst)-1]
	f.vector(&dst[0], &src[0], len(dst)>>f.shift, stride, rows, 0)
}

// foldPairs is foldRows by the loops of elementwise ops.
func (f *folder) foldPairs(dst, src []byte, stride, rows int) {
	if rows < simd.FoldRows {
		copy(dst, src)
		for row := 1; row < rows; row++ {
			apply(f.op, f.d, dst, dst, src[row*stride:])
		}
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for lo, step := 0, blockElems*f.d.Size(); lo < len(dst); lo += step {
		n := min(step, len(dst)-lo)
		four := func(dst, spare []byte, row int) {
			apply(f.op, f.d, dst, src[lo+row*stride:], src[lo+(row+1)*stride:])
			apply(f.op, f.d, spare, src[lo+(row+2)*stride:], src[lo+(row+3)*stride:])
			apply(f.op, f.d, dst, dst, spare)
		}
		left, right := dst[lo:][:n], s.buffer(0)[:n]
		four(left, right, 0)
		four(right, s.buffer(1)[:n], 4)
		apply(f.op, f.d, left, left, right)
	}
}

// errDecided stops a fold of Bools whose remaining elements cannot matter.
var errDecided = errors.New("decided")

// verdicts tracks the tiles of a fold of Bools in which every column has met an element that decides it.
type verdicts struct {
	decisive uint8
	decided  []atomic.Bool
	open     atomic.Int64
}

// newVerdicts also fills the folds of the segments with the decisive value, for those that are skipped.
func newVerdicts(partial []byte, op backend.Op, lanes int) *verdicts {
	v := &verdicts{decisive: uint8(simd.Bit(op == backend.Maximum)), decided: make([]atomic.Bool, lanes)}
	v.open.Store(int64(lanes))
	repeat(partial, []byte{v.decisive})
	return v
}

// decide notes the fold of a segment of one lane, and reports whether that decided the last of them.
func (v *verdicts) decide(lane int, folded []byte) bool {
	return bytes.IndexByte(folded, v.decisive^1) < 0 && !v.decided[lane].Swap(true) && v.open.Add(-1) == 0
}
