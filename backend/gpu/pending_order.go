package gpu

import (
	"errors"

	"example.com/ordo/backend"
)

// Partition sets each row of out to the elements of in's row that come before the one of rank k, then those
// that equal it, and then the rest, each group in its first order.
func (g *Context) Partition(out, in backend.View, s backend.Sorting, k int) error {
	return errors.ErrUnsupported
}

// PartialSort sets each row of out to the elements of in's row whose ranks run from start, in order.
func (g *Context) PartialSort(out, in backend.View, s backend.Sorting, start int) error {
	return errors.ErrUnsupported
}

// Nth sets element j of each row of out to the element of in's row whose rank is the j'th of ranks, in
// row-major order. Ranks are checked as Gather checks indices, even if out is empty. It gives no positions.
func (g *Context) Nth(out, in, ranks backend.View, s backend.Sorting) error {
	return errors.ErrUnsupported
}
