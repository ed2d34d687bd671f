package simd

import (
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Sort holds the loops that order keys. Unless a loop says otherwise, its slices have one length, which is a
// positive multiple of [Group], and an output is its input or does not overlap it.
type Sort[K dtype.Key] struct {
	// Recode sets dst[i] to the [dtype.Coder.Raw] key of src[i]^first, with the given Magnitude and Flip. With a
	// coder's Flip as first and none after, that turns keys back into elements.
	Recode func(dst, src []K, first, magnitude, flip K)
	// EncodeFloats sets dst[i] to the raw key of src[i], and reports whether any is NaN or -0.
	EncodeFloats func(dst, src []K, flip, inf K) bool
	// AnyLess reports whether any x[i] < y[i].
	AnyLess func(x, y []K) bool
	// Within packs, as [backend.MaskBits] says, whether lo <= keys[i] <= hi. It takes whole words.
	Within func(words []uint32, keys []K, lo, hi K)

	// Sieve counts the keys that are less than lo, and stores those from lo to hi in dst, which needs [Slack].
	Sieve func(dst, keys []K, lo, hi K) (less, kept int)
	// Deal stores, in order, the elements of src whose keys are less than pivot in left, and those whose keys are
	// greater in right. Both need [Slack].
	Deal func(left, right, src, keys []K, pivot K) (less, greater int)

	// Split stores the keys of src that are less than pivot at the start of left, and the others at the end of
	// right, and returns the number of the former. It takes any length from [Group] up, and may overwrite all of
	// left and right. Left may be src or start before it. Right overlaps neither.
	Split func(left, right, src []K, pivot K) int

	networks networks[K]
	// NetworkMax is the longest row that has a network.
	NetworkMax int
}

// networks sort rows of n keys. Entry i takes those from 2^(i-1), exclusive, to 2^i, or is nil.
type networks[K dtype.Key] [9]func(dst, src []K, n int)

// SortOf returns a tier's loops for keys of type K.
func SortOf[K dtype.Key](t *Tier) *Sort[K] {
	return t.sorts[bits.TrailingZeros(uint(mem.SizeOf[K]()))].(*Sort[K])
}

// FewMax is the longest row that [Sort.Rows] takes on every tier.
const FewMax = 16

// RowMax returns the longest row that Rows takes.
func (s *Sort[K]) RowMax() int { return max(s.NetworkMax, FewMax) }

// Rows sorts each row of n keys.
func (s *Sort[K]) Rows(dst, src []K, n int) {
	if network := s.networks[bits.Len(uint(n-1))]; network != nil {
		network(dst[:len(src)], src, n)
		return
	}
	for ; len(src) > 0; dst, src = dst[n:], src[n:] {
		insert(dst[:n], src[:n])
	}
}

// insert is an insertion sort with no branch on the data: each key sinks all the way, by minima and maxima.
func insert[K dtype.Key](dst, src []K) {
	for i, key := range src {
		sorted := dst[:i]
		for j, x := range sorted {
			sorted[j], key = min(x, key), max(x, key)
		}
		dst[i] = key
	}
}

func portableSort[K dtype.Key]() *Sort[K] {
	return &Sort[K]{Recode[K], EncodeFloats[K], AnyLess[K], Within[K], Sieve[K], Deal[K], split[K], networks[K]{}, 0}
}

// Recode is the portable [Sort.Recode]. It takes any length.
func Recode[K dtype.Key](dst, src []K, first, magnitude, flip K) {
	dst = dst[:len(src)]
	for i, x := range src {
		x ^= first
		dst[i] = x ^ K(int64(x)>>63)&magnitude ^ flip
	}
}

// EncodeFloats is the portable [Sort.EncodeFloats]. It takes any length.
func EncodeFloats[K dtype.Key](dst, src []K, flip, inf K) bool {
	dst = dst[:len(src)]
	magnitude, special := dtype.MaxKey[K](), uint32(0)
	for i, x := range src {
		dst[i] = x ^ K(int64(x)>>63)&magnitude ^ flip
		special |= Bit(x&magnitude > inf) | Bit(x == ^magnitude)
	}
	return special != 0
}

// AnyLess is the portable [Sort.AnyLess]. It takes any length.
func AnyLess[K dtype.Key](x, y []K) bool {
	y = y[:len(x)]
	for i := range x {
		if x[i] < y[i] {
			return true
		}
	}
	return false
}

// Within is the portable [Sort.Within]. It takes any length.
func Within[K dtype.Key](words []uint32, keys []K, lo, hi K) {
	span := uint64(hi) - uint64(lo)
	for i := 0; len(keys) > 0; i++ {
		n, word := min(len(keys), backend.MaskBits), uint32(0)
		for j := n - 1; j >= 0; j-- {
			word += word + Bit(uint64(keys[j])-uint64(lo) <= span)
		}
		words[i], keys = word, keys[n:]
	}
}

// Sieve is the portable [Sort.Sieve]. It takes any length.
func Sieve[K dtype.Key](dst, keys []K, lo, hi K) (less, kept int) {
	span := uint64(hi) - uint64(lo)
	for _, key := range keys {
		dst[kept] = key
		less, kept = less+int(Bit(key < lo)), kept+int(Bit(uint64(key)-uint64(lo) <= span))
	}
	return less, kept
}

// Deal is the portable [Sort.Deal]. It takes any length.
func Deal[K dtype.Key](left, right, src, keys []K, pivot K) (less, greater int) {
	src = src[:len(keys)]
	for i, key := range keys {
		left[less], right[greater] = src[i], src[i]
		less, greater = less+int(Bit(key < pivot)), greater+int(Bit(key > pivot))
	}
	return less, greater
}

func split[K dtype.Key](left, right, src []K, pivot K) (n int) {
	last := len(src) - 1
	for i, key := range src {
		left[n], right[last-i+n] = key, key
		n += int(Bit(key < pivot))
	}
	return n
}
