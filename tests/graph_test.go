package tests

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/format/npy"
	"example.com/ordo/ops"
)

func TestDeepGraph(t *testing.T) {
	// Go's stacks grow, so only a low limit exposes a recursive walk.
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		depth := scaledOn(dev, 1000000, 20000, 5000)
		a := ops.Zeros(dtype.Int64).To(dev)
		for range depth {
			a = ops.Add(a, 1)
		}
		checkSlice(t, a, int64(depth))
		if got, want := a.String(), fmt.Sprintf("array(%d, dtype=int64)", depth); got != want {
			t.Errorf("got %s, want %s", got, want)
		}

		view, bad := vec(dev, 1, 2), ops.Take(vec(dev, 1, 2), 2, 0)
		for range scaled(10001, 5001) {
			view, bad = ops.Flip(view, 0), ops.Negative(bad)
		}
		checkSlice(t, view, 2, 1)
		if err := array.Eval(bad); !errors.Is(err, backend.ErrIndex) {
			t.Errorf("a chain on a bad index gives error %v", err)
		}
	})
}

// The graph has 62 nodes, and 2^62 paths.
func TestSharedNodesAreVisitedOnce(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		a := vec[int64](dev, 1)
		for range 62 {
			a = ops.Add(a, a)
		}
		checkSlice[int64](t, a, 1<<62)
	})
}

func raceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// needPools skips a test that counts on the reuse of host memory.
func needPools(t *testing.T) {
	t.Helper()
	if raceEnabled() {
		t.Skip("under the race detector, a sync.Pool drops items at random")
	}
}

func TestLongChainsReuseTemporaries(t *testing.T) {
	needPools(t)
	const links, allowed = 100, 8
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		n := 1 << 15
		if emulated(dev) {
			n = 1 << 10
		}
		ones := vec(dev, slices.Repeat([]int64{1}, n)...)
		for name, link := range map[string]func(a *array.Array) *array.Array{
			"plain":               func(a *array.Array) *array.Array { return ops.Add(a, 1) },
			"through views":       func(a *array.Array) *array.Array { return ops.Add(ops.Flip(a, 0), 1) },
			"branch on the left":  func(a *array.Array) *array.Array { return ops.Add(ops.Abs(ones), a) },
			"branch on the right": func(a *array.Array) *array.Array { return ops.Add(a, ops.Abs(ones)) },
			"diamonds":            func(a *array.Array) *array.Array { return ops.Maximum(ops.Negative(a), ops.Add(a, 1)) },
		} {
			a := ones
			for range links {
				a = link(a)
			}
			if arrays := allocatedOn(dev, func() { mustEval(t, a) }) / (8 * n); arrays > allowed {
				t.Errorf("%s: %d links allocate the memory of %d arrays", name, links, arrays)
			}
			checkSlice[int64](t, ops.Take(a, -1, 0), links+1)
		}
	})
}

// randomGraph returns the nodes of a graph of square arrays, in which each
// reads earlier ones, some through views.
func randomGraph(s source, size int) []operand {
	side := 1 + logUniform(s.r, 4)
	nodes := []operand{s.random(u32, side, side), s.random(u32, side, side)}
	for len(nodes) < size {
		x, y := oneOf(s.r, nodes[max(len(nodes)-4, 0):]), oneOf(s.r, nodes)
		var next operand
		switch s.r.IntN(6) {
		case 0:
			next.a, next.tensor = ops.Transpose(x.a), x.transpose([]int{1, 0})
		case 1:
			next.a, next.tensor = ops.Flip(x.a, 1), x.flip(1)
		case 2:
			next.a, next.tensor = ops.Reshape(ops.Reshape(x.a, -1), side, side), x.tensor
		case 3:
			next.a, next.tensor = ops.Sort(x.a, 0), x.sort(0, ascending)
		default:
			next.a = ops.Add(x.a, y.a)
			next.tensor = tabulate(u32, x.shape, func(index []int) elem {
				return elem{re: (x.at(index).re + y.at(index).re) & u32.mask()}
			})
		}
		nodes = append(nodes, next)
	}
	return nodes
}

// visit evaluates, prints and reads random nodes, and checks what it reads.
func visit(r *rand.Rand, nodes []operand) error {
	for range len(nodes) / 2 {
		i := r.IntN(len(nodes))
		a := nodes[i].a
		switch r.IntN(8) {
		case 0:
			if err := array.Eval(a, oneOf(r, nodes).a); err != nil {
				return err
			}
		case 1:
			if text := a.String(); !strings.HasSuffix(text, "dtype=uint32)") {
				return fmt.Errorf("node %d prints as %s", i, text)
			}
		case 2:
			a.Share().Release()
		case 3:
			a = ops.Add(a, 0)
		}
		got, err := tryFetch(a)
		if err != nil {
			return err
		}
		if diff := nodes[i].diff(got); diff != "" {
			return fmt.Errorf("node %d: %s", i, diff)
		}
	}
	return nil
}

func TestRandomGraphsInAnyOrder(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for range scaledOn(s.dev, 300, 100, 20) {
			if err := visit(s.r, randomGraph(s, 40)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// together calls f on eight goroutines that start at once, and waits for them.
func together(f func(goroutine int)) {
	withThreads(4, func() {
		var wg sync.WaitGroup
		start := make(chan struct{})
		for i := range 8 {
			wg.Go(func() {
				<-start
				f(i)
			})
		}
		close(start)
		wg.Wait()
	})
}

func TestRandomGraphsFromManyGoroutines(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		for range scaledOn(s.dev, 150, 30, 10) {
			nodes, seed := randomGraph(s, 60), s.r.Uint64()
			together(func(i int) {
				if err := visit(rand.New(rand.NewPCG(seed, uint64(i))), nodes); err != nil {
					t.Error(err)
				}
			})
		}
	})
}

func TestGoroutinesShareOneEvaluation(t *testing.T) {
	for range scaled(100, 10) {
		a, runs := counted()
		together(func(int) {
			if err := array.Eval(a); err != nil {
				t.Error(err)
			}
		})
		checkRuns(t, runs, 1)
	}
}

func TestGoroutinesEvaluatePrintAndSaveOneCumSum(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		const n = 3000
		want, dir := make([]int64, n), t.TempDir()
		for i := range want {
			want[i] = int64(i * (i + 1) / 2)
		}
		wantText := array.FromSlice(want).String()
		for range scaled(10, 2) {
			sums := ops.CumSum(ops.Arange(0, n, 1, dtype.Int32).To(dev), 0)
			together(func(i int) {
				path := filepath.Join(dir, fmt.Sprint(i, ".npy"))
				for step := range 3 {
					var err error
					switch (i + step) % 3 {
					case 0:
						err = array.Eval(sums)
					case 1:
						if got := sums.String(); got != wantText {
							err = fmt.Errorf("got %s, want %s", got, wantText)
						}
					default:
						err = npy.Save(path, sums)
					}
					if err != nil {
						t.Error(err)
					}
				}
			})
			for i := range 8 {
				saved, err := npy.Load(filepath.Join(dir, fmt.Sprint(i, ".npy")))
				if err != nil {
					t.Fatal(err)
				}
				checkSlice(t, saved, want...)
			}
		}
	})
}

func TestGoroutinesShareOneError(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for range scaled(100, 10) {
			bad := ops.Negative(ops.Take(vec(dev, 1, 2), 2, 0))
			together(func(i int) {
				if err := array.Eval(ops.Add(bad, i)); !errors.Is(err, backend.ErrIndex) {
					t.Errorf("Eval gives error %v", err)
				}
			})
		}
	})
}

func TestReleaseRacesWithReaders(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for round := range scaled(100, 10) {
			a := ops.Negative(vec[int32](dev, 1, 2))
			together(func(i int) {
				if i == round%8 {
					a.Release()
				}
				got, err := array.ToSlice[int32](ops.Add(a, 1))
				if !errors.Is(err, array.ErrReleased) && !slices.Equal(got, []int32{0, -1}) {
					t.Errorf("ToSlice = %v, %v", got, err)
				}
			})
		}
	})
}

// The point of this one is to be run under the race detector.
func TestKeepingRacesWithReading(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for range scaledOn(dev, 1000, 300, 150) {
			x := ops.Add(ops.Add(vec[int32](dev, 1, 1), 1), 1)
			together(func(i int) {
				y := []*array.Array{x, ops.Flip(x, 0), x.To(array.CPU), x}[i%4]
				if i%4 == 3 {
					mustEval(t, x)
				}
				checkSlice[int32](t, y, 3, 3)
			})
		}
	})
}

func TestReadingEachStepOfALoopTakesNoMoreMemoryAsItGoes(t *testing.T) {
	needPools(t)
	x := array.Scalar[int64](0)
	step := func() {
		x = ops.Add(x, 1)
		if _, err := array.Item[int64](x); err != nil {
			t.Fatal(err)
		}
	}
	for range 5000 {
		step()
	}
	runtime.GC()
	runtime.GC() // which empties every pool
	if bytes := allocatedBy(step); bytes > 64<<10 {
		t.Errorf("one more step allocates %d bytes", bytes)
	}
}

func TestRefusedAllocationNamesItsOp(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("no size is sure to be refused")
	}
	checkFailsWhenRead(t, ops.Slice(ops.Add(ops.Zeros(dtype.Int8, math.MaxInt>>18), 1), 0, 0, 1, 1), backend.ErrMemory, "Add")
}
