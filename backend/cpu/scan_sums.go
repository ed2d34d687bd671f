package cpu

import (
	"runtime"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// scanSums takes the running sums of elements that are one or two Ts.
func scanSums[T simd.Summand](c *Context, s *scanner) error {
	sums := simd.SumsOf[T](simd.Tiers[0])
	if s.sumsShortRows() {
		return sumShortRows[T](c, s)
	}
	if s.inner == 1 && !s.d.Is(dtype.Complex) {
		return rowSummer[T]{s, sums}.scan(c)
	}
	return s.scanColumns(c, func(dst, src, state []byte, fresh bool) {
		fields := mem.As[T](state)
		totals, excesses := fields[:len(fields)/2], fields[len(fields)/2:]
		for i := 0; fresh && i < len(totals); i++ {
			totals[i] = simd.Nothing[T]().Sum
		}
		sums.Columns(mem.As[T](dst), mem.As[T](src), totals, excesses)
	})
}

// plainMax is the longest row that is summed from left to right. A pairwise sum has runs as long.
const plainMax = 16

func (s *scanner) sumsShortRows() bool {
	return s.op == backend.Add && s.inner == 1 && s.n <= plainMax && s.init == nil && !s.d.Is(dtype.Complex)
}

func sumShortRows[T simd.Summand](c *Context, s *scanner) error {
	return c.withScratch(s.outer, streamGrain/s.n, func(buf *scratch, from, to int) error {
		for row, step := from, blockElems/s.n; row < to; row += step {
			s.through(buf, row*s.n, min(row+step, to)*s.n, func(dst, src []byte) { sumRows(mem.As[T](dst), mem.As[T](src), s.n) })
		}
		return nil
	})
}

func sumRows[T simd.Summand](dst, src []T, n int) {
	for nothing := simd.Nothing[T]().Sum; len(src) >= n; dst, src = dst[n:], src[n:] {
		sum, row := nothing, dst[:n]
		for i, x := range src[:n] {
			sum += x
			row[i] = sum
		}
	}
}

// A rowSummer takes running sums along the last axis. Each segment of a row is summed from nothing, and the
// total of the segments before it is added on. Threads can then share a row without changing any result.
type rowSummer[T simd.Summand] struct {
	*scanner
	sums *simd.Sums[T]
}

// sumSegment is a piece of work for a thread. Shorter ones would lengthen the serial pass over their totals.
const sumSegment = 64 * blockElems

func (s rowSummer[T]) scan(c *Context) error {
	// Sharing a row takes a second pass over it, which pays only if there are threads and no rows to give them.
	if procs := runtime.GOMAXPROCS(0); s.outer < procs && s.n >= 16*sumSegment {
		for row := range s.outer {
			if err := s.scanShared(c, row); err != nil {
				return err
			}
		}
		return nil
	}
	return c.withScratch(s.outer, streamGrain/s.n, func(buf *scratch, from, to int) error {
		for row := from; row < to; row++ {
			base := s.start(buf, row)
			for segment := 0; segment*sumSegment < s.n; segment++ {
				if err := c.Err(); err != nil {
					return err
				}
				base = base.Add(s.scanSegment(buf, row, segment, &base))
			}
		}
		return nil
	})
}

func (s rowSummer[T]) scanShared(c *Context, row int) error {
	bases := make([]simd.Running[T], divideUp(s.n, sumSegment)+1)
	err := c.withScratch(len(bases)-1, 1, func(buf *scratch, segment, _ int) error {
		if bases[segment+1].Sum = s.scanSegment(buf, row, segment, nil); segment == 0 {
			bases[0] = s.start(buf, row)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := range bases[1:] {
		bases[i+1] = bases[i].Add(bases[i+1].Sum)
	}
	return c.withScratch(len(bases)-1, 1, func(buf *scratch, segment, _ int) error {
		s.scanSegment(buf, row, segment, &bases[segment])
		return nil
	})
}

// start returns the sum before a row's first element.
func (s rowSummer[T]) start(buf *scratch, row int) simd.Running[T] {
	if s.init == nil {
		return simd.Nothing[T]()
	}
	return simd.Running[T]{Sum: mem.As[T](s.init.readAs(s.d, buf.buffer(0), row, row+1))[0]}
}

// scanSegment returns the total of a segment. Unless base is nil, it stores the results too.
func (s rowSummer[T]) scanSegment(buf *scratch, row, segment int, base *simd.Running[T]) T {
	spare := mem.As[T](buf.buffer(2))
	state, padded := (*[4]T)(spare), spare[simd.SumGroup:][:simd.SumGroup]
	if *state = [4]T{simd.Nothing[T]().Sum}; base != nil {
		state[2], state[3] = base.Sum, base.Excess
	}
	sum := func(out, in []byte) {
		dst, src := mem.As[T](out), mem.As[T](in)
		whole := len(src) &^ (simd.SumGroup - 1)
		if whole > 0 {
			s.sums.Row(dst[:whole], src[:whole], state)
		}
		if whole < len(src) { // the end of the row, so the total does not matter
			clear(padded[copy(padded, src[whole:]):])
			s.sums.Row(padded, padded, state)
			copy(dst[whole:len(src)], padded)
		}
	}
	first := row*s.n + segment*sumSegment
	for lo, end := first, min(first+sumSegment, (row+1)*s.n); lo < end; lo += blockElems {
		if hi := min(lo+blockElems, end); base != nil {
			s.through(buf, lo, hi, sum)
		} else {
			sum(buf.buffer(1), s.src.readAs(s.d, buf.buffer(0), lo, hi))
		}
	}
	return state[0]
}
