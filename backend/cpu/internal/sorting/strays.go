package sorting

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// The functions in this file sort keys that are in order but for a few strays, by setting those aside.

// sortKeys sorts src into dst, which may be src, with the help of as much room.
func sortKeys[K dtype.Key](tier *simd.Tier, threads Threads, dst, room, src []K) error {
	if seemsSorted(src) {
		kept, complete := setAside(dst, room, src)
		if strays := room[:len(src)-kept]; complete {
			q := newQuick(tier, threads, strays, dst[kept:], strays)
			if err := q.sortAll(whole[K](0, len(strays))); err != nil {
				return err
			}
			mergeBack(dst, kept, strays)
			return nil
		}
		src = dst
	}
	q := newQuick(tier, threads, dst, room, src)
	return q.sortAll(whole[K](0, len(src)))
}

// seemsSorted reports whether a sample of neighbors rises almost everywhere, and the keys between them too.
func seemsSorted[K dtype.Key](keys []K) bool {
	const pairs = 8
	if len(keys) < 2*pairs {
		return false
	}
	step, falls, before := len(keys)/pairs, uint32(0), keys[0]
	for i := 0; i < pairs*step; i += step {
		falls, before = falls+simd.Bit(keys[i] < before)+simd.Bit(keys[i+1] < keys[i]), keys[i+1]
	}
	return falls <= 2
}

// setAside moves a rising subsequence of src to the start of dst, which may be src, and the other keys to strays.
// Where two keys fall it drops both, since one of them is out of place. If that comes to too many, it leaves all the
// keys in dst, and reports that it is not complete.
func setAside[K dtype.Key](dst, strays, src []K) (kept int, complete bool) {
	const share = 4 // keys for each stray, below which a sort of them all is as quick
	last := ^dtype.MaxKey[K]()
	for i := 0; ; i++ {
		run := rise(dst[kept:], src[i:], last)
		if i, kept = i+run, kept+run; i == len(src) {
			return kept, true
		}
		if i-kept > (i+len(src)/share)/share {
			copy(dst[kept:], strays[:i-kept])
			copy(dst[i:], src[i:])
			return kept, false
		}
		strays[i-kept], strays[i-kept+1] = src[i], dst[kept-1]
		if kept, last = kept-1, ^dtype.MaxKey[K](); kept > 0 {
			last = dst[kept-1]
		}
	}
}

// rise copies keys for as long as they rise from last, and returns how many those are.
//
//go:noinline
func rise[K dtype.Key](dst, src []K, last K) int {
	dst = dst[:len(src)]
	for i, key := range src {
		if key < last {
			return i
		}
		dst[i], last = key, key
	}
	return len(src)
}

// mergeBack merges sorted strays into the sorted keys at the start of dst, from the end.
//
//go:noinline
func mergeBack[K dtype.Key](dst []K, kept int, strays []K) {
	for i := len(strays) - 1; i >= 0; i-- {
		stray, from, to := strays[i], dst[:kept], dst[i+1:][:kept]
		for ; kept > 0 && from[kept-1] > stray; kept-- {
			to[kept-1] = from[kept-1]
		}
		dst[kept+i] = stray
	}
}
