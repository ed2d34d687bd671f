package sorting

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// zeros holds the signs of a row's zeros, in their first order, while the row is sorted.
type zeros[K dtype.Key] struct {
	signs    []uint64 // a bit for each, which is that of its raw key
	n        int
	negative int // the number of keys that sort before them
}

// note notes the zeros among some raw keys, and moves the NaNs to the end in order, through room for as many. It
// returns the other keys.
func (z *zeros[K]) note(c codec[K], keys, room []K) []K {
	signs, n, negative, numbers := z.signs[:0], 0, 0, 0
	for i, key := range keys {
		size, sign := key^K(int64(key)>>63), uint64(key)>>63
		keys[numbers], room[i-numbers] = key, key
		number := int(simd.Bit(size <= c.Inf))
		numbers, negative = numbers+number, negative+number&int(sign)
		if size == 0 {
			if n%64 == 0 {
				signs = append(signs, 0)
			}
			signs[n/64] |= sign << (n % 64)
			n, negative = n+1, negative-int(sign)
		}
	}
	copy(keys[numbers:], room)
	*z = zeros[K]{signs, n, negative}
	return keys[:numbers]
}

// restore puts the signs back in the sorted keys.
func (z *zeros[K]) restore(keys []K) {
	for i := range z.n {
		keys[z.negative+i] = -K(z.signs[i/64] >> (i % 64) & 1)
	}
}
