package main

import (
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/ordo/bench/internal/catalog"
	"example.com/ordo/bench/internal/host"
	"example.com/ordo/bench/internal/protocol"
)

// A statistic is a function of gonum's, of sorted data and the other operands. It gives a result and its shape.
type statistic func(sorted []float64, others []host.Buffer) (result []float64, shape []int)

var gonumStats = map[string]statistic{
	"gonum.Histogram": func(sorted []float64, others []host.Buffer) ([]float64, []int) {
		counts := stat.Histogram(nil, host.Elements[float64](others[0].Bytes), sorted, nil)
		return counts, []int{len(counts)}
	},
	"gonum.Quantile": func(sorted []float64, _ []host.Buffer) ([]float64, []int) {
		return []float64{stat.Quantile(catalog.Q, stat.Empirical, sorted, nil)}, []int{}
	},
}

// A gonumStat sorts a copy of its first operand, in memory that it reuses, and computes a statistic of that.
type gonumStat struct {
	compute        statistic
	sorted, result []float64
	shape          []int
}

func (g *gonumStat) call(operands []host.Buffer) error {
	g.sorted = append(g.sorted[:0], host.Elements[float64](operands[0].Bytes)...)
	slices.Sort(g.sorted)
	g.result, g.shape = g.compute(g.sorted, operands[1:])
	return nil
}

func (g *gonumStat) answers(w io.Writer) ([]host.Spec, error) {
	_, err := w.Write(protocol.Bytes(g.result))
	return []host.Spec{{DType: "float64", Shape: g.shape}}, err
}
