package cpu

import (
	"math/bits"

	"example.com/ordo/backend/cpu/internal/simd"
)

// This file folds one segment, or a batch of short ones, in the order that fold.go describes.

// gatherElems is the length of each of the rows that a narrow fold reads or converts at a time.
const (
	gatherElems = 2048
	gatherRoom  = simd.FoldRows * gatherElems
)

func (f *folder) scratchElems() int {
	if f.inner <= narrowMax {
		return gatherRoom + 2*nextLevel(min(f.n, foldSegment))*f.inner*f.slabsPerBatch()
	}
	return (bits.Len(uint(min(f.n, foldSegment)))/3 + 1) * simd.FoldRows * f.tile // for each level
}

// nextLevel returns the length of the level that follows one of n.
func nextLevel(n int) int { return (n + simd.FoldRows - 1) / simd.FoldRows }

// batchElems is how many elements of short slabs are folded together. They stay in the first-level cache.
const batchElems = 2048

func (f *folder) slabsPerBatch() int { return max(batchElems/(f.n*f.inner), 1) }

// foldSlabs folds some of the slabs of a grid, each of which is one segment and fits in the room to gather it.
func (f *folder) foldSlabs(dst []byte, from, to int, scratch []byte) {
	slab, row := f.n*f.inner, f.inner<<f.shift
	for step := f.slabsPerBatch(); from < to; from += step {
		count := min(step, to-from)
		if f.isTruth() && f.n > narrowMax {
			for i := from; i < from+count; i++ {
				f.foldTruth(dst[i*row:], i*slab, slab, scratch)
			}
			continue
		}
		f.foldLevels(dst[from*row:], f.src.readAs(f.d, scratch, from*slab, (from+count)*slab), f.n, count, scratch[gatherRoom<<f.shift:])
	}
}

// foldLevels folds adjacent slabs of n rows, a level at a time, through room for two levels.
func (f *folder) foldLevels(dst, src []byte, n, count int, room []byte) {
	row := f.inner << f.shift
	for level, spare := room, room[nextLevel(n)*row*count:]; n > simd.FoldRows; n = nextLevel(n) {
		part, slabs := n/simd.FoldRows*row, batch{count, nextLevel(n) * row, n * row}
		f.foldRows(level[:part], src, part, simd.FoldRows, slabs)
		if rest := n % simd.FoldRows; rest > 0 {
			f.foldRows(level[part:][:row], src[simd.FoldRows*part:], row, rest, slabs)
		}
		src, level, spare = level, spare, level
	}
	f.foldRows(dst[:row], src, row, n, batch{count, row, n * row})
}

// foldNarrow folds the n whole rows that start at an element of the stream, and gathers them a piece at a time.
func (f *folder) foldNarrow(dst []byte, first, n int, scratch []byte) {
	room, rest := scratch[:gatherRoom<<f.shift], scratch[gatherRoom<<f.shift:]
	switch {
	case f.isTruth():
		f.foldTruth(dst, first, n, room)
	case n*f.inner <= gatherRoom:
		f.foldLevels(dst, f.src.readAs(f.d, room, first, first+n*f.inner), n, 1, rest)
	default:
		part := n / simd.FoldRows * f.inner
		for lo := 0; lo < part; lo += gatherElems {
			f.foldSource(rest[lo<<f.shift:min(lo+gatherElems, part)<<f.shift], first+lo, part, simd.FoldRows, room)
		}
		if rows := n % simd.FoldRows; rows > 0 {
			f.foldSource(rest[part<<f.shift:][:len(dst)], first+simd.FoldRows*part, f.inner, rows, room)
		}
		f.foldLevels(dst, rest, nextLevel(n), 1, rest[nextLevel(n)*len(dst):])
	}
}

// foldWide folds a tile of n rows, which starts at an element of the stream, depth first. It gives up
// if it is told to stop.
func (f *folder) foldWide(dst []byte, first, n int, scratch []byte) {
	lengths := [maxLevels + 1]int{n}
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
	if f.c.Err() != nil {
		return
	}
	for row := range rows {
		f.foldElement(scratch[row*len(dst):][:len(dst)], first, lengths[:last], i+row*step, scratch[simd.FoldRows*len(dst):])
	}
	f.foldRows(dst, scratch, len(dst), rows, once)
}

// foldSource is foldRows for rows of the stream, whose places count elements.
func (f *folder) foldSource(dst []byte, first, stride, rows int, scratch []byte) {
	width := len(dst) >> f.shift
	if stride == width || f.src.isPacked() && f.src.dtype == f.d {
		f.foldRows(dst, f.src.readAs(f.d, scratch, first, first+(rows-1)*stride+width), stride<<f.shift, rows, once)
		return
	}
	for row := range rows {
		buf, lo := scratch[row*len(dst):], first+row*stride
		if src := f.src.readAs(f.d, buf, lo, lo+width); &src[0] != &buf[0] {
			copy(buf, src)
		}
	}
	f.foldRows(dst, scratch, len(dst), rows, once)
}

// A batch is how many times a fold is done, and how many bytes apart.
type batch struct{ count, dstStep, srcStep int }

var once = batch{count: 1}

// foldRows is a [simd.Fold]. Dst is the result of the first in the batch, and has the capacity for the others.
func (f *folder) foldRows(dst, src []byte, stride, rows int, b batch) {
	all := dst[:(b.count-1)*b.dstStep+len(dst)]
	if _ = src[(b.count-1)*b.srcStep+(rows-1)*stride+len(dst)-1]; f.vector != nil {
		f.vector(&dst[0], &src[0], len(dst)>>f.shift, stride, rows, b.count, b.dstStep, b.srcStep)
		return
	}
	for i := range b.count {
		f.foldPairs(all[i*b.dstStep:][:len(dst)], src[i*b.srcStep:], stride, rows)
	}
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
