package gpu_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/tests/testdevice"
)

// largestFormula returns a formula at both limits, on inputs with every kind of access. Its 12 axes do not
// merge, so the strides of its inputs do not all fit in the parameters. Its terms overflow their type.
func largestFormula(shape []int) *backend.Formula {
	r, f := rand.New(rand.NewPCG(3, 4)), new(backend.Formula)
	for i := range backend.MaxInputs {
		v := backend.View{Buffer: &backend.Buffer{Bytes: make([]byte, 2*(backend.Size(shape)+i))}, DType: dtype.Int16}
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(v.Buffer.Bytes)
		switch {
		case i == 2:
			v.Layout = backend.RowMajor(shape)
		case i > 2:
			v.Layout = backend.RowMajor(shape).Permute(r.Perm(len(shape))).Flip(r.IntN(len(shape)))
		}
		v.Offset += i
		f.Inputs = append(f.Inputs, v)
	}
	add := func(t backend.Term, x, y, z uint8) uint8 {
		t.Args = [3]uint8{x, y, z}
		f.Terms = append(f.Terms, t)
		return uint8(backend.MaxInputs + len(f.Terms) - 1)
	}
	last := uint8(0)
	for i := uint8(0); i < backend.MaxInputs; i += 2 {
		sum := add(backend.Term{Op: backend.Add, DType: dtype.Int16}, last, i, i)
		less := add(backend.Term{Kind: backend.CompareTerm, Accept: dtype.Less, DType: dtype.Bool}, sum, i+1, i+1)
		least := add(backend.Term{Kind: backend.WhereTerm, DType: dtype.Int16}, less, sum, i+1)
		last = add(backend.Term{Op: backend.Subtract, DType: dtype.Int16}, least, last, last)
	}
	return f
}

// computeByTerms computes a formula on the CPU, one term at a time.
func computeByTerms(t *testing.T, f *backend.Formula, shape []int) backend.View {
	t.Helper()
	slots := slices.Clone(f.Inputs)
	for _, term := range f.Terms {
		out := backend.View{DType: term.DType, Layout: backend.RowMajor(shape)}
		out.Buffer = &backend.Buffer{Bytes: make([]byte, out.Spec().Bytes())}
		args := []backend.View{slots[term.Args[0]], slots[term.Args[1]], slots[term.Args[2]]}
		if term.Kind != backend.WhereTerm {
			args = args[:2]
		}
		if err := new(cpu.Context).Compute(out, backend.Single(term, args...)); err != nil {
			t.Fatal(err)
		}
		slots = append(slots, out)
	}
	return slots[len(slots)-1]
}

// upload returns a copy of v on a device.
func upload(t *testing.T, d *gpu.Device, v backend.View) backend.View {
	t.Helper()
	host := v.Buffer.Bytes
	memory, err := d.Allocate(len(host))
	if err == nil {
		d.Keep(memory)
		v.Buffer = &backend.Buffer{Allocation: memory}
		err = d.Upload(gpu.Whole(v), host)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestTheLargestFormula(t *testing.T) {
	shape := slices.Repeat([]int{2}, 12)
	want := computeByTerms(t, largestFormula(shape), shape)
	drivers := map[string]gpu.Driver{"run-time modes": testdevice.Emulator(t).Driver()}
	if !testing.Short() {
		drivers["compiled modes"] = compiledModes{testdevice.Emulator(t).Driver()}
	}
	for name, driver := range drivers {
		d, f := gpu.NewDevice(driver), largestFormula(shape)
		for i := 1; i < len(f.Inputs); i++ { // the first stays on the host
			f.Inputs[i] = upload(t, d, f.Inputs[i])
		}
		out := want
		out.Buffer = &backend.Buffer{Bytes: make([]byte, len(want.Bytes()))}
		got, out := out.Bytes(), upload(t, d, out)
		_, err := d.Run(func(g *gpu.Context) error { return g.Compute(out, f) })
		if err == nil {
			err = d.Download(got, gpu.Whole(out))
		}
		if same := bytes.Equal(got, want.Bytes()); err != nil || !same {
			t.Errorf("%s: error %v, and the results are the same: %v", name, err, same)
		}
	}
}
