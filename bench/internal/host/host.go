// Package host turns the raw bytes that a worker exchanges with its driver into arrays, and back.
package host

import (
	"fmt"
	"io"
	"unsafe"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/bench/internal/protocol"
	"example.com/ordo/dtype"
)

// A Spec describes an array to the driver. Ordo and NumPy give a type the same name.
type Spec struct {
	DType string
	Shape []int
}

// SpecOf returns the description of a.
func SpecOf(a *array.Array) Spec { return Spec{a.DType().String(), a.Shape()} }

// A Buffer is a slice on Go's heap, and its shape.
type Buffer struct {
	Spec
	Bytes []byte
	codec codec
}

type codec struct {
	borrow  func(data []byte, shape []int) *array.Array
	toSlice func(*array.Array) ([]byte, error)
}

var codecs = [...]codec{
	dtype.Bool:       codecOf[bool](),
	dtype.Uint8:      codecOf[uint8](),
	dtype.Uint16:     codecOf[uint16](),
	dtype.Uint32:     codecOf[uint32](),
	dtype.Uint64:     codecOf[uint64](),
	dtype.Int8:       codecOf[int8](),
	dtype.Int16:      codecOf[int16](),
	dtype.Int32:      codecOf[int32](),
	dtype.Int64:      codecOf[int64](),
	dtype.Float16:    codecOf[dtype.F16](),
	dtype.Float32:    codecOf[float32](),
	dtype.Float64:    codecOf[float64](),
	dtype.Complex64:  codecOf[complex64](),
	dtype.Complex128: codecOf[complex128](),
}

func codecOf[T array.Elem]() codec {
	return codec{
		borrow: func(data []byte, shape []int) *array.Array { return array.Borrow(Elements[T](data), shape...) },
		toSlice: func(a *array.Array) ([]byte, error) {
			data, err := array.ToSlice[T](a)
			return protocol.Bytes(data), err
		},
	}
}

// Read fills b with the next array in r. It keeps b's memory where that fits, so that loading makes no garbage.
func (b *Buffer) Read(r io.Reader, spec Spec) error {
	for i, c := range codecs {
		if d := dtype.DType(i); c.borrow != nil && d.String() == spec.DType {
			if size := backend.Size(spec.Shape) * d.Size(); size != len(b.Bytes) {
				b.Bytes = make([]byte, size)
			}
			b.Spec, b.codec = spec, c
			_, err := io.ReadFull(r, b.Bytes)
			return err
		}
	}
	return fmt.Errorf("unknown dtype %q", spec.DType)
}

// Borrow is [array.Borrow] of b.
func (b *Buffer) Borrow() *array.Array { return b.codec.borrow(b.Bytes, b.Shape) }

// ToSlice is [array.ToSlice] for a's own type. It returns the slice's memory.
func ToSlice(a *array.Array) ([]byte, error) {
	if err := a.Err(); err != nil {
		return nil, err
	}
	if d := int(a.DType()); d < len(codecs) && codecs[d].toSlice != nil {
		return codecs[d].toSlice(a)
	}
	return nil, fmt.Errorf("cannot send a result of type %v", a.DType())
}

// Elements undoes [protocol.Bytes].
func Elements[T any](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}
