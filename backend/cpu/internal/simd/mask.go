package simd

import (
	"encoding/binary"
	"math/bits"

	"example.com/ordo/backend"
	"example.com/ordo/internal/mem"
)

// Slack is the most elements that a loop may write past those that it picks.
const Slack = 16

// Masks holds the loops on packed masks, as [backend.MaskBits] lays them out. Each takes one or more words, and
// the elements that all of their bits stand for. Those that store what they pick need room for [Slack] more.
type Masks struct {
	// Pack packs Bools.
	Pack func(words []uint32, mask []byte)
	// positions stores first+i for each bit i that is set.
	positions func(dst, words []uint32, first uint32)
	// pick32 and pick64 store the elements whose bits are set.
	pick32 func(dst, src []int32, words []uint32)
	pick64 func(dst, src []int64, words []uint32)
}

var portableMasks = Masks{pack, positions, pick[int32], pick[int64]}

func pack(words []uint32, mask []byte) {
	const gather = 0x0102_0408_1020_4080 // moves the low bit of each byte to the top byte
	for i := range words {
		var word uint32
		for at, b := 0, mask[i*backend.MaskBits:][:backend.MaskBits]; at < len(b); at += 8 {
			word |= uint32(binary.LittleEndian.Uint64(b[at:])*gather>>56) << at
		}
		words[i] = word
	}
}

// positions needs no slack, and beats vectors when few bits are set.
func positions(dst, words []uint32, first uint32) {
	n := 0
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			dst[n] = first + uint32(i*backend.MaskBits+bits.TrailingZeros32(word))
			n++
		}
	}
}

// pick needs no slack, reads only the elements that it picks, and beats vectors when those are few.
func pick[T any](dst, src []T, words []uint32) {
	n := 0
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			dst[n] = src[i*backend.MaskBits+bits.TrailingZeros32(word)]
			n++
		}
	}
}

// Count returns the number of bits that are set.
func Count(words []uint32) (n int) {
	for ; len(words) >= 2; words = words[2:] {
		n += bits.OnesCount64(uint64(words[0]) | uint64(words[1])<<32)
	}
	for _, word := range words {
		n += bits.OnesCount32(word)
	}
	return n
}

// Trim clears, of the n bits that are set, all but take of those that follow the first skip.
func Trim(words []uint32, n, skip, take int) {
	for i, drop := len(words)-1, n-skip-take; drop > 0; i-- {
		if set := bits.OnesCount32(words[i]); set <= drop {
			words[i], drop = 0, drop-set
			continue
		}
		for ; drop > 0; drop-- {
			words[i] &^= 1 << (bits.Len32(words[i]) - 1)
		}
	}
	for i := 0; skip > 0; i++ {
		for ; skip > 0 && words[i] != 0; skip-- {
			words[i] &= words[i] - 1
		}
	}
}

// sparse reports whether n bits are few enough among some words that a loop over them beats vectors.
func sparse(n int, words []uint32) bool { return 2*n <= len(words) }

// Positions stores first+i, for each of the n bits i that are set, at the start of dst, the rest of which it
// may overwrite. If dst lacks slack it goes through spare, which has some.
func (m *Masks) Positions(dst, spare, words []uint32, n int, first uint32) {
	switch {
	case sparse(n, words):
		positions(dst, words, first)
	case len(dst) >= n+Slack:
		m.positions(dst, words, first)
	default:
		m.positions(spare[:n+Slack], words, first)
		copy(dst[:n], spare)
	}
}

// Pick is Positions for the elements of src, which are of the given size, and may end at the last that is picked.
func (m *Masks) Pick(dst, spare, src []byte, words []uint32, n, size int) {
	if whole := len(src) >> bits.TrailingZeros(uint(size*backend.MaskBits)); (size == 4 || size == 8) && !sparse(n, words) && whole > 0 {
		whole = min(whole, len(words))
		to, picked := dst, (n-Count(words[whole:]))*size
		if len(dst) < picked+Slack*size {
			to = spare[:picked+Slack*size]
		}
		if size == 4 {
			m.pick32(mem.As[int32](to), mem.As[int32](src), words[:whole])
		} else {
			m.pick64(mem.As[int64](to), mem.As[int64](src), words[:whole])
		}
		if len(dst) < picked+Slack*size {
			copy(dst[:picked], spare)
		}
		dst, src, words = dst[picked:], src[whole*backend.MaskBits*size:], words[whole:]
	}
	switch size {
	case 1:
		pick(dst, src, words)
	case 2:
		pick(mem.As[int16](dst), mem.As[int16](src), words)
	case 4:
		pick(mem.As[int32](dst), mem.As[int32](src), words)
	case 8:
		pick(mem.As[int64](dst), mem.As[int64](src), words)
	default:
		pick(mem.As[[2]int64](dst), mem.As[[2]int64](src), words)
	}
}
