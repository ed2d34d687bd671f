package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// This file has the arithmetic on vectors of numbers, for AVX2 and below. Unlike instructions, its functions take
// their operands in the order in which they are written.

// A number is an element type.
type number struct {
	kind  string // as package dtype spells it
	width int
}

const (
	signed   = "Int"
	unsigned = "Uint"
	float    = "Float"
	boolean  = "Bool"
)

var numbers = []number{
	{signed, 1}, {signed, 2}, {signed, 4}, {signed, 8},
	{unsigned, 1}, {unsigned, 2}, {unsigned, 4}, {unsigned, 8},
	{float, 4}, {float, 8}, {boolean, 1},
}

func (n number) String() string {
	if n.kind == boolean {
		return boolean
	}
	return fmt.Sprint(n.kind, 8*n.width)
}

var constants = map[string]Mem{}

// data returns the address of read-only words.
func data(words ...uint64) Mem {
	key := fmt.Sprint(words)
	if _, ok := constants[key]; !ok {
		constants[key] = GLOBL(fmt.Sprint("constant", len(constants)), RODATA|NOPTR)
		for i, word := range words {
			DATA(8*i, U64(word))
		}
	}
	return constants[key]
}

// bits loads a constant where it is used, for code that has more of them than registers.
func (t target) bits(b uint64) Op { return t.broadcast(data(b)) }

func (t target) floatBits(x float64) uint64 {
	if t.width == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func (t target) float(x float64) Op { return t.bits(t.floatBits(x)) }

// floats chooses between the single and the double form of something.
func floats[T any](t target, single, double T) T { return map[int]T{4: single, 8: double}[t.width] }

func (t target) plus(x, y Op) Op  { return t.apply(floats(t, VADDPS, VADDPD), y, x) }
func (t target) minus(x, y Op) Op { return t.apply(floats(t, VSUBPS, VSUBPD), y, x) }
func (t target) times(x, y Op) Op { return t.apply(floats(t, VMULPS, VMULPD), y, x) }
func (t target) over(x, y Op) Op  { return t.apply(floats(t, VDIVPS, VDIVPD), y, x) }

// fused returns x*y + z, rounded once, in x's register.
func (t target) fused(x, y, z Op) Op {
	floats(t, VFMADD213PS, VFMADD213PD)(z, y, x)
	return x
}

// The predicates of compareFloats.
const (
	equalTo     = 0
	lessThan    = 1
	atMost      = 2
	unordered   = 3
	notEqualTo  = 4 // or unordered, as are the next two
	notLessThan = 5
	notAtMost   = 6
	ordered     = 7
)

func (t target) compareFloats(predicate U8, x, y Op) Op {
	return t.apply(floats(t, VCMPPS, VCMPPD), predicate, y, x)
}

// choose returns x where the condition holds, and y elsewhere.
func (t target) choose(c, x, y Op) Op {
	v := t.vector()
	pick(t.width, VPBLENDVB, VPBLENDVB, VBLENDVPS, VBLENDVPD)(c, x, y, v)
	return v
}

func (t target) andNot(x, not Op) Op {
	return t.apply(func(o ...Op) { VPANDN(o[0], o[1], o[2]) }, x, not)
}

func (t target) signBit() Op { return t.constant(-1 << (8*t.width - 1)) }

// A function emits what it needs once, and returns the code for each vector. One of one operand ignores y.
type function func(t target) func(x, y Op) Op

func instructed(b, w, d, q instruction) function {
	return func(t target) func(x, y Op) Op {
		return func(x, y Op) Op { return t.apply(pick(t.width, b, w, d, q), y, x) }
	}
}

func method(f func(t target, x, y Op) Op) function {
	return func(t target) func(x, y Op) Op { return func(x, y Op) Op { return f(t, x, y) } }
}

// withConstant is the function of x and a constant.
func withConstant(constant func(target) Op, f func(t target, x, c Op) Op) function {
	return func(t target) func(x, y Op) Op {
		c := constant(t)
		return func(x, _ Op) Op { return f(t, x, c) }
	}
}

func and(t target, x, y Op) Op { return t.apply(t.and, x, y) }
func or(t target, x, y Op) Op  { return t.apply(t.or, x, y) }
func xor(t target, x, y Op) Op { return t.apply(t.xor, x, y) }

func constant(value int64) func(target) Op { return func(t target) Op { return t.constant(value) } }

// lessThan returns the test x < y for integers.
func (n number) less(t target) func(x, y Op) Op {
	if n.kind == signed {
		return func(x, y Op) Op { return t.less(x, y) }
	}
	sign := t.signBit()
	return func(x, y Op) Op { return t.less(xor(t, x, sign), xor(t, y, sign)) }
}

// extreme returns Minimum or Maximum.
func (n number) extreme(greatest bool) function {
	switch {
	case n.kind == float: // y wins only if it is better or NaN, and x is not NaN
		return method(func(t target, x, y Op) Op {
			worse, better := x, y
			if !greatest {
				worse, better = y, x
			}
			return t.choose(and(t, t.compareFloats(notAtMost, better, worse), t.compareFloats(ordered, x, x)), y, x)
		})
	case n.width == 8:
		return func(t target) func(x, y Op) Op {
			less := n.less(t)
			if greatest {
				return func(x, y Op) Op { return t.choose(less(x, y), y, x) }
			}
			return func(x, y Op) Op { return t.choose(less(x, y), x, y) }
		}
	case n.kind == signed && greatest:
		return instructed(VPMAXSB, VPMAXSW, VPMAXSD, nil)
	case n.kind == signed:
		return instructed(VPMINSB, VPMINSW, VPMINSD, nil)
	case greatest:
		return instructed(VPMAXUB, VPMAXUW, VPMAXUD, nil)
	default:
		return instructed(VPMINUB, VPMINUW, VPMINUD, nil)
	}
}

// multiply64 is three products of halves.
func multiply64(t target, x, y Op) Op {
	high := func(v Op) Op { return t.apply(VPSRLQ, U8(32), v) }
	cross := t.apply(t.add, t.apply(VPMULUDQ, high(x), y), t.apply(VPMULUDQ, x, high(y)))
	return t.apply(t.add, t.apply(VPSLLQ, U8(32), cross), t.apply(VPMULUDQ, x, y))
}

// multiply8 multiplies the even bytes and the odd ones as words.
func multiply8(t target) func(x, y Op) Op {
	even := target{t.isa, 2}.constant(0xff)
	return func(x, y Op) Op {
		odd := t.apply(VPMULLW, t.apply(VPSRLW, U8(8), x), t.andNot(y, even))
		return or(t, odd, and(t, t.apply(VPMULLW, x, y), even))
	}
}

// rightShift shifts a negative number's complement, since AVX2 has no arithmetic shift of quadwords.
func (n number) rightShift() function {
	logical := instructed(nil, nil, VPSRLVD, VPSRLVQ)
	if n.kind == unsigned {
		return logical
	}
	return func(t target) func(x, y Op) Op {
		zero := t.zero()
		return func(x, y Op) Op {
			negative := t.less(x, zero)
			return xor(t, logical(t)(xor(t, x, negative), y), negative)
		}
	}
}

func round(mode U8) function {
	const quiet = 8
	return method(func(t target, x, _ Op) Op {
		v := t.vector()
		floats(t, VROUNDPS, VROUNDPD)(mode|quiet, x, v)
		return v
	})
}

// arithmetic returns the function of an op of package backend, or nil, and the type whose loop is the same.
func (n number) arithmetic(op string) (function, number) {
	if op == "Minimum" || op == "Maximum" {
		return n.extreme(op == "Maximum"), n
	}
	bitwise := map[string]function{"BitwiseAnd": method(and), "BitwiseOr": method(or), "BitwiseXor": method(xor)}
	bits := number{signed, n.width}
	switch {
	case n.kind == float:
		return map[string]function{
			"Add": method(target.plus), "Subtract": method(target.minus), "Multiply": method(target.times), "Divide": method(target.over),
			"Negative": withConstant(target.signBit, xor), "Abs": withConstant(target.signBit, target.andNot),
			"Sqrt":  method(func(t target, x, _ Op) Op { return t.apply(floats(t, VSQRTPS, VSQRTPD), x) }),
			"Floor": round(1), "Ceil": round(2), "Exp": method(exp), "Log": method(logarithm),
		}[op], n
	case bitwise[op] != nil:
		return bitwise[op], bits
	case op == "Abs" && n.kind != signed:
		return method(func(_ target, x, _ Op) Op { return x }), number{unsigned, n.width}
	case n.kind == boolean:
		return map[string]function{"BitwiseNot": withConstant(constant(1), xor)}[op], n
	case op == "LeftShift" && n.width >= 4:
		return instructed(nil, nil, VPSLLVD, VPSLLVQ), bits
	case op == "RightShift" && n.width >= 4:
		return n.rightShift(), n
	case op == "Multiply" && n.width == 1:
		return multiply8, bits
	case op == "Multiply" && n.width == 8:
		return method(multiply64), bits
	}
	return map[string]function{
		"Add": instructed(VPADDB, VPADDW, VPADDD, VPADDQ), "Subtract": instructed(VPSUBB, VPSUBW, VPSUBD, VPSUBQ),
		"Multiply":   instructed(nil, VPMULLW, VPMULLD, nil),
		"BitwiseNot": withConstant(constant(-1), xor),
		"Negative":   withConstant(constant(0), func(t target, x, zero Op) Op { return t.apply(t.sub, x, zero) }),
		"Abs": withConstant(constant(0), func(t target, x, zero Op) Op {
			negative := t.less(x, zero)
			return t.apply(t.sub, negative, xor(t, x, negative))
		}),
	}[op], bits
}
