package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/internal/guard"
	"example.com/ordo/internal/mem"
)

type number interface {
	int32 | int64 | uint32 | uint64 | float32 | float64
}

// same reports whether two numbers have the same bits, or are both NaN.
func same[T number](x, y T) bool {
	a, b := float64(x), float64(y)
	return x == y && math.Signbit(a) == math.Signbit(b) || math.IsNaN(a) && math.IsNaN(b)
}

var negativeZero = math.Copysign(0, -1)

// summands are ways to draw the terms of a sum.
var summands = []struct {
	name          string
	exact, rising bool // whether no order of adding rounds, and whether no term is negative
	draw          func(*rand.Rand) float64
}{
	{"whole numbers", true, false, func(r *rand.Rand) float64 { return float64(r.IntN(2001) - 1000) }},
	{"-0", true, true, func(*rand.Rand) float64 { return negativeZero }},
	{"rare +0", true, true, rarely(negativeZero, 0)},
	{"rare +Inf", true, true, rarely(1, math.Inf(1))},
	{"rare infinities and NaNs", true, false, rarely(1, math.Inf(1), math.Inf(-1), math.NaN())},
	{"cancelling", false, false, func(r *rand.Rand) float64 { return math.Ldexp(r.NormFloat64(), r.IntN(40)) }},
	{"of all sizes", false, true, func(r *rand.Rand) float64 { return math.Ldexp(r.Float64(), r.IntN(70)) * float64(r.IntN(2)) }},
	{"under the last place", false, true, rarely(0.3, 1<<23, 1<<52)},
	{"overflowing", false, true, rarely(1, math.MaxFloat32/2, math.MaxFloat32)},
}

func rarely(usual float64, rare ...float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 {
		if r.IntN(SumGroup) == 0 {
			return rare[r.IntN(len(rare))]
		}
		return usual
	}
}

func TestSumLoops(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		testSums[int64](t, tier, edge, 1)
		testSums[float32](t, tier, edge, len(summands))
		testSums[float64](t, tier, edge, len(summands))
	})
}

// testSums tries the first few kinds of summands.
func testSums[T Summand](t *testing.T, tier *Tier, edge guard.Edge, kinds int) {
	const longest = 5 * SumGroup
	widths := []int{1, 3, 4, 7, 8, 9, 21}
	if !testing.Short() {
		widths = append(widths, 2, 5, 6, 10, 11, 12, 13, 14, 15, 16, 17, 31, 32, 33, 40)
	}
	loops, reference, rng := SumsOf[T](tier), SumsOf[T](Tiers[len(Tiers)-1]), newRand()
	in, out := newFence[T](t, longest, edge), newFence[T](t, longest, edge)
	high, low := newFence[T](t, longest, edge), newFence[T](t, longest, edge)
	for _, kind := range summands[:kinds] {
		draw := func(n int) []T {
			terms := make([]T, n)
			for i := range terms {
				terms[i] = T(kind.draw(rng))
			}
			return terms
		}
		check := func(what string, got, want []T) {
			if !slices.EqualFunc(got, want, same[T]) {
				t.Fatalf("%T, %s: %s is\n%v, want\n%v", T(0), kind.name, what, got, want)
			}
		}
		// place returns guarded copies of some terms, and of room for their sums, which on odd turns is the same.
		place := func(terms []T, turn int) (dst, src []T) {
			if src = in.hold(terms); turn%2 == 1 {
				return src, src
			}
			return out.take(len(terms)), src
		}

		for _, earlier := range []int{0, 1, 7} {
			base := Nothing[T]()
			for _, x := range draw(earlier) {
				base = base.Add(x)
			}
			wantState := [4]T{Nothing[T]().Sum, 0, base.Sum, base.Excess}
			state, total, all := high.hold(wantState[:]), base.Sum, []T{base.Sum}
			for turn, groups := range []int{1, 1, 5, 2} {
				terms := draw(groups * SumGroup)
				dst, src := place(terms, turn)
				want := make([]T, len(terms))
				loops.Row(dst, src, (*[4]T)(state))
				reference.Row(want, terms, &wantState)
				check("Row", dst, want)
				check("the state after Row", state, wantState[:])
				if all = append(all, dst...); kind.exact {
					for i, x := range terms {
						total += x
						want[i] = total
					}
					check("Row, against plain sums,", dst, want)
				}
			}
			if kind.rising && !slices.IsSorted(all) {
				t.Fatalf("%T, %s: the sums of Row fall: %v", T(0), kind.name, all)
			}
		}

		for _, width := range widths {
			want := slices.Repeat([]Running[T]{Nothing[T]()}, width)
			sums, excesses := high.take(width), low.take(width)
			mem.Fill(sums, Nothing[T]().Sum)
			clear(excesses)
			for turn, rows := range []int{1, 1, 4, 3} {
				terms := draw(rows * width)
				dst, src := place(terms, turn)
				loops.Columns(dst, src, sums, excesses)
				for i, x := range terms {
					r := &want[i%width]
					if kind.rising && dst[i] < r.Sum {
						t.Fatalf("%T, %s: Columns adds %v to %v and gets %v", T(0), kind.name, x, *r, dst[i])
					}
					*r = r.Add(x)
					terms[i] = r.Sum
				}
				check("Columns", dst, terms)
				for i, r := range want {
					check("the state after Columns", []T{sums[i], excesses[i]}, []T{r.Sum, r.Excess})
				}
			}
		}
	}
}

func TestRunningKeepsWhatRoundingDrops(t *testing.T) {
	const big, ones = 1 << 24, 1000
	r := Nothing[float32]().Add(big)
	for range ones {
		r = r.Add(1)
	}
	if r.Sum != big+ones || r.Excess != 0 {
		t.Errorf("%d plus %d ones is %+v", big, ones, r)
	}
}
