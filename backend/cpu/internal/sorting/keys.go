package sorting

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// A codec turns elements into keys and back, any number at a time.
//
// Raw keys lose nothing. Where an element is "special", that is NaN or -0, they differ from true keys, in which
// every zero has the raw key of +0, and every NaN has [dtype.MaxKey].
type codec[K dtype.Key] struct {
	dtype.Coder[K]
	loops *simd.Sort[K]
}

func (s *Sorter[K]) codec() codec[K] { return codec[K]{s.coder, s.loops} }

// vectors returns how many of n keys the vector loops can take.
func vectors[K dtype.Key](n int) int { return n &^ (simd.Group[K]() - 1) }

// isPlain reports whether the elements are their own keys.
func (c codec[K]) isPlain() bool { return c.Flip == 0 && !c.IsFloat() }

// encode stores raw keys, and reports whether any element is special.
func (c codec[K]) encode(dst, src []K) (special bool) {
	if !c.IsFloat() {
		c.recode(dst, src, 0, c.Flip)
		return false
	}
	n := vectors[K](len(src))
	special = n > 0 && c.loops.EncodeFloats(dst[:n], src[:n], c.Flip, c.Inf)
	return simd.EncodeFloats(dst[n:], src[n:], c.Flip, c.Inf) || special
}

// decode is the inverse of encode, in place.
func (c codec[K]) decode(keys []K) { c.recode(keys, keys, c.Flip, 0) }

func (c codec[K]) recode(dst, src []K, first, flip K) {
	n := vectors[K](len(src))
	if n > 0 {
		c.loops.Recode(dst[:n], src[:n], first, c.Magnitude, flip)
	}
	simd.Recode(dst[n:], src[n:], first, c.Magnitude, flip)
}

// keys returns the true keys of up to a block of elements, which are either those or in b.
func (c codec[K]) keys(b *buffers, src []K) (keys []K, special bool) {
	if c.isPlain() {
		return src, false
	}
	keys = asKeys[K](b)[:len(src)]
	if special = c.encode(keys, src); special {
		c.settleAll(keys)
	}
	return keys, special
}

// settleAll turns the raw keys of floats into true ones.
func (c codec[K]) settleAll(keys []K) {
	for i, key := range keys {
		if key == ^c.Flip {
			key = c.Flip
		}
		if key^K(int64(key)>>63) > c.Inf {
			key = c.Magnitude
		}
		keys[i] = key
	}
}

func (c codec[K]) anyLess(x, y []K) bool {
	n := vectors[K](len(x))
	return n > 0 && c.loops.AnyLess(x[:n], y[:n]) || simd.AnyLess(x[n:], y[n:])
}

func (c codec[K]) sieve(dst, keys []K, lo, hi K) (less, kept int) {
	n := vectors[K](len(keys))
	if n > 0 {
		less, kept = c.loops.Sieve(dst, keys[:n], lo, hi)
	}
	moreLess, moreKept := simd.Sieve(dst[kept:], keys[n:], lo, hi)
	return less + moreLess, kept + moreKept
}

func (c codec[K]) deal(left, right, src, keys []K, pivot K) (less, greater int) {
	n := vectors[K](len(keys))
	if n > 0 {
		less, greater = c.loops.Deal(left, right, src[:n], keys[:n], pivot)
	}
	moreLess, moreGreater := simd.Deal(left[less:], right[greater:], src[n:], keys[n:], pivot)
	return less + moreLess, greater + moreGreater
}

// within returns, in b, the packed mask of the keys that are from lo to hi.
func (c codec[K]) within(b *buffers, keys []K, lo, hi K) []uint32 {
	whole := len(keys) / backend.MaskBits
	if whole > 0 {
		c.loops.Within(b.words[:whole], keys[:whole*backend.MaskBits], lo, hi)
	}
	simd.Within(b.words[whole:], keys[whole*backend.MaskBits:], lo, hi)
	return b.words[:(len(keys)+backend.MaskBits-1)/backend.MaskBits]
}

// bounds widens lo and hi to hold some keys.
func bounds[K dtype.Key](tier *simd.Tier, keys []K, lo, hi K) (K, K) {
	for n := vectors[K](min(len(keys), grain)); n > 0; n = vectors[K](min(len(keys), grain)) {
		least, greatest := simd.SearchOf[K](tier).Bounds(keys[:n])
		lo, hi, keys = min(lo, least), max(hi, greatest), keys[n:]
	}
	for _, key := range keys {
		lo, hi = min(lo, key), max(hi, key)
	}
	return lo, hi
}

// span returns hi - lo, which may not fit in a K.
func span[K dtype.Key](lo, hi K) uint64 { return uint64(hi) - uint64(lo) }
