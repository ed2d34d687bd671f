package tests

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/ops"
)

// isSorted is the model of IsSorted.
func (x tensor) isSorted(axis int, d direction) tensor {
	rows := x.mapRows(axis, b8, 1, func(row []elem) []elem {
		return []elem{truth(slices.IsSortedFunc(row, func(a, b elem) int {
			return d.compare(x.et.number(a), x.et.number(b))
		}))}
	})
	return rows.reshape(slices.Delete(rows.shape, axis, axis+1)...)
}

// A ranked is an operand, a way to order it, and the models of the results. They are stable and checks
// compare bits, which tells apart the zeros and the NaNs that tie.
type ranked struct {
	operand
	axis, named   int // named may be negative
	d             direction
	order, sorted tensor
}

func (s source) rank(x operand, axis int, d direction) ranked {
	order := x.argSort(axis, d, u32)
	return ranked{x, axis, eitherSign(s.r, axis, x.rank()), d, order, x.takeAlong(order, axis)}
}

func (x ranked) String() string { return fmt.Sprintf("%v, %v along %d", x.operand, x.d, x.named) }

// checkSorts checks Sort, ArgSort and IsSorted.
func (x ranked) checkSorts(t *testing.T) {
	t.Helper()
	opts := x.d.options()
	checkBits(t, ops.ArgSort(x.a, x.named, opts...), x.order, "ArgSort of %v", x)
	checkBits(t, ops.Sort(x.a, x.named, opts...), x.sorted, "Sort of %v", x)
	checkBits(t, ops.IsSorted(x.a, x.named, opts...), x.isSorted(x.axis, x.d), "IsSorted of %v", x)
}

func TestSortAlongEveryAxis(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		for axis := range x.rank() {
			s.rank(x, axis, oneOf(s.r, directions)).checkSorts(t)
		}
	})
}

func TestSortEdgesStably(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		x := s.in(contiguous, vector(et, drawFrom(s.r, edges(et), scaled(8, 2)*len(edges(et)))))
		for _, d := range directions {
			s.rank(x, 0, d).checkSorts(t)
		}
	})
}

func TestSortSweepOfLengths(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, n := range thinned(s.r, 8, sweep(s.r, scaledOn(s.dev, 70, 10, 4), scaledOn(s.dev, 12, 10, 9))) {
			data := oneOf(s.r, patterns).draw(s.r, pools(et)[oneOf(s.r, directions)], n)
			s.rank(s.placeWhole(vector(et, data)), 0, oneOf(s.r, directions)).checkSorts(t)
		}
	})
}

func TestSortLargeArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		size := scaledOn(s.dev, 200000, 20000, 6000)
		for _, shape := range [][]int{{size}, {size / 50, 50}, {3, size / 3}} {
			for axis := range shape {
				x := s.placeWhole(randomTensor(s.r, oneOf(s.r, allTypes), shape...))
				withThreads(4, func() { s.rank(x, axis, oneOf(s.r, directions)).checkSorts(t) })
			}
		}
	})
}

// lexSort is the model of LexSort.
func lexSort(keys []tensor, axis int, d direction) tensor {
	shape, i := keys[0].shape, uint64(0)
	places := tabulate(u32, shape, func([]int) elem { i++; return elem{re: i - 1} })
	return places.mapRows(axis, u32, shape[axis], func(row []elem) []elem {
		positions := make([]int, len(row))
		for i := range positions {
			positions[i] = i
		}
		slices.SortStableFunc(positions, func(i, j int) (c int) {
			for _, key := range keys {
				c = cmp.Or(d.compare(key.et.number(key.data[row[i].re]), key.et.number(key.data[row[j].re])), c)
			}
			return c
		})
		return integers(u32, positions...).data
	})
}

func TestLexSort(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, shape := range append(thinned(s.r, 4, sampleShapes), []int{3, 200}, []int{scaled(5000, 500)}) {
			for axis := range shape {
				var keys []*array.Array
				var models []tensor
				for range 1 + s.r.IntN(4) {
					et := oneOf(s.r, allTypes)
					key := s.place(tensor{et, shape, drawFrom(s.r, ties(et), sizeOf(shape))})
					keys, models = append(keys, key.a), append(models, key.tensor)
				}
				d, named := oneOf(s.r, directions), eitherSign(s.r, axis, len(shape))
				checkBits(t, ops.LexSort(keys, named, d.options()...), lexSort(models, axis, d), "%v LexSort(%v, %d)", d, models, named)
			}
		}
	})
}

func TestBadLexSorts(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		a := vec[int32](dev, 3, 1, 2)
		checkFails(t, ops.LexSort(nil, 0), backend.ErrValue, "LexSort", "no keys")
		checkFails(t, ops.LexSort([]*array.Array{a, vec[int32](dev, 1)}, 0), backend.ErrShape, "LexSort", "[3]", "[1]")
		checkFails(t, ops.LexSort([]*array.Array{a, a}, 1), backend.ErrShape, "LexSort", "1")
		checkFails(t, ops.LexSort([]*array.Array{a, ops.Reshape(a, 2)}, 0), backend.ErrShape, "Reshape")
		checkFails(t, ops.LexSort([]*array.Array{a}, 0, ops.Sorter(a)), backend.ErrValue, "LexSort", "Sorter")
	})
}

func TestIsSortedAcceptsSortedRows(t *testing.T) {
	onEachOperand(t, func(t *testing.T, s source, x operand) {
		for axis := range x.rank() {
			d := oneOf(s.r, directions)
			sorted := s.in(x.layout, x.sort(axis, d))
			checkBits(t, ops.IsSorted(sorted.a, axis, d.options()...), sorted.isSorted(axis, d), "%v IsSorted(%v, %d)", d, sorted, axis)
		}
	})
}

// Row i has one pair out of order, at i, and the last row has none.
func TestIsSortedFindsOneInversionAnywhere(t *testing.T) {
	onEachType(t, allTypes, func(t *testing.T, s source, et *elemType) {
		for _, d := range directions {
			row := distinct(et, d.sort(et, someOf(s.r, scaled(150, 30), edges(et))))
			n := len(row)
			rows := tabulate(et, []int{n, n}, func(index []int) elem {
				switch i, j := index[0], index[1]; {
				case j == i && i < n-1:
					return row[j+1]
				case j == i+1:
					return row[j-1]
				default:
					return row[j]
				}
			})
			want := tabulate(b8, []int{n}, func(index []int) elem { return truth(index[0] == n-1) })
			checkBits(t, ops.IsSorted(s.placeWhole(rows).a, -1, d.options()...), want, "%v", d)
		}
	})
}
