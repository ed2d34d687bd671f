package cpu

import (
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

const unequal = dtype.Less | dtype.Greater | dtype.Unordered

// relate sets the Bool dst to whether the exact relation of x to y, of any two types, is one of accept.
func relate(accept dtype.Relation, dst []byte, xType dtype.DType, x []byte, yType dtype.DType, y []byte) {
	if direct := loops[xType].compare; xType == yType && direct != nil && direct(accept, dst, x, y) {
		return
	}
	relations := mem.As[dtype.Relation](dst)
	dtype.Relate(relations, xType, x, yType, y)
	for i, r := range relations {
		dst[i] = uint8(simd.Bit(r&accept != 0))
	}
}

// compare does the comparisons that Go has operators for, and reports whether accept is one of them.
func compare[T integer | float](accept dtype.Relation, dst, a, b []byte) bool {
	x, y := mem.As[T](a)[:len(dst)], mem.As[T](b)[:len(dst)]
	switch accept {
	case dtype.Greater, dtype.Greater | dtype.Equal:
		return compare[T](accept&dtype.Equal|dtype.Less, dst, b, a)
	case dtype.Less:
		for i := range dst {
			dst[i] = uint8(simd.Bit(x[i] < y[i]))
		}
	case dtype.Less | dtype.Equal:
		for i := range dst {
			dst[i] = uint8(simd.Bit(x[i] <= y[i]))
		}
	case dtype.Equal:
		for i := range dst {
			dst[i] = uint8(simd.Bit(x[i] == y[i]))
		}
	case unequal:
		for i := range dst {
			dst[i] = uint8(simd.Bit(x[i] != y[i]))
		}
	default:
		return false
	}
	return true
}

// equate is compare for a type that has no operator of order.
func equate[T complex64 | complex128](accept dtype.Relation, dst, a, b []byte) bool {
	if accept != dtype.Equal && accept != unequal {
		return false
	}
	x, y, flip := mem.As[T](a)[:len(dst)], mem.As[T](b)[:len(dst)], simd.Bit(accept == unequal)
	for i := range dst {
		dst[i] = uint8(simd.Bit(x[i] == y[i]) ^ flip)
	}
	return true
}
