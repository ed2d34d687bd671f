package simd

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/guard"
	"example.com/ordo/internal/mem"
)

// TestSortLoops holds every loop of every tier to its contract, with each slice against a guard page.
func TestSortLoops(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		testSortLoops[int8](t, tier, edge)
		testSortLoops[int16](t, tier, edge)
		testSortLoops[int32](t, tier, edge)
		testSortLoops[int64](t, tier, edge)
	})
}

type sortBlock[K dtype.Key] struct {
	block[K]
	sort    *Sort[K]
	pool    []K
	x, y, z fence[K]
}

func testSortLoops[K dtype.Key](t *testing.T, tier *Tier, edge guard.Edge) {
	const longest = 1024
	t.Run(fmt.Sprintf("%T", K(0)), func(t *testing.T) {
		b := sortBlock[K]{block: block[K]{t: t, edge: edge, rng: newRand()}, sort: SortOf[K](tier)}
		b.pool = b.random(4 * longest)
		b.x, b.y, b.z = newFence[K](t, longest, edge), newFence[K](t, longest, edge), newFence[K](t, longest, edge)
		for _, n := range []int{Group[K](), 3 * Group[K]()} {
			b.testRecode(n)
			b.testEncodeFloats(n)
			b.testAnyLess(n)
			b.testSieveAndDeal(n)
		}
		b.testWithin()
		b.testSplit()
		for n := 1; n <= max(b.sort.NetworkMax, FewMax); n++ {
			b.testRows(n)
			if edge == guard.End {
				b.testZerosAndOnes(n)
			}
		}
	})
}

// keys returns n keys, of which many are equal or extreme. They must not be changed.
func (b sortBlock[K]) keys(n int) []K { return b.pool[b.rng.IntN(len(b.pool)-n):][:n] }

// coders returns the coder of each type of a kind that is as wide as K, in both orders.
func coders[K dtype.Key](kind dtype.Kind) (all []dtype.Coder[K]) {
	for _, d := range dtype.All() {
		if d.Size() == mem.SizeOf[K]() && d.Is(kind) {
			all = append(all, dtype.NewCoder[K](d, dtype.Ascending), dtype.NewCoder[K](d, dtype.Descending))
		}
	}
	return all
}

func (b sortBlock[K]) checkRaw(loop string, c dtype.Coder[K], keys, elements []K) {
	for i, x := range elements {
		if keys[i] != c.Raw(x) {
			b.t.Fatalf("%s with %+v turns %d into %d, want %d", loop, c, x, keys[i], c.Raw(x))
		}
	}
}

func (b sortBlock[K]) testRecode(n int) {
	for _, c := range coders[K](dtype.Real) {
		elements, keys := b.x.hold(b.keys(n)), b.y.take(n)
		b.sort.Recode(keys, elements, 0, c.Magnitude, c.Flip)
		b.checkRaw("Recode", c, keys, elements)
		if b.sort.Recode(keys, keys, c.Flip, c.Magnitude, 0); !slices.Equal(keys, elements) {
			b.t.Fatalf("Recode with %+v turns the keys of %v back into %v", c, elements, keys)
		}
	}
}

func (b sortBlock[K]) testEncodeFloats(n int) {
	sign := ^dtype.MaxKey[K]()
	for _, c := range coders[K](dtype.Real) {
		if !c.IsFloat() {
			continue
		}
		elements, keys := b.x.hold(b.keys(n)), b.y.take(n)
		b.sort.EncodeFloats(keys, elements, c.Flip, c.Inf)
		b.checkRaw("EncodeFloats", c, keys, elements)

		ordinary := slices.Repeat([]K{0, 1, sign | 1, c.Inf, sign | c.Inf, c.Inf - 1, 2, sign | 2}, n/8)
		if b.sort.EncodeFloats(keys, b.x.hold(ordinary), c.Flip, c.Inf) {
			b.t.Fatalf("EncodeFloats with %+v finds NaN or -0 in %v", c, ordinary)
		}
		for _, special := range []K{sign, c.Inf + 1, sign | (c.Inf + 1), ^sign, -1} {
			for i := range n {
				keys := b.x.hold(ordinary)
				if keys[i] = special; !b.sort.EncodeFloats(keys, keys, c.Flip, c.Inf) || keys[i] != c.Raw(special) {
					b.t.Fatalf("EncodeFloats with %+v misses %d at %d of %d", c, special, i, n)
				}
			}
		}
	}
}

func (b sortBlock[K]) testAnyLess(n int) {
	x, y := b.x.hold(b.keys(n)), b.y.hold(b.keys(n))
	for i := range x {
		x[i], y[i] = max(x[i], y[i]), min(x[i], y[i])
	}
	if b.sort.AnyLess(x, y) || b.sort.AnyLess(x, x) {
		b.t.Fatalf("AnyLess finds one of %v less than itself, or than that of %v", x, y)
	}
	for i := range x {
		x[i], y[i] = y[i], x[i]
		if got := b.sort.AnyLess(x, y); got != (x[i] < y[i]) {
			b.t.Fatalf("AnyLess is %t with %d and %d at %d of %d", got, x[i], y[i], i, n)
		}
		x[i], y[i] = y[i], x[i]
	}
}

func (b sortBlock[K]) testWithin() {
	for _, n := range []int{1, 2, 5} {
		keys, words := b.x.hold(b.keys(n*backend.MaskBits)), guard.Copy(b.t, make([]uint32, n), b.edge)
		ends := append([]K{^dtype.MaxKey[K](), -1, 0, dtype.MaxKey[K]()}, keys[:4]...)
		slices.Sort(ends)
		for first, lo := range ends {
			for _, hi := range ends[first:] {
				b.sort.Within(words, keys, lo, hi)
				for i, key := range keys {
					if got := isSet(words, i); got != (lo <= key && key <= hi) {
						b.t.Fatalf("Within(%d, %d) is %t for %d, at %d of %d", lo, hi, got, key, i, len(keys))
					}
				}
			}
		}
	}
}

func (b sortBlock[K]) testSieveAndDeal(n int) {
	keys, elements := b.keys(n), b.keys(n)
	where := func(from []K, holds func(key K) bool) (picked []K) {
		for i, key := range keys {
			if holds(key) {
				picked = append(picked, from[i])
			}
		}
		return picked
	}
	sorted := slices.Sorted(slices.Values(keys))
	for _, ends := range [][2]int{{0, n - 1}, {0, 0}, {n / 4, n / 2}, {n - 1, n - 1}} {
		lo, hi := sorted[ends[0]], sorted[ends[1]]
		left, right := where(elements, func(key K) bool { return key < lo }), where(elements, func(key K) bool { return key > lo })
		within := where(keys, func(key K) bool { return lo <= key && key <= hi })

		x := b.x.take(len(within) + Slack)
		if less, kept := b.sort.Sieve(x, b.z.hold(keys), lo, hi); less != len(left) || !slices.Equal(x[:kept], within) {
			b.t.Errorf("Sieve of %v from %d to %d gives %d and %v", keys, lo, hi, less, x[:kept])
		}
		x, y := b.x.take(len(left)+Slack), b.y.take(len(right)+Slack)
		if less, greater := b.sort.Deal(x, y, elements, b.z.hold(keys), lo); !slices.Equal(x[:less], left) || !slices.Equal(y[:greater], right) {
			b.t.Errorf("Deal of %v by %v at %d gives %v and %v", elements, keys, lo, x[:less], y[:greater])
		}
	}
}

func (b sortBlock[K]) testSplit() {
	group := Group[K]()
	longest := 6 * group
	if testing.Short() {
		longest = 3 * group
	}
	if mem.SizeOf[K]() < 4 { // which every tier splits in Go
		longest = group + 2
	}
	for n := group; n <= longest; n++ {
		keys := b.keys(n)
		sorted := slices.Sorted(slices.Values(keys))
		for _, pivot := range []K{sorted[0], sorted[n/8], sorted[n/2], sorted[n-1], dtype.MaxKey[K]()} {
			want, _ := slices.BinarySearch(sorted, pivot)
			check := func(layout string, left, src []K) {
				right := b.z.take(n)
				less := b.sort.Split(left, right, src, pivot)
				slices.Sort(left[:less])
				slices.Sort(right[less:])
				if less != want || !slices.Equal(left[:less], sorted[:less]) || !slices.Equal(right[less:], sorted[less:]) {
					b.t.Fatalf("Split %s of %v at %d gives %v and %v", layout, keys, pivot, left[:less], right[less:])
				}
			}
			src := b.x.hold(keys)
			if check("elsewhere", b.y.take(n), src); !slices.Equal(src, keys) {
				b.t.Fatalf("Split changes its source from %v to %v", keys, src)
			}
			check("in place", src, src)

			both := b.x.take(n + 1 + b.rng.IntN(group))
			src = append(both[:len(both)-n], keys...)[len(both)-n:]
			check("to just before its source", both[:n], src)
		}
	}
}

func (b sortBlock[K]) testRows(n int) {
	for _, rows := range []int{1, 3} {
		keys := b.keys(rows * n)
		want := slices.Clone(keys)
		for row := range slices.Chunk(want, n) {
			slices.Sort(row)
		}
		src, dst := b.x.hold(keys), b.y.take(len(keys))
		if b.sort.Rows(dst, src, n); !slices.Equal(dst, want) || !slices.Equal(src, keys) {
			b.t.Fatalf("Rows of %d turns %v into %v, and leaves its source as %v", n, keys, dst, src)
		}
		if b.sort.Rows(src, src, n); !slices.Equal(src, want) {
			b.t.Fatalf("Rows of %d in place turns %v into %v", n, keys, src)
		}
	}
}

// testZerosAndOnes rests on the principle that a network sorts every row if it sorts those of zeros and ones. It
// tries all of those for a short row, and a sample of every density for one that fills a network.
func (b sortBlock[K]) testZerosAndOnes(n int) {
	allMax, samples := 16, 4096
	if testing.Short() {
		allMax, samples = 8, 128
	}
	if b.sort.networks[bits.Len(uint(n-1))] == nil {
		allMax = 8
	}
	switch {
	case n <= allMax:
		samples = 1 << n
	case n&(n-1) != 0:
		return
	}
	row := b.x.take(n)
	for sample := range samples {
		zeros := n
		for i := range row {
			one := sample >> i & 1
			if n > allMax {
				one = int(Bit(b.rng.IntN(samples) < sample))
			}
			row[i], zeros = K(one), zeros-one
		}
		b.sort.Rows(row, row, n)
		for i, key := range row {
			if key != K(Bit(i >= zeros)) {
				b.t.Fatalf("Rows turns sample %d, which has %d zeros, into %v", sample, zeros, row)
			}
		}
	}
}
