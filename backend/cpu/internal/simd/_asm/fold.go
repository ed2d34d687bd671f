package main

import (
	"fmt"
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file implement simd.Fold and simd.Sums, which state their contracts.

// until emits a loop that moves an offset on by a step for as long as it is at most limit+slack.
func until(label string, offset, limit reg.Register, step, slack int, body func()) {
	last := GP64()
	LEAQ(Mem{Base: limit}.Offset(slack), last)
	JMP(LabelRef(label + "Test"))
	Label(label)
	body()
	ADDQ(U32(step), offset)
	Label(label + "Test")
	CMPQ(offset, last)
	JLE(LabelRef(label))
}

// anyLength emits loops over a positive number of bytes: by vectors, and then an element at a time. If the body
// may be repeated, a vector that overlaps the one before stands for those elements.
func (t target) anyLength(label string, bytes reg.Register, repeatable bool, body func(t target, offset reg.Register)) {
	offset := GP64()
	XORL(offset.As32(), offset.As32())
	if repeatable {
		Label(label + "Start")
	}
	until(label+"Vectors", offset, bytes, t.bytes, -t.bytes, func() { body(t, offset) })
	if repeatable {
		CMPQ(offset, bytes)
		JE(LabelRef(label + "Rest"))
		TESTQ(offset, offset)
		JZ(LabelRef(label + "Rest"))
		LEAQ(Mem{Base: bytes}.Offset(-t.bytes), offset)
		JMP(LabelRef(label + "Start"))
		Label(label + "Rest")
	}
	until(label+"Elements", offset, bytes, t.width, -t.width, func() { body(target{scalar, t.width}, offset) })
}

func parameter(name string) reg.Register { return Load(Param(name), GP64()) }

// floatExtreme is the instruction, which gives y if either is NaN, or both are zero.
func floatExtreme(greatest bool) function {
	if greatest {
		return instructed(nil, nil, VMAXPS, VMAXPD)
	}
	return instructed(nil, nil, VMINPS, VMINPD)
}

// folding returns the function with which an op folds. A float extreme need not be the first, which saves a step.
func (n number) folding(op string) (function, number) {
	if n.kind != float || op == "Add" || op == "Multiply" {
		return n.arithmetic(op)
	}
	return method(func(t target, x, y Op) Op {
		return or(t, floatExtreme(op == "Maximum")(t)(x, y), t.compareFloats(unordered, x, x))
	}), n
}

func (tb *table) folds() {
	for _, op := range []string{"Add", "Multiply", "Minimum", "Maximum"} {
		for _, n := range numbers {
			if n.width < 4 || n.width == 4 && n.kind != float && (op == "Add" || op == "Multiply") {
				continue // sums and products are never so narrow
			}
			f, like := n.folding(op)
			tb.add(fmt.Sprintf("Fold[backend.%s][dtype.%v]", op, n), fmt.Sprint("fold", op, like), func(name string) {
				target{avx2, n.width}.fold(name, f)
			})
		}
	}
}

func (t target) fold(name string, f function) {
	const foldRows = 8
	TEXT(name, NOSPLIT, "func(dst, src *byte, n, stride, rows, count, dstStep, srcStep int)")
	Pragma("noescape")
	dst, src, bytes, stride, count := Mem{Base: parameter("dst")}, Mem{Base: parameter("src")}, parameter("n"), parameter("stride"), parameter("count")
	SHLQ(U8(log2(t.width)), bytes)
	combine := map[isa]func(x, y Op) Op{t.isa: f(t), scalar: f(target{scalar, t.width})}
	repeat := func(label string, body func(t target, offset reg.Register)) {
		Label(label)
		t.anyLength(label, bytes, true, body)
		ADDQ(parameter("dstStep"), dst.Base)
		ADDQ(parameter("srcStep"), src.Base)
		DECQ(count)
		JNZ(LabelRef(label))
		leave()
	}
	triple := GP64()
	LEAQ(Mem{Base: stride}.Idx(stride, 2), triple)
	CMPQ(parameter("rows"), U32(foldRows))
	JB(LabelRef("chain"))

	repeat("tree", func(t target, offset reg.Register) {
		row, op := Mem{Base: GP64()}, combine[t.isa]
		four := func() Op {
			return op(op(t.load(row), t.load(row.Idx(stride, 1))), op(t.load(row.Idx(stride, 2)), t.load(row.Idx(triple, 1))))
		}
		LEAQ(src.Idx(offset, 1), row.Base)
		left := four()
		LEAQ(row.Idx(stride, 4), row.Base)
		t.move(op(left, four()), dst.Idx(offset, 1))
	})
	repeat("chain", func(t target, offset reg.Register) {
		row, rest, next, test := Mem{Base: GP64()}, parameter("rows"), fmt.Sprint("next", t.bytes), fmt.Sprint("more", t.bytes)
		LEAQ(src.Idx(offset, 1), row.Base)
		folded := t.load(row)
		JMP(LabelRef(test))
		Label(next)
		ADDQ(stride, row.Base)
		VMOVAPS(combine[t.isa](folded, t.load(row)), folded)
		Label(test)
		DECQ(rest)
		JNZ(LabelRef(next))
		t.move(folded, dst.Idx(offset, 1))
	})
}

// A running is a simd.Running in each lane.
type running struct{ sum, excess Op }

func (t target) runningPlus(r running, x Op) Op { return t.plus(r.sum, t.minus(x, r.excess)) }

func (t target) runningAdd(r running, x Op) running {
	x = t.minus(x, r.excess)
	sum := t.plus(r.sum, x)
	taken := t.minus(sum, r.sum)
	excess := t.plus(t.minus(t.minus(sum, taken), r.sum), t.minus(taken, x))
	return running{sum, and(t, excess, t.compareFloats(ordered, excess, excess))}
}

func (t target) floatFunction(name, signature string) {
	t.function(name, strings.ReplaceAll(signature, "T", fmt.Sprint("float", 8*t.width)))
}

func (t target) sumRow() {
	const sumGroup = 32
	t.floatFunction("sumRow", "func(dst, src []T, state *[4]T)")
	dst, src, state := slice("dst"), slice("src"), Mem{Base: Load(Param("state"), GP64())}
	field := func(i int) Op { return t.broadcast(state.Offset(i * t.width)) }
	local, base, nothing := running{field(0), field(1)}, running{field(2), field(3)}, t.float(math.Copysign(0, -1))
	lastLane := target{avx2, 4}.constant(7)
	each("group", "src", sumGroup, func(i reg.Register) {
		var before Op
		for offset := 0; offset < sumGroup*t.width; offset += t.bytes {
			x := t.prefixSums(t.load(t.key(src, i).Offset(offset)), nothing)
			if before != nil {
				x = t.plus(before, x)
			}
			t.move(t.runningPlus(base, t.runningPlus(local, x)), t.key(dst, i).Offset(offset))
			if t.width == 4 {
				before = t.apply(VPERMPS, x, lastLane)
			} else {
				before = t.apply(VPERMPD, U8(0xff), x)
			}
		}
		next := t.runningAdd(local, before)
		VMOVAPS(next.sum, local.sum)
		VMOVAPS(next.excess, local.excess)
	})
	for i, v := range []Op{local.sum, local.excess} {
		target{scalar, t.width}.move(v.(reg.VecVirtual).AsX(), state.Offset(i*t.width))
	}
	leave()
}

// prefixSums adds the last lane of each left half to all of the right half, level by level.
func (t target) prefixSums(x, nothing Op) Op {
	level := func(lasts Op, rightHalves U8) {
		addend := t.vector()
		VBLENDPS(rightHalves, lasts, nothing, addend)
		x = t.plus(addend, x)
	}
	if t.width == 4 {
		level(t.apply(VPSHUFD, U8(0b10_10_00_00), x), 0b1010_1010)
	}
	level(t.apply(VPSHUFD, floats[U8](t, 0b01_01_01_01, 0b01_00_01_00), x), 0b1100_1100)
	addend := t.vector()
	VINSERTF128(U8(1), t.apply(VPSHUFD, floats[U8](t, 0b11_11_11_11, 0b11_10_11_10), x).AsX(), nothing, addend)
	return t.plus(addend, x)
}

func (t target) sumColumns() {
	t.floatFunction("sumColumns", "func(dst, src, sums, excesses []T)")
	dst, src, sums, excesses := slice("dst"), slice("src"), slice("sums"), slice("excesses")
	row, end := Load(Param("sums").Len(), GP64()), Load(Param("src").Len(), GP64())
	SHLQ(U8(log2(t.width)), row)
	LEAQ(t.key(src, end), end)
	Label("row")
	t.anyLength("column", row, false, func(t target, offset reg.Register) {
		r := t.runningAdd(running{t.load(sums.Idx(offset, 1)), t.load(excesses.Idx(offset, 1))}, t.load(src.Idx(offset, 1)))
		t.move(r.sum, dst.Idx(offset, 1))
		t.move(r.sum, sums.Idx(offset, 1))
		t.move(r.excess, excesses.Idx(offset, 1))
	})
	ADDQ(row, dst.Base)
	ADDQ(row, src.Base)
	CMPQ(src.Base, end)
	JB(LabelRef("row"))
	leave()
}
