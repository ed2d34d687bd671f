// Package catalog is Ordo's side of the table of ops that the benchmarks time. The inputs, the peers' forms and
// the checks are in bench/ops/table.py, under the same names.
package catalog

import (
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A Call holds an op's arguments.
type Call struct {
	X, Y, Z *array.Array // as many as the op takes
	Axis    int
	Over    []ops.Option // Axis as a reduction's option, or none for a vector
	K       int          // a rank or a count
}

// NewCall returns the call, still without its operands, of an op whose first operand has the given rank.
func NewCall(rank, axis, k int) Call {
	c := Call{Axis: axis, K: k}
	if rank > 1 {
		c.Over = []ops.Option{ops.Axis(axis)}
	}
	return c
}

// Arrays holds operands or results, and then nils. Unlike a slice, it costs a timed call no allocation.
type Arrays [4]*array.Array

// List returns the arrays that are not nil.
func (a *Arrays) List() []*array.Array {
	if n := slices.Index(a[:], nil); n >= 0 {
		return a[:n]
	}
	return a[:]
}

// With returns c with its operands.
func (c Call) With(operands Arrays) Call {
	c.X, c.Y, c.Z = operands[0], operands[1], operands[2]
	return c
}

func of(results ...*array.Array) (all Arrays) {
	copy(all[:], results)
	return all
}

// Ops holds the function that builds each op's graph.
var Ops = map[string]func(c Call) Arrays{
	"Sort":           func(c Call) Arrays { return of(ops.Sort(c.X, c.Axis)) },
	"ArgSort":        func(c Call) Arrays { return of(ops.ArgSort(c.X, c.Axis)) },
	"LexSort":        func(c Call) Arrays { return of(ops.LexSort([]*array.Array{c.X, c.Y}, c.Axis)) },
	"IsSorted":       func(c Call) Arrays { return of(ops.IsSorted(c.X, c.Axis)) },
	"Partition":      func(c Call) Arrays { return of(ops.Partition(c.X, c.K, c.Axis)) },
	"ArgPartition":   func(c Call) Arrays { return of(ops.ArgPartition(c.X, c.K, c.Axis)) },
	"TopK":           func(c Call) Arrays { return of(ops.TopK(c.X, c.K, c.Axis)) },
	"PartialSort":    func(c Call) Arrays { return of(ops.PartialSort(c.X, 0, c.K, c.Axis)) },
	"ArgPartialSort": func(c Call) Arrays { return of(ops.ArgPartialSort(c.X, 0, c.K, c.Axis)) },
	"Nth":            func(c Call) Arrays { return of(ops.Nth(c.X, c.K, c.Axis)) },

	"Sum":          func(c Call) Arrays { return of(ops.Sum(c.X, c.Over...)) },
	"Prod":         func(c Call) Arrays { return of(ops.Prod(c.X, c.Over...)) },
	"Mean":         func(c Call) Arrays { return of(ops.Mean(c.X, c.Over...)) },
	"Min":          func(c Call) Arrays { return of(ops.Min(c.X, c.Over...)) },
	"Max":          func(c Call) Arrays { return of(ops.Max(c.X, c.Over...)) },
	"ArgMin":       func(c Call) Arrays { return of(ops.ArgMin(c.X, c.Over...)) },
	"ArgMax":       func(c Call) Arrays { return of(ops.ArgMax(c.X, c.Over...)) },
	"MinWithIndex": func(c Call) Arrays { return of(ops.MinWithIndex(c.X, c.Over...)) },
	"MaxWithIndex": func(c Call) Arrays { return of(ops.MaxWithIndex(c.X, c.Over...)) },
	"Any":          func(c Call) Arrays { return of(ops.Any(c.X, c.Over...)) },
	"All":          func(c Call) Arrays { return of(ops.All(c.X, c.Over...)) },
	"Count":        func(c Call) Arrays { return of(ops.Count(c.X, c.Over...)) },
	"Reduce":       func(c Call) Arrays { return of(ops.Reduce(c.X, greater, c.Over...)) },

	"CumSum":  func(c Call) Arrays { return of(ops.CumSum(c.X, c.Axis)) },
	"CumProd": func(c Call) Arrays { return of(ops.CumProd(c.X, c.Axis)) },
	"CumMin":  func(c Call) Arrays { return of(ops.CumMin(c.X, c.Axis)) },
	"CumMax":  func(c Call) Arrays { return of(ops.CumMax(c.X, c.Axis)) },
	"Scan":    func(c Call) Arrays { return of(ops.Scan(c.X, greater, c.Axis)) },

	"Filter":        func(c Call) Arrays { return of(ops.Filter(c.X, c.Y)) },
	"NonZero":       func(c Call) Arrays { return of(ops.NonZero(c.X)) },
	"ArgWhere":      func(c Call) Arrays { return of(ops.ArgWhere(c.X)) },
	"Take":          func(c Call) Arrays { return of(ops.Take(c.X, c.Y, c.Axis)) },
	"TakeAlongAxis": func(c Call) Arrays { return of(ops.TakeAlongAxis(c.X, c.Y, c.Axis)) },
	"TakeClamp":     func(c Call) Arrays { return of(ops.Take(c.X, c.Y, c.Axis, ops.Clamp)) },
	"TakeFill":      func(c Call) Arrays { return of(ops.Take(c.X, c.Y, c.Axis, ops.Fill(0))) },
	"Scatter":       func(c Call) Arrays { return of(ops.Scatter(c.X, c.Y, c.Z, c.Axis)) },
	"ScatterAdd":    func(c Call) Arrays { return of(ops.ScatterAdd(c.X, c.Y, c.Z, c.Axis)) },
	"ScatterMin":    func(c Call) Arrays { return of(ops.ScatterMin(c.X, c.Y, c.Z, c.Axis)) },
	"ScatterMax":    func(c Call) Arrays { return of(ops.ScatterMax(c.X, c.Y, c.Z, c.Axis)) },

	"SearchSorted":  func(c Call) Arrays { return of(ops.SearchSorted(c.Y, c.X, ops.Left)) },
	"Digitize":      func(c Call) Arrays { return of(ops.Digitize(c.X, c.Y, ops.Right)) },
	"Histogram":     func(c Call) Arrays { return of(ops.Histogram(c.X, c.Y)) },
	"EvenHistogram": func(c Call) Arrays { return of(ops.EvenHistogram(c.X, c.K)) },
	"Bincount":      func(c Call) Arrays { return of(ops.Bincount(c.X)) },
	"Interp":        func(c Call) Arrays { return of(ops.Interp(c.X, c.Y, c.Z)) },
	"IsIn":          func(c Call) Arrays { return of(ops.IsIn(c.X, c.Y)) },
	"Unique":        func(c Call) Arrays { return of(ops.Unique(c.X)) },
	"UniqueAll":     func(c Call) Arrays { return groups(ops.UniqueAll(c.X)) },
	"Quantile":      func(c Call) Arrays { return of(ops.Quantile(c.X, Q, c.Axis)) },
	"Median":        func(c Call) Arrays { return of(ops.Median(c.X, c.Axis)) },
	"AsOf":          func(c Call) Arrays { return of(ops.AsOf(c.X, c.Y, ops.Previous)) },
	"AsOfNearest":   func(c Call) Arrays { return of(ops.AsOf(c.X, c.Y, ops.Nearest)) },

	"Add":          func(c Call) Arrays { return of(ops.Add(c.X, c.Y)) },
	"AddAlong":     func(c Call) Arrays { return of(ops.Add(c.X, c.Y)) },
	"Multiply":     func(c Call) Arrays { return of(ops.Multiply(c.X, 3)) },
	"Less":         func(c Call) Arrays { return of(ops.Less(c.X, c.Y)) },
	"Where":        func(c Call) Arrays { return of(ops.Where(c.Z, c.X, c.Y)) },
	"Sqrt":         func(c Call) Arrays { return of(ops.Sqrt(c.X)) },
	"Exp":          func(c Call) Arrays { return of(ops.Exp(c.X)) },
	"Subtract":     func(c Call) Arrays { return of(ops.Subtract(c.X, c.Y)) },
	"Divide":       func(c Call) Arrays { return of(ops.Divide(c.X, c.Y)) },
	"FloorDivide":  func(c Call) Arrays { return of(ops.FloorDivide(c.X, c.Y)) },
	"Remainder":    func(c Call) Arrays { return of(ops.Remainder(c.X, c.Y)) },
	"Minimum":      func(c Call) Arrays { return of(ops.Minimum(c.X, c.Y)) },
	"Maximum":      func(c Call) Arrays { return of(ops.Maximum(c.X, c.Y)) },
	"Clip":         func(c Call) Arrays { return of(ops.Clip(c.X, 0, 100)) },
	"Negative":     func(c Call) Arrays { return of(ops.Negative(c.X)) },
	"Abs":          func(c Call) Arrays { return of(ops.Abs(c.X)) },
	"Log":          func(c Call) Arrays { return of(ops.Log(c.X)) },
	"Floor":        func(c Call) Arrays { return of(ops.Floor(c.X)) },
	"Ceil":         func(c Call) Arrays { return of(ops.Ceil(c.X)) },
	"LessEqual":    func(c Call) Arrays { return of(ops.LessEqual(c.X, c.Y)) },
	"Greater":      func(c Call) Arrays { return of(ops.Greater(c.X, c.Y)) },
	"GreaterEqual": func(c Call) Arrays { return of(ops.GreaterEqual(c.X, c.Y)) },
	"Equal":        func(c Call) Arrays { return of(ops.Equal(c.X, c.Y)) },
	"NotEqual":     func(c Call) Arrays { return of(ops.NotEqual(c.X, c.Y)) },
	"IsNaN":        func(c Call) Arrays { return of(ops.IsNaN(c.X)) },
	"LogicalAnd":   func(c Call) Arrays { return of(ops.LogicalAnd(c.X, c.Y)) },
	"LogicalOr":    func(c Call) Arrays { return of(ops.LogicalOr(c.X, c.Y)) },
	"LogicalXor":   func(c Call) Arrays { return of(ops.LogicalXor(c.X, c.Y)) },
	"LogicalNot":   func(c Call) Arrays { return of(ops.LogicalNot(c.X)) },
	"BitwiseAnd":   func(c Call) Arrays { return of(ops.BitwiseAnd(c.X, c.Y)) },
	"BitwiseOr":    func(c Call) Arrays { return of(ops.BitwiseOr(c.X, c.Y)) },
	"BitwiseXor":   func(c Call) Arrays { return of(ops.BitwiseXor(c.X, c.Y)) },
	"BitwiseNot":   func(c Call) Arrays { return of(ops.BitwiseNot(c.X)) },
	"LeftShift":    func(c Call) Arrays { return of(ops.LeftShift(c.X, c.Y)) },
	"RightShift":   func(c Call) Arrays { return of(ops.RightShift(c.X, c.Y)) },
	"AsFloat32":    func(c Call) Arrays { return of(ops.AsType(c.X, dtype.Float32)) },
	"AsInt32":      func(c Call) Arrays { return of(ops.AsType(c.X, dtype.Int32)) },

	"Concatenate": func(c Call) Arrays { return of(ops.Concatenate([]*array.Array{c.X, c.Y}, c.Axis)) },
	"Stack":       func(c Call) Arrays { return of(ops.Stack([]*array.Array{c.X, c.Y}, c.Axis)) },
	"Reshape":     func(c Call) Arrays { return of(ops.Reshape(ops.Flip(square(c.X, c.K), 0), -1)) },
	"Transpose":   func(c Call) Arrays { return of(ops.Transpose(square(c.X, c.K))) },
	"Slice":       func(c Call) Arrays { return of(ops.Slice(c.X, c.Axis, 0, ops.End, 3)) },
	"Flip":        func(c Call) Arrays { return of(ops.Flip(c.X, c.Axis)) },
	"BroadcastTo": func(c Call) Arrays { return of(ops.BroadcastTo(c.X, append([]int{2}, c.X.Shape()...)...)) },
	"ExpandDims":  func(c Call) Arrays { return of(ops.ExpandDims(c.X, 0)) },
	"Squeeze":     func(c Call) Arrays { return of(ops.Squeeze(c.X)) },

	"Zeros":    func(c Call) Arrays { return of(ops.Zeros(c.X.DType(), c.K)) },
	"Full":     func(c Call) Arrays { return of(ops.Full(1, c.X.DType(), c.K)) },
	"Arange":   func(c Call) Arrays { return of(ops.Arange(0, c.K, 1, c.X.DType())) },
	"Linspace": func(c Call) Arrays { return of(ops.Linspace(1, 2, c.K, c.X.DType())) },

	"Chain":     func(c Call) Arrays { return of(chain(c.X, c.Y)) },
	"ChainSum":  func(c Call) Arrays { return of(ops.Sum(chain(c.X, c.Y))) },
	"Nodes":     func(c Call) Arrays { return of(steps(c.X, c.K)) },
	"LongChain": func(c Call) Arrays { return of(steps(c.X, c.K)) },
}

// Q is the quantile that is timed.
const Q = 0.9

func groups(g ops.Groups) Arrays { return of(g.Values, g.Indices, g.Inverse, g.Counts) }

func greater(x, y *array.Array) *array.Array { return ops.Maximum(x, y) }

// square returns the first n*n elements of a vector, as a matrix.
func square(x *array.Array, n int) *array.Array { return ops.Reshape(ops.Slice(x, 0, 0, n*n, 1), n, n) }

// chain is five elementwise ops.
func chain(x, y *array.Array) *array.Array {
	return ops.Multiply(ops.Add(ops.Multiply(ops.Abs(ops.Subtract(x, y)), 3), x), y)
}

// steps is n elementwise ops, each of which needs the one before.
func steps(x *array.Array, n int) *array.Array {
	sum := x
	for range n {
		sum = ops.Add(sum, x)
	}
	return sum
}
