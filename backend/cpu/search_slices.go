package cpu

import (
	"fmt"
	"math"
	"slices"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/search"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A Side says where a search puts a value among the elements that equal it.
type Side = backend.Side

// The sides of a search.
const (
	Left  = backend.Left
	Right = backend.Right
)

// SearchSorted sets dst[i] to the number of elements of sorted that come before values[i], if side is
// [Left], or that do not come after it, if side is [Right].
//
// The elements must ascend, with any NaNs last. If they do not, each result is some index in
// [0, len(sorted)]. SearchSorted panics if dst is shorter than values, if sorted is longer than
// MaxUint32, or if side is invalid. It keeps nothing between calls; an [Index] does.
func SearchSorted[T dtype.Ordered](dst []uint32, sorted, values []T, side Side) {
	if len(values) != 1 {
		searchSlices(dst, sorted, values, side, nil)
		return
	}
	checkSearch(len(dst), len(sorted), 1, side)
	switch d := dtype.Of[T](); mem.SizeOf[T]() {
	case 1:
		dst[0] = search.One(mem.As[int8](sorted), mem.As[int8](values)[0], d, side)
	case 2:
		dst[0] = search.One(mem.As[int16](sorted), mem.As[int16](values)[0], d, side)
	case 4:
		dst[0] = search.One(mem.As[int32](sorted), mem.As[int32](values)[0], d, side)
	default:
		dst[0] = search.One(mem.As[int64](sorted), mem.As[int64](values)[0], d, side)
	}
}

// An Index speeds up repeated searches of one sequence. It is safe for concurrent use.
type Index[T dtype.Ordered] struct {
	sorted []T
	index  any // the *search.Index of T's width
}

// NewIndex returns an index of sorted, which takes at most a seventh as much memory, plus 200 KiB. The
// index refers to sorted, which must not change while it is in use. NewIndex panics if sorted is longer
// than MaxUint32.
func NewIndex[T dtype.Ordered](sorted []T) *Index[T] {
	checkSearch(0, len(sorted), 0, Left)
	ix := &Index[T]{sorted: sorted}
	switch d := dtype.Of[T](); mem.SizeOf[T]() {
	case 1:
		ix.index = newIndex(mem.As[int8](sorted), d)
	case 2:
		ix.index = newIndex(mem.As[int16](sorted), d)
	case 4:
		ix.index = newIndex(mem.As[int32](sorted), d)
	default:
		ix.index = newIndex(mem.As[int64](sorted), d)
	}
	return ix
}

// Search is [SearchSorted] on the index's sequence. It also panics if dst overlaps that sequence.
func (ix *Index[T]) Search(dst []uint32, values []T, side Side) {
	if mem.Overlap(dst[:min(len(dst), len(values))], ix.sorted) {
		panic("cpu: dst overlaps the index's sequence")
	}
	searchSlices(dst, ix.sorted, values, side, ix.index)
}

func newIndex[K dtype.Key](sorted []K, d dtype.DType) *search.Index[K] {
	index, seq := new(search.Index[K]), sliceSequence(sorted, d)
	index.Build(&seq)
	return index
}

func sliceSequence[K dtype.Key](sorted []K, d dtype.DType) search.Sequence[K] {
	return search.Sequence[K]{Data: sorted, Stride: 1, Len: len(sorted), Coder: dtype.NewCoder[K](d, dtype.Ascending)}
}

func checkSearch(dst, sorted, values int, side Side) {
	if dst < values || uint64(sorted) > math.MaxUint32 || side > Right {
		panic(badSearch{dst, sorted, values, side})
	}
}

// A badSearch is the error with which a search panics. Formatting it later lets the check be inlined.
type badSearch struct {
	dst, sorted, values int
	side                Side
}

func (b badSearch) Error() string {
	return fmt.Sprintf("cpu: cannot search %d elements (the limit is MaxUint32) for %d values, "+
		"with room for %d results, on side %v", b.sorted, b.values, b.dst, b.side)
}

func searchSlices[T dtype.Ordered](dst []uint32, sorted, values []T, side Side, index any) {
	checkSearch(len(dst), len(sorted), len(values), side)
	switch d := dtype.Of[T](); mem.SizeOf[T]() {
	case 1:
		searchKeys(dst, mem.As[int8](sorted), mem.As[int8](values), d, side, index)
	case 2:
		searchKeys(dst, mem.As[int16](sorted), mem.As[int16](values), d, side, index)
	case 4:
		searchKeys(dst, mem.As[int32](sorted), mem.As[int32](values), d, side, index)
	default:
		searchKeys(dst, mem.As[int64](sorted), mem.As[int64](values), d, side, index)
	}
}

func searchKeys[K dtype.Key](dst []uint32, sorted, values []K, d dtype.DType, side Side, anyIndex any) {
	// The kernels use dst as working memory.
	if dst = dst[:len(values)]; mem.Overlap(dst, values) {
		values = slices.Clone(values)
	}
	if mem.Overlap(dst, sorted) {
		sorted = slices.Clone(sorted)
	}
	index, _ := anyIndex.(*search.Index[K])
	seq, sides := sliceSequence(sorted, d), search.Sides{All: side}
	if search.Few(len(sorted), len(values)) {
		seq.Ranks(dst, values, sides, index)
		return
	}
	runJob(dst, values, sides, search.NewJob(seq, len(values), index), searchGrain(len(sorted)))
}

func runJob[K dtype.Key](dst []uint32, values []K, sides search.Sides, job *search.Job[K], grain int) {
	defer job.Close()
	_ = background.Parallel(len(values), grain, func(lo, hi int) error { // nothing here fails
		job.Run(dst[lo:hi], values[lo:hi], sides)
		return nil
	})
}

var background Context
