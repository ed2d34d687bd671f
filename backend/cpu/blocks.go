package cpu

import (
	"sync"

	"example.com/ordo/internal/mem"
)

const (
	// blockElems is how many elements a kernel takes through its buffers at a time. More spread each
	// loop's start-up further, until the buffers no longer fit in the first-level cache.
	blockElems = 1024

	// streamGrain is the number of elements in a piece of work that costs under a nanosecond for each.
	streamGrain = 128 << 10

	// callElems bounds a call of a vector loop on memory of any length, which would hold up the garbage collector.
	callElems = 32 << 10
)

// A scratch is one goroutine's buffers, each large enough for a block of any type.
type scratch [3][blockElems]complex128

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) buffer(i int) []byte { return mem.Bytes(&s[i]) }

// withScratch is Parallel for a function that needs buffers.
func (c *Context) withScratch(n, grain int, f func(s *scratch, lo, hi int) error) error {
	return c.Parallel(n, grain, func(lo, hi int) error {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		return f(s, lo, hi)
	})
}
