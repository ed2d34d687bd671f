package sorting

import "example.com/ordo/backend/cpu/internal/simd"

// A trend is the way that the keys of a whole row go.
type trend uint8

const (
	mixed   trend = iota
	rising        // none is less than the one before it
	falling       // none is greater, and some are less
)

// trend also reports whether a row that is not mixed has special elements. It looks at little of most that are.
func (s *Sorter[K]) trend(row []K) (t trend, special bool) {
	step, rises, falls := (len(row)-1)/4, uint32(0), uint32(0)
	before := s.coder.Key(row[0])
	for _, i := range [...]int{step, 2 * step, 3 * step, len(row) - 1} {
		key := s.coder.Key(row[i])
		rises, falls, before = rises|simd.Bit(key > before), falls|simd.Bit(key < before), key
	}
	if rises&falls != 0 {
		return mixed, false
	}
	t = rising + trend(falls)
	if ok, special := s.follows(row, t); ok {
		return t, special
	}
	return mixed, false
}

// IsSorted reports whether a row is in order.
func (s *Sorter[K]) IsSorted(row []K) bool {
	ok, _ := s.follows(row, rising)
	return ok
}

// follows reports whether no key of a row goes against a trend, and if so whether any element is special.
func (s *Sorter[K]) follows(row []K, t trend) (ok, special bool) {
	b, c := getBuffers(), s.codec()
	defer b.put()
	for n, blocks := 64, 1; len(row) > 1; n, blocks = block, blocks+1 { // a short start spares a row that fails early
		if blocks%(grain/block) == 0 && s.threads.Err() != nil {
			return false, false
		}
		keys, found := c.keys(b, row[:min(len(row), n+1)])
		earlier, later := keys[:len(keys)-1], keys[1:]
		if t == falling {
			earlier, later = later, earlier
		}
		if c.anyLess(later, earlier) {
			return false, false
		}
		row, special = row[len(keys)-1:], special || found
	}
	return true, special
}
