package sorting

import (
	"math"
	"slices"
	"sort"
	"sync/atomic"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A tie is the elements of a row that have one true key. They take the ranks from first to before end.
type tie[K dtype.Key] struct {
	key        K
	first, end int
}

// sieveMin is the shortest row for which a sample saves more than it costs.
const sieveMin = 4 * block

// find sets each of ties to that of a rank, where the ranks ascend. It reports whether any element is special.
func (s *Sorter[K]) find(ties []tie[K], row []K, ranks []int) (special bool, err error) {
	kept, err := borrow[K](&s.memory[forKeys], len(row))
	if err != nil {
		return false, err
	}
	first, last := ranks[0], ranks[len(ranks)-1]
	if len(row) >= sieveMin && last-first <= len(row)/2 {
		lo, hi, err := s.bracket(kept, row, first, last)
		if err != nil {
			return false, err
		}
		less, n, special, err := s.sieve(kept, row, lo, hi)
		if err != nil {
			return false, err
		}
		if less <= first && last < less+n {
			p := whole[K](0, n)
			p.lo, p.hi = lo, hi
			return special, s.findAmong(ties, kept, p, ranks, less)
		}
	}
	if special, err = s.encode(kept, row); err != nil {
		return false, err
	}
	if special {
		s.codec().settleAll(kept)
	}
	return special, s.findAmong(ties, kept, whole[K](0, len(row)), ranks, 0)
}

// bracket returns keys between which those of two ranks almost surely are, from a sample that it takes into room.
func (s *Sorter[K]) bracket(room, row []K, first, last int) (lo, hi K, err error) {
	// A larger sample costs a cache miss for each element, and narrows the bracket as its square root.
	picked := sample(room[:int(math.Pow(float64(len(row)), 2.0/3)/2)], row)
	if c := s.codec(); c.encode(picked, picked) {
		c.settleAll(picked)
	}
	const deviations = 3.5
	place := func(rank int, side float64) int {
		n, share := float64(len(picked)), (float64(rank)+0.5)/float64(len(row))
		return int(math.Floor(n*share + side*(deviations*math.Sqrt(n*share*(1-share))+2)))
	}
	below, above := place(first, -1), place(last, 1)

	var ends [2]tie[K]
	err = s.findAmong(ends[:], picked, whole[K](0, len(picked)), []int{max(below, 0), min(above, len(picked)-1)}, 0)
	if lo, hi = ends[0].key, ends[1].key; below < 0 {
		lo = ^dtype.MaxKey[K]()
	}
	if above >= len(picked) {
		hi = dtype.MaxKey[K]()
	}
	return lo, hi, err
}

// sieve counts a row's true keys that are less than lo, and those from lo to hi. Unless those two are equal, it
// stores the latter in kept, in any order.
func (s *Sorter[K]) sieve(kept, row []K, lo, hi K) (less, n int, special bool, err error) {
	var total struct {
		less, kept atomic.Int64
		special    atomic.Bool
	}
	c := s.codec()
	err = s.threads.Parallel(len(row), grain, func(from, to int) error {
		b := getBuffers()
		defer b.put()
		held, below, picked := 0, 0, mem.As[K](b.spare[:])
		for elements := range slices.Chunk(row[from:to], block) {
			keys, found := c.keys(b, elements)
			if found {
				total.special.Store(true)
			}
			less, n := c.sieve(picked[held:], keys, lo, hi)
			if below, held, from = below+less, held+n, from+len(keys); held >= block || from == to {
				if end := int(total.kept.Add(int64(held))); lo != hi {
					copy(kept[end-held:], picked[:held])
				}
				held = 0
			}
		}
		total.less.Add(int64(below))
		return nil
	})
	return int(total.less.Load()), int(total.kept.Load()), total.special.Load(), err
}

// findAmong is find for a part of some keys, which it reorders, and whose ranks start at base.
func (s *Sorter[K]) findAmong(ties []tie[K], keys []K, p part[K], ranks []int, base int) error {
	var room []K
	if p.lo != p.hi {
		var err error
		if room, err = borrow[K](&s.memory[forSpare], p.len()); err != nil {
			return err
		}
	}
	q := newQuick(s.tier, s.threads, keys, room, keys)
	q.find(ties, p, ranks, base)
	return s.threads.Err()
}

// find is a quicksort that drops each part which has none of the ranks. Equal keys are never parted.
func (q *quick[K]) find(ties []tie[K], p part[K], ranks []int, base int) {
	for p.len() > max(q.loops.NetworkMax, simd.Group[K]()) && p.canSplit() {
		if p.len() > grain && q.threads.Err() != nil {
			return
		}
		left, right := q.split(&p)
		switch n, _ := slices.BinarySearch(ranks, base+right.start); n {
		case 0:
			p = right
		case len(ranks):
			p = left
		default:
			q.find(ties[:n], left, ranks[:n], base)
			ties, p, ranks = ties[n:], right, ranks[n:]
		}
	}
	if p.lo == p.hi {
		for i := range ties {
			ties[i] = tie[K]{p.lo, base + p.start, base + p.end}
		}
		return
	}
	q.finish(&p)
	keys, base := q.buffers[output][p.start:p.end], base+p.start
	for i, rank := range ranks {
		key, at := keys[rank-base], rank-base
		ties[i] = tie[K]{key, rank, rank + 1}
		if at > 0 && keys[at-1] == key {
			ties[i].first = base + sort.Search(at, func(j int) bool { return keys[j] == key })
		}
		if at+1 < len(keys) && keys[at+1] == key {
			ties[i].end = base + sort.Search(len(keys), func(j int) bool { return keys[j] > key })
		}
	}
}
