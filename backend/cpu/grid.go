package cpu

import (
	"math"

	"example.com/ordo/backend"
)

// A grid is a stream seen with three axes, of which the middle one is the one that a kernel works along.
type grid struct {
	src             stream
	outer, n, inner int
}

// shortMax is the most elements in a row, or in a slab of narrow rows, for which gathering many into columns is
// quicker than a start on each, where no vector loop takes many rows at a time.
const shortMax = 32

// gridOf returns the grid whose middle axis is the given axes of v. It must be closed.
//
// The other axes keep their order. As many of the last of them as lie closer in memory than the folded axes
// are the inner axis, so that a transposed matrix is read as it is stored. All of them are, if that leaves at
// most short elements in each slab.
func gridOf(v backend.View, folded backend.AxisSet, short int) (g grid) {
	g.n, g.inner = folded.Size(v.Shape), 1
	rank, strides, step := len(v.Shape), v.Strides, math.MaxInt
	if v.Formula != nil {
		strides = backend.RowMajorStrides(v.Shape)
	}
	for axis, n := range v.Shape {
		if folded.Has(axis) && n > 1 {
			step = max(strides[axis], -strides[axis])
		}
	}
	split := rank // the first axis that may be an inner one
	for ; split > 0; split-- {
		axis := split - 1
		if folded.Has(axis) {
			continue
		}
		if v.Shape[axis] > 1 && max(strides[axis], -strides[axis]) > step {
			break
		}
		g.inner *= v.Shape[axis]
	}
	if g.outer = v.Size() / g.n / g.inner; g.n*g.inner <= short && g.outer*g.inner > narrowMax {
		g.outer, g.inner, split = 1, g.outer*g.inner, 0
	}

	var room [backend.MaxRank]int
	order, moved := room[:0], false
	for part := range 3 {
		for axis := range rank {
			if folded.Has(axis) == (part == 1) && (part == 1 || axis < split == (part == 0)) {
				moved = moved || axis != len(order)
				order = append(order, axis)
			}
		}
	}
	if moved {
		v = v.Arrange(func(l backend.Layout) backend.Layout { return l.Permute(order) })
	}
	g.src.open(&v, v.Shape)
	return g
}
