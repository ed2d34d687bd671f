package main

import (
	"fmt"
	"io"
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/bench/internal/catalog"
	"example.com/ordo/bench/internal/host"
	"example.com/ordo/bench/internal/protocol"
)

// A method is the work that is timed.
type method interface {
	call(operands []host.Buffer) error
	// answers writes the results of the last call, and describes them.
	answers(w io.Writer) ([]host.Spec, error)
}

func newMethod(req request) (method, error) {
	first := req.Operands[0]
	if build, ok := catalog.Ops[req.Method]; ok {
		view, ok := layouts[req.Layout]
		if !ok {
			return nil, fmt.Errorf("unknown layout %q", req.Layout)
		}
		return &graph{build: build, view: view, shape: req.Shape, args: catalog.NewCall(len(req.Shape), req.Axis, req.K)}, nil
	}
	if compute, ok := gonumStats[req.Method]; ok && first.DType == "float64" {
		return &gonumStat{compute: compute}, nil
	}
	newSorter, ok := map[string]func(string, host.Spec) (method, error){
		"int32":   newRowSorter[int32],
		"int64":   newRowSorter[int64],
		"float32": newRowSorter[float32],
		"float64": newRowSorter[float64],
	}[first.DType]
	if !ok {
		return nil, fmt.Errorf("no method %q for %s", req.Method, first.DType)
	}
	return newSorter(req.Method, first)
}

// A graph is an op of the catalog, from Borrow to ToSlice.
type graph struct {
	build   func(catalog.Call) catalog.Arrays
	view    layout
	shape   []int
	args    catalog.Call
	results catalog.Arrays
	slices  [len(catalog.Arrays{})][]byte
}

func (g *graph) call(operands []host.Buffer) (err error) {
	clear(g.slices[:]) // so that the collector may take the last results
	var borrowed catalog.Arrays
	for i := range operands {
		borrowed[i] = operands[i].Borrow()
	}
	borrowed[0] = g.view(borrowed[0], g.shape)
	g.results = g.build(g.args.With(borrowed))
	results := g.results.List()
	if len(results) > 1 { // reading them one by one would repeat the work that they share
		err = array.Eval(results...)
	}
	for i := 0; i < len(results) && err == nil; i++ {
		g.slices[i], err = host.ToSlice(results[i])
	}
	return err
}

func (g *graph) answers(w io.Writer) (specs []host.Spec, err error) {
	for i, result := range g.results.List() {
		if _, err := w.Write(g.slices[i]); err != nil {
			return nil, err
		}
		specs = append(specs, host.SpecOf(result))
	}
	return specs, nil
}

// A rowSorter copies its operand into memory that it reuses, and sorts each row there with a call of its own.
type rowSorter[T protocol.Elem] struct {
	sort func([]T)
	spec host.Spec
	rows []T
}

func newRowSorter[T protocol.Elem](name string, spec host.Spec) (method, error) {
	sort, ok := map[string]func([]T){"cpu.Sort": cpu.Sort[T], "slices.Sort": slices.Sort[[]T]}[name]
	if !ok {
		return nil, fmt.Errorf("unknown method %q", name)
	}
	return &rowSorter[T]{sort: sort, spec: spec}, nil
}

func (s *rowSorter[T]) call(operands []host.Buffer) error {
	s.rows = append(s.rows[:0], host.Elements[T](operands[0].Bytes)...)
	for row := range slices.Chunk(s.rows, s.spec.Shape[len(s.spec.Shape)-1]) {
		s.sort(row)
	}
	return nil
}

func (s *rowSorter[T]) answers(w io.Writer) ([]host.Spec, error) {
	_, err := w.Write(protocol.Bytes(s.rows))
	return []host.Spec{s.spec}, err
}
