package export_test

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
	"example.com/ordo/tests/testdevice"
)

func TestCallErrors(t *testing.T) {
	pairs := unary(func(x *array.Array) *array.Array { return ops.Reshape(x, -1, 2) })
	f := trace(t, pairs, export.Input{DType: dtype.Float32, Shape: []int{export.Any, 1}})
	for name, c := range map[string]struct {
		in   arrays
		want error
	}{
		"too few":    {nil, backend.ErrValue},
		"too many":   {arrays{floats(), floats()}, backend.ErrValue},
		"nil":        {arrays{nil}, backend.ErrValue},
		"failed":     {arrays{array.Fail(io.EOF)}, io.EOF},
		"type":       {arrays{ops.Zeros(dtype.Float64, 2, 1)}, backend.ErrDType},
		"rank":       {arrays{floats(1, 2)}, backend.ErrShape},
		"fixed axis": {arrays{ops.Zeros(dtype.Float32, 2, 2)}, backend.ErrShape},
		"a step":     {arrays{ops.Zeros(dtype.Float32, 3, 1)}, backend.ErrShape},
	} {
		if out, err := f.Call(c.in...); out != nil || !errors.Is(err, c.want) {
			t.Errorf("%s: Call gives %v, want %v", name, err, c.want)
		}
	}
}

func TestCallIsLazy(t *testing.T) {
	f := trace(t, unary(func(x *array.Array) *array.Array { return ops.Take(x, 5, 0) }), vector)
	if err := array.Eval(call(t, f, floats(1))...); !errors.Is(err, backend.ErrIndex) {
		t.Errorf("Eval gives %v", err)
	}
}

func TestNilAndZeroFunctions(t *testing.T) {
	for _, f := range []*export.Function{nil, {}} {
		_, callErr := f.Call()
		_, writeErr := f.WithMetadata(nil).WriteTo(io.Discard)
		if !errors.Is(callErr, backend.ErrValue) || !errors.Is(writeErr, backend.ErrValue) {
			t.Errorf("Call gives %v, and WriteTo %v", callErr, writeErr)
		}
		if len(f.Inputs())+len(f.Outputs())+len(f.Metadata())+len(f.Graph().Steps) != 0 {
			t.Error("the function is not empty")
		}
	}
}

func TestFunctionNeverChanges(t *testing.T) {
	shape, inputs := []int{-1, 1}, []export.Input{{DType: dtype.Float32, Shape: []int{export.Any}}}
	f := trace(t, func(in arrays) arrays { return arrays{floats(1), ops.Reshape(in[0], shape...)} }, inputs...)
	want := bytesOf(t, f)

	g := f.Graph()
	shape[1], inputs[0].Shape[0], f.Inputs()[0].Shape[0], g.Outputs[0], g.Steps[0].Inputs[0] = 7, 7, 7, 0, 1
	g.Constants[0].Release()
	call(t, f, floats())[0].Release()
	f.WithMetadata(map[string]string{"a": "b"})
	if got := bytesOf(t, f); !bytes.Equal(got, want) {
		t.Errorf("the file is\n%q, and was\n%q", got, want)
	}
}

func TestManyGoroutines(t *testing.T) {
	onEachDevice(t, func(t *testing.T, device array.Device) {
		f := reloaded(t, trace(t, bucket, vector))
		want := bytesOf(t, f)
		var group sync.WaitGroup
		for i := range 8 {
			group.Go(func() {
				for n := range 10 {
					x := scrambled(10*i + n)
					out, err := f.Call(x.To(device))
					checkSame(t, out, bucket(arrays{x}))
					var file bytes.Buffer
					if _, writeErr := f.WriteTo(&file); err != nil || writeErr != nil || !bytes.Equal(file.Bytes(), want) {
						t.Errorf("Call gives %v, and WriteTo %v and %q", err, writeErr, &file)
					}
				}
			})
		}
		group.Wait()
	})
}

// A search keeps its index as a memo of the sequence's view, so each call must see the same memos.
func TestConstantKeepsItsIndex(t *testing.T) {
	onEachDevice(t, func(t *testing.T, device array.Device) {
		for _, sequence := range (arrays{
			ops.Arange(0, 1000, 1, dtype.Float32), array.Borrow([]float32{1, 2, 3}), array.FromSlice([]complex64{1, 2}),
		}) {
			traced := trace(t, func(in arrays) arrays { return arrays{sequence, ops.SearchSorted(sequence, in[0], ops.Left)} }, vector)
			for _, f := range []*export.Function{traced, reloaded(t, traced)} {
				memo := func() *int {
					view, err := array.ViewOf(call(t, f, scrambled(5).To(device))[0])
					if err != nil {
						t.Fatal(err)
					}
					return backend.Memo[int](view, 0)
				}
				if first, second := memo(), memo(); first == nil || first != second {
					t.Errorf("two calls see the memos %p and %p of %v", first, second, sequence)
				}
			}
		}
	})
}

func TestConstantStaysOnItsGPU(t *testing.T) {
	device, probe := testdevice.NewProbe(emulated(t).(*gpu.Device).Driver())
	f, x := reloaded(t, trace(t, bucket, vector)), scrambled(100).To(device)
	if err := array.Eval(x); err != nil {
		t.Fatal(err)
	}
	var uploads [4]int
	for i := range uploads {
		uploads[i] = probe.Count(testdevice.Upload, func() {
			if err := array.Eval(call(t, f, x)...); err != nil {
				t.Fatal(err)
			}
		})
	}
	// The copy is lazy, and like any node is kept once a second evaluation needs it.
	if uploads[0] == 0 || uploads[2]+uploads[3] != 0 {
		t.Errorf("the calls make %v uploads, want none after the second", uploads)
	}
}

func TestDeepGraph(t *testing.T) {
	n := 1_000_000
	if testing.Short() {
		n = 10_000
	}
	f := reloaded(t, trace(t, chain(n), counter))
	checkSame(t, call(t, f, ops.Zeros(counter.DType)), arrays{array.Scalar(n)}) // a Scalar would be added up at once
}
