package simd

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// MapElems is the number of elements that a [Map] takes at a time.
const MapElems = 32

// A Map sets n elements at dst, a positive multiple of [MapElems], to a function of those at x, y and z, of
// which it may ignore the last two. Dst is one of them, of the same width, or overlaps none.
//
// If bit i of fixed is set, operand i is the same all along, and only MapElems of it are read. Meanwhile it prefetches
// from ahead on, as many bytes as its widest operand or its result takes.
type Map func(dst, x, y, z, ahead *byte, n int, fixed uint8)

// A Gather copies n elements, a positive multiple of [MapElems], that start at src and are stride bytes apart.
type Gather func(dst, src *byte, n, stride int)

// A Fold sets n elements at dst to the fold of the elements at the same places in from 1 to [FoldRows] rows,
// which start at src and are stride bytes apart. Dst overlaps none of them.
//
// FoldRows rows are folded as a balanced tree of neighbors, and fewer from left to right. A float extreme is a
// NaN if any element is, but may be any NaN, and any zero among zeros.
//
// It does all that one or more times, and between them moves dst and src on by their steps in bytes.
type Fold func(dst, src *byte, n, stride, rows, count, dstStep, srcStep int)

// An Extremes stores the first NaN, or else the first extreme, of each of one or more adjacent rows of n elements, and
// unless positions is nil, where in its row that is. N is at least [ExtremesMin].
type Extremes func(values *byte, positions *uint32, src *byte, n, rows int)

// ExtremesMin is the shortest row of an [Extremes].
const ExtremesMin = 8

// FoldRows is the most rows of a [Fold].
const FoldRows = 8

const dtypes = dtype.Complex128 + 1

// A Stream holds the loops of kernels that pass over memory once. Any may be nil, which leaves the work to the
// caller's own Go. Memory bounds them, so AVX-512 has none of its own.
type Stream struct {
	Apply    [backend.NumOps][dtypes]Map
	Compare  [2 * dtype.Unordered][dtypes]Map // by the relations that give true
	Convert  [dtypes][dtypes]Map              // to, from
	Where    [dtypes]Map
	Gather   [17]Gather // by the size of an element
	Fold     [backend.NumOps][dtypes]Fold
	Extremes [backend.NumOps][dtypes]Extremes
}
