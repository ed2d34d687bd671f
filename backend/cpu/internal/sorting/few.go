package sorting

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// FewMax is the longest row of [SortFew] and [ArgSortFew].
const FewMax = 8

// ranks returns the stable rank of each of a few elements, one in each byte, with no branch on the data.
func ranks[K dtype.Key](row []K, c dtype.Coder[K]) (ranks uint64) {
	var keys [FewMax]K
	for i, element := range row {
		key := c.Key(element)
		keys[i%FewMax] = key
		rank, place := uint64(i), uint64(1)
		for _, earlier := range keys[:i] {
			after := uint64(simd.Bit(earlier > key))
			ranks, rank, place = ranks+place&-after, rank-after, place<<8
		}
		ranks += rank * place
	}
	return ranks
}

// SortFew sorts a row in place, with none of a Sorter's start.
func SortFew[K dtype.Key](row []K, c dtype.Coder[K]) {
	var elements [FewMax]K
	r := ranks(row, c)
	for _, element := range row {
		elements[r%FewMax], r = element, r>>8
	}
	for i := range row {
		row[i] = elements[i%FewMax]
	}
}

// ArgSortFew is [SortFew] for positions.
func ArgSortFew[K dtype.Key](dst []uint32, row []K, c dtype.Coder[K]) {
	r := ranks(row, c)
	for i := range row {
		dst[uint8(r)], r = uint32(i), r>>8
	}
}
