package cpu

import (
	"errors"

	"example.com/ordo/backend"
)

// Reduce sets out, whose elements are those of the axes that are left, to a reduction of in, which may be a formula.
func (c *Context) Reduce(out, in backend.View, r backend.Reduction) error {
	return errors.ErrUnsupported
}

// Extreme is Reduce with Minimum or Maximum, which also gives each result's Uint32 position among its elements.
func (c *Context) Extreme(values, positions, in backend.View, op backend.Op, axes backend.AxisSet) error {
	return errors.ErrUnsupported
}

// Scan sets out, which may have any layout, to a scan of in, which may be a formula.
func (c *Context) Scan(out, in backend.View, s backend.Scan) error {
	return errors.ErrUnsupported
}
