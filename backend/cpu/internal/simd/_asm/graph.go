package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A graph is straight-line code on more vectors than there are registers, which avo cannot spill. It emits each
// value as late as it can, and spills the one that is next needed latest.
type graph struct {
	t         target
	schedule  []*value
	registers []*value // what each holds, or nil
	spills    []Mem    // that are free
}

// A value is one vector in a graph.
type value struct {
	emit    func(args []Op, dst Op) // nil if it starts in memory
	args    []*value
	sibling *value // which has the same arguments, and so is best computed at the same time

	uses      []int // the places in the schedule of those that are still to come
	scheduled bool
	home      *Mem // where there is a copy, if anywhere
	spilled   bool
	flexible  bool // whether its first argument may be in memory
}

// newGraph sets aside aligned room to spill the given number of vectors, and a few more.
func newGraph(t target, vectors int) *graph {
	g := &graph{t: t, registers: make([]*value, 16)}
	if t.isa == avx512 {
		g.registers = make([]*value, 32)
	}
	if vectors >= len(g.registers) {
		room := GP64()
		LEAQ(AllocLocal((vectors+5)*t.bytes).Offset(t.bytes-1), room)
		ANDQ(I32(-t.bytes), room)
		for i := range vectors + 4 {
			g.spills = append(g.spills, Mem{Base: room}.Offset(i*t.bytes))
		}
	}
	return g
}

func inMemory(m Mem) *value { return &value{home: &m} }

// compute returns the result of code that reads its arguments before it writes dst.
func compute(emit func(args []Op, dst Op), args ...*value) *value {
	return &value{emit: emit, args: args, flexible: true}
}

// binary returns the result of an instruction.
func binary(op instruction, x, y *value) *value {
	return compute(func(args []Op, dst Op) { op(args[0], args[1], dst) }, x, y)
}

func together(a, b *value) (*value, *value) {
	a.sibling, b.sibling = b, a
	return a, b
}

// indices returns a constant vector of doublewords.
func (g *graph) indices(f func(i int) int) *value {
	var words []uint64
	for i := 0; i < g.t.bytes/4; i += 2 {
		words = append(words, uint64(f(i))|uint64(f(i+1))<<32)
	}
	return inMemory(data(words...))
}

// finish schedules code that stores x, after any given before. It gets x in a register, and a spare one.
func (g *graph) finish(emit func(args []Op, spare Op), x *value) {
	g.add(&value{emit: emit, args: []*value{x}})
}

func (g *graph) add(v *value) {
	if v.scheduled || v.emit == nil {
		return
	}
	v.scheduled = true
	for _, arg := range v.args {
		g.add(arg)
	}
	for _, arg := range v.args {
		arg.uses = append(arg.uses, len(g.schedule))
	}
	if g.schedule = append(g.schedule, v); v.sibling != nil {
		g.add(v.sibling)
	}
}

func (g *graph) emit() {
	for _, v := range g.schedule {
		args := make([]Op, len(v.args))
		for i, arg := range slices.Backward(v.args) {
			switch r := slices.Index(g.registers, arg); {
			case r >= 0:
				args[i] = g.register(r)
			case i == 0 && v.flexible && len(arg.uses) == 1:
				args[i] = *arg.home
			default:
				args[i] = g.take(arg)
				g.t.move(*arg.home, args[i])
			}
		}
		var dst Op
		if !v.flexible {
			dst = g.take(v)
		}
		for _, arg := range v.args {
			arg.uses = arg.uses[1:]
			g.drop(arg)
		}
		if v.flexible {
			dst = g.take(v)
		}
		v.emit(args, dst)
		g.drop(v)
		for _, arg := range v.args {
			if len(arg.uses) == 0 && arg.spilled {
				g.spills, arg.spilled = append(g.spills, *arg.home), false
			}
		}
	}
}

// drop frees the register of a value that has no uses left.
func (g *graph) drop(v *value) {
	if r := slices.Index(g.registers, v); r >= 0 && len(v.uses) == 0 {
		g.registers[r] = nil
	}
}

// take gives v a register.
func (g *graph) take(v *value) Op {
	next := func(v *value) int {
		if v == nil {
			return math.MaxInt
		}
		return v.uses[0]
	}
	r := slices.Index(g.registers, slices.MaxFunc(g.registers, func(a, b *value) int { return next(a) - next(b) }))
	if old := g.registers[r]; old != nil && old.home == nil {
		old.home, old.spilled, g.spills = new(g.spills[0]), true, g.spills[1:]
		g.t.move(g.register(r), *old.home)
	}
	g.registers[r] = v
	return g.register(r)
}

func (g *graph) register(i int) Op {
	spec := map[isa]reg.Spec{sse: reg.S128, avx2: reg.S256, avx512: reg.S512}[g.t.isa]
	return reg.Vector.Lookup(reg.Index(i), spec)
}
