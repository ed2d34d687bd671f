package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const mapElems = 32

// mapLoop emits a simd.Map whose result and operands have the given widths. Start emits what is needed once, and
// returns the code for the i'th vector of results in a turn of the loop, given where the turn's operands are.
func mapLoop(name string, width int, operands []int, start func() func(at []Mem, i int) Op) {
	TEXT(name, NOSPLIT, "func(dst, x, y, z, ahead *byte, n int, fixed uint8)")
	Pragma("noescape")
	elems := min(lineBytes/width, mapElems)
	dst, n, fixed := Mem{Base: Load(Param("dst"), GP64())}, Load(Param("n"), GP64()), Load(Param("fixed"), GP64())
	var (
		at    []Mem
		steps []reg.Register
	)
	for i, w := range operands {
		step := GP64()
		BTL(U8(i), fixed.(reg.GPVirtual).As32())
		CMC()
		SBBQ(step, step)
		ANDQ(U32(elems*w), step)
		at, steps = append(at, Mem{Base: Load(Param("xyz"[i:i+1]), GP64())}), append(steps, step)
	}
	ahead, vector := Mem{Base: parameter("ahead")}, start()
	Label("turn")
	for line := 0; line < elems*slices.Max(append(operands, width)); line += lineBytes {
		PREFETCHT0(ahead.Offset(line))
	}
	ADDQ(U32(elems*slices.Max(append(operands, width))), ahead.Base)
	for i := range elems * width / avx2.bytes {
		VMOVDQU(vector(at, i), dst.Offset(i*avx2.bytes))
	}
	for i, step := range steps {
		ADDQ(step, at[i].Base)
	}
	ADDQ(U32(elems*width), dst.Base)
	SUBQ(U32(elems), n)
	JA(LabelRef("turn"))
	leave()
}

var (
	unaryOps  = []string{"Negative", "Abs", "Sqrt", "Exp", "Log", "Floor", "Ceil", "BitwiseNot"}
	binaryOps = []string{"Add", "Subtract", "Multiply", "Divide", "Minimum", "Maximum", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift"}
)

// onBools holds the ops that on Bools are others.
var onBools = map[string]string{"Add": "BitwiseOr", "Subtract": "BitwiseXor", "Multiply": "BitwiseAnd"}

func (tb *table) applies() {
	for _, op := range slices.Concat(unaryOps, binaryOps) {
		for _, n := range numbers {
			f, like := n.arithmetic(op)
			name := op
			if logic, ok := onBools[op]; ok && n.kind == boolean {
				f, like = n.arithmetic(logic)
				name = logic
			}
			if f == nil {
				continue
			}
			t, operands := target{avx2, n.width}, []int{n.width, n.width}
			if slices.Contains(unaryOps, op) {
				operands = operands[:1]
			}
			tb.add(fmt.Sprintf("Apply[backend.%s][dtype.%v]", op, n), fmt.Sprint("apply", name, like), func(name string) {
				mapLoop(name, n.width, operands, func() func([]Mem, int) Op {
					apply := f(t)
					return func(at []Mem, i int) Op {
						x := t.load(at[0].Offset(i * t.bytes))
						if len(at) == 1 {
							return apply(x, nil)
						}
						return apply(x, t.load(at[1].Offset(i*t.bytes)))
					}
				})
			})
		}
	}
}

// A relation is a comparison. The others are these with their operands exchanged.
type relation struct {
	name, accept string
	predicate    U8
	negated      bool // for integers: whether it is the opposite of y < x, or of x == y
}

var relations = []relation{
	{"Less", "dtype.Less", lessThan, false},
	{"AtMost", "dtype.Less|dtype.Equal", atMost, true},
	{"Equal", "dtype.Equal", equalTo, false},
	{"Unequal", "dtype.Less|dtype.Greater|dtype.Unordered", notEqualTo, true},
}

// test returns the code for the next vector of Bools, given the code for each vector of the operands.
func (r relation) test(n number) func(x, y func(v int) Op) Op {
	t, bytes := target{avx2, n.width}, target{avx2, 1}
	compare := func(x, y Op) Op { return t.equal(x, y) }
	switch {
	case n.kind == float:
		compare, r.negated = func(x, y Op) Op { return t.compareFloats(r.predicate, x, y) }, false
	case r.predicate == lessThan:
		compare = n.less(t)
	case r.predicate == atMost:
		less := n.less(t)
		compare = func(x, y Op) Op { return less(y, x) }
	}
	toBytes, one := t.byteNarrower(), bytes.constant(1)
	return func(x, y func(int) Op) Op {
		holds := toBytes(func(v int) Op { return compare(x(v), y(v)) })
		if r.negated {
			return t.andNot(one, holds)
		}
		return and(t, one, holds)
	}
}

// vectors returns the code that loads each vector from an address on.
func (t target) vectors(at Mem) func(v int) Op {
	return func(v int) Op { return t.load(at.Offset(v * t.bytes)) }
}

func (tb *table) compares() {
	for _, r := range relations {
		for _, n := range numbers {
			t, like := target{avx2, n.width}, n
			if n.kind != float && (r.predicate == equalTo || r.predicate == notEqualTo) {
				like.kind = signed
			} else if n.kind == boolean {
				like.kind = unsigned
			}
			tb.add(fmt.Sprintf("Compare[%s][dtype.%v]", r.accept, n), fmt.Sprint("compare", r.name, like), func(name string) {
				mapLoop(name, 1, []int{n.width, n.width}, func() func([]Mem, int) Op {
					test := r.test(like)
					return func(at []Mem, _ int) Op { return test(t.vectors(at[0]), t.vectors(at[1])) }
				})
			})
		}
	}
}

func (tb *table) wheres() {
	for _, n := range slices.Concat(numbers, []number{{float, 2}, {"BFloat", 2}, {"Complex", 8}}) {
		t := target{avx2, n.width}
		tb.add(fmt.Sprintf("Where[dtype.%v]", n), fmt.Sprint("where", 8*n.width), func(name string) {
			mapLoop(name, n.width, []int{1, n.width, n.width}, func() func([]Mem, int) Op {
				zero := t.zero()
				return func(at []Mem, i int) Op {
					unset := t.equal(t.widen(number{boolean, 1}, at[0].Offset(i*t.lanes())), zero)
					return t.choose(unset, at[2].Offset(i*t.bytes), t.vectors(at[1])(i))
				}
			})
		})
	}
}
