package array

import (
	"context"
	"slices"
	"sync"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
)

// An evaluation is one goroutine's pass over a graph. It plans a list of steps and then runs them. Its
// temporaries are its own, so evaluations that share nodes meet only where they keep one.
type evaluation struct {
	cpu cpu.Context

	steps []step
	slots []slot
	edges []int // slots: the roots', then each step's inputs'

	chains        []chain
	formulas      []*backend.Formula
	formulasInUse int

	stack  []visit
	shared map[*node]int  // the steps of nodes that more than one path may reach
	views  []backend.View // a kernel's arguments
	result backend.Buffer // the memory of a reader

	temporaries []*storage
	faults      []fault
}

// A step computes one node.
type step struct {
	node    *node
	inputs  int  // the first of its edges
	outputs int  // the first of its slots
	again   bool // whether an earlier evaluation planned the node
	keep    bool

	chained bool // whether it is in a chain
	fused   bool // whether a later step computes it
	next    int  // the following step of its chain, or none
}

// A slot holds one array during an evaluation.
type slot struct {
	view  backend.View
	uses  int // reads still to come, if it is a temporary
	owner int // the slot whose temporary memory the view is in, or none

	storage     // an owner's memory
	holders int // slots in it that are still to be read

	chain, reads int   // the chain that computes it, or else the last one found to read it, and how often
	computed     bool  // whether it is the output of a fused step, and so never in memory
	arg          uint8 // its number in the formula that is being made
}

const none = -1

// A visit is an entry on the stack of the depth-first walk: the way along an edge to an output of a node.
type visit struct {
	step     step
	output   int
	edge     int
	fresh    bool // whether what reads the output is new to evaluation
	expanded bool // whether the node's inputs have been pushed
}

// recycledSteps bounds the plans whose memory is kept for the next evaluation.
const recycledSteps = 1 << 12

var evaluations = sync.Pool{New: func() any { return &evaluation{shared: make(map[*node]int)} }}

func newEvaluation(ctx context.Context) *evaluation {
	e := evaluations.Get().(*evaluation)
	e.cpu = cpu.NewContext(ctx)
	return e
}

// close recycles e and its remaining temporaries.
func (e *evaluation) close() {
	for i := range e.slots {
		e.slots[i].recycle()
	}
	for _, f := range e.faults {
		f.Discard()
	}
	e.faults = emptied(e.faults)
	e.dropTemporaries()
	if cap(e.slots) > recycledSteps || cap(e.stack) > recycledSteps {
		return
	}
	if len(e.shared) > 0 {
		clear(e.shared)
	}
	e.cpu, e.result.Bytes = cpu.Context{}, nil
	if e.views = emptied(e.views); len(e.edges) > 0 {
		e.steps, e.slots, e.edges, e.stack = emptied(e.steps), emptied(e.slots), e.edges[:0], emptied(e.stack)
		e.chains = emptied(e.chains)
	}
	evaluations.Put(e)
}

// emptied returns s with no elements, and with no hold on what they referred to.
func emptied[T any](s []T) []T {
	if len(s) > 0 {
		clear(s)
	}
	return s[:0]
}

// grown returns s with room for n more elements. It doubles, where append would copy a long plan many times.
func grown[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, max(n, len(s)))
	}
	return s
}

// plan lists the steps that compute the roots, each after its inputs. The slot of root i is e.edges[i].
func (e *evaluation) plan(keep bool, roots ...*value) error {
	e.addEdges(len(roots))
	for i, root := range roots {
		n := e.follow(root, i)
		if n == nil {
			continue
		}
		e.stack = append(e.stack, visit{step: step{node: n}, output: root.output, edge: i, fresh: true})
		if err := e.walk(keep, len(roots)); err != nil {
			return err
		}
	}
	return nil
}

// follow returns the producer of v. If there is none, it gives v a slot at the end of an edge.
func (e *evaluation) follow(v *value, edge int) *node {
	n := v.producer.Load()
	if n == nil {
		e.edges[edge] = len(e.slots)
		e.addSlot().view = v.view
	}
	return n
}

// walk empties the stack, depth first.
func (e *evaluation) walk(keepRoots bool, roots int) error {
	for len(e.stack) > 0 {
		top := len(e.stack) - 1
		v := &e.stack[top]
		n := v.step.node

		// A node that is the input of only one other is reached only once, unless it is a root too.
		shared := roots > 1 || n.uses.Load() > 1
		index, found := 0, false
		if shared {
			index, found = e.shared[n]
		}
		switch {
		case found:
		case v.expanded:
			if index = e.addStep(v.step); shared {
				e.shared[n] = index
			}
		case n.err.Load() != nil:
			return e.failPath(n.err.Load())
		default:
			e.expand(v)
			continue
		}

		// Of the nodes that are needed again, keep the last ones. That is enough to spare the rest.
		s := &e.steps[index]
		s.keep = s.keep || s.again && v.fresh || keepRoots && v.edge < roots
		e.edges[v.edge] = s.outputs + v.output
		e.slots[s.outputs+v.output].uses++
		v.step.node, e.stack = nil, e.stack[:top]
	}
	return nil
}

// expand pushes the inputs of v's node, the deepest on top. Were the shallow ones computed first, a long
// chain would hold a temporary for each of its links.
func (e *evaluation) expand(v *visit) {
	n := v.step.node
	edges, again := e.addEdges(len(n.inputs)), n.planned.Swap(true)
	v.step.inputs, v.step.again, v.expanded = edges, again, true
	first := len(e.stack)
	for i, input := range n.inputs {
		if producer := e.follow(input, edges+i); producer != nil {
			e.stack = append(grown(e.stack, 1), visit{step: step{node: producer}, output: input.output, edge: edges + i, fresh: !again})
			if top := len(e.stack) - 1; top > first && producer.depth < e.stack[top-1].step.node.depth {
				e.stack[top-1], e.stack[top] = e.stack[top], e.stack[top-1]
			}
		}
	}
}

// failPath stores err in the nodes whose inputs are being walked, all of which need the one that has it.
func (e *evaluation) failPath(err *Error) error {
	for _, v := range e.stack {
		if v.expanded {
			v.step.node.err.CompareAndSwap(nil, err)
		}
	}
	return err
}

func (e *evaluation) addEdges(n int) (first int) {
	first = len(e.edges)
	e.edges = grown(e.edges, n)[:first+n]
	return first
}

func (e *evaluation) addSlot() *slot {
	e.slots = grown(e.slots, 1)[:len(e.slots)+1] // which close left zero
	s := &e.slots[len(e.slots)-1]
	s.owner = none
	return s
}

func (e *evaluation) addStep(s step) (index int) {
	s.outputs = len(e.slots)
	for range s.node.outputs {
		e.addSlot()
	}
	e.steps = append(grown(e.steps, 1), s)
	return len(e.steps) - 1
}
