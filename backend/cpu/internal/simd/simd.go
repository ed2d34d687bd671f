// Package simd holds the innermost loops of the CPU kernels, each as portable Go and, on amd64, as
// generated AVX2 and AVX-512 assembly. Blocking, threading and strategy belong to the callers, and are
// the same for every tier.
//
// Assembly cannot be preempted, so callers keep each call to a few microseconds.
package simd

import (
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

//go:generate go run -C _asm . -out ../search_amd64.s -stubs ../search_amd64.go -pkg simd search
//go:generate go run -C _asm . -out ../sort_amd64.s -stubs ../sort_amd64.go -pkg simd sort
//go:generate go run -C _asm . -out ../network_amd64.s -stubs ../network_amd64.go -pkg simd network
//go:generate go run -C _asm . -out ../stream_amd64.s -stubs ../stream_amd64.go -pkg simd stream

// LineBytes is the size of the cache line around which the loops are built.
const LineBytes = 64

// Line returns the number of keys in a line.
func Line[K dtype.Key]() int { return LineBytes / mem.SizeOf[K]() }

// Group returns the number of keys that the loops take at a time.
func Group[K dtype.Key]() int { return 2 * Line[K]() }

// A Tier is an implementation of every loop for one instruction set.
type Tier struct {
	Name   string
	Stream *Stream
	Masks  Masks

	search8  Search[int8]
	search16 Search[int16]
	search32 Search[int32]
	search64 Search[int64]
	sorts    [4]any // the *Sort of each width
	sums32   Sums[float32]
	sums64   Sums[float64]
}

// Tiers lists the tiers that this machine can run, fastest first.
var Tiers = append(vectorTiers(), &Tier{
	"portable", new(Stream), portableMasks,
	portable[int8](), portable[int16](), portable[int32](), portable[int64](),
	[...]any{portableSort[int8](), portableSort[int16](), portableSort[int32](), portableSort[int64]()},
	portableSums[float32](), portableSums[float64](),
})

// SearchOf returns a tier's loops for keys of type K.
func SearchOf[K dtype.Key](t *Tier) *Search[K] {
	var s any
	switch mem.SizeOf[K]() {
	case 1:
		s = &t.search8
	case 2:
		s = &t.search16
	case 4:
		s = &t.search32
	default:
		s = &t.search64
	}
	return s.(*Search[K])
}
