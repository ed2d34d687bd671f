// Package mem allocates, recycles and reinterprets pointer-free memory.
package mem

import "unsafe"

// As returns the memory of s as a slice of To, rounded down to whole elements.
// Neither type may hold pointers, and s must be aligned for To.
func As[To, From any](s []From) []To {
	var (
		to   To
		from From
	)
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), n)
}

// Bytes returns the memory of *p, which may not hold pointers.
func Bytes[T any](p *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
}

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int {
	var v T
	return int(unsafe.Sizeof(v))
}

// Address returns the address of the first element of s.
func Address[T any](s []T) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(s)))
}

// Overlap reports whether a and b share any memory.
func Overlap[A, B any](a []A, b []B) bool {
	return len(a) > 0 && len(b) > 0 &&
		Address(a) < Address(b)+uintptr(len(b)*SizeOf[B]()) &&
		Address(b) < Address(a)+uintptr(len(a)*SizeOf[A]())
}

// Fill sets every element of s to v.
func Fill[T any](s []T, v T) {
	const direct = 32 // elements that are quicker to store than to copy
	n := min(len(s), direct)
	for i := range n {
		s[i] = v
	}
	Repeat(s, n)
}

// Repeat fills s with copies of its first n elements.
func Repeat[T any](s []T, n int) {
	const cached = 8 << 10 // bytes that are still near when they are read back
	for done := n; done < len(s); {
		if done += copy(s[done:], s[:n]); n*SizeOf[T]() < cached {
			n = done
		}
	}
}
