package tests

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// A draw chooses the arguments of one op from the nodes before it. Its choices depend only on its
// generator and on the nodes' types and shapes, so it can be repeated on other arrays. They need not be valid.
type draw struct {
	r     *rand.Rand
	nodes []*array.Array
	read  map[*array.Array]bool // the nodes that some op reads
	x     *array.Array          // the first operand
	axis  int                   // one of x's axes, if it has any
	n     int                   // that axis's length
	more  []*array.Array        // results besides the one that the op returns
}

func newDraw(seed uint64, nodes []*array.Array, read map[*array.Array]bool) *draw {
	d := &draw{r: rand.New(rand.NewPCG(seed, 0)), nodes: nodes, read: read}
	d.x = d.among(oneOf(d.r, [][]*array.Array{nodes, nodes[len(nodes)-2:], nodes[len(nodes)-1:]}))
	if rank := d.x.Rank(); rank > 0 {
		d.axis = d.r.IntN(rank)
		d.n = d.x.Shape()[d.axis]
	}
	return d
}

func (d *draw) among(nodes []*array.Array) *array.Array {
	a := oneOf(d.r, nodes)
	d.read[a] = true
	return a
}

func (d *draw) any() *array.Array { return d.among(d.nodes) }

// like returns a node of x's shape.
func (d *draw) like() *array.Array {
	return d.among(slices.DeleteFunc(slices.Clone(d.nodes), func(a *array.Array) bool {
		return !slices.Equal(a.Shape(), d.x.Shape())
	}))
}

// partner returns an operand that is likely to broadcast with x.
func (d *draw) partner() *array.Array {
	if d.r.IntN(3) == 0 {
		return d.any()
	}
	return d.like()
}

// both returns the first of an op's two results, and keeps the second.
func (d *draw) both(first, second *array.Array) *array.Array {
	d.more = append(d.more, second)
	return first
}

func (d *draw) some(opts ...ops.Option) []ops.Option {
	return slices.DeleteFunc(opts, func(ops.Option) bool { return d.r.IntN(2) == 0 })
}

func (d *draw) upTo(n int) int { return d.r.IntN(n + 1) }

func (d *draw) order() []ops.Option { return d.some(ops.Descending) }

func (d *draw) sized() []ops.Option {
	return append(d.some(ops.Fill(1)), ops.Size(d.upTo(d.x.Size()+2)))
}

func (d *draw) folding(opts ...ops.Option) []ops.Option {
	return d.some(append(opts, ops.KeepDims, ops.Axis(d.r.Perm(d.x.Rank())[:d.upTo(d.x.Rank())]...))...)
}

func (d *draw) scanning() []ops.Option { return d.some(ops.Exclusive, ops.Reverse, ops.Init(1)) }

// indices makes valid indices along the axis out of any array.
func (d *draw) indices(a *array.Array) *array.Array {
	return ops.Subtract(ops.Remainder(ops.AsType(a, dtype.Int32), 2*d.n), d.n)
}

// knots returns a finite vector that ascends.
func (d *draw) knots() *array.Array { return ops.Sort(flat(small(noComplex(d.any()), 9)), 0) }

func flat(a *array.Array) *array.Array { return ops.Reshape(a, -1) }

// small makes the elements of an inexact array whole numbers within a bound, so that no order of
// summation rounds.
func small(a *array.Array, bound int) *array.Array {
	if !typeFor(a.DType()).isInexact() {
		return a
	}
	return ops.AsType(ops.Clip(ops.AsType(a, dtype.Int8), -bound, bound), a.DType())
}

// noComplex keeps complex numbers from arithmetic whose rounding, or whose signs of zero, are left open.
func noComplex(a *array.Array) *array.Array {
	if typeFor(a.DType()).class == cplx {
		return ops.AsType(a, dtype.Float32)
	}
	return a
}

// few makes small whole numbers of any array, for ops that compute on integers as floats.
func few(a *array.Array, bound int) *array.Array {
	return ops.AsType(small(ops.AsType(a, dtype.Float32), bound), a.DType())
}

func latest(x, y *array.Array) *array.Array { return ops.Where(y, y, x) }

// A drawnOp applies an op to drawn arguments, in a way that has one right answer on every device.
type drawnOp func(d *draw) *array.Array

func drawnElementwise(op elementwise) drawnOp {
	return func(d *draw) *array.Array {
		in := []*array.Array{d.x}
		for len(in) < op.arity {
			in = append(in, d.partner())
		}
		switch op.name {
		case "Exp", "Log": // their last bits are left open
			return ops.Floor(op.apply([]*array.Array{few(noComplex(d.x), 3)}))
		case "Abs", "Sqrt", "Multiply", "Divide":
			for i, a := range in {
				in[i] = noComplex(a)
			}
		}
		return op.apply(in)
	}
}

// drawnOps has every function of package ops that builds arrays.
var drawnOps = func() map[string]drawnOp {
	type A = *array.Array
	anyType := func(d *draw) dtype.DType { return oneOf(d.r, allTypes).dt }
	window := func(f func(A, int, int, int, ...ops.Option) A) drawnOp {
		return func(d *draw) A { stop := d.upTo(d.n); return f(d.x, d.upTo(stop), stop, d.axis, d.order()...) }
	}
	table := map[string]drawnOp{
		"AsType":   func(d *draw) A { return ops.AsType(d.x, anyType(d)) },
		"Zeros":    func(d *draw) A { return ops.Zeros(anyType(d), d.x.Shape()...) },
		"Full":     func(d *draw) A { return ops.Full(d.partner(), anyType(d), d.x.Shape()...) },
		"Arange":   func(d *draw) A { return ops.Arange(d.upTo(3), d.n, 1+d.upTo(2), anyType(d)) },
		"Linspace": func(d *draw) A { return ops.Linspace(-1, d.r.Float64(), d.n, anyType(d)) },

		"Reshape":     func(d *draw) A { return ops.Reshape(d.x, -1, d.n) },
		"Transpose":   func(d *draw) A { return ops.Transpose(d.x, d.r.Perm(d.x.Rank())...) },
		"Slice":       func(d *draw) A { return ops.Slice(d.x, d.axis, d.upTo(d.n/2), ops.End, 1+d.upTo(2)) },
		"Flip":        func(d *draw) A { return ops.Flip(d.x, d.axis) },
		"BroadcastTo": func(d *draw) A { return ops.BroadcastTo(d.x, append([]int{d.upTo(3)}, d.x.Shape()...)...) },
		"ExpandDims":  func(d *draw) A { return ops.ExpandDims(d.x, d.upTo(d.x.Rank())) },
		"Squeeze":     func(d *draw) A { return ops.Squeeze(d.x) },
		"Concatenate": func(d *draw) A { return ops.Concatenate([]A{d.x, d.like()}, d.axis) },
		"Stack":       func(d *draw) A { return ops.Stack([]A{d.x, d.like()}, d.axis) },

		"Take": func(d *draw) A {
			return ops.Take(d.x, d.indices(d.any()), d.axis, d.some(oneOf(d.r, []ops.Option{ops.Clamp, ops.Fill(1)}))...)
		},
		"TakeAlongAxis": func(d *draw) A { return ops.TakeAlongAxis(d.x, d.indices(d.like()), d.axis) },
		"NonZero":       func(d *draw) A { return ops.NonZero(d.x, d.sized()...) },
		"ArgWhere":      func(d *draw) A { return ops.ArgWhere(d.x, d.sized()...) },
		"Filter":        func(d *draw) A { return ops.Filter(d.x, d.partner(), d.sized()...) },

		"Sort":           func(d *draw) A { return ops.Sort(d.x, d.axis, d.order()...) },
		"ArgSort":        func(d *draw) A { return ops.ArgSort(d.x, d.axis, d.order()...) },
		"IsSorted":       func(d *draw) A { return ops.IsSorted(d.x, d.axis, d.order()...) },
		"LexSort":        func(d *draw) A { return ops.LexSort([]A{d.like(), d.x}, d.axis, d.order()...) },
		"Partition":      func(d *draw) A { return ops.Partition(d.x, d.upTo(d.n), d.axis, d.order()...) },
		"ArgPartition":   func(d *draw) A { return ops.ArgPartition(d.x, d.upTo(d.n), d.axis, d.order()...) },
		"PartialSort":    window(ops.PartialSort),
		"ArgPartialSort": window(ops.ArgPartialSort),
		"TopK":           func(d *draw) A { return d.both(ops.TopK(d.x, d.upTo(d.n), d.axis)) },
		"Nth":            func(d *draw) A { return ops.Nth(d.x, d.indices(d.any()), d.axis, d.order()...) },
		"SearchSorted": func(d *draw) A {
			order := d.order()
			return ops.SearchSorted(ops.Sort(flat(d.any()), 0, order...), d.x, oneOf(d.r, sides), order...)
		},

		"Sum":          func(d *draw) A { return ops.Sum(small(d.x, 9), d.folding(ops.Init(1))...) },
		"Prod":         func(d *draw) A { return ops.Prod(small(noComplex(d.x), 1), d.folding(ops.Init(1))...) },
		"Mean":         func(d *draw) A { return ops.Mean(few(noComplex(d.x), 9), d.folding()...) },
		"MinWithIndex": func(d *draw) A { return d.both(ops.MinWithIndex(d.x, d.folding()...)) },
		"MaxWithIndex": func(d *draw) A { return d.both(ops.MaxWithIndex(d.x, d.folding()...)) },
		"Reduce":       func(d *draw) A { return ops.Reduce(d.x, latest, d.folding()...) },
		"CumSum":       func(d *draw) A { return ops.CumSum(small(d.x, 9), d.axis, d.scanning()...) },
		"CumProd":      func(d *draw) A { return ops.CumProd(small(noComplex(d.x), 1), d.axis, d.scanning()...) },
		"CumMin":       func(d *draw) A { return ops.CumMin(d.x, d.axis, d.scanning()...) },
		"CumMax":       func(d *draw) A { return ops.CumMax(d.x, d.axis, d.scanning()...) },
		"Scan":         func(d *draw) A { return ops.Scan(d.x, latest, d.axis, d.scanning()...) },

		"Digitize":  func(d *draw) A { return ops.Digitize(d.x, d.knots(), oneOf(d.r, sides)) },
		"Histogram": func(d *draw) A { return ops.Histogram(d.x, d.knots(), d.some(ops.Weights(small(d.like(), 9)))...) },
		"EvenHistogram": func(d *draw) A {
			return d.both(ops.EvenHistogram(d.x, 1+d.upTo(9), d.some(ops.Range(-2, 7))...))
		},
		"Bincount": func(d *draw) A {
			return ops.Bincount(ops.AsType(d.x, dtype.Uint8), append(d.some(ops.Weights(small(d.like(), 9))), ops.Size(d.upTo(20)))...)
		},
		"Interp": func(d *draw) A { xp := d.knots(); return ops.Interp(d.x, xp, ops.Flip(xp, 0), d.some(ops.Fill(1))...) },
		"AsOf": func(d *draw) A {
			return d.both(ops.AsOf(d.knots(), d.x, oneOf(d.r, []ops.Match{ops.Previous, ops.Next, ops.Nearest}), d.some(ops.Tolerance(2))...))
		},
		"IsIn":   func(d *draw) A { return ops.IsIn(d.x, d.any()) },
		"Unique": func(d *draw) A { return ops.Unique(d.x, d.sized()...) },
		"UniqueAll": func(d *draw) A {
			g := ops.UniqueAll(d.x, d.sized()...)
			d.more = []A{g.Counts, g.Indices, g.Inverse}
			return g.Values
		},
		"Median": func(d *draw) A { return ops.Median(d.x, d.axis, d.some(ops.KeepDims)...) },
		"Quantile": func(d *draw) A {
			return ops.Quantile(d.x, d.r.Float64(), d.axis, oneOf(d.r, []ops.Option{ops.Linear, ops.Lower, ops.Higher, ops.Nearest}))
		},
	}
	for name, f := range map[string]func(A, ...ops.Option) A{
		"Min": ops.Min, "Max": ops.Max, "ArgMin": ops.ArgMin, "ArgMax": ops.ArgMax, "Count": ops.Count, "Any": ops.Any, "All": ops.All,
	} {
		table[name] = func(d *draw) A { return f(d.x, d.folding()...) }
	}
	for name, f := range map[string]func(A, any, any, int) A{
		"Scatter": ops.Scatter, "ScatterAdd": ops.ScatterAdd, "ScatterMin": ops.ScatterMin, "ScatterMax": ops.ScatterMax,
	} {
		table[name] = func(d *draw) A {
			x, updates := d.x, d.like()
			if name == "ScatterAdd" {
				x, updates = few(x, 9), few(updates, 9)
			}
			indices := ops.Slice(flat(d.indices(d.like())), 0, 0, d.n, 1)
			return f(x, indices, updates, d.axis)
		}
	}
	for _, op := range elementwiseOps {
		table[op.name] = drawnElementwise(op)
	}
	return table
}()

func TestEveryOpIsDrawn(t *testing.T) {
	paths, err := filepath.Glob("../ops/*.go")
	if err != nil || len(paths) == 0 {
		t.Skip("needs the source")
	}
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || f.Recv != nil || !f.Name.IsExported() || drawnOps[f.Name.Name] != nil {
				continue
			}
			if result, ok := f.Type.Results.List[0].Type.(*ast.Ident); !ok || result.Name != "Option" {
				t.Errorf("drawnOps lacks %s", f.Name)
			}
		}
	}
}
