// Opworker is the Go side of the benchmark of every op but SearchSorted. It holds the inputs of one cell, and
// times the calls that the driver, "python -m bench", asks for.
//
// For a "load" request, the file of package protocol holds each set of operands in turn. An "answers" request
// overwrites it with the results of the last call.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"time"

	"example.com/ordo/backend/cpu"
	"example.com/ordo/bench/internal/host"
	"example.com/ordo/bench/internal/protocol"
)

type request struct {
	Action string // "load", "time" or "answers"

	// For "load":
	Method   string
	Operands []host.Spec
	Sets     int // of operands
	Axis, K  int
	Layout   string // of the first operand
	Shape    []int  // of the first operand, in that layout

	// For "time":
	Calls int // which take the sets in turn
}

type reply struct {
	Tier    string `json:",omitempty"`
	Seconds float64
	Results []host.Spec `json:",omitempty"`
}

type worker struct {
	exchange *os.File
	sets     [][]host.Buffer
	method   method
}

func main() {
	fd := flag.Uint("fd", 3, "descriptor of the file that arrays pass through")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("opworker: ")

	w := &worker{exchange: os.NewFile(uintptr(*fd), "exchange")}
	if err := protocol.Serve(reply{Tier: cpu.Tier()}, w.handle); err != nil {
		log.Fatal(err)
	}
}

func (w *worker) handle(req request) (reply, error) {
	switch {
	case req.Action == "load":
		return reply{}, w.load(req)
	case w.method == nil:
		return reply{}, errors.New("nothing is loaded")
	case req.Action == "time":
		return w.time(req.Calls)
	case req.Action == "answers":
		specs, err := w.method.answers(io.NewOffsetWriter(w.exchange, 0))
		return reply{Results: specs}, err
	}
	return reply{}, fmt.Errorf("unknown action %q", req.Action)
}

// load reads new operands. A worker serves one cell, so only the first request chooses the method.
func (w *worker) load(req request) (err error) {
	if w.method == nil {
		if w.method, err = newMethod(req); err != nil {
			return err
		}
	}
	for len(w.sets) < req.Sets {
		w.sets = append(w.sets, make([]host.Buffer, len(req.Operands)))
	}
	w.sets = w.sets[:req.Sets]
	r := io.NewSectionReader(w.exchange, 0, math.MaxInt64)
	for _, set := range w.sets {
		for i, spec := range req.Operands {
			if err := set[i].Read(r, spec); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *worker) time(calls int) (reply, error) {
	start := time.Now()
	for i := range calls {
		if err := w.method.call(w.sets[i%len(w.sets)]); err != nil {
			return reply{}, err
		}
	}
	return reply{Seconds: time.Since(start).Seconds()}, nil
}
