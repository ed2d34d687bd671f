package cpu

import (
	"errors"
	"math/bits"
	"runtime"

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
	// foldSegment is long enough that the hardware prefetches each of its eight parts, which together read memory
	// faster than one would, and short enough that its next level stays in the cache.
	foldSegment = 64 << 10
	maxLevels   = 6 // of a segment: 8^6 is the first power of 8 that reaches it

	// narrowMax is the widest row for which a level is folded as a whole. Wider ones are folded a row at a
	// time, which needs memory for only eight rows of each level.
	narrowMax = 64

	// tileBytes is how much of a wide row is folded at a time. Longer runs suit the prefetcher, until eight
	// of them no longer fit in the second-level cache.
	tileBytes = 32 << 10
)

// A folder folds a grid in one type.
type folder struct {
	grid
	c      *Context
	op     backend.Op
	d      dtype.DType
	shift  int       // the logarithm of d's size
	vector simd.Fold // or nil
	tile   int       // the most columns in a task
}

func newFolder(c *Context, g grid, op backend.Op, d dtype.DType) folder {
	f := folder{g, c, op, d, bits.TrailingZeros(uint(d.Size())), simd.Tiers[0].Stream.Fold[op][d], g.inner}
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
func (f *folder) fold(dst []byte) (partial *mem.Block, err error) {
	if f.n <= foldSegment {
		return nil, f.foldSegments(dst)
	}
	if partial, err = mem.Get(len(dst) * f.segments()); err != nil {
		return nil, err
	}
	if err := f.foldSegments(partial.Bytes); err != nil {
		return nil, err
	}
	upper := newFolder(f.c, grid{packedStream(f.d, partial.Bytes), f.outer, f.segments(), f.inner}, f.op, f.d)
	above, err := upper.fold(dst)
	if above != nil {
		mem.Put(above)
	}
	return partial, err
}

// foldSegments sets dst to the fold of each segment.
func (f *folder) foldSegments(dst []byte) error {
	tasks, grain := f.outer*f.segments()*f.tiles(), streamGrain/(min(f.n, foldSegment)*f.tile)
	if tasks <= grain && (f.d != dtype.Bool || f.n <= foldSegment) {
		return f.foldTasks(dst, 0, tasks, nil)
	}
	shared := *f // so that f escapes to the heap only where there are threads
	var v *verdicts
	if f.d == dtype.Bool && f.n > foldSegment {
		v = newVerdicts(dst, f.op, f.outer*f.tiles())
	}
	err := f.c.Parallel(tasks, grain, func(from, to int) error { return shared.foldTasks(dst, from, to, v) })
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

	if f.inner <= narrowMax && f.n*f.inner <= gatherRoom {
		f.foldSlabs(dst, from, to, block.Bytes)
		return nil
	}
	outer, segment, tile := from/tiles/segments, from/tiles%segments, from%tiles
	for range to - from {
		column, row := tile*f.tile, segment*foldSegment
		width, n := min(f.tile, f.inner-column), min(foldSegment, f.n-row)
		result, first := dst[((outer*segments+segment)*f.inner+column)*size:][:width*size], (outer*f.n+row)*f.inner+column
		if lane := outer*tiles + tile; v == nil || !v.decided[lane].Load() {
			if f.inner <= narrowMax {
				f.foldNarrow(result, first, n, block.Bytes)
			} else if f.foldWide(result, first, n, block.Bytes); f.c.Err() != nil {
				return f.c.Err()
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
