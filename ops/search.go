package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/primitive"
)

// A Side says where a search puts a value among the elements that equal it.
type Side = backend.Side

// The sides of a search.
const (
	Left  = backend.Left
	Right = backend.Right
)

// SearchSorted returns, for each value, the number of elements of sorted that come before it, if side is
// [Left], or that do not come after it, if side is [Right]. Inserting the value there keeps the order.
// The result is Uint32. The options are [Descending] and [Sorter].
//
// A 1-D sequence takes values of any shape, and gives a result of that shape. One of higher rank is a
// batch of sequences along its last axis. Each is searched for a row of values along their last axis, or
// for the one value if they are 0-d, and the leading axes broadcast.
//
// The two may be of any types. They compare exactly, and the sequence is never converted. It is an error
// for it to be 0-d or longer than MaxUint32. Its order is not checked: if it is not sorted, each result is
// some index from 0 to its length.
func SearchSorted(sorted *array.Array, values Operand, side Side, opts ...Option) *array.Array {
	o, failed := parseOptions(opts, orderOption|sorterOption)
	if failed != nil {
		return firstFailure(sorted, asArray(values), failed)
	}
	p := primitive.SearchSorted{Side: side, Order: o.order, Sorter: o.has(sorterOption)}
	v := parse(values).beside(sorted.DType())
	if p.Sorter {
		return array.Apply(p, sorted, v, o.sorter)
	}
	return array.Apply(p, sorted, v)
}
