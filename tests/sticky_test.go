package tests

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
	"example.com/ordo/primitive"
)

// everyUse returns the result of every op with a in each of its array arguments.
// The others are good, which is an Int32 vector of one zero.
func everyUse(a, good *array.Array, dev array.Device) map[string]*array.Array {
	uses := map[string]*array.Array{
		"To":                     a.To(dev),
		"Share":                  a.Share(),
		"Apply":                  array.Apply(primitive.Flip{}, a),
		"AsType":                 ops.AsType(a, dtype.Int32),
		"Full":                   ops.Full(a, dtype.Int32, 1),
		"Reshape":                ops.Reshape(a, 1),
		"Transpose":              ops.Transpose(a),
		"Slice":                  ops.Slice(a, 0, 0, 1, 1),
		"Flip":                   ops.Flip(a, 0),
		"BroadcastTo":            ops.BroadcastTo(a, 1),
		"ExpandDims":             ops.ExpandDims(a, 0),
		"Squeeze":                ops.Squeeze(a),
		"Concatenate of one":     ops.Concatenate([]*array.Array{a}, 0),
		"Concatenate":            ops.Concatenate([]*array.Array{good, a}, 0),
		"Stack":                  ops.Stack([]*array.Array{good, a}, 0),
		"Take source":            ops.Take(a, good, 0),
		"Take indices":           ops.Take(good, a, 0),
		"TakeAlongAxis source":   ops.TakeAlongAxis(a, good, 0),
		"TakeAlongAxis indices":  ops.TakeAlongAxis(good, a, 0),
		"Sort":                   ops.Sort(a, 0),
		"ArgSort":                ops.ArgSort(a, 0),
		"IsSorted":               ops.IsSorted(a, 0),
		"SearchSorted sequence":  ops.SearchSorted(a, 1, ops.Left),
		"SearchSorted values":    ops.SearchSorted(good, a, ops.Left),
		"SearchSorted sorter":    ops.SearchSorted(good, 1, ops.Left, ops.Sorter(a)),
		"Add of a scalar":        ops.Add(a, 1.5),
		"Less than a scalar":     ops.Less(a, 1.5),
		"Clip without bounds":    ops.Clip(a, nil, nil),
		"Take with Clamp":        ops.Take(a, good, 0, ops.Clamp),
		"Take with Fill":         ops.Take(good, a, 0, ops.Fill(1)),
		"Take fill":              ops.Take(good, good, 0, ops.Fill(ops.Squeeze(a))),
		"LexSort first key":      ops.LexSort([]*array.Array{a, good}, 0),
		"LexSort last key":       ops.LexSort([]*array.Array{good, a}, 0),
		"Partition":              ops.Partition(a, 0, 0),
		"ArgPartition":           ops.ArgPartition(a, 0, 0),
		"PartialSort":            ops.PartialSort(a, 0, 1, 0),
		"ArgPartialSort":         ops.ArgPartialSort(a, 0, 1, 0),
		"Nth source":             ops.Nth(a, good, 0),
		"Nth ranks":              ops.Nth(good, a, 0),
		"Sum's Init":             ops.Sum(good, ops.KeepDims, ops.Init(a)),
		"Any's Init":             ops.Any(good, ops.KeepDims, ops.Init(a)),
		"CumMax's Init":          ops.CumMax(ops.Reshape(good, 1, 1), 0, ops.Init(a)),
		"Reduce":                 ops.Reduce(a, addPairs),
		"Reduce's Init":          ops.Reduce(good, addPairs, ops.KeepDims, ops.Init(a)),
		"Reduce's operator":      ops.Reduce(good, func(x, _ *array.Array) *array.Array { return ops.Add(x, a) }, ops.Init(1)),
		"Scan":                   ops.Scan(a, addPairs, 0),
		"Scan's Init":            ops.Scan(ops.Reshape(good, 1, 1), addPairs, 0, ops.Init(a)),
		"NonZero":                ops.NonZero(a, ops.Size(1)),
		"ArgWhere":               ops.ArgWhere(a, ops.Size(1)),
		"Filter source":          ops.Filter(a, good, ops.Size(1)),
		"Filter mask":            ops.Filter(good, a, ops.Size(1)),
		"Filter mask on an axis": ops.Filter(good, a, ops.Size(1), ops.Axis(0)),
		"Filter fill":            ops.Filter(good, good, ops.Size(1), ops.Fill(ops.Squeeze(a))),
	}
	uses["TopK values"], uses["TopK indices"] = ops.TopK(a, 1, 0)
	uses["MinWithIndex values"], uses["MinWithIndex indices"] = ops.MinWithIndex(a)
	uses["MaxWithIndex values"], uses["MaxWithIndex indices"] = ops.MaxWithIndex(a)
	for name, fold := range foldsByName {
		uses[name] = fold(a)
	}
	if limited(dev) { // where integers have no mean
		uses["Mean"] = ops.Mean(ops.AsType(a, dtype.Float32))
	}
	for name, scan := range scansByName {
		uses[name] = scan(a, 0)
	}
	for _, op := range scatterOps {
		uses[op.name+" target"] = op.apply(a, good, good, 0)
		uses[op.name+" indices"] = op.apply(good, a, good, 0)
		uses[op.name+" updates"] = op.apply(good, good, a, 0)
	}
	for _, op := range elementwiseOps {
		for i := range op.arity {
			in := []*array.Array{good, good, good}
			in[i] = a
			uses[fmt.Sprint(op.name, " operand ", i)] = op.apply(in)
		}
	}
	return uses
}

// everyReading returns the error from each way to read a, a vector of one Int32.
func everyReading(a *array.Array) map[string]error {
	_, sliceErr := array.ToSlice[int32](a)
	_, itemErr := array.Item[int32](a)
	return map[string]error{
		"ToSlice": sliceErr,
		"Item":    itemErr,
		"CopyTo":  array.CopyTo(make([]int32, 1), a),
		"Eval":    array.Eval(array.Scalar(1), a),
		"Err":     a.Err(),
	}
}

func TestErrorsAreSticky(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		good := vec[int32](dev, 0)
		for name, newBad := range map[string]func() *array.Array{
			"bad shape": func() *array.Array { return ops.Reshape(good, 7) },
			"bad index": func() *array.Array { return ops.Take(good, vec(dev, 7), 0) },
		} {
			// Some uses come before the error can be known, and some after.
			bad := newBad()
			early, readings := everyUse(bad, good, dev), everyReading(newBad())
			want := array.Eval(bad)
			if want == nil {
				t.Fatalf("%s is no error", name)
			}
			for use, a := range early {
				readings["early "+use] = array.Eval(a)
			}
			for use, a := range everyUse(bad, good, dev) {
				readings["late "+use] = a.Err()
			}
			for reading, err := range readings {
				if err == nil || err.Error() != want.Error() {
					t.Errorf("%s gives error %v, want %v", reading, err, want)
				}
			}
			if got := bad.String(); got != want.Error() {
				t.Errorf("String gives %q, want %q", got, want)
			}
		}
	})
}

// Without Size these ops evaluate their mask, and so meet its error when they are called.
func TestSelectionPassesOnTheErrorOfItsMask(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		good := vec[int32](dev, 0)
		for name, use := range map[string]func(mask *array.Array) *array.Array{
			"NonZero":  func(mask *array.Array) *array.Array { return ops.NonZero(mask) },
			"ArgWhere": func(mask *array.Array) *array.Array { return ops.ArgWhere(mask) },
			"Filter":   func(mask *array.Array) *array.Array { return ops.Filter(good, mask) },
		} {
			for _, bad := range []*array.Array{nil, ops.Reshape(good, 7), ops.Take(good, vec(dev, 7), 0)} {
				if err, want := use(bad).Err(), array.Eval(bad); err == nil || !errors.Is(err, errors.Unwrap(want)) {
					t.Errorf("%s gives error %v, want %v", name, err, want)
				}
			}
		}
	})
}

func TestUnusableArrays(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		released := vec[int32](dev, 0)
		released.Release()
		for _, c := range []struct {
			name string
			a    *array.Array
			want error
		}{
			{"nil", nil, backend.ErrValue},
			{"zero", new(array.Array), backend.ErrValue},
			{"failed with nil", array.Fail(nil), backend.ErrValue},
			{"released", released, array.ErrReleased},
		} {
			c.a.Release()
			errs := everyReading(c.a)
			for use, a := range everyUse(c.a, vec[int32](dev, 0), dev) {
				errs[use] = a.Err()
			}
			for use, err := range errs {
				if !errors.Is(err, c.want) {
					t.Errorf("%s of a %s array gives error %v, want %v", use, c.name, err, c.want)
				}
			}
		}
	})
}

func TestFailWithANilErrorPointer(t *testing.T) {
	if p := panicOf(func() {
		if err := array.Fail((*array.Error)(nil)).Err(); !errors.Is(err, backend.ErrValue) {
			t.Errorf("got error %v", err)
		}
	}); p != nil {
		t.Errorf("panic: %v", p)
	}
}

func TestFailedArraysHaveNoShape(t *testing.T) {
	for _, a := range []*array.Array{nil, {}, ops.Zeros(dtype.Int8, -1)} {
		if a.Shape() != nil || a.Size() != 0 || a.DType() != 0 {
			t.Errorf("%v has shape %v, size %d and dtype %v", a, a.Shape(), a.Size(), a.DType())
		}
	}
}

func TestBadDataHarmsOnlyItsDependents(t *testing.T) {
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		shared := ops.Add(vec[int32](dev, 1, 2), 1)
		bad := ops.Take(shared, 2, 0)
		before, dependent, after := ops.Negative(shared), ops.Add(bad, shared), ops.Multiply(shared, 2)
		if err := dependent.Err(); err != nil {
			t.Fatalf("error before any evaluation: %v", err)
		}
		if err := array.Eval(before, dependent, after); !errors.Is(err, backend.ErrIndex) {
			t.Fatalf("Eval gives error %v", err)
		}
		if !errors.Is(bad.Err(), backend.ErrIndex) || !errors.Is(dependent.Err(), backend.ErrIndex) {
			t.Errorf("after Eval, the errors are %v and %v", bad.Err(), dependent.Err())
		}
		checkSlice[int32](t, before, -2, -3)
		checkSlice[int32](t, after, 4, 6)
		checkSlice[int32](t, shared, 2, 3)
	})
}

// Random arguments, most of them wrong, give an array that can be read or an
// error with a sentinel.
func TestRandomArgumentsNeverPanic(t *testing.T) {
	withSource(t, func(t *testing.T, s source) {
		n := func() int { return oneOf(s.r, []int{0, 0, 1, 1, 2, 3, -1, -1, -2, math.MaxInt, math.MinInt}) }
		ns := func() []int { return []int{n(), n(), n()}[s.r.IntN(4):] }
		dt := func() dtype.DType { return dtype.DType(s.r.IntN(17)) }
		a := func() *array.Array { return s.random(oneOf(s.r, allTypes), randomShape(s.r, s.r.IntN(4))...).a }
		scalar := func() any {
			et := oneOf(s.r, allTypes)
			return oneOf(s.r, []any{et.scalar(oneOf(s.r, edges(et))), n(), nil})
		}
		either := func() any { return oneOf(s.r, []any{a(), scalar()}) }
		opts := func() []ops.Option {
			return someOf(s.r, s.r.IntN(3), []ops.Option{
				ops.Axis(ns()...), ops.Axis(n()), ops.KeepDims, ops.Init(scalar()), ops.Exclusive, ops.Reverse,
				ops.Size(n()), ops.Fill(scalar()), ops.Clamp, ops.Descending,
			})
		}
		folds, scans := slices.Sorted(maps.Keys(foldsByName)), slices.Sorted(maps.Keys(scansByName))
		calls := []func() *array.Array{
			func() *array.Array { return ops.Full(either(), dt(), ns()...) },
			func() *array.Array { return ops.Arange(scalar(), scalar(), scalar(), dt()) },
			func() *array.Array { return ops.Linspace(float64(n()), 1/float64(n()), n(), dt()) },
			func() *array.Array { return ops.AsType(either(), dt()) },
			func() *array.Array { return ops.Reshape(a(), ns()...) },
			func() *array.Array { return ops.Transpose(a(), ns()...) },
			func() *array.Array { return ops.BroadcastTo(a(), ns()...) },
			func() *array.Array { return ops.Squeeze(a(), ns()...) },
			func() *array.Array { return ops.Slice(a(), n(), n(), n(), n()) },
			func() *array.Array { return ops.Concatenate([]*array.Array{a(), a()}, n()) },
			func() *array.Array { return ops.Stack([]*array.Array{a(), a()}, n()) },
			func() *array.Array { return ops.Take(a(), either(), n()) },
			func() *array.Array { return ops.TakeAlongAxis(a(), a(), n()) },
			func() *array.Array { return ops.SearchSorted(a(), either(), backend.Side(n())) },
			func() *array.Array { x := a(); return ops.SearchSorted(x, either(), ops.Left, ops.Sorter(x)) },
			func() *array.Array { return ops.Where(either(), either(), either()) },
			func() *array.Array { return ops.Clip(either(), either(), either()) },
			func() *array.Array { return ops.Divide(either(), either()) },
			func() *array.Array { return ops.LeftShift(either(), either()) },
			func() *array.Array { return ops.Less(either(), either()) },
			func() *array.Array { return ops.Take(a(), either(), n(), opts()...) },
			func() *array.Array { return ops.LexSort([]*array.Array{a(), a()}, n(), opts()...) },
			func() *array.Array { return ops.Partition(a(), n(), n(), opts()...) },
			func() *array.Array { return ops.ArgPartialSort(a(), n(), n(), n(), opts()...) },
			func() *array.Array { return firstOfTwo(ops.TopK(a(), n(), n())) },
			func() *array.Array { return ops.Nth(a(), either(), n(), opts()...) },
			func() *array.Array { return foldsByName[oneOf(s.r, folds)](a(), opts()...) },
			func() *array.Array { return ops.Sum(a(), ops.Axis(ns()...), ops.Init(either())) },
			func() *array.Array { return scansByName[oneOf(s.r, scans)](a(), n(), opts()...) },
			func() *array.Array { return ops.Reduce(a(), addPairs, opts()...) },
			func() *array.Array { return ops.Scan(a(), addPairs, n(), opts()...) },
			func() *array.Array { return ops.ArgWhere(a(), opts()...) },
			func() *array.Array { return ops.Filter(a(), a(), opts()...) },
			func() *array.Array { return oneOf(s.r, scatterOps).apply(a(), either(), either(), n()) },
		}
		for range scaled(20000, 1000) {
			result := oneOf(s.r, calls)()
			if result.Size() > 1<<12 {
				continue
			}
			if _, err := tryFetch(result); err != nil && !wrapsSentinel(err) {
				t.Fatalf("error %q wraps no sentinel", err)
			}
		}
	})
}

func wrapsSentinel(err error) bool {
	return errors.Is(err, backend.ErrShape) || errors.Is(err, backend.ErrDType) ||
		errors.Is(err, backend.ErrValue) || errors.Is(err, backend.ErrIndex)
}
