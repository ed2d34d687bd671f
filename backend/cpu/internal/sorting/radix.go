package sorting

import (
	"math/bits"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// radixBits is the widest digit. Its counters, and a line of each bucket, stay near the first-level cache.
const radixBits = 10

// radix sorts a part into the output by its leading digit, and then each bucket likewise. A digit spans only the
// range that the keys really take, so each level shortens that, and the time is linear whatever the input.
func (q *quick[K]) radix(p *part[K]) {
	src := q.keys(p)
	if len(src) > grain && q.threads.Err() != nil {
		return
	}
	if p.lo, p.hi = bounds(q.tier, src, src[0], src[0]); p.lo == p.hi {
		q.finish(p)
		return
	}
	target := q.otherBuffer(p)
	dst := q.buffers[target][p.start:p.end]
	if len(src) < 1<<shortBits {
		q.radixShort(p, dst, target)
	} else {
		q.radixLong(p, dst, target)
	}
}

// Short parts clear fewer counters.
const shortBits = 7

func (q *quick[K]) radixShort(p *part[K], dst []K, target uint8) {
	var ends [1 << shortBits]uint32
	q.distribute(p, dst, target, ends[:])
}

func (q *quick[K]) radixLong(p *part[K], dst []K, target uint8) {
	var ends [1 << radixBits]uint32
	q.distribute(p, dst, target, ends[:])
}

// distribute moves p's keys to their buckets in dst, which is its range of the target buffer, and sorts those.
func (q *quick[K]) distribute(p *part[K], dst []K, target uint8, ends []uint32) {
	src, lo := q.keys(p), p.lo
	shift := uint(max(bits.Len64(span(lo, p.hi))-min(bits.Len(uint(len(src))), radixBits), 0)) % 64
	ends = ends[:span(lo, p.hi)>>shift+1]
	scatter(dst, src, lo, shift, ends)

	// One pass of insertion finishes all the short buckets between two long ones.
	out, start, pending := q.buffers[output][p.start:p.end], 0, 0
	for _, end := range ends {
		if int(end)-start > simd.FewMax && shift > 0 {
			insertNear(out[pending:start], dst[pending:start])
			q.radix(&part[K]{start: p.start + start, end: p.start + int(end), buffer: target})
			pending = int(end)
		}
		start = int(end)
	}
	insertNear(out[pending:], dst[pending:])
}

// scatter sorts src into dst by a digit. It turns the zeros in ends into the end of each digit's bucket.
func scatter[K dtype.Key](dst, src []K, lo K, shift uint, ends []uint32) {
	for _, key := range src {
		ends[(uint64(key)-uint64(lo))>>(shift%64)]++
	}
	var start uint32
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	for _, key := range src {
		next := &ends[(uint64(key)-uint64(lo))>>(shift%64)]
		dst[*next] = key
		*next++
	}
}

// insertNear is an insertion sort, into dst, of keys that are near their places. A step of one place, which
// is the most common, takes no branch.
func insertNear[K dtype.Key](dst, src []K) {
	if len(src) == 0 {
		return
	}
	dst = dst[:len(src)]
	greatest := src[0]
	for i := 1; i < len(src); i++ {
		key := min(src[i], greatest)
		greatest = max(src[i], greatest)
		j := i - 1
		for ; j > 0 && dst[j-1] > key; j-- {
			dst[j] = dst[j-1]
		}
		dst[j] = key
	}
	dst[len(dst)-1] = greatest
}
