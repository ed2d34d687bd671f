package array

import (
	"context"
	"errors"
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/primitive"
)

// Eval computes the arrays together, so that they share their common work. Each keeps its result and
// drops its inputs. Eval returns the first error that it meets, which harms no array that does not depend
// on the failed op.
//
// On a GPU it only queues the work, unless that includes an op whose data can be bad, such as indices.
func Eval(arrays ...*Array) error { return EvalContext(context.Background(), arrays...) }

// EvalContext is [Eval], but stops soon after ctx ends and returns its error. The arrays can be evaluated
// again afterwards.
func EvalContext(ctx context.Context, arrays ...*Array) error {
	if ctx == nil {
		return located(fmt.Errorf("%w: nil context", backend.ErrValue), "", nil)
	}
	roots := make([]*value, len(arrays))
	for i, a := range arrays {
		roots[i] = a.load()
	}
	return evaluate(ctx, roots...)
}

func evaluate(ctx context.Context, roots ...*value) error {
	for _, v := range roots {
		if err := v.unreadable(); err != nil {
			return err
		}
	}
	e := newEvaluation(ctx)
	defer e.close()
	if err := e.plan(true, roots...); err != nil {
		return err
	}
	return e.run(ctx)
}

// run takes the planned steps.
func (e *evaluation) run(ctx context.Context) error {
	e.hoist()
	e.fuse()
	for i := range e.steps {
		if e.steps[i].fused {
			continue
		}
		if err := e.take(ctx, &e.steps[i]); err != nil {
			return e.fail(e.steps[i].node, err)
		}
	}
	return e.checkFaults()
}

func (e *evaluation) take(ctx context.Context, s *step) error {
	if err := e.cpu.Err(); err != nil {
		return err
	}
	n := s.node
	if s.keep {
		if err := n.lock(ctx); err != nil {
			return err
		}
		defer n.unlock()
	}

	var err error
	switch {
	case n.kept(): // by another goroutine, since the plan was made
		for i, v := range n.outputs {
			e.slots[s.outputs+i].view = v.view
		}
		s.keep = false
	case n.primitive == nil:
		err = e.transfer(s)
	case !e.view(s):
		err = e.compute(s)
	}
	if err == nil && s.keep {
		err = e.keep(s)
	}
	if err != nil {
		return err
	}

	e.dropTemporaries()
	if s.chained {
		e.finishChain(e.slots[s.outputs].chain)
	} else {
		for _, input := range e.inputs(s) {
			if in := &e.slots[input]; in.computed {
				e.finishChain(in.chain)
			}
			e.finishRead(input)
		}
	}
	for i := range n.outputs {
		e.release(s.outputs + i) // if nothing reads it
	}
	return nil
}

func (e *evaluation) inputs(s *step) []int { return e.edges[s.inputs:][:len(s.node.inputs)] }

// view makes s's output a view of its input, and reports whether it could.
func (e *evaluation) view(s *step) bool {
	viewer, ok := s.node.primitive.(primitive.Viewer)
	result := &s.node.outputs[0].view
	if !ok || backend.Size(result.Shape) == 0 {
		return false
	}
	in := &e.slots[e.edges[s.inputs]].view
	if gpuOf(in) != s.node.gpu() { // another input has placed the node
		return false
	}
	layout, ok := viewer.View(in.Layout, result.Shape)
	if ok {
		e.alias(s, layout)
	}
	return ok
}

// alias makes s's output a view of its first input's memory.
func (e *evaluation) alias(s *step, layout backend.Layout) {
	in, out := &e.slots[e.edges[s.inputs]], &e.slots[s.outputs]
	out.view = backend.View{Buffer: in.view.Buffer, DType: s.node.outputs[0].view.DType, Layout: layout}
	if out.owner = in.owner; out.owner != none {
		e.slots[out.owner].holders++
	}
}

// transfer brings s's input to its device.
func (e *evaluation) transfer(s *step) (err error) {
	in, out := e.slots[e.edges[s.inputs]].view, &e.slots[s.outputs]
	in.Shape = s.node.outputs[0].view.Shape // or a memo of the copy would keep the original alive
	if gpuOf(&in) == s.node.gpu() {
		e.alias(s, in.Layout)
		return nil
	}
	out.owner, out.holders = s.outputs, 1
	out.view, err = e.move(&out.storage, s.node.gpu(), in, s.keep)
	return err
}

// compute gives s's outputs row-major memory, and runs its kernel.
func (e *evaluation) compute(s *step) error {
	e.views = emptied(e.views)
	k := kernel(s.node.primitive)
	if s.chained {
		k, e.views = store{}, append(e.views, e.formulaOf(e.slots[s.outputs].chain, s.node.outputs[0]))
	} else {
		for i, input := range e.inputs(s) {
			if in := &e.slots[input]; in.computed {
				e.views = append(e.views, e.formulaOf(in.chain, s.node.inputs[i]))
			} else {
				e.views = append(e.views, in.view)
			}
		}
	}
	for i, v := range s.node.outputs {
		index, spec := s.outputs+i, v.spec()
		out := &e.slots[index]
		out.owner, out.holders = index, 1
		if index == e.edges[0] && e.result.Bytes != nil && !s.keep && s.node.gpu() == nil {
			out.view.Buffer = &e.result // the root of a read, which goes straight to the reader
		} else {
			if err := out.allocate(s.node.gpu(), spec.Bytes(), s.keep); err != nil {
				return err
			}
			out.view.Buffer = &out.buffer
		}
		out.view.DType, out.view.Shape, out.view.Strides = spec.DType, spec.Shape, backend.RowMajorStrides(spec.Shape)
		e.views = append(e.views, out.view)
	}
	return e.invoke(s.node, k)
}

// keep moves s's results into its node's outputs.
func (e *evaluation) keep(s *step) error {
	if err := e.checkFaults(); err != nil {
		return err
	}
	for i, v := range s.node.outputs {
		out := &e.slots[s.outputs+i]
		if out.owner != none {
			out.view.Buffer, out.owner = e.slots[out.owner].keep(), none
		}
		v.view.Buffer, v.view.Strides, v.view.Offset = out.view.Buffer, out.view.Strides, out.view.Offset
		v.producer.Store(nil)
	}
	return nil
}

func (e *evaluation) finishRead(index int) {
	e.slots[index].uses--
	e.release(index)
}

// release recycles the memory of a slot that has no uses left, once no other slot is a view of it.
func (e *evaluation) release(index int) {
	s := &e.slots[index]
	if s.uses > 0 || s.owner == none {
		return
	}
	owner := &e.slots[s.owner]
	s.owner = none
	if owner.holders--; owner.holders == 0 {
		owner.recycle()
	}
}

// fail returns the error for a failed node. One that the data caused will always recur, so it is stored in
// the node and in the planned nodes that depend on it.
func (e *evaluation) fail(n *node, cause error) error {
	if err := e.cpu.Err(); err != nil {
		return err
	}
	if _, ok := cause.(*Error); ok { //nolint:errorlint // an earlier node's fault, found while n waited
		return cause
	}
	name, ok := primitive.Name(n.primitive)
	if !ok {
		name = "To"
	}
	err := located(cause, name, n.site)
	for _, passing := range []error{backend.ErrMemory, backend.ErrDevice, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(cause, passing) {
			return err
		}
	}
	n.err.CompareAndSwap(nil, err)
	for _, s := range e.steps {
		for _, input := range s.node.inputs {
			if producer := input.producer.Load(); producer != nil && producer.err.Load() != nil {
				s.node.err.CompareAndSwap(nil, producer.err.Load())
			}
		}
	}
	return err
}
