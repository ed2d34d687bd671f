package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file implement simd.Extremes, which states their contract.

func (tb *table) extremes() {
	for _, op := range []string{"Minimum", "Maximum"} {
		for _, n := range numbers {
			if n.width >= 4 {
				tb.add(fmt.Sprintf("Extremes[backend.%s][dtype.%v]", op, n), fmt.Sprint("extremes", op, n), func(name string) {
					extremes(name, n, op == "Maximum")
				})
			}
		}
	}
}

// An extremeRow is the row that an Extremes is at.
type extremeRow struct {
	target
	kind string
	src  Mem
	last reg.Register // the offset of its last whole vector
}

func extremes(name string, n number, greatest bool) {
	TEXT(name, NOSPLIT, "func(values *byte, positions *uint32, src *byte, n, rows int)")
	Pragma("noescape")
	t, one := target{avx2, n.width}, target{scalar, n.width}
	values, positions, bytes, rows := Mem{Base: parameter("values")}, parameter("positions"), parameter("n"), parameter("rows")
	r := extremeRow{t, n.kind, Mem{Base: parameter("src")}, GP64()}
	SHLQ(U8(log2(n.width)), bytes)
	LEAQ(Mem{Base: bytes}.Offset(-t.bytes), r.last)
	better := n.extreme(greatest)
	if n.kind == float {
		better = floatExtreme(greatest)
	}
	combine, zero := better(t), t.zero()

	Label("row")
	best := r.best(combine)
	one.move(best.AsX(), values)
	TESTQ(positions, positions)
	if n.kind == float {
		JNZ(LabelRef("find"))
		const equalOrUnordered = 8
		doubt := t.compareFloats(equalOrUnordered, best, zero)
		VPTEST(doubt, doubt)
	}
	JZ(LabelRef("next"))

	Label("find")
	index := r.find(best)
	one.move(one.load(t.key(r.src, index)), values)
	TESTQ(positions, positions)
	JZ(LabelRef("next"))
	MOVL(index.As32(), Mem{Base: positions})
	ADDQ(U8(4), positions)

	Label("next")
	ADDQ(U8(n.width), values.Base)
	ADDQ(bytes, r.src.Base)
	DECQ(rows)
	JNZ(LabelRef("row"))
	leave()
}

// best returns the row's extreme in every lane, or NaN if it has any.
func (r extremeRow) best(combine func(x, y Op) Op) reg.VecVirtual {
	t, offset := r.target, GP64()
	best, nans := t.load(r.src.Idx(r.last, 1)), t.zero()
	note := func(x, y Op) {
		if r.kind == float {
			VPOR(t.compareFloats(unordered, x, y), nans, nans)
		}
	}
	pair := func(at Mem) Op {
		x, y := t.load(at), t.load(at.Offset(t.bytes))
		note(x, y)
		return combine(x, y)
	}
	note(best, best)
	XORL(offset.As32(), offset.As32())
	until("by8", offset, r.last, 8*t.bytes, -7*t.bytes, func() {
		at := r.src.Idx(offset, 1)
		four := func(v int) Op {
			return combine(pair(at.Offset(v*t.bytes)), pair(at.Offset((v+2)*t.bytes)))
		}
		VMOVAPS(combine(best, combine(four(0), four(4))), best)
	})
	until("by1", offset, r.last, t.bytes, -1, func() {
		x := t.load(r.src.Idx(offset, 1))
		note(x, x)
		VMOVAPS(combine(best, x), best)
	})

	VMOVAPS(combine(best, t.apply(VPERMQ, U8(0b01_00_11_10), best)), best)
	VMOVAPS(combine(best, t.apply(VPSHUFD, U8(0b01_00_11_10), best)), best)
	if t.width == 4 {
		VMOVAPS(combine(best, t.apply(VPSHUFD, U8(0b10_11_00_01), best)), best)
	}
	if r.kind == float {
		VPTEST(nans, nans)
		JZ(LabelRef("numbers"))
		VPCMPEQD(best, best, best)
		Label("numbers")
	}
	return best
}

// find returns the index of the first element that equals best, or is NaN. It ends even if the row has changed.
func (r extremeRow) find(best Op) reg.GPVirtual {
	t, offset := r.target, GP64()
	MOVQ(I32(-t.bytes), offset)
	Label("look")
	ADDQ(U8(t.bytes), offset)
	CMPQ(offset, r.last)
	CMOVQGT(r.last, offset)
	x := t.load(r.src.Idx(offset, 1))
	var found reg.GPVirtual
	if r.kind == float {
		found = t.signs(or(t, t.compareFloats(equalTo, x, best), t.compareFloats(unordered, x, x)))
	} else {
		found = t.signs(t.equal(x, best))
	}
	TESTL(found.As32(), found.As32())
	JNZ(LabelRef("found"))
	CMPQ(offset, r.last)
	JLT(LabelRef("look"))
	INCL(found.As32())
	Label("found")
	TZCNTL(found.As32(), found.As32())
	SHRQ(U8(log2(t.width)), offset)
	ADDQ(found, offset)
	return offset
}
