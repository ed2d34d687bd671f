package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file implement fields of simd.Sort and simd.Masks, which state their contracts.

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

const wordBits = 32

// eachWord emits a loop over the words of a packed mask. It moves each of some slices on by a word's elements.
func (t target) eachWord(body func(word Mem), elements ...Mem) {
	words := slice("words")
	each("word", "words", 1, func(i reg.Register) {
		body(words.Idx(i, 4))
		for _, e := range elements {
			ADDQ(U32(wordBits*t.width), e.Base)
		}
	})
	leave()
}

// within needs one comparison: the keys are moved so that lo is the least of all.
func (t target) within() {
	t.function("within", "func(words []uint32, keys []K, lo, hi K)")
	keys := slice("keys")
	shift := t.apply(t.sub, t.parameter("lo"), t.constant(-1<<(8*t.width-1)))
	hi, toBytes := t.apply(t.add, t.parameter("hi"), shift), t.byteNarrower()
	t.eachWord(func(word Mem) {
		outside := GP32()
		VPMOVMSKB(toBytes(func(v int) Op { return t.less(hi, t.apply(t.add, keys.Offset(v*t.bytes), shift)) }), outside)
		NOTL(outside)
		MOVL(outside, word)
	}, keys)
}

func packBools() {
	t := target{avx2, 1}
	t.function("pack", "func(words []uint32, mask []byte)")
	mask, zero := slice("mask"), t.zero()
	t.eachWord(func(word Mem) {
		set := GP32()
		VPMOVMSKB(t.apply(t.sub, mask, zero), set)
		MOVL(set, word)
	}, mask)
}

// orders returns the table of simd's that has, for each mask of a vector's lanes, the doubleword indices of the
// lanes that are set and then of the others.
func (t target) orders() Mem { return variable(fmt.Sprint("orders", 8*t.width)) }

// variable returns the address of a variable of package simd.
func variable(name string) Mem {
	r := GP64()
	LEAQ(NewDataAddr(Symbol{Name: "·" + name}, 0), r)
	return Mem{Base: r}
}

// order loads the entry of orders for a mask, and turns the mask into the number of its bits.
func (t target) order(orders Mem, mask reg.GPVirtual) Op {
	SHLL(U8(5), mask.As32())
	indices := t.load(orders.Idx(mask, 1))
	POPCNTL(mask.As32(), mask.As32())
	return indices
}

// compress emits a loop that stores, for each vector's bits of a mask, the first lanes of what f makes of their order.
func (t target) compress(f func(v int, order Op) Op, elements ...Mem) {
	dst, orders := slice("dst"), t.orders()
	t.eachWord(func(word Mem) {
		bits := GP32()
		MOVL(word, bits)
		for v := range wordBits / t.lanes() {
			mask := GP64()
			MOVL(bits, mask.As32())
			ANDL(U32(1<<t.lanes()-1), mask.As32())
			SHRL(U8(t.lanes()), bits)
			t.move(f(v, t.order(orders, mask)), dst)
			LEAQ(t.key(dst, mask), dst.Base)
		}
	}, elements...)
}

func (t target) pick() {
	t.function("pick", "func(dst, src []K, words []uint32)")
	src := slice("src")
	t.compress(func(v int, order Op) Op { return t.apply(VPERMD, src.Offset(v*t.bytes), order) }, src)
}

func positions() {
	t := target{avx2, 4}
	t.function("positions", "func(dst, words []uint32, first uint32)")
	first, step := t.parameter("first"), t.constant(int64(t.lanes()))
	t.compress(func(_ int, order Op) Op {
		positions := t.apply(t.add, first, order)
		t.add(step, first, first)
		return positions
	})
}

// signs returns the mask of an AVX2 condition.
func (t target) signs(c Op) reg.GPVirtual {
	mask := GP64()
	floats(t, VMOVMSKPS, VMOVMSKPD)(c, mask.As32())
	return mask
}

// appender returns the code that stores the lanes of x where c holds in dst, and the register that counts them.
func (t target) appender(dst, orders Mem) (func(c, x Op), reg.GPVirtual) {
	n := GP64()
	XORL(n.As32(), n.As32())
	return func(c, x Op) {
		mask := t.signs(c)
		t.move(t.apply(VPERMD, x, t.order(orders, mask)), t.key(dst, n))
		ADDQ(mask, n)
	}, n
}

func (t target) sieve() {
	t.function("sieve", "func(dst, keys []K, lo, hi K) (less, kept int)")
	keys, lo, hi, less := slice("keys"), t.parameter("lo"), t.parameter("hi"), GP64()
	keep, kept := t.appender(slice("dst"), t.orders())
	all := t.constant(-1)
	XORL(less.As32(), less.As32())
	t.eachVector("keys", func(at func(Mem) Mem) {
		key := t.load(at(keys))
		below := t.less(key, lo)
		keep(xor(t, or(t, below, t.less(hi, key)), all), key)
		count := t.signs(below)
		POPCNTL(count.As32(), count.As32())
		ADDQ(count, less)
	})
	Store(less, Return("less"))
	Store(kept, Return("kept"))
	leave()
}

func (t target) deal() {
	t.function("deal", "func(left, right, src, keys []K, pivot K) (less, greater int)")
	src, keys, pivot, orders := slice("src"), slice("keys"), t.parameter("pivot"), t.orders()
	toLeft, less := t.appender(slice("left"), orders)
	toRight, greater := t.appender(slice("right"), orders)
	t.eachVector("keys", func(at func(Mem) Mem) {
		key, x := t.load(at(keys)), t.load(at(src))
		toLeft(t.less(key, pivot), x)
		toRight(t.less(pivot, key), x)
	})
	Store(less, Return("less"))
	Store(greater, Return("greater"))
	leave()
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
