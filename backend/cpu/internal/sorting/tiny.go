package sorting

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// TinyMax is the longest row of [SortTiny].
const TinyMax = 8

// SortTiny sorts a row in place, with none of a Sorter's start, and reports whether it could. It may leave one
// that has special elements.
func SortTiny[K dtype.Key](row []K, c dtype.Coder[K]) bool {
	flip, magnitude, inf := c.Flip, c.Magnitude, c.Inf
	var keys [TinyMax]K // whose indices are taken modulo its length, which spares their checks
	var special uint32
	for i, x := range row {
		keys[i%TinyMax] = x ^ K(int64(x)>>63)&magnitude ^ flip
		special |= simd.Bit(x&magnitude > inf) | simd.Bit(x == ^magnitude)
	}
	if special != 0 && inf != 0 {
		return false
	}

	for i := len(row); i < TinyMax; i++ {
		keys[i] = dtype.MaxKey[K]()
	}
	a, b, x, y := four(keys[0], keys[1], keys[2], keys[3])
	if len(row) > 4 { // an odd-even merge with the other four
		p, q, r, s := four(keys[4], keys[5], keys[6], keys[7])
		a, b, x, y, p, q, r, s = min(a, p), min(b, q), min(x, r), min(y, s), max(a, p), max(b, q), max(x, r), max(y, s)
		x, y, p, q = min(x, p), min(y, q), max(x, p), max(y, q)
		b, x, y, p, q, r = min(b, x), max(b, x), min(y, p), max(y, p), min(q, r), max(q, r)
		keys[4], keys[5], keys[6], keys[7] = p, q, r, s
	}
	keys[0], keys[1], keys[2], keys[3] = a, b, x, y
	for i := range row {
		key := keys[i%TinyMax] ^ flip
		row[i] = key ^ K(int64(key)>>63)&magnitude
	}
	return true
}

func four[K dtype.Key](a, b, c, d K) (K, K, K, K) {
	a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
	a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
	return a, min(b, c), max(b, c), d
}
