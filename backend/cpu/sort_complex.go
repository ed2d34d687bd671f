package cpu

import (
	"math"
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/backend/cpu/internal/sorting"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

func complexAt(r run, d dtype.DType, i int) complex128 {
	if d == dtype.Complex64 {
		return complex128(mem.As[complex64](r.data)[r.offset+i*r.stride])
	}
	return mem.As[complex128](r.data)[r.offset+i*r.stride]
}

func isSortedComplex(row []byte, d dtype.DType, order dtype.Order) bool {
	before := complexKey{math.MinInt64, math.MinInt64}
	for i := range len(row) / d.Size() {
		key := complexKeyOf(complexAt(packed(row), d, i), order)
		if key.below(before, Left) != 0 {
			return false
		}
		before = key
	}
	return true
}

// orderComplex orders rows by the major keys of their elements, and then each run of ties by the minor ones.
func orderComplex(c *Context, o *ordering, dst, src []byte) error {
	block, err := mem.Get(min(o.n, math.MaxInt/16) * 16)
	if err != nil {
		return err
	}
	defer mem.Put(block)
	positions := mem.As[uint32](block.Bytes[8*o.n:])
	s := complexSorter{sorting.New(c, dtype.Coder[int64]{}), o.src.dtype, o.Order, mem.As[int64](block.Bytes[:8*o.n]), positions[:o.n], positions[o.n:]}
	defer s.Close()

	first, last := o.rank, o.rank+o.m-1
	switch o.goal {
	case partition:
		last = first
	case selectRanks:
		first, last = int(slices.Min(o.ranks.List)), int(slices.Max(o.ranks.List))
	}
	for size := s.d.Size(); len(src) > 0; dst, src = dst[o.m*o.dst.dtype.Size():], src[o.n*size:] {
		row := packed(src)
		picked, err := s.sortRanks(row, first, last)
		switch {
		case err != nil:
		case o.goal == partition:
			picked, err = s.partition(row, picked[0])
		case o.goal == selectRanks:
			for i, rank := range o.ranks.List {
				move(run{dst, i, 1}, run{src, int(picked[int(rank)-first]), 1}, 1, size)
			}
			continue
		}
		if err != nil {
			return err
		}
		if o.Positions {
			copy(mem.As[uint32](dst), picked)
		} else {
			convert(dtype.Int64, mem.As[byte](s.keys), dtype.Uint32, mem.As[byte](picked))
			movers[size].pick(packed(dst), row, s.keys[:len(picked)])
		}
	}
	return nil
}

type complexSorter struct {
	sorting.Sorter[int64]
	d     dtype.DType
	order dtype.Order

	keys          []int64
	sorted, spare []uint32
}

func (s *complexSorter) key(row run, i uint32) complexKey {
	return complexKeyOf(complexAt(row, s.d, int(i)), s.order)
}

// sortRanks returns the positions of the elements of a range of ranks. It sorts only the elements whose major keys
// are within those of the two ends.
func (s *complexSorter) sortRanks(row run, first, last int) ([]uint32, error) {
	for i := range s.keys {
		s.keys[i] = s.key(row, uint32(i)).major
	}
	ends := []int64{math.MinInt64, math.MaxInt64}
	if last-first < len(s.keys)/2 {
		if err := s.Nth(ends, s.keys, sorting.NewRanks([]int64{int64(first), int64(last)}, len(s.keys))); err != nil {
			return nil, err
		}
	}
	less, n := 0, 0
	for i, key := range s.keys {
		s.keys[n], s.spare[n] = key, uint32(i)
		less, n = less+int(simd.Bit(key < ends[0])), n+int(simd.Bit(key >= ends[0])&simd.Bit(key <= ends[1]))
	}
	sorted := s.sorted[:n]
	if err := s.ArgSort(sorted, s.keys[:n], n); err != nil {
		return nil, err
	}
	for i, j := range sorted {
		sorted[i] = s.spare[j]
	}
	return sorted[first-less : last-less+1], s.breakTies(row, sorted)
}

// breakTies sorts each run of positions whose elements have one major key.
func (s *complexSorter) breakTies(row run, positions []uint32) error {
	for rest := positions; len(rest) > 0; {
		n, first := 1, s.key(row, rest[0])
		for s.keys[0] = first.minor; n < len(rest); n++ {
			key := s.key(row, rest[n])
			if key.major != first.major {
				break
			}
			s.keys[n] = key.minor
		}
		if n > 1 {
			if err := s.ArgSort(s.spare[:n], s.keys[:n], n); err != nil {
				return err
			}
			for i, j := range s.spare[:n] {
				s.spare[i] = rest[j]
			}
			copy(rest, s.spare[:n])
		}
		rest = rest[n:]
	}
	return nil
}

// partition returns the positions that partition a row around one of its elements.
func (s *complexSorter) partition(row run, position uint32) ([]uint32, error) {
	pivot := s.key(row, position)
	for i := range s.keys {
		key := s.key(row, uint32(i))
		s.keys[i] = int64(pivot.below(key, Left) + pivot.below(key, Right))
	}
	return s.spare, s.ArgSort(s.spare, s.keys, len(s.keys))
}
