package sorting

import (
	"math"
	"math/bits"
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A tally counts each distinct element of a row that has few, in a hash table.
type tally[K dtype.Key] struct {
	memory   *mem.Block
	slots    []slot[K]
	distinct []K
	order    []uint32 // the slot of each of those, by key

	hash
}

// A hash is a multiplication that carries every bit of an element to the top, and a shift that leaves only those.
type hash struct {
	multiplier uint64
	shift      uint
}

const golden = 0x9e3779b97f4a7c15

func (h hash) of(element int64) int { return int(uint64(element) * h.multiplier >> (h.shift % 64)) }

type slot[K dtype.Key] struct {
	element K      // in a free slot, one that does not hash to it
	count   uint32 // 0 if the slot is free
}

const (
	// tallyMin is the shortest row for which a tally repays its table.
	tallyMin = 512

	// tallyBits sizes the largest hashed table, and tallyLoad is its slots for each distinct element. Each
	// collision costs a mispredicted branch for every later copy of its element.
	tallyBits = 13
	tallyLoad = 16

	// maxProbes is how far an element may be from its slot. A row that needs more is quicker to sort.
	maxProbes = 8
)

// tally returns the tally of a row, which must be closed, or nil if it has too many distinct elements, or equal
// ones with different bits. It is nil too if memory is refused or the threads are told to stop, as the caller will be.
func (s *Sorter[K]) tally(row []K) *tally[K] {
	if len(row) < tallyMin || uint64(len(row)) >= math.MaxUint32 { // a count must have room for one more
		return nil
	}
	size, multiplier := min(bits.Len(uint(len(row)))-1, tallyBits), uint64(golden)
	limit := 1 << size / tallyLoad
	if width := 8 * mem.SizeOf[K](); width <= 16 && len(row) >= 4<<width { // a slot for every possible element
		size, multiplier, limit = width, 1<<(64-width), 1<<width
	} else if !repeats(row, limit) {
		return nil
	}

	memory, err := mem.Get(1<<size*mem.SizeOf[slot[K]]() + limit*(4+mem.SizeOf[K]()))
	if err != nil {
		return nil
	}
	t := &tally[K]{memory: memory, hash: hash{multiplier, uint(64 - size)}}
	lists := memory.Bytes[len(memory.Bytes)-limit*(4+mem.SizeOf[K]()):]
	t.slots, t.distinct, t.order = mem.As[slot[K]](memory.Bytes)[:1<<size], mem.As[K](lists[4*limit:])[:0:limit], mem.As[uint32](lists)
	mem.Fill(t.slots, slot[K]{element: row[0]})
	t.add(row[0])
	for piece := range slices.Chunk(row[1:], 16*grain) {
		if s.threads.Err() != nil || !t.count(piece) {
			t.close()
			return nil
		}
	}
	if !t.sort(s) {
		t.close()
		return nil
	}
	return t
}

// repeats reports whether a sample of a row has about as many repeats as one of limit distinct elements would.
func repeats[K dtype.Key](row []K, limit int) bool {
	var (
		room [64]K
		seen [256]K
	)
	picked, hits := sample(room[:min(max(limit/2, 24), len(room))], row), 0
	for _, x := range picked {
		last := &seen[hash{golden, 64 - 8}.of(int64(x))]
		hits += int(simd.Bit(*last == x))
		*last = x
	}
	return hits >= 2
}

func (t *tally[K]) close() { mem.Put(t.memory) }

// find returns the slot that holds an element, or the free one that should.
func (t *tally[K]) find(element K) int {
	i := t.of(int64(element))
	for t.slots[i].count != 0 && t.slots[i].element != element {
		i = (i + 1) & (len(t.slots) - 1)
	}
	return i
}

// count adds elements, and reports whether there was room for them.
func (t *tally[K]) count(elements []K) bool {
	for {
		if elements = elements[countKnown(t.slots, elements, t.hash):]; len(elements) == 0 {
			return true
		}
		if !t.add(elements[0]) {
			return false
		}
		elements = elements[1:]
	}
}

// add is count for one element.
func (t *tally[K]) add(element K) bool {
	i := t.find(element)
	if t.slots[i].count == 0 {
		if len(t.distinct) == cap(t.distinct) || (i-t.of(int64(element)))&(len(t.slots)-1) > maxProbes {
			return false
		}
		t.distinct, t.slots[i].element = append(t.distinct, element), element
	}
	t.slots[i].count++
	return true
}

// countKnown counts elements until one is not in the slot that it hashes to, and returns how many it counted.
//
//go:noinline
func countKnown[K dtype.Key](slots []slot[K], elements []K, h hash) int {
	for i, element := range elements {
		s := &slots[h.of(int64(element))]
		if s.element != element {
			return i
		}
		s.count++
	}
	return len(elements)
}

// sort orders the slots, and reports whether their keys are distinct.
func (t *tally[K]) sort(s *Sorter[K]) bool {
	if t.order = t.order[:len(t.distinct)]; s.ArgSort(t.order, t.distinct, len(t.distinct)) != nil {
		return false
	}
	var before K
	for i, at := range t.order {
		key := s.coder.Key(t.distinct[at])
		if i > 0 && key == before {
			return false
		}
		t.order[i], before = uint32(t.find(t.distinct[at])), key
	}
	return true
}

// values stores the sorted row.
func (t *tally[K]) values(dst []K) {
	for _, i := range t.order {
		s := t.slots[i]
		mem.Fill(dst[:s.count], s.element)
		dst = dst[s.count:]
	}
}

// positions stores the positions that sort the row, and uses the tally up.
func (t *tally[K]) positions(dst []uint32, row []K) {
	var start uint32
	for _, i := range t.order { // a count becomes 1 more than the next place, so that it is never 0
		t.slots[i].count, start = start+1, start+t.slots[i].count
	}
	slots, h := t.slots, t.hash
	for i, element := range row {
		s := &slots[h.of(int64(element))]
		if s.element != element {
			s = &slots[t.find(element)]
		}
		dst[s.count-1] = uint32(i)
		s.count++
	}
}
