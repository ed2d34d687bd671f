package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/primitive"
)

// NonZero returns a Uint32 vector of the row-major positions of mask's nonzero elements.
//
// Its length depends on data, so it evaluates mask when it is called, unless it is given [Size]. [Fill] is
// the other option, and is 0 by default.
func NonZero(mask *array.Array, opts ...Option) *array.Array { return positions(mask, false, opts) }

// ArgWhere is [NonZero] with a row for each element, which holds its index on each of mask's axes.
func ArgWhere(mask *array.Array, opts ...Option) *array.Array { return positions(mask, true, opts) }

// Filter returns the elements of a where mask is nonzero. A 1-D mask picks along one axis, which is the first
// unless [Axis] names another. Any other mask has a's shape, and gives a vector in row-major order.
//
// Like [NonZero], it evaluates mask unless it is given [Size], and takes [Fill].
func Filter(a, mask *array.Array, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, axisOption|sizeOption|fillOption)
	var p primitive.Filter
	switch {
	case failed != nil || a.Err() != nil:
		return firstFailure(a, mask, failed)
	case !o.has(axisOption):
	case len(o.axes) != 1 || mask.Rank() != 1:
		return firstFailure(mask, failf(backend.ErrShape, "a mask with %d axes does not fit axes %v", mask.Rank(), o.axes))
	default:
		p.Axis = o.axes[0]
	}
	words, outline, size := pack(mask, &o)
	p.Size = size
	return array.Apply(p, a, words, outline, o.fillValue(a.DType()))
}

func positions(mask *array.Array, unravel bool, opts []Option) *array.Array {
	o, failed := parseOptions(opts, sizeOption|fillOption)
	if failed != nil {
		return firstFailure(mask, failed)
	}
	words, outline, size := pack(mask, &o)
	return array.Apply(primitive.NonZero{Size: size, Unravel: unravel}, words, outline, o.fillValue(dtype.Uint32))
}

// pack returns a mask as bits, and the size of a selection by it. Only the bits are kept, so a mask that is a
// chain of elementwise ops is computed once and never stored.
func pack(mask *array.Array, o *options) (words, outline *array.Array, size int) {
	packed := array.ApplyMulti(primitive.PackMask{}, 3, truth(mask))
	if o.has(sizeOption) {
		return packed[0], packed[1], o.size
	}
	var count int64
	err := array.Eval(packed[2])
	if err == nil {
		count, err = array.Item[int64](packed[2])
	}
	if err != nil {
		packed[0] = array.Fail(err)
	}
	return packed[0], packed[1], int(count)
}
