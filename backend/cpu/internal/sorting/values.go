package sorting

import (
	"slices"
	"sync/atomic"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// Sort sorts each row of n elements of src into dst, which is src or does not overlap it.
func (s *Sorter[K]) Sort(dst, src []K, n int) error {
	if n <= max(s.loops.NetworkMax, simd.FewMax) {
		for step := max(block/n, 1) * n; len(src) > 0; dst, src = dst[step:], src[step:] {
			step = min(step, len(src))
			s.sortShort(dst[:step], src[:step], n)
		}
		return nil
	}
	for ; len(src) > 0; dst, src = dst[n:], src[n:] {
		if err := s.sortRow(dst[:n], src[:n]); err != nil {
			return err
		}
	}
	return nil
}

// sortShort sorts rows that each fit a network.
func (s *Sorter[K]) sortShort(dst, src []K, n int) {
	c := s.codec()
	if c.isPlain() {
		s.loops.Rows(dst, src, n)
		return
	}
	if !c.encode(dst, src) {
		s.loops.Rows(dst, dst, n)
	} else {
		var kept specials[K]
		for row := range slices.Chunk(dst, n) {
			kept.remove(c, row)
			s.loops.Rows(row, row, n)
			kept.restore(row)
		}
	}
	c.decode(dst)
}

func (s *Sorter[K]) sortRow(dst, src []K) error {
	switch trend, special := s.trend(src); {
	case trend == rising:
		if &dst[0] != &src[0] {
			copy(dst, src)
		}
		return nil
	case trend == falling && !special:
		reverse(dst, src)
		return nil
	}
	if t := s.tally(src); t != nil {
		defer t.close()
		t.values(dst)
		return nil
	}

	room, err := borrow[K](&s.memory[forSpare], len(src))
	if err != nil {
		return err
	}
	c := s.codec()
	if c.isPlain() {
		q := newQuick(s.tier, s.threads, dst, room, src)
		return q.sortAll(whole[K](0, len(dst)))
	}
	special, err := s.encode(dst, src)
	if err != nil {
		return err
	}
	var kept specials[K]
	if special {
		kept.remove(c, dst)
	}
	q := newQuick(s.tier, s.threads, dst, room, dst)
	if err := q.sortAll(whole[K](0, len(dst))); err != nil {
		return err
	}
	kept.restore(dst)
	return s.decode(dst)
}

// encode is the codec's, on threads.
func (s *Sorter[K]) encode(dst, src []K) (bool, error) {
	c := s.codec()
	if len(src) <= grain {
		return c.encode(dst, src), nil
	}
	var special atomic.Bool
	err := s.threads.Parallel(len(src), grain, func(lo, hi int) error {
		if c.encode(dst[lo:hi], src[lo:hi]) {
			special.Store(true)
		}
		return nil
	})
	return special.Load(), err
}

// decode is the codec's, on threads.
func (s *Sorter[K]) decode(keys []K) error {
	c := s.codec()
	if len(keys) <= grain {
		c.decode(keys)
		return nil
	}
	return s.threads.Parallel(len(keys), grain, func(lo, hi int) error {
		c.decode(keys[lo:hi])
		return nil
	})
}

func reverse[K dtype.Key](dst, src []K) {
	dst = dst[:len(src)]
	for i, j := 0, len(src)-1; i <= j; i, j = i+1, j-1 {
		dst[i], dst[j] = src[j], src[i]
	}
}

// specials holds the raw keys of a row's zeros and NaNs, in their first order, while the row is sorted.
type specials[K dtype.Key] struct {
	zeros    []int8
	nans     []K
	negative int // the number of keys that sort before the zeros
}

// remove notes the zeros and the NaNs among some raw keys, and makes the NaNs sort last.
func (s *specials[K]) remove(c codec[K], keys []K) {
	zeros, nans, negative := s.zeros[:0], s.nans[:0], 0
	for i, key := range keys {
		switch size := key ^ K(int64(key)>>63); {
		case size > c.Inf:
			nans, keys[i] = append(nans, key), c.Magnitude
		case size == 0:
			zeros = append(zeros, int8(key))
		default:
			negative += int(uint64(key) >> 63)
		}
	}
	*s = specials[K]{zeros, nans, negative}
}

// restore puts them back in the sorted keys.
func (s *specials[K]) restore(keys []K) {
	for i, zero := range s.zeros {
		keys[s.negative+i] = K(zero)
	}
	copy(keys[len(keys)-len(s.nans):], s.nans)
}
