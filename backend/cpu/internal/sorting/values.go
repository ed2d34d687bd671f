package sorting

import (
	"slices"
	"sync/atomic"

	"example.com/ordo/dtype"
)

// Sort sorts each row of n elements of src into dst, which is src or does not overlap it.
func (s *Sorter[K]) Sort(dst, src []K, n int) error {
	if n <= s.loops.RowMax() {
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
		var kept zeros[K]
		b := getBuffers()
		defer b.put()
		for row := range slices.Chunk(dst, n) {
			if numbers := kept.note(c, row, asKeys[K](b)); len(numbers) > 0 {
				s.loops.Rows(numbers, numbers, len(numbers))
				kept.restore(numbers)
			}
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
		return sortKeys(s.tier, s.threads, dst, room, src)
	}
	special, err := s.encode(dst, src)
	if err != nil {
		return err
	}
	var kept zeros[K]
	numbers := dst
	if special {
		numbers = kept.note(c, dst, room)
	}
	if err := sortKeys(s.tier, s.threads, numbers, room, numbers); err != nil {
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
