package cpu

import (
	"unsafe"

	"example.com/ordo/internal/mem"
)

// A run is evenly spaced elements in a buffer. Its offset and stride count elements.
type run struct {
	data           []byte
	offset, stride int
}

// packed returns the run of adjacent elements that starts at b.
func packed(b []byte) run { return run{b, 0, 1} }

// move copies n elements of the given size.
func move(dst, src run, n, size int) {
	switch {
	case dst.stride == 1 && src.stride == 1:
		copy(dst.data[dst.offset*size:], src.data[src.offset*size:][:n*size])
	case dst.stride == 1 && src.stride == 0:
		repeat(dst.data[dst.offset*size:][:n*size], src.data[src.offset*size:][:size])
	default:
		movers[size](dst, src, n, 1, 0, 0)
	}
}

// movers holds moveRows for each size of element.
var movers = [...]func(dst, src run, n, rows, dstStep, srcStep int){
	1: moveRows[uint8], 2: moveRows[uint16], 4: moveRows[uint32], 8: moveRows[uint64], 16: moveRows[[2]uint64],
}

// repeat fills dst with copies of a pattern.
func repeat(dst, pattern []byte) { mem.Repeat(dst, copy(dst, pattern)) }

// moveRows copies rows of n elements, whose starts are the given numbers of elements apart.
func moveRows[T any](dst, src run, n, rows, dstStep, srcStep int) {
	if n == 0 {
		return
	}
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
func pick[I uint32 | int64](dst, src run, index []I, size int) {
	switch size {
	case 1:
		pickAs[uint8](dst, src, index)
	case 2:
		pickAs[uint16](dst, src, index)
	case 4:
		pickAs[uint32](dst, src, index)
	case 8:
		pickAs[uint64](dst, src, index)
	default:
		pickAs[[2]uint64](dst, src, index)
	}
}

func pickAs[T any, I uint32 | int64](dst, src run, index []I) {
	to, from := mem.As[T](dst.data), mem.As[T](src.data)
	for i, j := range index {
		to[dst.offset+i*dst.stride] = from[src.offset+int(j)*src.stride]
	}
}
