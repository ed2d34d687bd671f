package sorting

import (
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// The methods in this file take one row, and a result that does not overlap it.

// Partition stores the elements that come before the one of rank k, then those that equal it, and then the rest,
// each group in its first order.
func (s *Sorter[K]) Partition(dst Result[K], row []K, k int) error {
	var ties [1]tie[K]
	if _, err := s.find(ties[:], row, []int{k}); err != nil {
		return err
	}
	return s.extractPartition(dst, row, ties[0])
}

// PartialSort stores, in order, the elements of as many ranks from start on as dst has room for.
func (s *Sorter[K]) PartialSort(dst Result[K], row []K, start int) error {
	stop := start + len(dst.Values) + len(dst.Positions)
	if len(row) <= s.loops.RowMax() {
		return s.sortAndCut(dst, row, start)
	}

	// The ties at the two ends are in order as they come. Only what is between them needs sorting. An end of the
	// row has no tie to find.
	ties := [...]tie[K]{{key: ^dtype.MaxKey[K]()}, {dtype.MaxKey[K](), len(row), len(row)}}
	from, to := int(simd.Bit(start == 0)), 2-int(simd.Bit(stop == len(row)))
	if from < to {
		if _, err := s.find(ties[from:to], row, []int{start, stop - 1}[from:to]); err != nil {
			return err
		}
	}
	head, tail := ties[0], ties[1]
	inner, outer := min(head.end, stop), max(tail.first, min(head.end, stop))
	err := s.extract(dst, row, bands[K]{
		{lo: head.key, hi: head.key, skip: start - head.first, take: inner - start},
		{lo: head.key + K(1-from), hi: tail.key - K(to-1), at: inner - start, take: outer - inner},
		{lo: tail.key, hi: tail.key, at: outer - start, take: stop - outer},
	})
	switch inner, outer = inner-start, outer-start; {
	case err != nil || outer-inner < 2:
		return err
	case dst.Values == nil:
		return s.order(dst.Positions[inner:outer], row, false)
	default:
		return s.Sort(dst.Values[inner:outer], dst.Values[inner:outer], outer-inner)
	}
}

func (s *Sorter[K]) sortAndCut(dst Result[K], row []K, start int) error {
	memory, err := borrow[int64](&s.memory[forKeys], len(row))
	if err != nil {
		return err
	}
	if dst.Values == nil {
		positions := mem.As[uint32](memory)[:len(row)]
		err = s.ArgSort(positions, row, len(row))
		copy(dst.Positions, positions[start:])
		return err
	}
	sorted := mem.As[K](memory)[:len(row)]
	err = s.Sort(sorted, row, len(row))
	copy(dst.Values, sorted[start:])
	return err
}

// Ranks is a list of ranks in rows of one length.
type Ranks struct {
	List     []int64
	distinct []int // in order, or nil if there are so many that a sort is quicker
}

// selectMax is how many elements there must be for each rank, for selection to skip enough of a sort.
const selectMax = 128

// NewRanks takes a list of valid ranks in rows of n elements.
func NewRanks(list []int64, n int) Ranks {
	r := Ranks{List: list}
	if len(list) <= n/selectMax {
		for _, rank := range list {
			r.distinct = append(r.distinct, int(rank))
		}
		slices.Sort(r.distinct)
		r.distinct = slices.Compact(r.distinct)
	}
	return r
}

// Nth stores the element of each rank.
func (s *Sorter[K]) Nth(dst, row []K, ranks Ranks) error {
	if ranks.distinct == nil {
		return s.nthBySorting(dst, row, ranks)
	}
	var room [8]tie[K]
	ties := slices.Grow(room[:0], len(ranks.distinct))[:len(ranks.distinct)]
	special, err := s.find(ties, row, ranks.distinct)
	if err != nil {
		return err
	}

	// The bits of a zero or a NaN may take another look at the row.
	var unknown bands[K]
	c, n := s.codec(), 0
	for i, rank := range ranks.List {
		at, _ := slices.BinarySearch(ranks.distinct, int(rank))
		t := ties[at]
		if dst[i] = t.key; special && (t.key == c.Flip || t.key == c.Magnitude) {
			if n == maxBands {
				return s.nthBySorting(dst, row, ranks)
			}
			unknown[n] = band[K]{t.key, t.key, int(rank) - t.first, 1, i}
			n++
		}
	}
	if c.decode(dst); n == 0 {
		return nil
	}
	return s.extract(Result[K]{Values: dst}, row, unknown)
}

func (s *Sorter[K]) nthBySorting(dst, row []K, ranks Ranks) error {
	sorted, err := borrow[K](&s.memory[forKeys], len(row))
	if err == nil {
		err = s.Sort(sorted, row, len(row))
	}
	for i := 0; i < len(ranks.List) && err == nil; i++ {
		dst[i] = sorted[ranks.List[i]]
	}
	return err
}
