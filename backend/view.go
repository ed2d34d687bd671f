package backend

import (
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// A Buffer is the memory behind one or more views. It must not be copied after first use.
type Buffer struct {
	// Bytes is the memory itself, aligned for its elements, if it is the host's.
	Bytes []byte
	// Allocation is the memory if it is a GPU's, and is otherwise nil.
	Allocation *Allocation
	// Frozen promises that the memory will never change again, so that what a kernel derives from it stays
	// true. It is set before the buffer is shared.
	Frozen bool

	memos atomic.Pointer[[]memo]
}

// An Allocation is memory on a GPU.
type Allocation struct {
	Device Device
	Handle any // the driver's
	Bytes  int
	Owner  any // what the memory belongs to, if that is not Ordo
}

// A View is an array as a kernel sees it.
type View struct {
	Buffer *Buffer
	DType  dtype.DType
	Layout

	// Formula, unless it is nil, gives the elements, and the view has no Buffer, Strides or Offset. Only a
	// kernel that says so takes such a view.
	Formula *Formula
}

// Spec returns v's type and shape.
func (v View) Spec() Spec { return Spec{v.DType, v.Shape} }

// Check returns an error unless v has a valid spec, and every element of it is aligned and in its buffer.
func (v View) Check() error {
	if err := v.Spec().Check(); err != nil {
		return err
	}
	if v.Buffer == nil || v.Formula != nil || len(v.Strides) != len(v.Shape) || mem.Address(v.Buffer.Bytes)%uintptr(min(v.DType.Part().Size(), bits.UintSize/8)) != 0 {
		return fmt.Errorf("%w: the view has no aligned buffer, or strides %v for shape %v", ErrValue, v.Strides, v.Shape)
	}
	n := len(v.Buffer.Bytes) / v.DType.Size()
	if v.Buffer.Allocation != nil {
		n = v.Buffer.Allocation.Bytes / v.DType.Size()
	}
	// Divide the room on each side by the strides, where multiplying them out could overflow.
	room := [2]int{v.Offset, n - 1 - v.Offset}
	ok := v.Offset >= 0 && v.Offset < n
	for axis, stride := range v.Strides {
		if steps, side := v.Shape[axis]-1, &room[min(max(stride, 0), 1)]; ok && steps > 0 && stride != 0 {
			stride = max(stride, -stride)
			ok = stride > 0 && steps <= *side/stride
			*side -= steps * stride
		}
	}
	if !ok && v.Size() > 0 {
		return fmt.Errorf("%w: layout %+v reaches outside a buffer of %d elements", ErrValue, v.Layout, n)
	}
	return nil
}

// Span returns where the memory of a row-major view starts in its buffer, and its length, in bytes. It
// panics on any other view.
func (v View) Span() (offset, bytes int) {
	if !v.IsRowMajor() {
		panic(fmt.Sprintf("backend: a view of shape %v and strides %v is not row-major", v.Shape, v.Strides))
	}
	if bytes = v.Size() * v.DType.Size(); bytes > 0 {
		offset = v.Offset * v.DType.Size()
	}
	return offset, bytes
}

// Bytes returns the memory of a row-major view on the host. It panics on any other.
func (v View) Bytes() []byte {
	offset, bytes := v.Span()
	return v.Buffer.Bytes[offset : offset+bytes]
}

// Elems returns the elements of a row-major view of T. It panics on any other.
func Elems[T dtype.Elem](v View) []T {
	if dtype.Of[T]() != v.DType {
		panic(fmt.Sprintf("backend: a view of %v read as %v", v.DType, dtype.Of[T]()))
	}
	return mem.As[T](v.Bytes())
}

// maxMemos is how many memos a buffer keeps. It bounds the memory that a stream of different views can
// pin, and the time of a look-up.
const maxMemos = 8

type memo struct {
	dtype   dtype.DType
	layout  Layout
	variant int
	value   any
}

// Memo returns the T in which kernels keep what they have derived from v, such as a search index. It
// starts as the zero T and is shared between goroutines. Each variant has a T of its own. Memo returns
// nil if v's buffer is not frozen.
func Memo[T any](v View, variant int) *T {
	if !v.Buffer.Frozen {
		return nil
	}
	for {
		var memos []memo
		old := v.Buffer.memos.Load()
		if old != nil {
			memos = *old
		}
		for i := range memos {
			m := &memos[i]
			if value, ok := m.value.(*T); ok && m.variant == variant && m.dtype == v.DType && m.layout.equal(v.Layout) {
				return value
			}
		}
		value := new(T)
		updated := slices.Concat([]memo{{v.DType, v.Layout, variant, value}}, memos[:min(len(memos), maxMemos-1)])
		if v.Buffer.memos.CompareAndSwap(old, &updated) {
			return value
		}
	}
}

func (l Layout) equal(m Layout) bool {
	return l.Offset == m.Offset && slices.Equal(l.Shape, m.Shape) && slices.Equal(l.Strides, m.Strides)
}
