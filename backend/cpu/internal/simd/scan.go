package simd

import (
	"math"
	"unsafe"
)

// A Summand is a type in which running sums are taken.
type Summand interface{ int64 | float32 | float64 }

// A Running is a sum with twice a float's precision. Its value is Sum - Excess.
//
// Adding a number that is not negative never lowers Sum: the result is at least Sum - Excess rounded, which is
// Sum. So sums that are taken through a Running never decrease on such numbers.
type Running[T Summand] struct{ Sum, Excess T }

// Nothing returns the empty sum. Its zero is negative, since that changes nothing that it is added to.
func Nothing[T Summand]() Running[T] { return Running[T]{Sum: T(math.Copysign(0, -1))} }

// Plus returns what Sum would be after Add(x).
func (r Running[T]) Plus(x T) T { return r.Sum + (x - r.Excess) }

// Add returns r + x.
func (r Running[T]) Add(x T) Running[T] {
	x -= r.Excess
	sum := r.Sum + x
	taken := sum - r.Sum
	excess := (sum - taken - r.Sum) + (taken - x)
	if excess != excess { //nolint:gocritic // NaN, as it is once the sum is not finite
		excess = 0
	}
	return Running[T]{sum, excess}
}

// SumGroup is the number of floats that are summed among themselves before they meet a [Running].
const SumGroup = 32

// Sums holds the loops of running sums.
type Sums[T Summand] struct {
	// Row adds the elements of src, a positive multiple of SumGroup, to a local sum. It sets each of dst to
	// base.Plus of the local sum so far. The state is the fields of the local Running, and then those of base.
	// Dst is src, or does not overlap it.
	//
	// Within a group, each vector's worth of floats is summed by adding the last of each left half to all of
	// the right half, level by level, and then gets the last sum of the vector before it. Both steps keep order.
	Row func(dst, src []T, state *[4]T)
	// Columns adds each row of src, which has one or more as long as sums, to the Runnings whose fields are in
	// sums and excesses, and sets that row of dst to the sums. Dst is src, or does not overlap it.
	Columns func(dst, src, sums, excesses []T)
}

// SumsOf returns a tier's loops for sums of type T.
func SumsOf[T Summand](t *Tier) *Sums[T] {
	var s any
	switch any(T(0)).(type) {
	case float32:
		s = &t.sums32
	case float64:
		s = &t.sums64
	default:
		s = &integerSums
	}
	return s.(*Sums[T])
}

var integerSums = Sums[int64]{sumIntegers, sumIntegerColumns}

func sumIntegers(dst, src []int64, state *[4]int64) {
	sum := state[0] + state[2]
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		a := sum + src[0]
		b := a + src[1]
		c := b + src[2]
		sum = c + src[3]
		dst[0], dst[1], dst[2], dst[3] = a, b, c, sum
	}
	state[0] = sum - state[2]
}

func sumIntegerColumns(dst, src, sums, _ []int64) {
	for ; len(src) > 0; dst, src = dst[len(sums):], src[len(sums):] {
		to, from := dst[:len(sums)], src[:len(sums)]
		for i := range sums {
			sums[i] += from[i]
			to[i] = sums[i]
		}
	}
}

func portableSums[T float32 | float64]() Sums[T] { return Sums[T]{sumRow[T], sumColumns[T]} }

func sumRow[T float32 | float64](dst, src []T, state *[4]T) {
	const vectorBytes = 32
	perVector, r, base := vectorBytes/int(unsafe.Sizeof(src[0])), Running[T]{state[0], state[1]}, Running[T]{state[2], state[3]}
	for ; len(src) > 0; dst, src = dst[SumGroup:], src[SumGroup:] {
		before, last := Nothing[T]().Sum, T(0) // the sums up to this vector, and within it
		for i := 0; i < SumGroup; i += 4 {
			x, y := (*[4]T)(src[i:]), (*[4]T)(dst[i:])
			a, b := x[0], x[0]+x[1]
			c, d := b+x[2], b+(x[2]+x[3])
			if i%perVector != 0 {
				a, b, c, d = last+a, last+b, last+c, last+d
			}
			y[0], y[1] = base.Plus(r.Plus(before+a)), base.Plus(r.Plus(before+b))
			y[2], y[3] = base.Plus(r.Plus(before+c)), base.Plus(r.Plus(before+d))
			if last = d; (i+4)%perVector == 0 {
				before += d
			}
		}
		r = r.Add(before)
	}
	state[0], state[1] = r.Sum, r.Excess
}

func sumColumns[T float32 | float64](dst, src, sums, excesses []T) {
	for ; len(src) > 0; dst, src = dst[len(sums):], src[len(sums):] {
		for i, x := range src[:len(sums)] {
			r := Running[T]{sums[i], excesses[i]}.Add(x)
			dst[i], sums[i], excesses[i] = r.Sum, r.Sum, r.Excess
		}
	}
}
