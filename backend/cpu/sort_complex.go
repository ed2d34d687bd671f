package cpu

import (
	"math"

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

// orderComplex sorts each row in full, whatever the goal, since a complex key does not fit in a vector's lane.
func orderComplex(c *Context, o *ordering, dst, src []byte) error {
	block, err := mem.Get(min(o.n, math.MaxInt/16) * 16)
	if err != nil {
		return err
	}
	defer mem.Put(block)
	positions := mem.As[uint32](block.Bytes[8*o.n:])
	s := complexSorter{sorting.New(c, dtype.Coder[int64]{}), o.src.dtype, o.Order, mem.As[int64](block.Bytes[:8*o.n]), positions[:o.n], positions[o.n:]}
	defer s.Close()

	for size := s.d.Size(); len(src) > 0; dst, src = dst[o.m*o.dst.dtype.Size():], src[o.n*size:] {
		row := packed(src)
		if err := s.sort(row); err != nil {
			return err
		}
		picked := s.sorted
		switch o.goal {
		case partition:
			picked, err = s.partition(row, o.rank)
		case sortRange:
			picked = s.sorted[o.rank:][:o.m]
		case selectRanks:
			for i, rank := range o.ranks.List {
				move(run{dst, i, 1}, run{src, int(s.sorted[rank]), 1}, 1, size)
			}
			continue
		}
		if err != nil {
			return err
		}
		if o.Positions {
			copy(mem.As[uint32](dst), picked)
		} else {
			pick(packed(dst), row, picked, size)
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

// sort sets s.sorted to the positions that sort a row: by major keys, and then each run of ties by minor ones.
func (s *complexSorter) sort(row run) error {
	for i := range s.keys {
		s.keys[i] = s.key(row, uint32(i)).major
	}
	if err := s.ArgSort(s.sorted, s.keys, len(s.keys)); err != nil {
		return err
	}
	for rest := s.sorted; len(rest) > 0; {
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

// partition returns the positions that partition a sorted row around a rank.
func (s *complexSorter) partition(row run, rank int) ([]uint32, error) {
	pivot := s.key(row, s.sorted[rank])
	for i := range s.keys {
		key := s.key(row, uint32(i))
		s.keys[i] = int64(pivot.below(key, Left) + pivot.below(key, Right))
	}
	return s.spare, s.ArgSort(s.spare, s.keys, len(s.keys))
}
