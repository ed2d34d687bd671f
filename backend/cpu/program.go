package cpu

import (
	"math/bits"
	"slices"
	"sync"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/internal/mem"
)

// A program computes a formula a block at a time, through registers that stay in the first-level cache. Any
// number of goroutines may run it.
type program struct {
	inputs []operand
	steps  []instruction

	block     int    // elements
	registers int    // how many
	width     int    // of a register, in bytes
	constants []byte // a block of each input that is the same all along
}

type operand struct {
	stream
	constant []byte // or nil
	register int    // in which it is gathered if it is neither constant nor adjacent
}

type instruction struct {
	loop
	register int     // of the result, unless this is the last
	prefetch *stream // or nil
}

var programs = sync.Pool{New: func() any { return new(program) }}

// compile returns the program of a formula that is broadcast to a shape. It must be closed.
func compile(f *backend.Formula, shape []int) *program {
	p := programs.Get().(*program)
	p.inputs, p.steps = slices.Grow(p.inputs, len(f.Inputs))[:len(f.Inputs)], slices.Grow(p.steps, len(f.Terms))[:len(f.Terms)]
	p.block, p.registers = min(backend.Size(shape), blockElems), 0

	widest, constants := 0, 0
	for i := range p.inputs {
		in := &p.inputs[i]
		in.open(&f.Inputs[i], shape)
		widest = max(widest, in.dtype.Size())
		if in.isConstant() {
			constants++
		} else if !in.isPacked() {
			in.register = p.registers
			p.registers++
		}
	}
	for i := range f.Terms {
		widest = max(widest, f.Terms[i].DType.Size())
	}
	p.width = p.block * widest
	p.fillConstants(constants)
	p.allocate(f)
	p.sharePrefetches()
	return p
}

func (p *program) fillConstants(n int) {
	if n == 0 {
		return
	}
	p.constants = lines(p.constants, n*p.width)
	free := p.constants
	for i := range p.inputs {
		if in := &p.inputs[i]; in.isConstant() {
			in.constant, free = in.read(free, 0, p.block), free[p.width:]
		}
	}
}

// allocate gives each term its loop, and a register that holds no value which is still to be read.
func (p *program) allocate(f *backend.Formula) {
	var lastRead [backend.MaxInputs + backend.MaxTerms]uint8
	for i := range f.Terms {
		for _, arg := range f.Terms[i].Args {
			lastRead[arg] = uint8(i)
		}
	}
	busy := uint64(1)<<p.registers - 1
	for i, t := range f.Terms {
		s := &p.steps[i]
		s.prefetch = nil
		s.loop, s.register = newLoop(t, f.TypeOf(t.Args[0]), f.TypeOf(t.Args[1]), f.TypeOf(t.Args[2])), bits.TrailingZeros64(^busy)
		if busy |= 1 << s.register; i < len(f.Terms)-1 {
			p.registers = max(p.registers, s.register+1)
		}
		for j, arg := range t.Args {
			switch {
			case arg < backend.MaxInputs:
				s.fixed |= uint8(simd.Bit(p.inputs[arg].constant != nil)) << j
			case int(lastRead[arg]) == i:
				busy &^= 1 << p.steps[arg-backend.MaxInputs].register
			}
		}
	}
}

func (p *program) close() {
	clear(p.inputs)
	p.inputs, p.steps = p.inputs[:0], p.steps[:0]
	programs.Put(p)
}

// A frame is the memory of one run of a program.
type frame struct {
	registers []byte
	inputs    [backend.MaxInputs][]byte
}

var frames = sync.Pool{New: func() any { return new(frame) }}

// run stores elements [from, to) at the start of dst.
func (p *program) run(dst []byte, from, to int) {
	f := frames.Get().(*frame)
	f.registers = lines(f.registers, p.registers*p.width)
	last := len(p.steps) - 1
	for lo := from; lo < to; lo += p.block {
		hi := min(lo+p.block, to)
		for i := range p.inputs {
			in := &p.inputs[i]
			if f.inputs[i] = in.constant; in.constant == nil {
				f.inputs[i] = in.read(f.registers[in.register*p.width:], lo, hi)
			}
		}
		for i := range p.steps {
			s := &p.steps[i]
			var src operands
			for j, arg := range &s.Args {
				if arg < backend.MaxInputs {
					src[j] = f.inputs[arg]
				} else {
					src[j] = f.registers[p.steps[arg-backend.MaxInputs].register*p.width:]
				}
			}
			if i < last {
				s.runAhead(f.registers[s.register*p.width:], &src, hi-lo, p.ahead(s, hi))
			} else {
				s.runAhead(dst[(lo-from)*s.DType.Size():], &src, hi-lo, p.ahead(s, hi))
			}
		}
	}
	clear(f.inputs[:len(p.inputs)])
	frames.Put(f)
}

// ahead returns the memory that a step should prefetch, for the block that starts at an element, or nil.
func (p *program) ahead(s *instruction, element int) *byte {
	if s.prefetch == nil {
		return nil
	}
	if at := (s.prefetch.layout.Offset + element) * s.prefetch.dtype.Size(); at < len(s.prefetch.data) {
		return &s.prefetch.data[at]
	}
	return nil
}

// sharePrefetches gives each adjacent input to one of the last steps, which would otherwise leave memory idle.
func (p *program) sharePrefetches() {
	step := len(p.steps) - 1
	for i := range p.inputs {
		if in := &p.inputs[i]; in.isPacked() && step > 0 {
			p.steps[step].prefetch = &in.stream
			step--
		}
	}
}

// lines returns n bytes that start a cache line, in b's memory if that is enough. N is small.
func lines(b []byte, n int) []byte {
	if n <= cap(b) {
		return b[:n]
	}
	b = make([]byte, n+simd.LineBytes)
	return b[-mem.Address(b)%simd.LineBytes:][:n]
}
