package main

import (
	"fmt"
	"math/bits"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file generates the sorting networks of simd.Sort.
//
// Each bit of a key's index in the sorted row selects either its vector or its lane. Keys are only ever compared
// across vectors, which is one minimum and one maximum for all lanes. So a network first sorts the columns, and then
// merges them bitonically, and shuffles pairs of vectors whenever the next bit to compare on is a lane's.

func networks() {
	target{sse, 4}.network(2)
	for _, width := range []int{4, 8} {
		for vectors := 2; vectors <= 32; vectors *= 2 {
			target{avx2, width}.network(vectors)
		}
		for vectors := 2; vectors <= 16; vectors *= 2 {
			target{avx512, width}.network(vectors)
		}
	}
}

// A network is the values of its vectors so far, and which bits of a key's index select its vector and its lane.
type network struct {
	target
	*graph
	vectors           []*value
	vectorBits, lanes []int
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }

// network emits the function for rows that fill more than half of the given number of vectors.
func (t target) network(vectors int) {
	TEXT(fmt.Sprintf("network%dx%d%s", 8*t.width, vectors*t.lanes(), t.name), 0, t.signature("func(dst, src []K, n int)"))
	Pragma("noescape")
	dst, src, row, end := slice("dst"), slice("src"), Load(Param("n"), GP64()), Load(Param("src").Len(), GP64())
	LEAQ(t.key(src, end), end)
	SHLQ(U8(log2(t.width)), row)
	r := raggedRow{t, GP64(), variable(fmt.Sprint("padding", 8*t.width)), variable("rotation")}
	LEAQ(Mem{Base: row}.Offset(-t.bytes), r.last)

	n := network{target: t, graph: newGraph(t, vectors)}
	for v := range vectors {
		if 2*v < vectors {
			n.vectors = append(n.vectors, inMemory(src.Offset(v*t.bytes)))
		} else {
			n.vectors = append(n.vectors, r.load(src, v))
		}
	}
	n.sort()

	Label("row")
	for v, sorted := range slices.Backward(n.inOrder()) {
		if 2*v < vectors {
			n.finish(func(x []Op, _ Op) { t.move(x[0], dst.Offset(v*t.bytes)) }, sorted)
		} else {
			r.store(n.graph, sorted, dst, v)
		}
	}
	n.emit()
	ADDQ(row, dst.Base)
	ADDQ(row, src.Base)
	CMPQ(src.Base, end)
	JB(LabelRef("row"))
	leave()
}

// A raggedRow loads and stores the vectors that may reach past a row's end, by moving them back until they do not.
type raggedRow struct {
	target
	last              reg.GPVirtual // the offset of the row's last whole vector
	padding, rotation Mem           // simd's tables
}

// ragged is the offset of the middle of the padding and rotation tables.
const ragged = 512

// at returns where vector v is accessed, and the entry of a table for how far it was moved back.
func (r raggedRow) at(row, table Mem, v int) (keys, entry Mem) {
	offset := GP64()
	MOVQ(U32(v*r.bytes), offset)
	CMPQ(r.last, offset)
	CMOVQLT(r.last, offset)
	return row.Idx(offset, 1), table.Idx(offset, 1).Offset(ragged - v*r.bytes)
}

// load replaces the keys that an earlier vector has too with the greatest key.
func (r raggedRow) load(src Mem, v int) *value {
	return compute(func(_ []Op, dst Op) {
		keys, padding := r.at(src, r.padding, v)
		if r.move(padding, dst); r.isa == avx2 && r.width == 8 {
			VBLENDVPD(dst, keys, dst, dst)
		} else {
			pick(r.width, nil, nil, VPMAXSD, VPMAXSQ)(keys, dst, dst)
		}
	})
}

// store writes garbage over the places of earlier vectors, so those must be stored later.
func (r raggedRow) store(g *graph, sorted *value, dst Mem, v int) {
	g.finish(func(x []Op, spare Op) {
		keys, rotation := r.at(dst, r.rotation, v)
		if r.isa == sse {
			VPERMILPS(rotation, x[0], spare)
		} else {
			r.move(rotation, spare)
			VPERMD(x[0], spare, spare)
		}
		r.move(spare, keys)
	}, sorted)
}

// A stage compares the keys whose indices differ in one bit. The first of a merge also mirrors the lower bits.
type stage struct {
	bit    int
	mirror bool
}

func (n *network) sort() {
	columnBits := log2(len(n.vectors))
	var stages []stage
	for bit := range columnBits + log2(n.target.lanes()) {
		if bit < columnBits {
			n.vectorBits = append(n.vectorBits, bit)
			continue
		}
		n.lanes = append(n.lanes, bit)
		for lower := bit; lower >= 0; lower-- {
			stages = append(stages, stage{lower, lower == bit})
		}
	}
	n.sortColumns()
	for _, s := range append(n.plan(stages), trade{}) {
		for ; len(stages) > 0 && !slices.Contains(n.lanes, stages[0].bit); stages = stages[1:] {
			n.merge(stages[0])
		}
		if s.shuffle != nil {
			n.trade(s)
		}
	}
}

// sortColumns is Batcher's odd-even merge sort.
func (n *network) sortColumns() {
	v := n.vectors
	for run := 1; run < len(v); run *= 2 {
		for gap := run; gap > 0; gap /= 2 {
			for i := range len(v) - gap {
				if (i&gap == 0) == (gap == run) && i/(2*run) == (i+gap)/(2*run) {
					v[i], v[i+gap] = n.exchange(v[i], v[i+gap])
				}
			}
		}
	}
}

// exchange returns the lesser and the greater keys of two vectors.
func (n *network) exchange(a, b *value) (lo, hi *value) {
	if n.isa == avx2 && n.width == 8 { // which has no minimum or maximum
		swap := binary(VPCMPGTQ, b, a)
		choose := func(x, y *value) *value {
			return compute(func(x []Op, dst Op) { VBLENDVPD(x[2], x[0], x[1], dst) }, x, y, swap)
		}
		return together(choose(b, a), choose(a, b))
	}
	return together(binary(pick(n.width, nil, nil, VPMINSD, VPMINSQ), a, b), binary(pick(n.width, nil, nil, VPMAXSD, VPMAXSQ), a, b))
}

func (n *network) merge(s stage) {
	below := func(indexBits []int) (mask int) {
		for i, bit := range indexBits {
			if s.mirror && bit < s.bit {
				mask |= 1 << i
			}
		}
		return mask
	}
	upper, before := 1<<slices.Index(n.vectorBits, s.bit), slices.Clone(n.vectors)
	for v := range before {
		if v&upper == 0 { // the upper half is left mirrored, which is as bitonic
			n.vectors[v], n.vectors[v|upper] = n.exchange(before[v], n.mirror(before[v|upper^below(n.vectorBits)], below(n.lanes)))
		}
	}
}

// mirror returns the vector whose lane i is lane i^mask of x.
func (n *network) mirror(x *value, mask int) *value {
	selector := func(flip int) Op { return U8(0b11_10_01_00 ^ flip*0b01_01_01_01) }
	switch flip := mask * n.width; {
	case flip == 0:
		return x
	case flip < 16:
		return compute(func(x []Op, dst Op) { VPSHUFD(selector(flip/4), x[0], dst) }, x)
	case flip < 32 && flip%8 == 0:
		return compute(func(x []Op, dst Op) { VPERMQ(selector(flip/8), x[0], dst) }, x)
	default:
		return binary(VPERMD, x, n.indices(func(i int) int { return i ^ flip/4 }))
	}
}

// inOrder returns the vectors of a network that has finished.
func (n *network) inOrder() []*value {
	sorted := make([]*value, len(n.vectors))
	for v, x := range n.vectors {
		index := 0
		for i, bit := range n.vectorBits {
			index |= v >> i & 1 << bit
		}
		sorted[index>>len(n.lanes)] = x
	}
	return sorted
}
