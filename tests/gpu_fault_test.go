package tests

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

// checkMentions checks an error that may come from any line.
func checkMentions(t *testing.T, err, sentinel error, mentions ...string) {
	t.Helper()
	if !errors.Is(err, sentinel) {
		t.Fatalf("got error %v, want %v", err, sentinel)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("error %q does not mention %q", err, text)
		}
	}
}

// thisLine returns the place of its call, as an error shows it.
func thisLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("(%s:%d)", file[strings.LastIndex(file, "/")+1:], line)
}

// A GPU goes on past a bad index, so later ops meet garbage, and may find fault with it too.
func TestTheFirstBadIndexIsTheOneReported(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		x := vec[int32](dev, 2, 0, 1)
		for name, use := range map[string]func(bad *array.Array) *array.Array{
			"as indices":     func(bad *array.Array) *array.Array { return ops.TakeAlongAxis(x, ops.Add(bad, 100), 0) },
			"as a sorter":    func(bad *array.Array) *array.Array { return ops.SearchSorted(x, x, ops.Left, ops.Sorter(bad)) },
			"sorted":         func(bad *array.Array) *array.Array { return ops.SearchSorted(ops.Sort(bad, 0), bad, ops.Left) },
			"on the CPU":     func(bad *array.Array) *array.Array { return array.Apply(tally{1}, bad.To(array.CPU)) },
			"through a view": func(bad *array.Array) *array.Array { return ops.Slice(bad, 0, 0, 1, 1) },
		} {
			for reading, read := range map[string]func(*array.Array) error{
				"Eval":    func(a *array.Array) error { return array.Eval(a) },
				"ToSlice": func(a *array.Array) error { _, err := tryFetch(a); return err },
			} {
				t.Run(name+" by "+reading, func(t *testing.T) {
					bad, line := ops.Take(x, vec[int8](dev, 0, -4, 1), 0), thisLine()
					result := use(bad)
					checkMentions(t, read(result), backend.ErrIndex, "Take: ", "index -4", "length 3", line)
					checkMentions(t, result.Err(), backend.ErrIndex, line)
					checkMentions(t, bad.Err(), backend.ErrIndex, line)
				})
			}
		}
		checkSlice[int32](t, x, 2, 0, 1)
	})
}

func TestNothingComputedFromABadIndexIsKept(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		bad := ops.Take(vec[int32](dev, 1, 2), vec(dev, 5), 0)
		near, good := ops.Negative(bad), ops.Take(vec[int32](dev, 1, 2), vec(dev, 1), 0)
		far, unplanned := ops.Add(near, good), ops.Abs(near)
		checkMentions(t, array.Eval(good, near, far), backend.ErrIndex)
		for _, a := range []*array.Array{near, far, unplanned} {
			_, err := array.RowMajorView(a)
			checkMentions(t, err, backend.ErrIndex, "index 5")
		}
		checkSlice[int32](t, good, 2)
	})
}

func TestBadIndexAmongManyGoodOnes(t *testing.T) {
	const links = 1500 // more than an evaluation lets pile up unchecked
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		dev.Trim()
		baseline := dev.Stats().Active
		for _, badLink := range []int{0, links - 1} {
			swap, a := vec[int8](dev, 1, 0), vec[int8](dev, 0, 1)
			for link := range links {
				if a = ops.Take(swap, a, 0); link == badLink {
					a = ops.Take(a, vec(dev, 0, 77), 0)
				}
			}
			checkMentions(t, array.Eval(a), backend.ErrIndex, "index 77")
		}
		if dev.Trim(); dev.Stats().Active > baseline {
			t.Errorf("%d bytes are active, and were %d", dev.Stats().Active, baseline)
		}
	})
}

// Each call that an evaluation makes to the driver fails in turn.
func TestDriverErrorsPassAndHarmNothing(t *testing.T) {
	s := source{newRand(t), array.CPU}
	x := s.values(i32, 600)
	graph := func(x *array.Array) *array.Array {
		order := ops.ArgSort(ops.Flip(x, 0), 0)
		return ops.Flip(ops.SearchSorted(ops.Take(ops.Flip(x, 0), order, 0), ops.Add(x, 1), ops.Left), 0)
	}
	want, wantX := fetch(t, graph(x), "on the CPU"), fetch(t, x, "the input")

	for call, sentinel := range map[testdevice.Call]error{
		testdevice.Allocate: backend.ErrDevice, testdevice.Upload: backend.ErrMemory,
		testdevice.Compile: backend.ErrDevice, testdevice.Launch: backend.ErrDevice, testdevice.Wait: backend.ErrMemory,
	} {
		t.Run(string(call), func(t *testing.T) {
			dev, probe := probed(t)
			for passed := 0; ; passed++ {
				if call == testdevice.Compile {
					dev, probe = probed(t)
				}
				input := x.To(dev)
				mustEval(t, input)
				dev.Trim()
				baseline, result := dev.Stats().Active, graph(input)

				probe.Fail(call, passed, fmt.Errorf("%w: injected", sentinel))
				_, err := tryFetch(result)
				if err == nil && passed > 0 {
					return
				}
				checkMentions(t, err, sentinel, "injected")
				if active := dev.Stats().Active; active != baseline {
					t.Errorf("after %d calls: %d bytes are active, and were %d", passed, active, baseline)
				}
				checkBits(t, result, want, "the result, after %d calls", passed)
				checkBits(t, input, wantX, "the input, after %d calls", passed)
			}
		})
	}
}

// Only data can spoil an array for good, whatever a driver's errors wrap.
func TestAnyDriverErrorIsADeviceError(t *testing.T) {
	plain := errors.New("unplugged")
	for _, call := range []testdevice.Call{testdevice.Allocate, testdevice.Upload, testdevice.Compile, testdevice.Launch} {
		dev, probe := probed(t)
		a := ops.Negative(vec[int32](dev, 1))
		probe.Fail(call, 0, plain)
		err := array.Eval(a)
		checkMentions(t, err, plain)
		checkMentions(t, err, backend.ErrDevice)
		checkSlice[int32](t, a, -1)
	}
}

// If queued work has failed, any array may hold garbage.
func TestFailedQueueIsNeverRead(t *testing.T) {
	dev, probe := probed(t)
	a := ops.Negative(vec[int32](dev, 1))
	mustEval(t, a)
	probe.Fail(testdevice.Wait, 0, errors.New("aborted"))
	for range 2 {
		_, err := array.ToSlice[int32](a)
		checkMentions(t, err, backend.ErrDevice, "aborted")
	}
	checkMentions(t, dev.Synchronize(), backend.ErrDevice, "aborted")
	if text := a.String(); !strings.Contains(text, "aborted") {
		t.Errorf("the array prints as %s", text)
	}
}

// withRoom leaves dev the given bytes beyond what is in use, until the test ends. It returns what is in use.
func withRoom(t *testing.T, dev *gpu.Device, bytes int) int {
	dev.Trim()
	stats := dev.Stats()
	dev.SetLimit(stats.Active + bytes)
	t.Cleanup(func() { dev.SetLimit(stats.Limit) })
	return stats.Active
}

func TestOutOfDeviceMemory(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		const n = 1 << 14
		x := ops.Arange(n, 0, -1, dtype.Int32).To(dev)
		mustEval(t, x)
		withRoom(t, dev, 6*n) // for an output and half of a sort's scratch

		sorted, line := ops.Sort(x, 0), thisLine()
		checkMentions(t, array.Eval(sorted), backend.ErrMemory, "Sort")
		checkRefused(t, array.Eval(ops.Add(ops.BroadcastTo(x, 16, n), 1)), backend.ErrMemory, "Add")
		checkMentions(t, array.Eval(ops.Arange(0, 8*n, 1, dtype.Int32).To(dev)), backend.ErrMemory, "To")
		checkSlice[int32](t, ops.Take(ops.Negative(x), 0, 0), -n)

		dev.SetLimit(dev.Stats().Limit + 4*4*n)
		checkBits(t, sorted, fetch(t, ops.Arange(1, n+1, 1, dtype.Int32), "Arange"), "the Sort at %s, given room", line)
	})
}

func TestSearchGoesWithoutAnIndexThatDoesNotFit(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		s := source{newRand(t), dev}
		host, values := s.sortedRows(i32, ascending, 1, 1<<17), s.values(i32, indexValues)
		sorted, placed := host.To(dev), values.To(dev)
		mustEval(t, sorted, placed)
		withRoom(t, dev, 4*indexValues)
		checkBits(t, ops.SearchSorted(sorted, placed, ops.Left), fetch(t, ops.SearchSorted(host, values, ops.Left), "on the CPU"), "search")
	})
}

func TestDeviceMemoryReturnsWithoutRelease(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		const n = 1 << 10
		rounds := scaled(400, 60)
		baseline := withRoom(t, dev, 100*4*n) // far less than the loop allocates

		state := ops.Zeros(dtype.Int32, n).To(dev)
		for round := range rounds {
			next := ops.Add(ops.Take(state, ops.ArgSort(state, 0), 0), 1)
			if round%3 == 0 {
				checkSlice(t, ops.Take(next, 0, 0), int32(round+1))
			}
			mustEval(t, next, ops.Flip(ops.Negative(next), 0))
			if stats := dev.Stats(); stats.Active+stats.Cached > stats.Limit {
				t.Fatalf("round %d has %+v", round, stats)
			}
			state = next
		}
		checkSlice(t, ops.Take(state, -1, 0), int32(rounds))

		dev.Trim()
		if stats := dev.Stats(); stats.Active > baseline || stats.Cached > baseline-stats.Active {
			t.Errorf("afterwards the device has %+v, and before it had %d bytes active", stats, baseline)
		}
	})
}

// Collections run while other goroutines have work queued on what they hold.
func TestManyGoroutinesInLittleMemory(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		const n = 300
		withRoom(t, dev, 256<<10)
		together(func(goroutine int) {
			state := ops.Arange(goroutine, goroutine+n, 1, dtype.Int32).To(dev)
			for round := range scaled(60, 20) {
				state = ops.Sort(ops.Add(ops.Flip(state, 0), 1), 0)
				if err := array.Eval(state); err != nil {
					t.Error(err)
					return
				}
				if got, err := array.Item[int32](ops.Take(state, 7, 0)); err != nil || int(got) != goroutine+round+8 {
					t.Errorf("round %d of goroutine %d gives %d, %v", round, goroutine, got, err)
					return
				}
			}
		})
	})
}

func TestGoroutinesShareAGrowingIndex(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		s := source{newRand(t), dev}
		host, values := s.sortedRows(i64, ascending, 1, 1<<18), s.values(i64, indexValues/8)
		sorted, want := host.To(dev), fetch(t, ops.SearchSorted(host, values, ops.Left), "on the CPU")
		mustEval(t, sorted)
		together(func(goroutine int) {
			for range scaled(6, 3) {
				got, err := tryFetch(ops.SearchSorted(sorted, values, ops.Left))
				if err != nil || want.diff(got) != "" {
					t.Errorf("error %v: %s", err, want.diff(got))
					return
				}
				if goroutine == 0 {
					dev.Trim() // frees each index that has been replaced
				}
			}
		})
	})
}
