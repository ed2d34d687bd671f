package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The loops in this file implement simd.Gather, which states their contract.

func (tb *table) gathers() {
	for _, width := range widths {
		t := target{avx2, width}
		tb.add(fmt.Sprintf("Gather[%d]", width), fmt.Sprint("gather", 8*width), t.gather)
	}
}

func (t target) gather(name string) {
	TEXT(name, NOSPLIT, "func(dst, src *byte, n, stride int)")
	Pragma("noescape")
	dst, src, n, stride := Mem{Base: parameter("dst")}, Mem{Base: parameter("src")}, parameter("n"), parameter("stride")
	loop := func(label string, t target, vector func() Op) {
		Label(label)
		t.move(vector(), dst)
		ADDQ(U8(t.bytes), dst.Base)
		SUBQ(U8(t.lanes()), n)
		JA(LabelRef(label))
		leave()
	}
	CMPQ(stride, I8(-t.width))
	JNE(LabelRef("apart"))

	var backward [4]uint64 // the bytes of each half of a vector
	for i := range t.bytes {
		backward[i/8] |= uint64(i%16^(16-t.width)) << (8 * (i % 8))
	}
	order := t.load(data(backward[:]...))
	loop("reversed", t, func() Op {
		SUBQ(U8(t.bytes), src.Base)
		return t.apply(VPSHUFB, order, t.apply(VPERMQ, U8(0b01_00_11_10), src.Offset(t.width)))
	})

	// A load with a blend uses no shuffle unit, but there are blends only of doublewords.
	Label("apart")
	if t.width < 4 {
		t.isa = sse
	}
	loop("lanes", t, func() Op {
		v := t.zero()
		for lane := range t.lanes() {
			at := src
			if lane%2 == 1 {
				at = src.Idx(stride, 1)
			}
			if t.width < 4 {
				pick(t.width, VPINSRB, VPINSRW, nil, nil)(U8(lane), at, v, v)
			} else {
				VPBLENDD(U8((1<<(t.width/4)-1)<<(lane*t.width/4)), t.broadcast(at), v, v)
			}
			if lane%2 == 1 {
				LEAQ(src.Idx(stride, 2), src.Base)
			}
		}
		return v
	})
}
