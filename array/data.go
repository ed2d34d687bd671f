package array

import (
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// Elem is the set of Go types that an array can hold.
type Elem = dtype.Elem

// A leaf is an array that was never computed.
type leaf struct {
	value
	buffer backend.Buffer
	handle Array // saves an allocation where Release has nothing to gain
}

func (l *leaf) array() *Array {
	l.view.Buffer, l.view.Strides = &l.buffer, backend.RowMajorStrides(l.view.Shape)
	l.handle.value.Store(&l.value)
	return &l.handle
}

// FromSlice returns an array with a copy of data, in row-major order. With no shape it is 1-D.
func FromSlice[T Elem](data []T, shape ...int) *Array {
	owned, err := mem.Alloc(len(data) * mem.SizeOf[T]())
	if err != nil {
		return Fail(err)
	}
	copy(mem.As[T](owned), data)
	return fromBytes(&leaf{buffer: backend.Buffer{Bytes: owned, Frozen: true}}, dtype.Of[T](), len(data), shape).Share()
}

// Borrow is [FromSlice] without the copy. Ordo never writes data, and keeps no index of it. The caller
// must leave it unchanged for as long as it goes on using any array that depends on it. Only [Eval] ends that
// dependence, for a result that is not a view; reading an array does not.
func Borrow[T Elem](data []T, shape ...int) *Array {
	return fromBytes(&leaf{buffer: backend.Buffer{Bytes: mem.As[byte](data)}}, dtype.Of[T](), len(data), shape)
}

func fromBytes(l *leaf, d dtype.DType, n int, shape []int) *Array {
	if len(shape) == 0 {
		l.setSpec(d, n)
		return l.array()
	}
	l.setSpec(d, shape...)
	spec := l.view.Spec()
	if err := spec.Check(); err != nil {
		return Fail(err)
	}
	if backend.Size(spec.Shape) != n {
		return Fail(fmt.Errorf("%w: %d elements cannot be arranged as %v", backend.ErrShape, n, spec.Shape))
	}
	return l.array()
}

// Scalar returns a 0-d array that holds v.
func Scalar[T Elem](v T) *Array { return FromValue(dtype.ValueOf(v)) }

// FromValue is [Scalar] for an element whose type is known only at run time.
func FromValue(v dtype.Value) *Array {
	if err := (backend.Spec{DType: v.DType()}).Check(); err != nil {
		return Fail(err)
	}
	s := newSingle(backend.Spec{DType: v.DType()})
	v.Store(s.buffer.Bytes)
	return s.array()
}

// A single is a leaf that has room for its one element.
type single struct {
	leaf
	element complex128
}

func newSingle(spec backend.Spec) *single {
	s := new(single)
	s.buffer.Bytes, s.buffer.Frozen = mem.Bytes(&s.element)[:spec.DType.Size()], true
	s.setSpec(spec.DType, spec.Shape...)
	return s
}
