package sorting

import (
	"math/bits"
	"sync"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// ArgSort stores, for each row of n elements of src, the positions that sort it.
func (s *Sorter[K]) ArgSort(dst []uint32, src []K, n int) error {
	if n <= simd.SortOf[int32](s.tier).RowMax() {
		s.argSortShort(dst, src, n)
		return nil
	}
	for ; len(src) > 0; dst, src = dst[n:], src[n:] {
		if err := s.argSortRow(dst[:n], src[:n]); err != nil {
			return err
		}
	}
	return nil
}

// argSortShort packs a block of rows that each fit a network at a time, as if they were one.
func (s *Sorter[K]) argSortShort(dst []uint32, src []K, n int) {
	b, room := getBuffers(), getBuffers()
	defer b.put()
	defer room.put()
	packed, positionBits := asKeys[int32](room), uint(bits.Len(uint(n-1)))
	o := orderer[int32, K]{codec: s.codec(), quick: newQuick(s.tier, s.threads, packed, packed[block:], packed), positionBits: positionBits}
	numbers := mem.As[uint32](room.spare[:])[:min(max(block/n, 1)*n, len(src))]
	count(numbers[:n], 0)
	mem.Repeat(numbers, n)

	for size := len(numbers); len(src) > 0; dst, src = dst[size:], src[size:] {
		size = min(size, len(src))
		keys, _ := o.keys(b, src[:size])
		lo, hi := bounds(s.tier, keys, keys[0], keys[0])
		dropped := o.dropped(lo, hi)
		pack(packed, keys, numbers, lo, dropped, positionBits)
		o.quick.loops.Rows(packed, packed[:size], n)
		o.positions = dst
		for at := 0; at < size; at += n {
			if o.unpack(at, at+n) && dropped > 0 {
				o.row = src[at : at+n]
				o.breakTies(b, at, at+n)
			}
		}
	}
}

func (s *Sorter[K]) argSortRow(dst []uint32, row []K) error {
	switch trend, _ := s.trend(row); trend {
	case rising:
		count(dst, 0)
		return nil
	case falling:
		s.reversePositions(dst, row)
		return nil
	}
	if t := s.tally(row); t != nil {
		defer t.close()
		t.positions(dst, row)
		return nil
	}
	return s.order(dst, row, true)
}

// count fills dst with the numbers from first on.
func count(dst []uint32, first int) {
	for i := range dst {
		dst[i] = uint32(first + i)
	}
}

// reversePositions stores the positions that sort a falling row: all backward, and then each run of equal keys forward.
func (s *Sorter[K]) reversePositions(dst []uint32, row []K) {
	n := len(row)
	for i := range dst {
		dst[i] = uint32(n - 1 - i)
	}
	b, c := getBuffers(), s.codec()
	defer b.put()
	run, last := 0, 0                        // the first and the last position of a run
	for at := 0; at < n-1; at += block - 1 { // blocks overlap by one
		keys, _ := c.keys(b, row[at:min(at+block, n)])
		for i := firstTie(keys, 1); i < len(keys); i = firstTie(keys, i+1) {
			if at+i-1 != last {
				count(dst[n-1-last:n-run], run)
				run = at + i - 1
			}
			last = at + i
		}
	}
	count(dst[n-1-last:n-run], run)
}

// firstTie returns the first index from i on whose key equals the one before, or else the number of keys.
func firstTie[K dtype.Key](keys []K, i int) int {
	for i < len(keys) && keys[i] != keys[i-1] {
		i++
	}
	return i
}

// narrowMax is the longest row whose positions leave a 32-bit key enough bits to make ties rare.
const narrowMax = 2048

// order sorts ascending positions in a row by their elements, stably. If all is set, it stores every position.
func (s *Sorter[K]) order(positions []uint32, row []K, all bool) error {
	if len(row) <= narrowMax || 8*mem.SizeOf[K]()+bits.Len(uint(len(row)-1)) <= 32 {
		return orderAs[int32](s, positions, row, all)
	}
	return orderAs[int64](s, positions, row, all)
}

func orderAs[P int32 | int64, K dtype.Key](s *Sorter[K], positions []uint32, row []K, all bool) error {
	n := len(positions)
	memory, err := borrow[P](&s.memory[forSpare], 2*n)
	if err != nil {
		return err
	}
	o := orderer[P, K]{s.codec(), newQuick(s.tier, s.threads, memory[:n], memory[n:], memory[:n]), row, positions, uint(bits.Len(uint(len(row) - 1)))}
	if n > grain {
		return orderLong(o, all)
	}
	b := getBuffers()
	defer b.put()
	o.sort(b, 0, n, all)
	return nil
}

// An orderer sorts positions by packing each into a P, under as many of its key's leading bits as fit. Keys are
// first shifted to the range that they really take. Those that still tie are packed again among themselves.
type orderer[P int32 | int64, K dtype.Key] struct {
	codec[K]
	quick        quick[P]
	row          []K
	positions    []uint32
	positionBits uint
}

// keysAt returns the true keys of up to a block of the positions. If all is set, those are not stored yet.
func (o *orderer[P, K]) keysAt(b *buffers, lo, hi int, all bool) []K {
	elements := mem.As[K](b.spare[:])[:hi-lo]
	if all {
		elements = o.row[lo:hi]
	} else {
		for i, position := range o.positions[lo:hi] {
			elements[i] = o.row[position]
		}
	}
	keys, _ := o.keys(b, elements)
	return keys
}

// bounds returns the least and the greatest key in a range of the positions.
func (o *orderer[P, K]) bounds(b *buffers, start, end int, all bool) (lo, hi K) {
	lo, hi = dtype.MaxKey[K](), ^dtype.MaxKey[K]()
	for at := start; at < end; at += block {
		lo, hi = bounds(o.quick.tier, o.keysAt(b, at, min(at+block, end), all), lo, hi)
	}
	return lo, hi
}

// dropped returns how many of the last bits of keys with the given bounds have no room in a P.
func (o *orderer[P, K]) dropped(lo, hi K) uint {
	return uint(max(bits.Len64(span(lo, hi))+int(o.positionBits)-8*mem.SizeOf[P](), 0))
}

func (o *orderer[P, K]) pack(b *buffers, start, end int, all bool, lo K, dropped uint) {
	for at := start; at < end; at += block {
		to := min(at+block, end)
		keys := o.keysAt(b, at, to, all)
		if all {
			count(o.positions[at:to], at)
		}
		pack(o.quick.buffers[output][at:to], keys, o.positions[at:to], lo, dropped, o.positionBits)
	}
}

func pack[P int32 | int64, K dtype.Key](dst []P, keys []K, positions []uint32, lo K, dropped, positionBits uint) {
	sign := ^dtype.MaxKey[P]()
	dst, positions = dst[:len(keys)], positions[:len(keys)]
	for i, key := range keys {
		dst[i] = P((uint64(key)-uint64(lo))>>(dropped%64)<<(positionBits%64)) ^ sign | P(positions[i])
	}
}

// sort sorts a range of the positions, on one thread.
func (o *orderer[P, K]) sort(b *buffers, start, end int, all bool) {
	lo, hi := o.bounds(b, start, end, all)
	if lo == hi && !all {
		return
	}
	dropped := o.dropped(lo, hi)
	o.pack(b, start, end, all, lo, dropped)
	if o.sortPacked(start, end) != nil { // the threads are told to stop, which the caller will see
		return
	}
	if o.unpack(start, end) && dropped > 0 {
		o.breakTies(b, start, end)
	}
}

func (o *orderer[P, K]) sortPacked(start, end int) error {
	q := &o.quick
	return sortKeys(q.tier, q.threads, q.buffers[output][start:end], q.buffers[spare][start:end], q.buffers[output][start:end])
}

// unpack stores a range of the sorted positions, and reports whether the packed keys of any two of them tie.
func (o *orderer[P, K]) unpack(start, end int) (ties bool) {
	packed, mask := o.quick.buffers[output][start:end], P(1)<<o.positionBits-1
	positions, before, found := o.positions[start:end][:len(packed)], ^packed[0], uint32(0)
	for i, p := range packed {
		positions[i] = uint32(p & mask)
		found |= simd.Bit((p^before)&^mask == 0)
		before = p
	}
	return found != 0
}

// runEnd returns the end of the run of tied keys that has the given one.
func (o *orderer[P, K]) runEnd(i, end int) int {
	packed := o.quick.buffers[output][:end]
	for prefix := packed[i] >> o.positionBits; i < end && packed[i]>>(o.positionBits%64) == prefix; {
		i++
	}
	return i
}

// insertMax is the longest run of ties that is sorted by insertion, which reads each key from the row many times.
const insertMax = 8

// breakTies sorts each run of tied keys in a range that cuts none.
func (o *orderer[P, K]) breakTies(b *buffers, start, end int) {
	packed, shift := o.quick.buffers[output][:end], o.positionBits%64
	for i := start + 1; i < end; i++ {
		if (packed[i]^packed[i-1])>>shift != 0 {
			continue
		}
		first := i - 1
		if i = o.runEnd(i, end); i-first <= insertMax {
			o.insert(o.positions[first:i])
		} else {
			o.sort(b, first, i, false)
		}
	}
}

func (o *orderer[P, K]) insert(positions []uint32) {
	for i := 1; i < len(positions); i++ {
		position, j := positions[i], i
		for key := o.Key(o.row[position]); j > 0 && o.Key(o.row[positions[j-1]]) > key; j-- {
			positions[j] = positions[j-1]
		}
		positions[j] = position
	}
}

// orderLong is sort for all of the positions, with each pass on threads.
func orderLong[P int32 | int64, K dtype.Key](o orderer[P, K], all bool) error {
	n := len(o.positions)
	each := func(n, grain int, f func(b *buffers, start, end int)) error {
		return o.quick.threads.Parallel(n, grain, func(start, end int) error {
			b := getBuffers()
			defer b.put()
			f(b, start, end)
			return o.quick.threads.Err()
		})
	}
	var mu sync.Mutex
	lo, hi := dtype.MaxKey[K](), ^dtype.MaxKey[K]()
	if err := each(n, grain, func(b *buffers, start, end int) {
		least, greatest := o.bounds(b, start, end, all)
		mu.Lock()
		defer mu.Unlock()
		lo, hi = min(lo, least), max(hi, greatest)
	}); err != nil {
		return err
	}
	dropped := o.dropped(lo, hi)
	if err := each(n, grain, func(b *buffers, start, end int) { o.pack(b, start, end, all, lo, dropped) }); err != nil {
		return err
	}
	if err := o.sortPacked(0, n); err != nil {
		return err
	}

	cuts := []int{0}
	for end := 0; end < n; cuts = append(cuts, end) {
		if end = min(end+grain, n); dropped > 0 {
			end = o.runEnd(end-1, n)
		}
	}
	return each(len(cuts)-1, 1, func(b *buffers, i, _ int) {
		if o.unpack(cuts[i], cuts[i+1]) && dropped > 0 {
			o.breakTies(b, cuts[i], cuts[i+1])
		}
	})
}
