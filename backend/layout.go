package backend

import "slices"

// A Layout places the elements of an array in a buffer: element (i, j, ...) is at position
// Offset + i*Strides[0] + j*Strides[1] + ..., counted in elements. A stride may be zero or negative.
type Layout struct {
	Shape   []int
	Strides []int
	Offset  int
}

// unitStride spares the layout of every vector an allocation.
var unitStride = []int{1}

// RowMajor returns the layout in which the last axis varies fastest and there are no gaps.
func RowMajor(shape []int) Layout { return Layout{Shape: shape, Strides: RowMajorStrides(shape)} }

// RowMajorStrides returns the strides of [RowMajor].
func RowMajorStrides(shape []int) []int {
	if len(shape) <= 1 {
		return unitStride[:len(shape):len(shape)]
	}
	strides := make([]int, len(shape))
	stride := 1
	for i, n := range slices.Backward(shape) {
		strides[i] = stride
		stride *= n
	}
	return strides
}

// Size returns the number of elements.
func (l Layout) Size() int { return Size(l.Shape) }

// IsRowMajor reports whether the elements lie in row-major order, without gaps, from Offset on.
func (l Layout) IsRowMajor() bool {
	stride := 1
	for i := len(l.Shape) - 1; i >= 0; i-- {
		if l.Shape[i] != 1 && l.Strides[i] != stride {
			return l.Size() == 0
		}
		stride *= l.Shape[i]
	}
	return true
}

// Position returns where the i'th element in row-major order lies.
func (l Layout) Position(i int) int {
	position := l.Offset
	for axis := len(l.Shape) - 1; axis > 0; axis-- {
		position += i % l.Shape[axis] * l.Strides[axis]
		i /= l.Shape[axis]
	}
	if len(l.Shape) > 0 {
		position += i * l.Strides[0]
	}
	return position
}

// BroadcastTo stretches l to a shape to which it broadcasts.
func (l Layout) BroadcastTo(shape []int) Layout {
	if slices.Equal(l.Shape, shape) {
		return l
	}
	strides := make([]int, len(shape))
	for i, n := range l.Shape {
		if n != 1 {
			strides[i+len(shape)-len(l.Shape)] = l.Strides[i]
		}
	}
	return Layout{shape, strides, l.Offset}
}

// Unbroadcast returns l with each axis that only repeats its elements cut to length 1.
func (l Layout) Unbroadcast() Layout {
	l.Shape = slices.Clone(l.Shape)
	for axis, stride := range l.Strides {
		if stride == 0 {
			l.Shape[axis] = min(l.Shape[axis], 1)
		}
	}
	return l
}

// Without returns the layout of the elements whose index on the given axis is 0, less that axis.
func (l Layout) Without(axis int) Layout {
	if axis == len(l.Shape)-1 {
		return Layout{l.Shape[:axis:axis], l.Strides[:axis:axis], l.Offset}
	}
	return Layout{
		slices.Concat(l.Shape[:axis], l.Shape[axis+1:]),
		slices.Concat(l.Strides[:axis], l.Strides[axis+1:]),
		l.Offset,
	}
}

// Flip returns l reversed along an axis that is not empty.
func (l Layout) Flip(axis int) Layout {
	l.Strides = slices.Clone(l.Strides)
	l.Offset += (l.Shape[axis] - 1) * l.Strides[axis]
	l.Strides[axis] = -l.Strides[axis]
	return l
}

// Cut returns the layout of the elements whose index on an axis is in [start, stop).
func (l Layout) Cut(axis, start, stop int) Layout {
	l.Shape = slices.Clone(l.Shape)
	l.Shape[axis] = stop - start
	l.Offset += start * l.Strides[axis]
	return l
}

// Permute returns the layout whose axis i is l's axis axes[i].
func (l Layout) Permute(axes []int) Layout {
	both := make([]int, 2*len(axes))
	shape, strides := both[:len(axes):len(axes)], both[len(axes):]
	for i, axis := range axes {
		shape[i], strides[i] = l.Shape[axis], l.Strides[axis]
	}
	return Layout{shape, strides, l.Offset}
}

// MoveAxis returns l with one axis moved to another place among the others.
func (l Layout) MoveAxis(from, to int) Layout {
	axes := make([]int, 0, MaxRank)
	for axis := range l.Shape {
		if axis != from {
			axes = append(axes, axis)
		}
	}
	return l.Permute(slices.Insert(axes, to, from))
}

// RowStarts returns the layout of the first element of each row along the last axis, broadcast to a batch.
// If there is only one row, the batch may be 0-d.
func (l Layout) RowStarts(batch []int) Layout {
	if len(batch) == 0 {
		return Layout{Offset: l.Offset}
	}
	return l.Without(len(l.Shape) - 1).BroadcastTo(batch)
}

// Collapse returns a layout of the same elements in the same order, with as few axes as possible.
// It has at least one.
func (l Layout) Collapse() Layout {
	if len(l.Shape) == 1 {
		return l
	}
	if l.Size() == 1 {
		return Layout{unitStride, unitStride, l.Offset}
	}
	rank := len(l.Shape)
	both := make([]int, 2*rank)
	shape, strides := both[:0:rank], both[rank:rank]
	for i, n := range l.Shape {
		switch last := len(shape) - 1; {
		case n == 1:
		case last >= 0 && strides[last] == n*l.Strides[i]:
			shape[last] *= n
			strides[last] = l.Strides[i]
		default:
			shape, strides = append(shape, n), append(strides, l.Strides[i])
		}
	}
	return Layout{shape, strides, l.Offset}
}

// Reshape returns a layout of the same elements in the same order with another shape of the same size,
// and reports whether strides can express one.
func (l Layout) Reshape(shape []int) (Layout, bool) {
	if l.IsRowMajor() {
		out := RowMajor(shape)
		out.Offset = l.Offset
		return out, true
	}
	// No new axis can span two collapsed axes, so each of those must split into whole new ones.
	runs := l.Collapse()
	strides := make([]int, len(shape))
	axis := len(shape) - 1
	for run, length := range slices.Backward(runs.Shape) {
		covered := 1
		for ; covered < length; axis-- {
			strides[axis] = covered * runs.Strides[run]
			covered *= shape[axis]
		}
		if covered != length {
			return Layout{}, false
		}
	}
	return Layout{shape, strides, l.Offset}, true
}
