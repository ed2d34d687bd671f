package tests

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/ordo/array"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

var loadFlag = flag.Duration("load", 0, "how long TestServiceUnderLoad runs, if not briefly")

// A service is what the callers of a server share.
type service struct {
	data     []int32      // a permutation
	x        *array.Array // data
	evens    *array.Array // 0, 2, 4, ..., which keeps its index
	index    *cpu.Index[int32]
	imported *export.Function          // the running sum of ranks among evens
	recent   [8]atomic.Pointer[answer] // not evaluated at first, and released while in use

	answered, cancelled, released atomic.Int64
}

// An answer is an Int64 array, and the elements that it must have.
type answer struct {
	name string
	a    *array.Array
	want []int64
}

func newService(t *testing.T, r *rand.Rand, n int) *service {
	t.Helper()
	s, evens := new(service), make([]int32, n)
	for i, v := range r.Perm(n) {
		s.data, evens[i] = append(s.data, int32(v)), int32(2*i)
	}
	s.x, s.evens, s.index = array.FromSlice(s.data), array.FromSlice(evens), cpu.NewIndex(evens)
	s.imported = imported(t, func(in []*array.Array) []*array.Array {
		return []*array.Array{ops.CumSum(ops.SearchSorted(s.evens, in[0], ops.Left), 0)}
	}, export.Input{Name: "x", DType: dtype.Int32, Shape: []int{export.Any}})
	for i := range s.recent {
		s.recent[i].Store(s.request(r, 1))
	}
	return s
}

// imported returns fn as another program would get it: traced, saved and loaded.
func imported(t *testing.T, fn func([]*array.Array) []*array.Array, inputs ...export.Input) *export.Function {
	t.Helper()
	path := filepath.Join(t.TempDir(), "function.safetensors")
	f, err := export.Trace(fn, inputs...)
	if err == nil {
		err = f.Save(path)
	}
	if err == nil {
		f, err = export.Load(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// request builds a random computation on n adjacent elements of the shared array.
func (s *service) request(r *rand.Rand, n int) *answer {
	start := r.IntN(len(s.data) - n + 1)
	x, data := ops.Slice(s.x, 0, start, start+n, 1), s.data[start:start+n]
	mapped := func(f func(v int64) int64) []int64 {
		want := make([]int64, n)
		for i, v := range data {
			want[i] = f(int64(v))
		}
		return want
	}
	same, rank := func(v int64) int64 { return v }, func(v int64) int64 { return (v + 1) / 2 }
	give := func(name string, a *array.Array, want ...int64) *answer {
		defer a.Release()
		return &answer{fmt.Sprintf("%s of %d elements", name, n), ops.AsType(a, dtype.Int64), want}
	}
	defer x.Release()

	var total int64
	running := func(v int64) int64 { total += rank(v); return total }
	switch r.IntN(8) {
	case 0:
		return give("a chain", ops.Abs(ops.Subtract(ops.Multiply(x, 3), 1000)), mapped(func(v int64) int64 { return max(3*v-1000, 1000-3*v) })...)
	case 1:
		return give("Sort", ops.Sort(x, 0), slices.Sorted(slices.Values(mapped(same)))...)
	case 2:
		return give("Sum", ops.Sum(ops.RightShift(ops.Add(x, 1), 1)), mapped(running)[n-1])
	case 3:
		top, _ := ops.TopK(x, 1, 0)
		return give("TopK", top, int64(slices.Max(data)))
	case 4:
		odd := slices.DeleteFunc(mapped(same), func(v int64) bool { return v%2 == 0 })
		return give("Filter", ops.Filter(x, ops.BitwiseAnd(x, 1)), odd...)
	case 5:
		return give("SearchSorted", ops.SearchSorted(s.evens, x, ops.Left), mapped(rank)...)
	case 6:
		ranks := make([]uint32, n)
		s.index.Search(ranks, data, cpu.Left)
		return give("Index.Search", array.Borrow(ranks), mapped(rank)...)
	}
	out, err := s.imported.Call(x)
	if err != nil {
		return give("Call", array.Fail(err))
	}
	return give("Call", out[0], mapped(running)...)
}

// serve makes one request, or takes up another caller's, and checks the answer.
func (s *service) serve(ctx context.Context, r *rand.Rand, maxLog int) error {
	slot := &s.recent[r.IntN(len(s.recent))]
	ans, shared := slot.Load(), r.IntN(3) == 0
	switch {
	case shared:
	case r.IntN(4) == 0:
		ans, shared = s.request(r, logUniform(r, sharedLog)), true
		slot.Swap(ans).a.Release()
	default:
		ans = s.request(r, logUniform(r, maxLog))
		defer ans.a.Release()
	}

	var err error
	if r.IntN(3) == 0 {
		brief := newCountdown(ctx, r.Int64N(8))
		defer brief.cancel()
		if err = array.EvalContext(brief, ans.a); errors.Is(err, context.Canceled) {
			s.cancelled.Add(1)
			err = nil
		}
	}
	runtime.Gosched() // so that others may release it, or start on it
	var got []int64
	if err == nil {
		got, err = array.ToSlice[int64](ans.a)
	}
	switch {
	case shared && errors.Is(err, array.ErrReleased):
		s.released.Add(1)
	case err != nil:
		return fmt.Errorf("%s: %w", ans.name, err)
	case !slices.Equal(got, ans.want):
		return fmt.Errorf("%s is wrong", ans.name)
	default:
		s.answered.Add(1)
	}
	return nil
}

// sharedLog bounds the answers that outlive a request, so that they are small beside a leak.
const sharedLog = 11

// newCountdown returns a context that ends once it has been asked more than some times.
func newCountdown(parent context.Context, polls int64) *countdown {
	c := new(countdown)
	c.Context, c.cancel = context.WithCancel(parent)
	c.left.Store(polls)
	return c
}

// liveHeap returns the bytes that are reachable once every sync.Pool is empty.
func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// To run it for longer:
//
//	go test -race -timeout 0 -v ./tests -run ServiceUnderLoad -args -load 10m
func TestServiceUnderLoad(t *testing.T) {
	const (
		callers, rounds = 64, 10
		heapSlack       = 1 << 20 // for the shared answers, and the runtime's own records
	)
	duration, maxLog := *loadFlag, scaled(19, 15)
	if duration == 0 {
		duration = scaled(800*time.Millisecond, 200*time.Millisecond)
	}
	r := newRand(t)
	s := newService(t, r, 1<<maxLog)
	for range 4 {
		mustEval(t, ops.SearchSorted(s.evens, s.x, ops.Left)) // the index grows to its full size
	}

	// A thread's helper may be on its way out as the next one starts.
	allowed := runtime.NumGoroutine() + callers + 4*runtime.GOMAXPROCS(0)
	heaps, peaks := make([]int, rounds), make([]int, callers)
	for round := range rounds {
		var wg sync.WaitGroup
		end := time.Now().Add(duration / rounds)
		for i := range callers {
			r := rand.New(rand.NewPCG(r.Uint64(), 0))
			wg.Go(func() {
				for more := true; more; more = time.Now().Before(end) && !t.Failed() {
					if err := s.serve(t.Context(), r, maxLog); err != nil {
						t.Error(err)
					}
					peaks[i] = max(peaks[i], runtime.NumGoroutine())
				}
			})
		}
		wg.Wait()
		heaps[round] = liveHeap()
	}

	t.Logf("%d answers, %d cancellations and %d uses after a release, on at most %d goroutines; live heap %d",
		s.answered.Load(), s.cancelled.Load(), s.released.Load(), slices.Max(peaks), heaps)
	if s.answered.Load() == 0 || s.cancelled.Load() == 0 {
		t.Error("the load lacks answers or cancellations")
	}
	if peak := slices.Max(peaks); peak > allowed {
		t.Errorf("%d callers make %d goroutines, want at most %d", callers, peak, allowed)
	}
	if grown := slices.Max(heaps) - heaps[0]; grown > heapSlack {
		t.Errorf("the live heap grows by %d bytes", grown)
	}
}
