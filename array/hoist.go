package array

// hoistMin is the shortest plan in which the order of the steps can cost more than a few temporaries.
const hoistMin = 16

// A hoister keeps the order of a plan, but takes a step early if it is ready and is the last reader of a temporary.
// That frees as much as it allocates. Without it a series would compute all of its terms before it added any.
type hoister struct {
	*evaluation
	order []step
	ready []int // steps to take before the next in the plan

	readers [][]int // for each slot that a step computes: the distinct steps that read it
	unread  []int   // for each slot: how many of those are not taken
	sources [][]int // for each step: the distinct such slots that it reads
	waiting []int   // for each step: how many of those are not computed, or none once it is taken
}

func (e *evaluation) hoist() {
	if len(e.steps) < hoistMin || len(e.shared) == 0 {
		return
	}
	h := hoister{
		evaluation: e, order: make([]step, 0, len(e.steps)),
		readers: make([][]int, len(e.slots)), unread: make([]int, len(e.slots)),
		sources: make([][]int, len(e.steps)), waiting: make([]int, len(e.steps)),
	}
	h.link()
	for next := range e.steps {
		for h.ready = append(h.ready, next); len(h.ready) > 0; {
			last := len(h.ready) - 1
			step := h.ready[last]
			if h.ready = h.ready[:last]; h.waiting[step] == 0 {
				h.take(step)
			}
		}
	}
	copy(e.steps, h.order)
}

func (h *hoister) link() {
	readers, sources := make([]int, len(h.edges)), make([]int, 0, len(h.edges))
	for i := range h.slots {
		if s := &h.slots[i]; s.view.Buffer == nil {
			h.readers[i], readers = readers[:0:s.uses], readers[s.uses:]
		}
	}
	for step := range h.steps {
		first := len(sources)
		for _, slot := range h.inputs(&h.steps[step]) {
			if list := h.readers[slot]; list != nil && (len(list) == 0 || list[len(list)-1] != step) {
				h.readers[slot], sources = append(list, step), append(sources, slot)
				h.unread[slot]++
			}
		}
		h.sources[step], h.waiting[step] = sources[first:], len(sources)-first
	}
}

func (h *hoister) take(step int) {
	s := &h.steps[step]
	h.order, h.waiting[step] = append(h.order, *s), none
	for _, slot := range h.sources[step] {
		if h.unread[slot]--; h.unread[slot] == 1 {
			h.ready = append(h.ready, h.readers[slot]...) // of which all but one are taken
		}
	}
	for slot := s.outputs; slot < s.outputs+len(s.node.outputs); slot++ {
		for _, reader := range h.readers[slot] {
			if h.waiting[reader]--; h.waiting[reader] == 0 && h.frees(reader) {
				h.ready = append(h.ready, reader)
			}
		}
	}
}

// frees reports whether a step is the last reader of any temporary.
func (h *hoister) frees(step int) bool {
	for _, slot := range h.sources[step] {
		if h.unread[slot] == 1 {
			return true
		}
	}
	return false
}
