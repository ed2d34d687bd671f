package simd

import (
	"bytes"
	"slices"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/internal/guard"
)

const (
	maskWordsMax = 9
	maskBitsMax  = maskWordsMax * backend.MaskBits
)

func isSet(words []uint32, i int) bool { return words[i/backend.MaskBits]>>(i%backend.MaskBits)&1 != 0 }

func setBits(words []uint32) (set []int) {
	for i := range len(words) * backend.MaskBits {
		if isSet(words, i) {
			set = append(set, i)
		}
	}
	return set
}

// someMasks returns masks of a few lengths, from empty to full, and one mask for each value of a byte.
func someMasks() (masks [][]uint32) {
	rng := newRand()
	for _, n := range []int{1, 2, 3, maskWordsMax} {
		for _, percent := range []int{0, 1, 10, 50, 90, 100} {
			words := make([]uint32, n)
			for i := range n * backend.MaskBits {
				words[i/backend.MaskBits] |= Bit(rng.IntN(100) < percent) << (i % backend.MaskBits)
			}
			masks = append(masks, words)
		}
	}
	for pattern := range uint32(256) {
		masks = append(masks, []uint32{pattern * 0x01010101})
	}
	return masks
}

func TestPack(t *testing.T) {
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		packed, bools := newFence[uint32](t, maskWordsMax, edge), newFence[byte](t, maskBitsMax, edge)
		for _, want := range someMasks() {
			words, mask := packed.take(len(want)), bools.take(len(want)*backend.MaskBits)
			for i := range mask {
				mask[i] = byte(Bit(isSet(want, i)))
			}
			if tier.Masks.Pack(words, mask); !slices.Equal(words, want) {
				t.Fatalf("Pack gives %x, want %x", words, want)
			}
		}
	})
}

// slacks is on each side of the room from which a loop stores straight into its destination.
var slacks = []int{0, Slack - 1, Slack}

func TestPositions(t *testing.T) {
	const first = 1<<31 - 40
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		packed := newFence[uint32](t, maskWordsMax, edge)
		out, spare := newFence[uint32](t, maskBitsMax+Slack, edge), newFence[uint32](t, maskBitsMax+Slack, edge)
		for _, words := range someMasks() {
			var want []uint32
			for _, i := range setBits(words) {
				want = append(want, first+uint32(i))
			}
			for _, slack := range slacks {
				n := len(want)
				dst := out.take(n + slack)
				clear(dst)
				if tier.Masks.Positions(dst, spare.take(n+Slack), packed.hold(words), n, first); !slices.Equal(dst[:n], want) {
					t.Fatalf("Positions of %x with a slack of %d gives %v, want %v", words, slack, dst[:n], want)
				}
			}
		}
	})
}

func TestPick(t *testing.T) {
	const widest = 16
	elements, rng := make([]byte, maskBitsMax*widest), newRand()
	for i := range elements {
		elements[i] = byte(rng.Uint32())
	}
	onEachTier(t, func(t *testing.T, tier *Tier, edge guard.Edge) {
		room := len(elements) + Slack*widest
		packed, in := newFence[uint32](t, maskWordsMax, edge), newFence[byte](t, room, edge)
		out, spare := newFence[byte](t, room, edge), newFence[byte](t, room, edge)
		for _, words := range someMasks() {
			set := setBits(words)
			for size := 1; size <= widest; size *= 2 {
				want, end := []byte{}, 0
				for _, i := range set {
					want, end = append(want, elements[i*size:][:size]...), i+1
				}
				for _, length := range []int{end, len(words) * backend.MaskBits} {
					for _, slack := range slacks {
						dst, src := out.take(len(want)+slack*size), in.hold(elements[:length*size])
						clear(dst)
						tier.Masks.Pick(dst, spare.take(len(want)+Slack*size), src, packed.hold(words), len(set), size)
						if !bytes.Equal(dst[:len(want)], want) {
							t.Fatalf("Pick by %x of %d elements of %d bytes, with a slack of %d, gives %x; want %x", words, length, size, slack, dst, want)
						}
					}
				}
			}
		}
	})
}

func TestCountAndTrim(t *testing.T) {
	rng := newRand()
	for _, words := range someMasks() {
		set := setBits(words)
		n := len(set)
		if got := Count(words); got != n {
			t.Fatalf("Count(%x) = %d, want %d", words, got, n)
		}
		for _, skip := range []int{0, rng.IntN(n + 1), n} {
			for _, take := range []int{0, rng.IntN(n - skip + 1), n - skip} {
				trimmed := slices.Clone(words)
				if Trim(trimmed, n, skip, take); !slices.Equal(setBits(trimmed), set[skip:][:take]) {
					t.Fatalf("Trim(%x, %d, %d, %d) gives %x", words, n, skip, take, trimmed)
				}
			}
		}
	}
}
