package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lineBytes  = 64
	groupBytes = 2 * lineBytes
)

// An isa is an instruction set.
type isa struct {
	name  string
	bytes int // in a vector
}

var (
	scalar = isa{"AVX2", 0} // one element, in the first lane of a register
	sse    = isa{"AVX2", 16}
	avx2   = isa{"AVX2", 32}
	avx512 = isa{"AVX512", 64}
)

// A target is an instruction set and a key width. Its methods in this file hide the differences between
// targets. Like Go's assembler, they take the destination last.
type target struct {
	isa
	width int // of a key, in bytes
}

type instruction = func(...Op)

// pick chooses among the byte, word, doubleword and quadword forms of something.
func pick[T any](width int, b, w, d, q T) T {
	return map[int]T{1: b, 2: w, 4: d, 8: q}[width]
}

func (t target) lanes() int { return t.bytes / t.width }

// function starts a function whose signature calls the key type K.
func (t target) function(name, signature string) {
	TEXT(fmt.Sprint(name, 8*t.width, t.name), NOSPLIT, t.signature(signature))
	Pragma("noescape")
}

func (t target) signature(s string) string {
	return strings.ReplaceAll(s, "K", fmt.Sprint("int", 8*t.width))
}

func leave() {
	VZEROUPPER()
	RET()
}

// slice returns the first element of a slice parameter.
func slice(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

// each emits a loop over the non-empty slice parameter of the given name, step elements at a time.
func each(label, name string, step int, body func(i reg.Register)) {
	i, n := GP64(), Load(Param(name).Len(), GP64())
	XORL(i.As32(), i.As32())
	Label(label)
	body(i)
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JB(LabelRef(label))
}

// key addresses the i'th key from base.
func (t target) key(base Mem, i reg.Register) Mem { return base.Idx(i, uint8(t.width)) }

func (t target) vector() reg.VecVirtual {
	switch t.isa {
	case avx512:
		return ZMM()
	case avx2:
		return YMM()
	default:
		return XMM()
	}
}

// apply emits op into a new vector, and returns that.
func (t target) apply(op instruction, operands ...Op) reg.VecVirtual {
	v := t.vector()
	op(append(operands, v)...)
	return v
}

func (t target) move(src, dst Op) {
	switch t.isa {
	case avx512:
		VMOVDQU64(src, dst)
	case scalar:
		floats(t, VMOVSS, VMOVSD)(src, dst)
	default:
		VMOVDQU(src, dst)
	}
}

func (t target) load(src Op) reg.VecVirtual {
	v := t.vector()
	t.move(src, v)
	return v
}

func (t target) xor(ops ...Op) {
	if t.isa == avx512 {
		VPXORQ(ops...)
	} else {
		VPXOR(ops[0], ops[1], ops[2])
	}
}

func (t target) and(ops ...Op) {
	if t.isa == avx512 {
		VPANDQ(ops...)
	} else {
		VPAND(ops[0], ops[1], ops[2])
	}
}

func (t target) or(ops ...Op)  { VPOR(ops[0], ops[1], ops[2]) }
func (t target) add(ops ...Op) { pick(t.width, VPADDB, VPADDW, VPADDD, VPADDQ)(ops...) }
func (t target) sub(ops ...Op) { pick(t.width, VPSUBB, VPSUBW, VPSUBD, VPSUBQ)(ops...) }

func (t target) zero() reg.VecVirtual {
	v := t.vector()
	t.xor(v, v, v)
	return v
}

// broadcast returns a vector of copies of the key in memory or in the low lane of a register.
func (t target) broadcast(src Op) reg.VecVirtual {
	return t.apply(pick(t.width, VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ), src)
}

func (t target) spread(r reg.GPVirtual) reg.VecVirtual {
	x := XMM()
	VMOVQ(r, x)
	return t.broadcast(x)
}

func (t target) constant(value int64) reg.VecVirtual {
	r := GP64()
	MOVQ(I64(value), r)
	return t.spread(r)
}

// scalar returns the part of r that is as wide as a key.
func (t target) scalar(r reg.GPVirtual) reg.Register {
	return pick(t.width, r.As8, r.As16, r.As32, r.As64)()
}

func (t target) parameter(name string) reg.VecVirtual {
	r := GP64()
	if t.width == 4 {
		Load(Param(name), r.As32())
	} else {
		Load(Param(name), r)
	}
	return t.spread(r)
}

// A condition holds a truth value for each lane: a vector of 0 and -1 in AVX2, a mask register in AVX-512.
type condition = reg.Register

func (t target) compare(op instruction, x, y Op) condition {
	if t.isa == avx512 {
		k := K()
		op(x, y, k)
		return k
	}
	return t.apply(op, x, y)
}

// less tests x < y. Only x may be in memory.
func (t target) less(x, y Op) condition {
	return t.compare(pick(t.width, VPCMPGTB, VPCMPGTW, VPCMPGTD, VPCMPGTQ), x, y)
}

func (t target) equal(x, y Op) condition {
	return t.compare(pick(t.width, VPCMPEQB, VPCMPEQW, VPCMPEQD, VPCMPEQQ), x, y)
}

// where returns x in the lanes where c holds, and 0 in the others.
func (t target) where(c condition, x Op) reg.VecVirtual {
	if t.isa == avx512 {
		v := t.vector()
		pick(t.width, VMOVDQU8_Z, VMOVDQU16_Z, VMOVDQU32_Z, VMOVDQU64_Z)(x, c, v)
		return v
	}
	return t.apply(t.and, x, c)
}

// replace sets the lanes of dst where c holds to those of x.
func (t target) replace(c condition, x, dst Op) {
	if t.isa == avx512 {
		pick(t.width, VMOVDQU8, VMOVDQU16, VMOVDQU32, VMOVDQU64)(x, c, dst)
	} else {
		VPBLENDVB(c, x, dst, dst)
	}
}

// counter returns a function that adds 1 to the lanes of dst where c holds.
func (t target) counter() func(c condition, dst Op) {
	if t.isa == avx512 {
		one := t.constant(1)
		return func(c condition, dst Op) { t.add(one, dst, c, dst) }
	}
	return func(c condition, dst Op) { t.sub(c, dst, dst) }
}

// clamp returns x limited to [lo, hi].
func (t target) clamp(x Mem, lo, hi Op) reg.VecVirtual {
	switch {
	case t.width == 4:
		return t.apply(VPMINSD, hi, t.apply(VPMAXSD, x, lo))
	case t.isa == avx512:
		return t.apply(VPMINSQ, hi, t.apply(VPMAXSQ, x, lo))
	}
	v := t.load(x)
	below, above := t.less(v, lo), t.less(hi, v)
	t.replace(below, lo, v)
	t.replace(above, hi, v)
	return v
}

// half returns a register of half a vector's size.
func (t target) half() reg.VecVirtual {
	if t.isa == avx512 {
		return YMM()
	}
	return XMM()
}

// join returns the vector made of narrow(first) and then narrow(second), each half a vector.
func (t target) join(narrow func(src, dst Op), first, second Op) reg.VecVirtual {
	lo, hi := t.half(), t.half()
	narrow(first, lo)
	narrow(second, hi)
	if t.isa == avx512 {
		return t.apply(VINSERTI64X4, U8(1), hi, lo.AsZ())
	}
	v := YMM()
	VINSERTI128(U8(1), hi, lo.AsY(), v)
	return v
}

// lowHalves returns the low doublewords of the quadwords of two vectors, in order.
func (t target) lowHalves(first, second Op) reg.VecVirtual {
	if t.isa == avx512 {
		return t.join(func(src, dst Op) { VPMOVQD(src, dst) }, first, second)
	}
	return t.apply(VPERMQ, U8(0b11_01_10_00), t.apply(VSHUFPS, U8(0b10_00_10_00), second, first))
}

// byteNarrower returns the code that packs 32 AVX2 conditions into bytes, given the code for each vector of them.
func (t target) byteNarrower() func(condition func(v int) Op) Op {
	var order Op
	if t.width == 4 {
		order = t.load(data(4<<32, 1|5<<32, 2|6<<32, 3|7<<32))
	}
	return func(condition func(v int) Op) Op {
		pack := func(op instruction, part func(int) Op) func(int) Op {
			return func(v int) Op {
				first, second := part(2*v), part(2*v+1)
				return t.apply(op, second, first)
			}
		}
		switch t.width {
		case 1:
			return condition(0)
		case 2:
			return t.apply(VPERMQ, U8(0b11_01_10_00), pack(VPACKSSWB, condition)(0))
		case 4:
			return t.apply(VPERMD, pack(VPACKSSWB, pack(VPACKSSDW, condition))(0), order)
		}
		// Packing works within the halves of a vector, so each half ends with two bytes of every condition.
		pairs := t.apply(VPERMQ, U8(0b11_01_10_00), pack(VPACKSSWB, pack(VPACKSSDW, pack(VPACKSSDW, condition)))(0))
		return t.apply(VPSHUFB, data(0x0b0a_0302_0908_0100, 0x0f0e_0706_0d0c_0504, 0x0b0a_0302_0908_0100, 0x0f0e_0706_0d0c_0504), pairs)
	}
}
