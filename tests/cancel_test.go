package tests

import (
	"context"
	"errors"
	"math"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// pollsOf evaluates a under a context that ends after some polls, and returns how many there are in all.
func pollsOf(t *testing.T, a *array.Array, allowed int64) (int64, error) {
	ctx := newCountdown(t.Context(), allowed)
	defer ctx.cancel()
	err := array.EvalContext(ctx, a)
	return allowed - ctx.left.Load(), err
}

// A kernel must ask often whether to stop, and stop when it is told to.
func TestLongKernelsStopWhenCancelled(t *testing.T) {
	const (
		elementsPerPoll = 1 << 20 // the most that a kernel may average
		latePolls       = 16      // the most that all its threads may make once the context has ended
	)
	r, n := newRand(t), scaled(1<<22, 1<<21)
	data := make([]uint32, n)
	for i := range data {
		data[i] = r.Uint32N(uint32(n))
	}
	indices := array.Borrow(data)
	x, bytes := ops.AsType(indices, dtype.Float32), ops.AsType(indices, dtype.Uint8)
	sorted, mask := ops.Arange(0, n, 1, dtype.Float32), ops.Less(bytes, 128)
	mustEval(t, x, bytes, sorted, mask)

	type A = *array.Array
	head := func(a A, n int) A { return ops.Slice(a, 0, 0, n, 1) }
	for name, build := range map[string]func(n int) A{
		"chain":               func(n int) A { return ops.Sqrt(ops.Add(ops.Multiply(head(x, n), 2), 1)) },
		"copy":                func(n int) A { return ops.Reshape(ops.Transpose(ops.Reshape(head(x, n), 4, -1)), -1) },
		"Sort":                func(n int) A { return ops.Sort(head(x, n), 0) },
		"Sort of bytes":       func(n int) A { return ops.Sort(head(bytes, n), 0) },
		"Sort of rows":        func(n int) A { return ops.Sort(ops.Reshape(head(x, n), -1, 16), 1) },
		"Sort of sorted":      func(n int) A { return ops.Sort(head(sorted, n), 0) },
		"ArgSort":             func(n int) A { return ops.ArgSort(head(x, n), 0) },
		"IsSorted":            func(n int) A { return ops.IsSorted(head(sorted, n), 0) },
		"Partition":           func(n int) A { return ops.Partition(head(x, n), n/2, 0) },
		"Nth":                 func(n int) A { return ops.Nth(head(x, n), n/2, 0) },
		"TopK":                func(n int) A { top, _ := ops.TopK(head(x, n), 10, 0); return top },
		"SearchSorted":        func(n int) A { return ops.SearchSorted(head(sorted, 100), head(x, n), ops.Left) },
		"Sum":                 func(n int) A { return ops.Sum(head(x, n)) },
		"Sum of columns":      func(n int) A { return ops.Sum(ops.Reshape(head(x, n), -1, 16), ops.Axis(0)) },
		"Sum of many columns": func(n int) A { return ops.Sum(ops.Reshape(head(x, n), -1, min(n, 1024)), ops.Axis(0)) },
		"ArgSort of sorted":   func(n int) A { return ops.ArgSort(head(sorted, n), 0) },
		"ArgMax":              func(n int) A { return ops.ArgMax(head(x, n)) },
		"CumSum":              func(n int) A { return ops.CumSum(head(x, n), 0) },
		"CumMax":              func(n int) A { return ops.CumMax(head(x, n), 0) },
		"CumSum of columns":   func(n int) A { return ops.CumSum(ops.Reshape(head(x, n), -1, 16), 0) },
		"NonZero":             func(n int) A { return ops.NonZero(head(mask, n), ops.Size(n)) },
		"Filter":              func(n int) A { return ops.Filter(head(x, n), head(mask, n), ops.Size(n)) },
		"Scatter":             func(n int) A { return ops.Scatter(head(x, 256), head(bytes, n), head(x, n), 0) },
		"ScatterAdd":          func(n int) A { return ops.ScatterAdd(head(x, 256), head(bytes, n), head(x, n), 0) },
		"Take":                func(n int) A { return ops.Take(x, head(indices, n), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			threads := oneOf(newRand(t), threadCounts)
			withThreads(threads, func() {
				overhead, shortErr := pollsOf(t, build(16), math.MaxInt64)
				polls, longErr := pollsOf(t, build(n), math.MaxInt64)
				if err := errors.Join(shortErr, longErr); err != nil {
					t.Fatal(err)
				}
				if polls -= overhead; polls < int64(n/elementsPerPoll-1) {
					t.Fatalf("%d threads poll %d times in %d elements", threads, polls, n)
				}
				allowed := (overhead + polls) / 2
				made, err := pollsOf(t, build(n), allowed)
				if !errors.Is(err, context.Canceled) || made > allowed+latePolls {
					t.Errorf("%d threads, cancelled at poll %d, stop at poll %d with error %v", threads, allowed, made, err)
				}
			})
		})
	}
}
