package cpu

import (
	"unsafe"

	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/internal/mem"
)

// A run is evenly spaced elements in a buffer. Its offset and stride count elements.
type run struct {
	data           []byte
	offset, stride int
}

// packed returns the run of adjacent elements that starts at b.
func packed(b []byte) run { return run{b, 0, 1} }

// A mover holds the loops that move elements of one size, whatever their type.
type mover struct {
	rows  func(dst, src run, n, rows, dstStep, srcStep int)
	pick  func(dst, src run, index []int64)
	where func(dst, cond, x, y []byte)
	put   func(dst []byte, places []uint16, element []byte)

	// lookUp copies element i of a table of the given length to dst, for each i of whichever indices are not nil.
	// It stops at one that is out of range, and returns how many it has done.
	lookUp func(dst []byte, table run, length int, narrow []uint32, wide []uint64) int
}

// movers is the one dispatch on the size of an element.
var movers = [...]mover{1: moverOf[uint8](), 2: moverOf[uint16](), 4: moverOf[uint32](), 8: moverOf[uint64](), 16: moverOf[[2]uint64]()}

func moverOf[T any]() mover { return mover{moveRows[T], pick[T], where[T], put[T], lookUp[T]} }

// move copies n elements of the given size.
func move(dst, src run, n, size int) {
	switch {
	case dst.stride == 1 && src.stride == 1:
		copy(dst.data[dst.offset*size:], src.data[src.offset*size:][:n*size])
	case dst.stride == 1 && src.stride == 0:
		repeat(dst.data[dst.offset*size:][:n*size], src.data[src.offset*size:][:size])
	default:
		for gather := simd.Tiers[0].Stream.Gather[size]; gather != nil && n >= simd.MapElems && dst.stride == 1; {
			whole := min(n, callElems) &^ (simd.MapElems - 1)
			_, _ = dst.data[(dst.offset+whole)*size-1], src.data[(src.offset+(whole-1)*src.stride+1)*size-1]
			gather(&dst.data[dst.offset*size], &src.data[src.offset*size], whole, src.stride*size)
			dst.offset, src.offset, n = dst.offset+whole, src.offset+whole*src.stride, n-whole
		}
		if n > 0 {
			movers[size].rows(dst, src, n, 1, 0, 0)
		}
	}
}

// repeat fills dst with copies of a pattern.
func repeat(dst, pattern []byte) { mem.Repeat(dst, copy(dst, pattern)) }

// moveRows copies rows of n elements, whose starts are the given numbers of elements apart.
func moveRows[T any](dst, src run, n, rows, dstStep, srcStep int) {
	// The corners bound every element, so the loop needs no checks.
	to, from := mem.As[T](dst.data), mem.As[T](src.data)
	for _, row := range [...]int{0, rows - 1} {
		i, j := dst.offset+row*dstStep, src.offset+row*srcStep
		_, _, _, _ = to[i], to[i+(n-1)*dst.stride], from[j], from[j+(n-1)*src.stride]
	}
	size := mem.SizeOf[T]()
	for row := range rows {
		moveRun(&to[dst.offset+row*dstStep], &from[src.offset+row*srcStep], n, dst.stride*size, src.stride*size)
	}
}

// moveRun takes strides in bytes.
func moveRun[T any](dst, src *T, n, dstStride, srcStride int) {
	i, j := 0, 0
	for ; n >= 2; n, i, j = n-2, i+2*dstStride, j+2*srcStride {
		*(*T)(unsafe.Add(unsafe.Pointer(dst), i)) = *(*T)(unsafe.Add(unsafe.Pointer(src), j))
		*(*T)(unsafe.Add(unsafe.Pointer(dst), i+dstStride)) = *(*T)(unsafe.Add(unsafe.Pointer(src), j+srcStride))
	}
	if n > 0 {
		*(*T)(unsafe.Add(unsafe.Pointer(dst), i)) = *(*T)(unsafe.Add(unsafe.Pointer(src), j))
	}
}

// pick copies element index[i] of src to element i of dst.
func pick[T any](dst, src run, index []int64) {
	to, from := mem.As[T](dst.data), mem.As[T](src.data)
	for i, j := range index {
		to[dst.offset+i*dst.stride] = from[src.offset+int(j)*src.stride]
	}
}

// put stores one element at some places.
func put[T any](dst []byte, places []uint16, element []byte) {
	to, v := mem.As[T](dst), mem.As[T](element)[0]
	for _, i := range places {
		to[i] = v
	}
}

func lookUp[T any](dst []byte, table run, length int, narrow []uint32, wide []uint64) int {
	elements := mem.As[T](table.data)
	_ = elements[table.offset+(length-1)*table.stride]
	if narrow != nil {
		return lookUpAt(mem.As[T](dst), &elements[table.offset], length, table.stride*mem.SizeOf[T](), narrow)
	}
	return lookUpAt(mem.As[T](dst), &elements[table.offset], length, table.stride*mem.SizeOf[T](), wide)
}

// lookUpAt takes a stride in bytes.
func lookUpAt[T any, I uint32 | uint64](dst []T, first *T, length, stride int, indices []I) int {
	dst = dst[:len(indices)]
	for i, index := range indices {
		if uint64(index) >= uint64(length) {
			return i
		}
		dst[i] = *(*T)(unsafe.Add(unsafe.Pointer(first), int(index)*stride))
	}
	return len(indices)
}

func where[T any](out, cond, a, b []byte) {
	n := len(cond)
	dst, x, y := mem.As[T](out)[:n], mem.As[T](a)[:n], mem.As[T](b)[:n]
	for i, c := range cond {
		dst[i] = [2]T{y[i], x[i]}[c&1] // a branch would often be mispredicted
	}
}
