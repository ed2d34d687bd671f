package sorting

import (
	"math/bits"
	"slices"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// A quick is a quicksort of keys, which ends in sorting networks.
//
// A split leaves the lesser keys where they were, and moves the others to the same places in a second buffer.
// So it needs no branch and no swap, and each part is in the range that it will end in.
type quick[K dtype.Key] struct {
	tier    *simd.Tier
	loops   *simd.Sort[K]
	threads Threads
	buffers [3][]K // in which a part has the same range
}

// The buffers of a quick.
const (
	output = iota
	spare
	input // which is only read, unless it is the output
)

// A part is a range of keys that belong where they are, but are not in order yet.
type part[K dtype.Key] struct {
	start, end int
	lo, hi     K // which bound its keys
	buffer     uint8
	credit     uint8 // how many more splits it gets before it is taken for an adversary's
}

func (p *part[K]) len() int { return p.end - p.start }

func newQuick[K dtype.Key](tier *simd.Tier, threads Threads, dst, room, src []K) quick[K] {
	return quick[K]{tier, simd.SortOf[K](tier), threads, [...][]K{dst, room, src}}
}

func whole[K dtype.Key](start, end int) part[K] {
	return part[K]{start, end, ^dtype.MaxKey[K](), dtype.MaxKey[K](), input, uint8(2 * bits.Len(uint(end-start)))}
}

func (q *quick[K]) keys(p *part[K]) []K { return q.buffers[p.buffer][p.start:p.end] }

// splits reports whether the next step for a part is to split it. Without networks, a radix sort is quicker.
func (q *quick[K]) splits(p *part[K]) bool {
	return q.loops.NetworkMax > 0 && p.len() > q.loops.NetworkMax && p.canSplit()
}

func (p *part[K]) canSplit() bool { return p.lo != p.hi && p.credit > 0 }

// sort sorts a part into the output. It gives up if the threads are told to stop.
func (q *quick[K]) sort(p part[K]) {
	for q.splits(&p) {
		if p.len() > grain && q.threads.Err() != nil {
			return
		}
		var left part[K]
		left, p = q.split(&p)
		q.sort(left)
	}
	q.finish(&p)
}

// finish sorts a part into the output without splitting it.
func (q *quick[K]) finish(p *part[K]) {
	src, dst := q.keys(p), q.buffers[output][p.start:p.end]
	switch {
	case p.lo == p.hi || len(src) < 2:
		if p.buffer != output {
			copy(dst, src)
		}
	case len(src) <= q.loops.RowMax():
		q.loops.Rows(dst, src, len(src))
	default:
		q.radix(p)
	}
}

// splitBlock bounds a call of the vector loop.
const splitBlock = 16 * block

func (q *quick[K]) split(p *part[K]) (left, right part[K]) {
	pivot, src := q.pivot(p), q.keys(p)
	near := p.buffer & spare
	here, there := q.buffers[near][p.start:p.end], q.buffers[near^spare][p.start:p.end]
	less := 0
	for len(src) > 0 {
		n := len(src)
		if n >= 2*splitBlock {
			n = splitBlock
		}
		found := q.loops.Split(here[less:][:n], there[len(there)-n:], src[:n], pivot)
		less, there, src = less+found, there[:len(there)-n+found], src[n:]
	}
	return p.halves(pivot, less, near, near^spare)
}

// halves returns what is left of p after a split.
func (p *part[K]) halves(pivot K, less int, leftBuffer, rightBuffer uint8) (left, right part[K]) {
	return part[K]{p.start, p.start + less, p.lo, pivot - 1, leftBuffer, p.credit - 1},
		part[K]{p.start + less, p.end, pivot, p.hi, rightBuffer, p.credit - 1}
}

// nintherMax is the longest part for which a better pivot than the median of three medians costs more than it saves.
const nintherMax = 2048

// pivot returns a key that is above p.lo, and near p's median.
func (q *quick[K]) pivot(p *part[K]) K {
	keys := q.keys(p)
	if len(keys) > nintherMax {
		return max(q.sampleMedian(keys), p.lo+1)
	}
	step := len(keys) / 9
	keys = keys[step/2:]
	a := median(keys[0], keys[3*step], keys[6*step])
	b := median(keys[step], keys[4*step], keys[7*step])
	c := median(keys[2*step], keys[5*step], keys[8*step])
	return max(median(a, b, c), p.lo+1)
}

func median[K dtype.Key](a, b, c K) K { return max(min(a, b), min(max(a, b), c)) }

func (q *quick[K]) sampleMedian(keys []K) K {
	b := getBuffers()
	defer b.put()
	n := 32 << min(len(keys)/(4*nintherMax), 1)
	picked := sample(asKeys[K](b)[:n], keys)
	if n <= q.loops.NetworkMax {
		q.loops.Rows(picked, picked, n)
	} else {
		slices.Sort(picked)
	}
	return picked[n/2]
}

// sample fills dst with elements of src, which is longer: one from a scattered place in each equal stretch.
func sample[K dtype.Key](dst, src []K) []K {
	step, random := len(src)/len(dst), uint64(len(src))
	for i := range dst {
		random = random*6364136223846793005 + 1442695040888963407
		offset, _ := bits.Mul64(random, uint64(step))
		dst[i] = src[i*step+int(offset)]
	}
	return dst
}
