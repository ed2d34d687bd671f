package tests

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

var (
	graphsFlag     = flag.Int("graphs", 0, "how many random graphs of all ops to run on each device, if not a few")
	saveGraphsFlag = flag.String("save-graphs", "", "a folder in which to save the small random graphs, for python_ref")
)

// A recipe is a graph that can be built on any inputs of its types and shapes.
type recipe struct {
	inputs []operand
	steps  []recipeStep
	want   []tensor // each node after the inputs, computed alone from row-major arrays on the CPU
	makers []string // the op that gives each of want
}

type recipeStep struct {
	op   string
	seed uint64
}

func (s recipeStep) apply(nodes []*array.Array, read map[*array.Array]bool) []*array.Array {
	d := newDraw(s.seed, nodes, read)
	first := drawnOps[s.op](d)
	return append(d.more, first)
}

// build returns the nodes after the inputs, and the positions of those that no other reads.
func (c *recipe) build(inputs []*array.Array) (nodes []*array.Array, sinks []int) {
	nodes, read := slices.Clone(inputs), map[*array.Array]bool{}
	for _, step := range c.steps {
		nodes = append(nodes, step.apply(nodes, read)...)
	}
	nodes = nodes[len(inputs):]
	for i, a := range nodes {
		if !read[a] {
			sinks = append(sinks, i)
		}
	}
	return nodes, sinks
}

var drawnNames = slices.Sorted(maps.Keys(drawnOps))

// newRecipe draws steps until it has enough that are valid on s's device. Half are elementwise, so that they fuse.
func newRecipe(t *testing.T, s source, steps int, shape []int) *recipe {
	t.Helper()
	c := new(recipe)
	var host, placed []*array.Array
	for _, shape := range [][]int{shape, shape, shape[s.r.IntN(len(shape)+1):]} {
		et := oneOf(s.r, allTypes)
		n := 1 + logUniform(s.r, 8)
		choices := computable(s.r, s.dev, et, n)
		if limited(s.dev) && et.class == cplx { // whose imaginary parts may be subnormal
			choices = nil
		}
		for range 2 * n {
			choices = append(choices, et.fromInt(s.r.IntN(12)-3))
		}
		x := s.place(tensor{et, shape, drawFrom(s.r, choices, sizeOf(shape))})
		c.inputs, host, placed = append(c.inputs, x), append(host, x.on(array.CPU)), append(placed, x.a)
	}
	for len(c.steps) < steps {
		step := recipeStep{oneOf(s.r, []string{oneOf(s.r, drawnNames), oneOf(s.r, elementwiseOps).name}), s.r.Uint64()}
		results := step.apply(host, map[*array.Array]bool{})
		if slices.ContainsFunc(results, func(a *array.Array) bool { return a.Size() > 4*sizeOf(shape)+100 }) {
			continue
		}
		err := array.Eval(results...)
		if err == nil && limited(s.dev) {
			onDevice := step.apply(placed, map[*array.Array]bool{})
			if errors.Is(array.Eval(onDevice...), backend.ErrDType) { // it needs float64 arithmetic
				continue
			}
			placed = append(placed, onDevice...)
		}
		if err != nil {
			if !wrapsSentinel(err) || errors.Is(err, backend.ErrMemory) {
				t.Fatalf("%s after %v: %v", step.op, c, err)
			}
			continue
		}
		c.steps = append(c.steps, step)
		for _, a := range results {
			x := fetch(t, a, "%v", c)
			c.want, c.makers, host = append(c.want, x), append(c.makers, step.op), append(host, x.on(array.CPU))
		}
	}
	return c
}

func (c *recipe) String() string { return fmt.Sprint(c.inputs, " ", strings.Join(c.makers, ", ")) }

// check evaluates some arrays together, which stand for the nodes at the given positions.
func (c *recipe) check(t *testing.T, how string, arrays []*array.Array, positions []int) {
	t.Helper()
	if err := array.Eval(arrays...); err != nil {
		t.Fatalf("%s %v: %v", how, c, err)
	}
	for i, p := range positions {
		checkValues(t, arrays[i], c.want[p], "node %d, from %s, of %s %v", p, c.makers[p], how, c)
	}
}

func pick(nodes []*array.Array, positions []int) (picked []*array.Array) {
	for _, p := range positions {
		picked = append(picked, nodes[p])
	}
	return picked
}

// run computes the graph unfused, fused, and as an imported function, which it returns with its results.
func (c *recipe) run(t *testing.T, dev array.Device) (*export.Function, []*array.Array) {
	t.Helper()
	var specs []export.Input
	for i, x := range c.inputs {
		specs = append(specs, export.Input{Name: fmt.Sprint("x", i), DType: x.et.dt, Shape: x.shape})
	}
	inputs := func() (in []*array.Array) {
		for _, x := range c.inputs {
			a, _ := x.layout.place(dev, x.tensor)
			in = append(in, a)
		}
		return in
	}

	nodes, _ := c.build(inputs())
	every := make([]int, len(nodes))
	for i := range every {
		every[i] = i
	}
	c.check(t, "unfused", nodes, every)

	nodes, sinks := c.build(inputs())
	c.check(t, "fused", pick(nodes, sinks), sinks)

	f := imported(t, func(in []*array.Array) []*array.Array { return pick(c.build(in)) }, specs...)
	results, err := f.Call(inputs()...)
	if err != nil {
		t.Fatalf("imported %v: %v", c, err)
	}
	c.check(t, "imported", results, sinks)
	return f, results
}

// save writes f, and a function of nothing that gives its arguments and then its results.
func (c *recipe) save(t *testing.T, prefix string, f *export.Function, results []*array.Array) {
	t.Helper()
	var arrays []*array.Array
	for _, x := range c.inputs {
		arrays = append(arrays, x.a)
	}
	call := imported(t, func([]*array.Array) []*array.Array { return append(arrays, results...) })
	f = f.WithMetadata(map[string]string{"recipe": c.String()})
	if err := errors.Join(f.Save(prefix+".function"), call.Save(prefix+".call")); err != nil {
		t.Fatal(err)
	}
}

// To run more:
//
//	go test -timeout 0 ./tests -run RandomGraphsOfAllOps -args -graphs 5000 -seed 2
func TestRandomGraphsOfAllOps(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		graphs, steps := *graphsFlag, 12
		switch {
		case graphs > 0:
		case emulated(s.dev) && testing.Short():
			t.Skip("an emulator compiles kernels for nearly every step")
		case emulated(s.dev):
			graphs, steps = 1, 2
		default:
			graphs = scaled(150, 40)
		}
		for i := range graphs {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				s := source{newRand(t), s.dev}
				shape, large := randomShape(s.r, s.r.IntN(4)), i%8 == 7
				if large {
					shape = slices.Insert(randomShape(s.r, s.r.IntN(2)), 0, 100+logUniform(s.r, scaledOn(s.dev, 15, 11, 11)))
					s.r.Shuffle(len(shape), func(i, j int) { shape[i], shape[j] = shape[j], shape[i] })
				}
				c := newRecipe(t, s, steps, shape)
				f, results := c.run(t, s.dev)
				if *saveGraphsFlag != "" && s.dev == array.CPU && !large {
					c.save(t, filepath.Join(*saveGraphsFlag, fmt.Sprint(i)), f, results)
				}
			})
		}
	})
}

// Quantile finds its positions in float64, which a device may lack although the elements are of another type.
func TestImportedQuantileRunsOnEveryDevice(t *testing.T) {
	f := imported(t, func(in []*array.Array) []*array.Array {
		return []*array.Array{ops.Quantile(in[0], 0.25, 0, ops.Lower)}
	}, export.Input{Name: "x", DType: dtype.Int32, Shape: []int{5}})
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		out, err := f.Call(vec[int32](dev, 50, 10, 40, 20, 30))
		if err != nil {
			t.Fatal(err)
		}
		checkSlice[int32](t, out[0], 20)
	})
}
