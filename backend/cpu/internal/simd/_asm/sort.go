package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file implement fields of simd.Sort, which states their contracts.

// eachVector emits a loop over the groups of a slice parameter, and gives body the address of each vector in one.
func (t target) eachVector(name string, body func(at func(base Mem) Mem)) {
	each("group", name, groupBytes/t.width, func(i reg.Register) {
		for offset := 0; offset < groupBytes; offset += t.bytes {
			body(func(base Mem) Mem { return t.key(base, i).Offset(offset) })
		}
	})
}

// raw returns the order-preserving integers of sign-and-magnitude numbers.
func (t target) raw(x, zero, magnitude, flip Op) Op {
	return t.apply(t.xor, t.where(t.less(x, zero), magnitude), t.apply(t.xor, flip, x))
}

func (t target) recode() {
	t.function("recode", "func(dst, src []K, first, magnitude, flip K)")
	dst, src := slice("dst"), slice("src")
	first, magnitude, flip, zero := t.parameter("first"), t.parameter("magnitude"), t.parameter("flip"), t.zero()
	t.eachVector("src", func(at func(Mem) Mem) { t.move(t.raw(t.apply(t.xor, at(src), first), zero, magnitude, flip), at(dst)) })
	leave()
}

func (t target) encodeRaw() {
	t.function("encodeRaw", "func(dst, src []K, flip, inf K) bool")
	dst, src := slice("dst"), slice("src")
	flip, inf, zero, magnitude, special := t.parameter("flip"), t.parameter("inf"), t.zero(), t.maxKey(), t.zero()
	negativeZero := t.constant(-1 << (8*t.width - 1))
	t.eachVector("src", func(at func(Mem) Mem) {
		x := t.load(at(src))
		t.move(t.raw(x, zero, magnitude, flip), at(dst))
		var nan Op
		if t.width >= 4 {
			nan = t.compareFloats(unordered, x, x)
		} else {
			nan = t.less(inf, t.apply(t.and, x, magnitude))
		}
		VPOR(t.apply(t.or, nan, t.equal(x, negativeZero)), special, special)
	})
	returnAny(special)
}

func returnAny(v Op) {
	result := GP8()
	VPTEST(v, v)
	SETNE(result)
	Store(result, ReturnIndex(0))
	leave()
}

func (t target) anyLess() {
	t.function("anyLess", "func(x, y []K) bool")
	x, y, found := slice("x"), slice("y"), t.zero()
	t.eachVector("x", func(at func(Mem) Mem) { VPOR(t.less(at(x), t.load(at(y))), found, found) })
	returnAny(found)
}

// A splitter stores the lesser keys of a vector after those so far, and the others before those so far. If valid
// is not nil, it is the number of the vector's first lanes that count.
type splitter func(keys Op, valid reg.GPVirtual)

func (t target) split() {
	t.function("split", "func(left, right, src []K, pivot K) int")
	left, right, src := slice("left"), slice("right"), slice("src")
	n, end := Load(Param("src").Len(), GP64()), GP64()
	LEAQ(t.key(src, n), end)
	LEAQ(t.key(right, n), right.Base)
	less := GP64()
	XORL(less.As32(), less.As32())
	step := t.splitter(left, right, less)

	// The keys that fill no vector go first. Storing them may overwrite the next, so those are loaded before.
	odd := GP64()
	MOVQ(n, odd)
	ANDQ(U32(t.lanes()-1), odd)
	first, second := t.load(src), t.load(t.key(src, odd))
	LEAQ(t.key(src, odd).Offset(t.bytes), src.Base)
	step(first, odd)
	step(second, nil)

	for _, vectors := range []int{4, 1} {
		loop, test, last := fmt.Sprint("by", vectors), fmt.Sprint("test", vectors), GP64()
		LEAQ(Mem{Base: end}.Offset(-vectors*t.bytes), last)
		JMP(LabelRef(test))
		Label(loop)
		var keys []Op
		for v := range vectors {
			keys = append(keys, t.load(src.Offset(v*t.bytes)))
		}
		for _, v := range keys {
			step(v, nil)
		}
		ADDQ(U32(vectors*t.bytes), src.Base)
		Label(test)
		CMPQ(src.Base, last)
		JBE(LabelRef(loop))
	}
	Store(less, ReturnIndex(0))
	leave()
}

// splitter keeps count in less. Right moves down by every key, so that its own place is less keys above it.
func (t target) splitter(left, right Mem, less reg.GPVirtual) splitter {
	pivot := t.parameter("pivot")
	lowBits := func(n reg.GPVirtual) reg.GPVirtual {
		bits := GP64()
		MOVQ(I32(-1), bits)
		BZHIQ(n, bits, bits)
		return bits
	}
	advance := func(found, valid reg.GPVirtual) {
		if ADDQ(found, less); valid == nil {
			SUBQ(U32(t.bytes), right.Base)
			return
		}
		NEGQ(valid)
		LEAQ(t.key(right, valid), right.Base)
	}

	if t.isa == avx2 { // one permutation serves both sides
		orders := t.orders()
		return func(keys Op, valid reg.GPVirtual) {
			mask := t.signs(t.less(keys, pivot))
			if valid != nil { // the other lanes go between the two sides
				others := lowBits(valid)
				XORL(U32(1<<t.lanes()-1), others.As32())
				ORL(others.As32(), mask.As32())
			}
			ordered := t.apply(VPERMD, keys, t.order(orders, mask))
			if valid != nil {
				LEAQ(Mem{Base: mask}.Idx(valid, 1).Offset(-t.lanes()), mask)
			}
			t.move(ordered, t.key(left, less))
			t.move(ordered, t.key(right, less).Offset(-t.bytes))
			advance(mask, valid)
		}
	}

	compress, store := pick(t.width, nil, nil, VPCOMPRESSD_Z, VPCOMPRESSQ_Z), pick(t.width, nil, nil, VMOVDQU32, VMOVDQU64)
	return func(keys Op, valid reg.GPVirtual) {
		lesser, others, found, rest := t.less(keys, pivot), K(), GP64(), GP64()
		KNOTW(lesser, others)
		MOVQ(U32(t.lanes()), rest)
		if valid != nil {
			counted := K()
			KMOVW(lowBits(valid).As32(), counted)
			KANDW(counted, lesser, lesser)
			MOVQ(valid, rest)
		}
		KMOVW(lesser, found.As32())
		POPCNTL(found.As32(), found.As32())
		SUBQ(found, rest)
		first, second, room := t.vector(), t.vector(), K()
		compress(keys, lesser, first)
		compress(keys, others, second)
		KMOVW(lowBits(rest).As32(), room)
		t.move(first, t.key(left, less))
		advance(found, valid)
		store(second, room, t.key(right, less))
	}
}
