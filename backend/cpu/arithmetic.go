package cpu

import (
	"math"
	"math/cmplx"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

type (
	integer interface {
		uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64
	}
	float interface{ float32 | float64 }
)

// loops is the one dispatch from a type to its arithmetic. A unary op gets its operand as both a and b.
var loops = [...]struct {
	apply   func(op backend.Op, dst, a, b []byte)
	compare func(accept dtype.Relation, dst, a, b []byte) bool
	scatter func(op backend.Op, dst []byte, narrow []uint32, wide []uint64, updates []byte) int
	scan    func(op backend.Op, dst, src []byte)
}{
	dtype.Bool:       {applyBool, compare[uint8], scatterBools, scanRow[uint8]},
	dtype.Uint8:      {applyInteger[uint8], compare[uint8], scatterElements[uint8], scanRow[uint8]},
	dtype.Uint16:     {applyInteger[uint16], compare[uint16], scatterElements[uint16], scanRow[uint16]},
	dtype.Uint32:     {applyInteger[uint32], compare[uint32], scatterElements[uint32], scanRow[uint32]},
	dtype.Uint64:     {applyInteger[uint64], compare[uint64], scatterElements[uint64], scanRow[uint64]},
	dtype.Int8:       {applyInteger[int8], compare[int8], scatterElements[int8], scanRow[int8]},
	dtype.Int16:      {applyInteger[int16], compare[int16], scatterElements[int16], scanRow[int16]},
	dtype.Int32:      {applyInteger[int32], compare[int32], scatterElements[int32], scanRow[int32]},
	dtype.Int64:      {applyInteger[int64], compare[int64], scatterElements[int64], scanRow[int64]},
	dtype.Float16:    {chooseHalf[dtype.F16], nil, scatterElements[uint16], nil},
	dtype.BFloat16:   {chooseHalf[dtype.BF16], nil, scatterElements[uint16], nil},
	dtype.Float32:    {applyFloat[float32], compare[float32], scatterElements[float32], scanRow[float32]},
	dtype.Float64:    {applyFloat[float64], compare[float64], scatterElements[float64], scanRow[float64]},
	dtype.Complex64:  {applyComplex[complex64, float32], equate[complex64], scatterComplex[complex64], nil},
	dtype.Complex128: {applyComplex[complex128, float64], equate[complex128], scatterComplex[complex128], nil},
}

// typed returns three blocks as slices that the compiler knows to be of one length.
func typed[T any](out, a, b []byte) (dst, x, y []T) {
	dst = mem.As[T](out)
	return dst, mem.As[T](a)[:len(dst)], mem.As[T](b)[:len(dst)]
}

func applyBool(op backend.Op, dst, a, b []byte) {
	switch op {
	case backend.Add:
		applyInteger[uint8](backend.BitwiseOr, dst, a, b)
	case backend.Subtract:
		applyInteger[uint8](backend.BitwiseXor, dst, a, b)
	case backend.BitwiseNot:
		for i := range dst {
			dst[i] = a[i] ^ 1
		}
	default:
		applyInteger[uint8](op, dst, a, b)
	}
}

func applyInteger[T integer](op backend.Op, out, a, b []byte) {
	dst, x, y := typed[T](out, a, b)
	switch op {
	case backend.Abs:
		for i := range dst {
			dst[i] = absInteger(x[i])
		}
	case backend.BitwiseNot:
		for i := range dst {
			dst[i] = ^x[i]
		}
	case backend.FloorDivide:
		for i := range dst {
			dst[i], _ = divideIntegers(x[i], y[i])
		}
	case backend.Remainder:
		for i := range dst {
			_, dst[i] = divideIntegers(x[i], y[i])
		}
	case backend.Minimum:
		for i := range dst {
			dst[i] = min(x[i], y[i])
		}
	case backend.Maximum:
		for i := range dst {
			dst[i] = max(x[i], y[i])
		}
	case backend.BitwiseAnd:
		for i := range dst {
			dst[i] = x[i] & y[i]
		}
	case backend.BitwiseOr:
		for i := range dst {
			dst[i] = x[i] | y[i]
		}
	case backend.BitwiseXor:
		for i := range dst {
			dst[i] = x[i] ^ y[i]
		}
	case backend.LeftShift:
		for i := range dst {
			dst[i] = x[i] << uint64(y[i])
		}
	case backend.RightShift:
		for i := range dst {
			dst[i] = x[i] >> uint64(y[i])
		}
	default:
		applyRing(op, dst, x, y)
	}
}

func applyFloat[T float](op backend.Op, out, a, b []byte) {
	dst, x, y := typed[T](out, a, b)
	switch op {
	case backend.Abs:
		for i := range dst {
			dst[i] = T(math.Abs(float64(x[i])))
		}
	case backend.Sqrt:
		for i := range dst {
			dst[i] = T(math.Sqrt(float64(x[i])))
		}
	case backend.Exp:
		for i := range dst {
			dst[i] = T(exp(float64(x[i])))
		}
	case backend.Log:
		for i := range dst {
			dst[i] = T(log(float64(x[i])))
		}
	case backend.Floor:
		for i := range dst {
			dst[i] = T(math.Floor(float64(x[i])))
		}
	case backend.Ceil:
		for i := range dst {
			dst[i] = T(math.Ceil(float64(x[i])))
		}
	case backend.Divide:
		for i := range dst {
			dst[i] = x[i] / y[i]
		}
	case backend.FloorDivide:
		for i := range dst {
			dst[i], _ = divideFloats(x[i], y[i])
		}
	case backend.Remainder:
		for i := range dst {
			_, dst[i] = divideFloats(x[i], y[i])
		}
	case backend.Minimum:
		for i := range dst {
			dst[i] = firstIf(x[i] <= y[i], x[i], y[i])
		}
	case backend.Maximum:
		for i := range dst {
			dst[i] = firstIf(x[i] >= y[i], x[i], y[i])
		}
	default:
		applyRing(op, dst, x, y)
	}
}

// applyRing does the ops that every number type spells alike.
func applyRing[T integer | float | complex64 | complex128](op backend.Op, dst, x, y []T) {
	x, y = x[:len(dst)], y[:len(dst)]
	switch op {
	case backend.Negative:
		for i := range dst {
			dst[i] = -x[i]
		}
	case backend.Add:
		for i := range dst {
			dst[i] = x[i] + y[i]
		}
	case backend.Subtract:
		for i := range dst {
			dst[i] = x[i] - y[i]
		}
	case backend.Multiply:
		for i := range dst {
			dst[i] = x[i] * y[i]
		}
	default:
		panic("cpu: no loop for " + op.String())
	}
}

// chooseHalf does Minimum and Maximum, and keeps the bits of a NaN. Any other op on half floats is done in Float32.
func chooseHalf[T dtype.F16 | dtype.BF16](op backend.Op, out, a, b []byte) {
	dst, x, y := typed[int16](out, a, b)
	c := dtype.NewCoder[int16](dtype.Of[T](), dtype.Ascending)
	if op == backend.Minimum {
		c.Flip = -1
	}
	for i := range dst { // the first operand with the greater key wins, and NaNs have the greatest
		dst[i] = [2]int16{x[i], y[i]}[simd.Bit(c.Key(y[i]) > c.Key(x[i]))&1]
	}
}

func applyComplex[T complex64 | complex128, Part float](op backend.Op, out, a, b []byte) {
	if op == backend.Abs {
		dst := mem.As[Part](out)
		for i, z := range mem.As[T](a) {
			dst[i] = Part(cmplx.Abs(complex128(z)))
		}
		return
	}
	dst, x, y := typed[T](out, a, b)
	switch op {
	case backend.Sqrt:
		for i := range dst {
			dst[i] = T(cmplx.Sqrt(complex128(x[i])))
		}
	case backend.Exp:
		for i := range dst {
			dst[i] = T(expComplex(complex128(x[i])))
		}
	case backend.Log:
		for i := range dst {
			dst[i] = T(logComplex(complex128(x[i])))
		}
	case backend.Multiply:
		for i := range dst {
			dst[i] = T(multiplyComplex(complex128(x[i]), complex128(y[i])))
		}
	case backend.Divide:
		for i := range dst {
			dst[i] = x[i] / y[i]
		}
	case backend.Minimum:
		for i := range dst {
			dst[i] = firstIf(notAfter(complex128(x[i]), complex128(y[i])), x[i], y[i])
		}
	case backend.Maximum:
		for i := range dst {
			dst[i] = firstIf(notAfter(complex128(y[i]), complex128(x[i])), x[i], y[i])
		}
	default:
		applyRing(op, dst, x, y)
	}
}
