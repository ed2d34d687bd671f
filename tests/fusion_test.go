package tests

import (
	"fmt"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

// A circuit is a graph of elementwise ops that can be built again and again.
type circuit struct {
	inputs   []*array.Array
	gates    []gate
	stepwise *array.Array // the result, with each node evaluated as it was built
	text     string
}

// A gate's arguments number the inputs, and then the earlier gates.
type gate struct {
	op   elementwise
	args []int
}

func (g gate) apply(nodes []*array.Array) *array.Array {
	var in []*array.Array
	for _, i := range g.args {
		in = append(in, nodes[i])
	}
	return g.op.apply(in)
}

// lazy returns the result, with no gate evaluated.
func (c circuit) lazy() *array.Array {
	nodes := slices.Clone(c.inputs)
	for _, g := range c.gates {
		nodes = append(nodes, g.apply(nodes))
	}
	return nodes[len(nodes)-1]
}

// circuitTypes favors the types that have vector loops.
var circuitTypes = slices.Concat(allTypes, slices.Repeat([]*elemType{f32, f32, f64, i32, i64}, 3))

// circuitOp returns a random op. It favors those that pass on every change in an operand.
func (s source) circuitOp() elementwise {
	switch et, k := oneOf(s.r, circuitTypes), s.r.IntN(5)+1; s.r.IntN(10) {
	case 0:
		return unary("AsType "+et.String(), nil, func(x any) *array.Array { return ops.AsType(x, et.dt) })
	case 1:
		return unary(fmt.Sprint("Multiply by ", k), nil, func(x any) *array.Array { return ops.Multiply(x, k) })
	case 2:
		return ternary("Where Less", func(x, y, z any) *array.Array { return ops.Where(ops.Less(x, y), x, z) })
	case 3, 4, 5:
		return oneOf(s.r, []elementwise{binary("Add", nil, ops.Add), binary("Subtract", nil, ops.Subtract), binary("Multiply", nil, ops.Multiply)})
	default:
		return oneOf(s.r, elementwiseOps)
	}
}

// circuitInput returns mostly ordinary numbers, since special ones would soon make every result NaN.
func (s source) circuitInput(et *elemType, shape []int) operand {
	choices := randomElems(s.r, et, 1)
	for range 40 {
		e := elem{re: et.fromInt(s.r.IntN(20)-5).re & et.mask()}
		if et.isInexact() {
			e.re = et.round(3 * s.r.NormFloat64())
		}
		choices = append(choices, e)
	}
	return s.place(tensor{et, shape, drawFrom(s.r, choices, sizeOf(shape))})
}

// circuit returns one of at least the given number of gates, whose result has the shape and depends on every node.
func (s source) circuit(t *testing.T, inputs, gates int, shape []int) (c circuit) {
	t.Helper()
	types := someOf(s.r, 1+s.r.IntN(3), slices.DeleteFunc(slices.Clone(circuitTypes), func(et *elemType) bool { return !computes(s.dev, et) }))
	var unused []int
	for i, own := 0, shape; i < inputs; i, own = i+1, oneOf(s.r, s.shapesInto(shape)) {
		x := s.circuitInput(oneOf(s.r, types), own)
		mustEval(t, x.a)
		c.inputs, unused, c.text = append(c.inputs, x.a), append(unused, i), c.text+fmt.Sprintf("%d: %v\n", i, x)
	}
	for nodes := slices.Clone(c.inputs); len(c.gates) < gates || len(unused) > 1; {
		g := gate{op: s.circuitOp()}
		for i := range g.op.arity {
			arg := s.r.IntN(len(nodes))
			if i == 0 || s.r.IntN(3) > 0 {
				arg = oneOf(s.r, unused)
			}
			g.args = append(g.args, arg)
		}
		result := g.apply(nodes)
		if result.Err() != nil || !computes(s.dev, typeFor(result.DType())) { // the op does not take these types
			continue
		}
		mustEval(t, result)
		c.text += fmt.Sprintf("%d: %s%v\n", len(nodes), g.op.name, g.args)
		unused = append(slices.DeleteFunc(unused, func(i int) bool { return slices.Contains(g.args, i) }), len(nodes))
		c.gates, c.stepwise, nodes = append(c.gates, g), result, append(nodes, result)
	}
	return c
}

// A sink is an op that reads a chain without storing it.
type sink struct {
	name  string
	apply func(x *array.Array) *array.Array
}

// sinks returns each of them, for arrays of a shape that is neither 0-d nor empty.
func (s source) sinks(shape []int) []sink {
	axis := s.r.IntN(len(shape))
	along, whole := s.maskOf(0.5, shape[axis]).a, s.maskOf(0.5, shape...).a
	stored, sorted := s.random(i16, shape...).a, vec[float32](s.dev, -9, -2, -0.5, 0, 0.5, 1, 3, 20)
	over := oneOf(s.r, [][]ops.Option{nil, {ops.Axis(axis)}})
	scanning := oneOf(s.r, [][]ops.Option{nil, {ops.Reverse}, {ops.Exclusive}})
	return []sink{
		{"Sum", func(x *array.Array) *array.Array { return ops.Sum(x, over...) }},
		{"Max", func(x *array.Array) *array.Array { return ops.Max(x, over...) }},
		{"ArgMax", func(x *array.Array) *array.Array { return ops.ArgMax(x, over...) }},
		{"CumSum", func(x *array.Array) *array.Array { return ops.CumSum(x, axis, scanning...) }},
		{"NonZero", func(x *array.Array) *array.Array { return ops.NonZero(x) }},
		{"the mask of Filter", func(x *array.Array) *array.Array { return ops.Filter(stored, x) }},
		{"the values of Filter", func(x *array.Array) *array.Array { return ops.Filter(x, whole) }},
		{"the values of Filter on an axis", func(x *array.Array) *array.Array { return ops.Filter(x, along, ops.Axis(axis)) }},
		{"both sides of Filter", func(x *array.Array) *array.Array { return ops.Filter(x, ops.Greater(x, 0), ops.Size(shape[0])) }},
		{"SearchSorted", func(x *array.Array) *array.Array { return ops.SearchSorted(sorted, x, ops.Right) }},
	}
}

// checkFused checks c alone and feeding some sinks. It returns c's result.
func checkFused(t *testing.T, s source, c circuit, sinks int) tensor {
	t.Helper()
	want := fetch(t, c.stepwise, "%s", c.text)
	checkValues(t, c.lazy(), want, "%s", c.text)
	if want.rank() > 0 && len(want.data) > 0 {
		for _, k := range someOf(s.r, sinks, s.sinks(want.shape)) {
			checkValues(t, k.apply(c.lazy()), fetch(t, k.apply(c.stepwise), "%s", k.name), "%s of\n%s", k.name, c.text)
		}
	}
	return want
}

func TestFusionChangesNoResult(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		shapes := append([][]int{{70}, {700}, {3, 130}, {130, 3}, {5, 9, 7}, {33, 33}}, sampleShapes...)
		trials, varied := scaled(40, 12), 0
		if s.dev == array.CPU { // hardware compiles each formula
			trials *= 8
		}
		for range trials {
			inputs, gates := 1+s.r.IntN(4), 2+s.r.IntN(6)
			if s.r.IntN(5) == 0 {
				inputs, gates = backend.MaxInputs+s.r.IntN(20), backend.MaxTerms+s.r.IntN(40)
			}
			result := checkFused(t, s, s.circuit(t, inputs, gates, oneOf(s.r, shapes)), 3)
			if len(slices.Compact(result.withOneNaN().data)) > 1 {
				varied++
			}
		}
		if varied < trials/6 {
			t.Errorf("only %d of %d results vary, so the others show little", varied, trials)
		}
	})
}

func TestFusionOfLargeArrays(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		n := scaledOn(s.dev, 200000, 9000, 5000)
		for i, shape := range thinned(s.r, 1, [][]int{{n + 1}, {n / 50, 50}, {3, n / 3}}) {
			withThreads(oddThreadCounts[i], func() { checkFused(t, s, s.circuit(t, 2, 5, shape), 10) })
		}
	})
}

// The chain starts with unary ops and then reads each input once, so that it can meet either limit first. No op
// loses a bit, so every one shows in the result.
func TestFusionAroundItsLimits(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for _, inputs := range append(around(backend.MaxInputs), 1, 2*backend.MaxInputs) {
			for _, terms := range thinned(s.r, 2, append(around(backend.MaxTerms, 2*backend.MaxTerms), inputs)) {
				first := s.random(u32, 3, 5)
				mustEval(t, first.a)
				got, want := first.a, slices.Clone(first.data)
				for term := range terms {
					x, which := s.random(u32, 3, 5), term%2
					mustEval(t, x.a)
					if term < terms-inputs+1 {
						which += 2
					}
					got = []*array.Array{ops.Add(got, x.a), ops.BitwiseXor(got, x.a), ops.Negative(got), ops.BitwiseNot(got)}[which]
					for i, e := range x.data {
						v := want[i].re
						want[i].re = []uint64{v + e.re, v ^ e.re, -v, ^v}[which] & u32.mask()
					}
				}
				checkBits(t, got, tensor{u32, []int{3, 5}, want}, "%d terms on %d inputs", terms, inputs)
			}
		}
	})
}

// Each op of a chain rounds, as it would alone. A fused multiply-add, or a wider type, would give more than 0.
func TestFusionRoundsEveryStep(t *testing.T) {
	onEachType(t, floatTypes, func(t *testing.T, s source, et *elemType) {
		if !computes(s.dev, et) {
			return
		}
		ulps := func(k uint64) *array.Array {
			return vector(et, slices.Repeat([]elem{{re: et.round(1) + k}}, 100)).on(s.dev)
		}
		checkBits(t, ops.Subtract(ops.Multiply(ulps(1), ulps(1)), ulps(2)), vector(et, make([]elem, 100)), "(1+u)(1+u) - (1+2u)")
	})
}

// fiveOps is a chain with a scalar, and with inputs that it reads twice.
func fiveOps(x, y *array.Array) *array.Array {
	return ops.Add(ops.Maximum(ops.Multiply(ops.Add(x, y), 3), ops.Negative(x)), y)
}

func TestChainsHaveNoFullSizeTemporaries(t *testing.T) {
	needPools(t)
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		n := 1 << 20
		if emulated(dev) {
			n = 1 << 14
		}
		ones, sorted := slices.Repeat([]float32{1}, n), vec[float32](dev, 2, 9)
		x, y, none := vec(dev, ones...), vec(dev, ones...), vec(dev, make([]bool, n)...)
		mustEval(t, x, y, none, sorted)
		for name, finish := range map[string]func(a *array.Array) *array.Array{
			"nothing":      func(a *array.Array) *array.Array { return a },
			"a comparison": func(a *array.Array) *array.Array { return ops.Less(a, 0) },
			"Sum":          func(a *array.Array) *array.Array { return ops.Sum(a) },
			"ArgMax":       func(a *array.Array) *array.Array { return ops.ArgMax(a) },
			"CumSum":       func(a *array.Array) *array.Array { return ops.CumSum(a, 0) },
			"NonZero":      func(a *array.Array) *array.Array { return ops.NonZero(ops.Less(a, 0)) },
			"Filter":       func(a *array.Array) *array.Array { return ops.Filter(a, none, ops.Size(1)) },
			"SearchSorted": func(a *array.Array) *array.Array { return ops.SearchSorted(sorted, a, ops.Left) },
		} {
			mustEval(t, finish(fiveOps(x, y))) // compiles the kernels
			var result *array.Array
			var bytes int
			withThreads(2, func() {
				bytes = allocatedOn(dev, func() {
					result = finish(fiveOps(x, y))
					mustEval(t, result)
				})
			})
			// Even a Bool temporary would take n bytes.
			if extra := bytes - result.Size()*result.DType().Size(); extra >= n {
				t.Errorf("a chain on %d elements that feeds %s allocates %d bytes more than its result", n, name, extra)
			}
		}
	})
}

func TestChainOfAThousandOpsPeaksAtAFewArrays(t *testing.T) {
	needPools(t)
	const links, allowed = 500, 5
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		n := 1 << 18
		if emulated(dev) {
			n = 1 << 10
		}
		ones := vec(dev, slices.Repeat([]int64{1}, n)...)
		mustEval(t, ones)
		a := ones
		for range links {
			a = ops.Subtract(ops.Add(a, 3), ones)
		}
		if arrays := allocatedOn(dev, func() { mustEval(t, a) }) / (8 * n); arrays > allowed {
			t.Errorf("%d ops allocate the memory of %d arrays", 2*links, arrays)
		}
		checkSlice(t, a, slices.Repeat([]int64{1 + 2*links}, n)...)
	})
}

func TestSeriesPeaksAtAFewArrays(t *testing.T) {
	needPools(t)
	const terms, allowed = 60, 10
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		n := 1 << 18
		if emulated(dev) {
			n = 1 << 10
		}
		ones := vec(dev, slices.Repeat([]int64{1}, n)...)
		mustEval(t, ones)
		sum, term := ones, ones
		for range terms { // each term is deeper than the sum before it
			term = ops.Add(ops.Multiply(term, ones), 1)
			sum = ops.Add(sum, term)
		}
		if arrays := allocatedOn(dev, func() { mustEval(t, sum) }) / (8 * n); arrays > allowed {
			t.Errorf("%d terms allocate the memory of %d arrays", terms, arrays)
		}
		checkSlice(t, sum, slices.Repeat([]int64{(terms + 1) * (terms + 2) / 2}, n)...)
	})
}

func TestChainAddsNoLaunchOnAGPU(t *testing.T) {
	dev, probe := probed(t)
	s := source{newRand(t), dev}
	x := vec(dev, slices.Repeat([]float32{1}, 100)...)
	launches := func(build func() *array.Array) int {
		return probe.Count(testdevice.Launch, func() { mustEval(t, build()) })
	}
	if got := launches(func() *array.Array { return fiveOps(x, x) }); got != 1 {
		t.Errorf("a chain takes %d launches", got)
	}
	for _, k := range s.sinks(x.Shape()) {
		if k.name == "both sides of Filter" { // a chain that is read twice may be stored
			continue
		}
		mustEval(t, k.apply(x))
		stored, fused := launches(func() *array.Array { return k.apply(x) }), launches(func() *array.Array { return k.apply(fiveOps(x, x)) })
		if fused != stored {
			t.Errorf("%s takes %d launches for a chain, and %d for a stored array", k.name, fused, stored)
		}
	}
}
