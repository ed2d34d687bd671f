package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Ramp sets element i of the vector out to first + i*step, except that the last is last. The three
// are 0-d, and all Int64, Uint64 or Float64, in which the sum is taken before it is converted.
func (c *Context) Ramp(out, firstView, stepView, lastView backend.View) error {
	value := func(v backend.View) dtype.Value { return dtype.Load(v.DType, v.Bytes()) }
	first, step, last := value(firstView), value(stepView), value(lastView)
	dst, size := out.Bytes(), out.DType.Size()
	err := c.withScratch(out.Size(), streamGrain, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += blockElems {
			wide := s.buffer(0)[:8*min(blockElems, to-lo)]
			if first.DType() == dtype.Float64 {
				ramp(mem.As[float64](wide), lo, first, step)
			} else {
				ramp(mem.As[uint64](wide), lo, first, step) // wrapping serves both signs
			}
			convert(out.DType, dst[lo*size:], first.DType(), wide)
		}
		return nil
	})
	last.Convert(out.DType).Store(dst[len(dst)-size:])
	return err
}

func ramp[T uint64 | float64](dst []T, start int, first, step dtype.Value) {
	a, b := dtype.To[T](first), dtype.To[T](step)
	for i := range dst {
		dst[i] = a + T(T(start+i)*b) //nolint:unconvert // it forbids a fused multiply-add
	}
}
