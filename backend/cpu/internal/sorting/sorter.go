// Package sorting sorts rows of real elements stably, and selects from them by rank.
//
// Elements are handled as signed integers of their width. Only keys are ever sorted, by an algorithm that is not
// stable. Equal keys are equal elements, unless they are zeros or NaNs, whose order is restored afterwards. To
// sort positions, each is packed under its key, so that no two keys are equal.
package sorting

import (
	"math"
	"sync"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Threads is what a Sorter needs of a cpu.Context.
type Threads interface {
	Parallel(n, grain int, f func(lo, hi int) error) error
	Err() error
}

// A Sorter orders elements of one type in one direction. It is for one goroutine, and must be closed.
type Sorter[K dtype.Key] struct {
	coder   dtype.Coder[K]
	threads Threads
	tier    *simd.Tier
	loops   *simd.Sort[K]
	memory  [2]*mem.Block
}

// New returns a Sorter of the elements that a coder encodes.
func New[K dtype.Key](threads Threads, coder dtype.Coder[K]) Sorter[K] {
	return Sorter[K]{coder: coder, threads: threads, tier: simd.Tiers[0], loops: simd.SortOf[K](simd.Tiers[0])}
}

// Close recycles s's memory.
func (s *Sorter[K]) Close() {
	for _, block := range s.memory {
		if block != nil {
			mem.Put(block)
		}
	}
}

// The uses of a Sorter's memory.
const (
	forKeys = iota
	forSpare
)

// borrow returns n elements of one of a Sorter's blocks, with unspecified contents.
func borrow[T any](block **mem.Block, n int) (_ []T, err error) {
	bytes := min(n, math.MaxInt/8) * mem.SizeOf[T]()
	if *block == nil || cap((*block).Bytes) < bytes {
		if *block != nil {
			mem.Put(*block)
		}
		if *block, err = mem.Get(bytes); err != nil {
			return nil, err
		}
	}
	return mem.As[T]((*block).Bytes[:bytes]), nil
}

const (
	// block is how many elements pass through a buffer at a time. Several blocks fit in the first-level cache.
	block = 1024

	// grain is the number of elements in a piece of a pass over a row.
	grain = 64 * block
)

// buffers is one goroutine's room for a block.
type buffers struct {
	keys  [block + simd.Slack]int64
	spare [2 * (block + simd.Slack)]int64
	words [block / backend.MaskBits]uint32
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func getBuffers() *buffers { return bufferPool.Get().(*buffers) }
func (b *buffers) put()    { bufferPool.Put(b) }

func asKeys[K dtype.Key](b *buffers) []K { return mem.As[K](b.keys[:]) }
