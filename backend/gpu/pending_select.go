package gpu

import (
	"errors"

	"example.com/ordo/backend"
)

// PackMask packs a Bool mask, which is not empty and may be a formula, and sets the Int64 count to the number
// of its true elements. The bits past its length are 0.
func (g *Context) PackMask(words, count, mask backend.View) error {
	return errors.ErrUnsupported
}

// NonZero sets each row of the Uint32 out to the indices of the next true element of a packed mask of the given
// shape, which may be empty. Rows that are left over get the 0-d fill.
func (g *Context) NonZero(out, words, fill backend.View, shape []int) error {
	return errors.ErrUnsupported
}

// Filter sets out, along an axis, to the elements of in that a packed mask picks, and any that are left over to
// the 0-d fill. If out is a vector, the mask covers all of in, in row-major order. In is not empty, and may be
// a formula. The words may have any stride.
func (g *Context) Filter(out, in, words, fill backend.View, axis int) error {
	return errors.ErrUnsupported
}

// Scatter folds updates into out at the indices along an axis, which are checked as Gather checks them, even if
// out is empty. Updates has out's shape, with that of indices in place of the axis. Op is Add, Minimum, Maximum,
// or 0 to replace. Updates of one element take effect in row-major order.
func (g *Context) Scatter(out, indices, updates backend.View, axis int, op backend.Op) error {
	return errors.ErrUnsupported
}
