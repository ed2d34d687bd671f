package gpu

import (
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// This file holds what reductions and scans share.

const (
	// foldBatch is how many elements a thread of a reduction or a scan loads before it uses any. It takes
	// about that many in flight to keep memory busy, and each more costs registers.
	foldBatch = 8

	// residentThreads is how many threads a multiprocessor runs at once.
	residentThreads = 2048
)

// A foldShape is an array as three axes, of which the middle one is folded. A row runs along that.
type foldShape struct{ outer, n, inner int }

func (s foldShape) size() int { return s.outer * s.n * s.inner }

// A tiling mirrors the struct Tiling of fold.h. It cuts each row into segments, and gives each segment to a
// team of threads, whose members take its elements in turn. A tile is what a block does at a time: one
// segment of each of a group of rows.
//
// It depends on the shape and not on the layout, so that a sum is the same whether its terms are stored or
// computed.
type tiling struct {
	rows, n, inner int64
	team           int64 // threads in a team: a power of two
	step           int64 // from one of those to the next
	span, segments int64 // elements in a segment, and segments in a row
	groups, tiles  int64
}

// newTiling returns the tiling in which each member of a team takes up to share elements of a segment.
func newTiling(s foldShape, team, share int) tiling {
	// Neighboring threads read neighboring elements, which are of one row only if rows are innermost.
	rows, step := s.outer*s.inner, Threads/team
	if s.inner == 1 {
		step = 1
	}
	segments, groups := divideUp(s.n, team*share), divideUp(rows, Threads/team)
	return tiling{
		rows: int64(rows), n: int64(s.n), inner: int64(s.inner), team: int64(team), step: int64(step),
		span: int64(team * share), segments: int64(segments), groups: int64(groups), tiles: int64(groups * segments),
	}
}

// teamFor returns the least team that covers a row with the given share for each member, but no more than
// leaves a tile room for the given number of neighboring rows.
func (s foldShape) teamFor(share, neighbors int) int {
	return ceilPowerOfTwo(min(divideUp(s.n, share), Threads/ceilPowerOfTwo(min(s.inner, neighbors))))
}

// ceilPowerOfTwo takes a positive n.
func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// shareOf returns how many elements each thread would take of an array, if the device ran all at once.
func (g *Context) shareOf(s foldShape) int {
	return divideUp(s.size(), residentThreads*g.device.caps.Processors)
}

// accumulatorOf returns the type in which op folds elements into a result of type d. Converting an extreme
// would lose a NaN's bits.
func accumulatorOf(op backend.Op, d dtype.DType) dtype.DType {
	if op == backend.Minimum || op == backend.Maximum {
		return d
	}
	return backend.Accumulator(d)
}

// foldModes returns the modes that reduce.cu and scan.cu both start with.
func foldModes(op backend.Op, in, out dtype.DType, init *backend.View) []int {
	return []int{int(op), TypeMode(in), TypeMode(accumulatorOf(op, out)), TypeMode(out), flag(init != nil)}
}

// bindInit sets l to the layout of an Init, and returns its memory, if there is one.
func bindInit(l *Layout, init *backend.View) Region {
	if init == nil {
		return Region{}
	}
	*l = NewLayout(init.Layout)
	return Whole(*init)
}

// or returns r, or if that is the zero Region, an empty part of another, since every buffer must have memory.
func (r Region) or(other Region) Region {
	if r.Memory == nil {
		return Region{Memory: other.Memory}
	}
	return r
}
