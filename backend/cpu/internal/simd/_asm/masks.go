package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file pick lanes by a mask. They implement simd.Masks, and fields of simd.Sort.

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
