package array

import (
	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/primitive"
)

// A chain is pointwise steps that are computed together, as one formula. Its last step either stores the
// result, or leaves it to the kernel of a [primitive.Fuser] to compute as it reads.
type chain struct {
	first  int // the earliest step, which links to the rest in order
	size   int // of each step's output
	device *gpu.Device

	// What the formula takes, at most.
	terms, inputs, temporaries int
}

// maxTemporaries bounds the temporaries that a chain reads, all of which must be alive together.
const maxTemporaries = 4

// fuse joins the planned steps into chains. It goes backward, so that it knows all the readers of a step's
// output by the time that it comes to the step.
func (e *evaluation) fuse() {
	for i := len(e.steps) - 1; i >= 0; i-- {
		s := &e.steps[i]
		switch p := s.node.primitive.(type) {
		case primitive.Pointwise:
			out := &e.slots[s.outputs]
			if s.fused = !s.keep && out.reads == out.uses && e.join(out.chain, i, out.reads); !s.fused {
				out.chain = e.addChain(s.node, s.node.outputs[0])
				e.join(out.chain, i, 1)
			}
			s.chained, out.computed = true, s.fused
			for _, input := range e.inputs(s) {
				e.slots[input].readBy(out.chain)
			}
		case primitive.Fuser:
			for j, input := range e.inputs(s) {
				if p.Fuses(j) && e.slots[input].view.Buffer == nil {
					e.slots[input].readBy(e.addChain(s.node, s.node.inputs[j]))
				}
			}
		}
	}
}

// readBy counts a read of s by a chain. The count reaches s's uses only if nothing else reads it.
func (s *slot) readBy(chain int) {
	if s.chain != chain {
		s.chain, s.reads = chain, 0
	}
	s.reads++
}

// addChain starts the chain that computes v for n. Until a step joins, v is its one input.
func (e *evaluation) addChain(n *node, v *value) int {
	e.chains = append(grown(e.chains, 1), chain{first: none, size: backend.Size(v.view.Shape), device: n.gpu(), inputs: 1, temporaries: 1})
	return len(e.chains) - 1
}

// join puts a step at the front of a chain that reads its output some number of times, and reports whether it
// could. A step whose output the chain broadcasts stays out, or it would be computed many times.
func (e *evaluation) join(index, step, reads int) bool {
	c, s := &e.chains[index], &e.steps[step]
	inputs, temporaries := c.inputs-reads+len(s.node.inputs), c.temporaries-reads
	for _, input := range e.inputs(s) {
		if e.slots[input].view.Buffer == nil {
			temporaries++
		}
	}
	if c.terms == backend.MaxTerms || inputs > backend.MaxInputs || temporaries > maxTemporaries ||
		s.node.gpu() != c.device || backend.Size(s.node.outputs[0].view.Shape) != c.size {
		return false
	}
	s.next, c.first = c.first, step
	c.terms, c.inputs, c.temporaries = c.terms+1, inputs, temporaries
	return true
}

// formulaOf returns the view of v, which is the output of a chain. It lasts until the end of the current step.
func (e *evaluation) formulaOf(index int, v *value) backend.View {
	if len(e.formulas) == e.formulasInUse {
		e.formulas = append(e.formulas, new(backend.Formula))
	}
	f := e.formulas[e.formulasInUse]
	e.formulasInUse++

	var sources [backend.MaxInputs]int // the slot of each input
	for i := e.chains[index].first; i != none; i = e.steps[i].next {
		s := &e.steps[i]
		t := s.node.primitive.(primitive.Pointwise).Term()
		t.DType = s.node.outputs[0].view.DType
		for j, input := range e.inputs(s) {
			in := &e.slots[input]
			if !in.computed && (int(in.arg) >= len(f.Inputs) || sources[in.arg] != input) {
				in.arg, sources[len(f.Inputs)] = uint8(len(f.Inputs)), input
				f.Inputs = append(f.Inputs, in.view)
			}
			for ; j < len(t.Args); j++ {
				t.Args[j] = in.arg
			}
		}
		e.slots[s.outputs].arg = uint8(backend.MaxInputs + len(f.Terms))
		f.Terms = append(f.Terms, t)
	}
	return backend.View{DType: v.view.DType, Layout: backend.Layout{Shape: v.view.Shape}, Formula: f}
}

func (e *evaluation) dropFormulas() {
	for _, f := range e.formulas[:e.formulasInUse] {
		f.Inputs, f.Terms = emptied(f.Inputs), f.Terms[:0]
	}
	e.formulasInUse = 0
}

// finishChain releases what the steps of a chain have read.
func (e *evaluation) finishChain(index int) {
	for i := e.chains[index].first; i != none; i = e.steps[i].next {
		for _, input := range e.inputs(&e.steps[i]) {
			e.finishRead(input)
		}
	}
}

// store is the kernel of a chain that keeps its result in memory.
type store struct{}

func (store) EvalCPU(c *cpu.Context, in, out []backend.View) error {
	return c.Compute(out[0], in[0].Formula)
}

func (store) EvalGPU(g *gpu.Context, in, out []backend.View) error {
	return g.Compute(out[0], in[0].Formula)
}
