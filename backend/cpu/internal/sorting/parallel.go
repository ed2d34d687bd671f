package sorting

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

const (
	// sharedMin is the shortest part that is worth splitting for the sake of threads.
	sharedMin = grain

	// partsPerThread is how many parts there should be for each thread. More balance the load better, but each
	// doubling is a pass over memory before any part has settled into a cache.
	partsPerThread = 8
)

// sortAll sorts a part, on threads if it is long.
func (q *quick[K]) sortAll(p part[K]) error {
	if p.len() < 2*sharedMin || runtime.GOMAXPROCS(0) == 1 {
		q.sort(p)
		if p.len() <= grain {
			return nil
		}
		return q.threads.Err()
	}
	return sortShared(*q, p)
}

// sortShared splits parts a level at a time until there are enough to give out.
func sortShared[K dtype.Key](q quick[K], all part[K]) error {
	procs := runtime.GOMAXPROCS(0)
	longest := max(all.len()/(procs*partsPerThread)*3/2, sharedMin)
	var short []part[K]
	for long := []part[K]{all}; len(long) > 0; {
		halves := make([]part[K], 2*len(long))
		if err := q.splitLevel(halves, long, procs); err != nil {
			return err
		}
		long = long[:0]
		for _, p := range halves {
			if p.len() > longest && p.canSplit() {
				long = append(long, p)
			} else {
				short = append(short, p)
			}
		}
	}
	slices.SortFunc(short, func(a, b part[K]) int { return cmp.Compare(b.len(), a.len()) })
	return q.threads.Parallel(len(short), 1, func(i, _ int) error {
		q.sort(short[i])
		return q.threads.Err()
	})
}

// splitLevel splits each part: one to a thread if there are enough, and otherwise each by all the threads.
func (q *quick[K]) splitLevel(halves, parts []part[K], procs int) (err error) {
	if len(parts) >= 2*procs {
		return q.threads.Parallel(len(parts), 1, func(i, _ int) error {
			halves[2*i], halves[2*i+1] = q.split(&parts[i])
			return nil
		})
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		halves[2*i], halves[2*i+1], err = q.splitShared(&parts[i])
	}
	return err
}

// splitShared splits a part into the other buffer. Each thread splits blocks in its cache, and claims room for
// them at the two ends.
func (q *quick[K]) splitShared(p *part[K]) (left, right part[K], err error) {
	target := q.otherBuffer(p)
	pivot, src, dst := q.pivot(p), q.keys(p), q.buffers[target][p.start:p.end]
	var less, others atomic.Int64
	const step = 4 * block
	err = q.threads.Parallel(len(src)/step, grain/step, func(from, to int) error {
		room, err := mem.Get(4 * step * mem.SizeOf[K]())
		if err != nil {
			return err
		}
		defer mem.Put(room)
		for i := from; i < to; i++ {
			keys := src[i*step:]
			if len(keys) >= 2*step {
				keys = keys[:step]
			}
			n, both := len(keys), mem.As[K](room.Bytes)
			found := q.loops.Split(both[:n], both[n:2*n], keys, pivot)
			copy(dst[int(less.Add(int64(found)))-found:], both[:found])
			copy(dst[len(dst)-int(others.Add(int64(n-found))):], both[n+found:2*n])
		}
		return nil
	})
	left, right = p.halves(pivot, int(less.Load()), target, target)
	return left, right, err
}

// otherBuffer returns a buffer that may be written while a part is being read.
func (q *quick[K]) otherBuffer(p *part[K]) uint8 {
	if &q.keys(p)[0] == &q.buffers[output][p.start] {
		return spare
	}
	return output
}
