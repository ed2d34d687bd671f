package gpu

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// kernels is what a self-test calls on both the CPU and the device.
type kernels interface {
	Compute(out backend.View, f *backend.Formula) error
	Scan(out, in backend.View, s backend.Scan) error
	Sort(out, in backend.View, s backend.Sorting) error
	SearchSorted(out, sorted, values, sorter *backend.View, side backend.Side, order dtype.Order) error
}

// selfTestTypes lists the types of the arrays that selfTestKernels computes, the first from random bits.
var selfTestTypes = []dtype.DType{dtype.Int64, dtype.Int64, dtype.Float32, dtype.Float32, dtype.Float32, dtype.Uint32, dtype.Int64}

// selfTestKernels uses 64-bit integers, floats, strides, offsets, shared memory, ballots, atomics and dependent
// launches.
func selfTestKernels(k kernels, v []backend.View) error {
	reversed := v[0]
	reversed.Offset, reversed.Strides = v[0].Size()-1, []int{-1}
	if err := k.Compute(v[1], backend.Single(backend.Term{Op: backend.Multiply, DType: dtype.Int64}, v[0], reversed)); err != nil {
		return err
	}
	if err := k.Compute(v[2], backend.Single(backend.Term{Kind: backend.ConvertTerm, DType: dtype.Float32}, v[1])); err != nil {
		return err
	}
	if err := k.Compute(v[3], backend.Single(backend.Term{Op: backend.Add, DType: dtype.Float32}, v[2])); err != nil {
		return err
	}
	if err := k.Scan(v[6], reversed, backend.Scan{Op: backend.Add}); err != nil {
		return err
	}
	if err := k.Sort(v[4], v[3], backend.Sorting{Order: dtype.Descending}); err != nil {
		return err
	}
	return k.SearchSorted(&v[5], &v[4], &v[0], nil, backend.Right, dtype.Descending)
}

// SelfTest runs a few kernels on the device and on the CPU, and returns an error unless they agree.
func (d *Device) SelfTest() error {
	layout := backend.RowMajor([]int{17*Threads + 1}) // too long for one block to sort
	var host []backend.View
	for _, t := range selfTestTypes {
		memory := mem.As[byte](make([]uint64, layout.Size()))[:layout.Size()*t.Size()]
		host = append(host, backend.View{Buffer: &backend.Buffer{Bytes: memory}, DType: t, Layout: layout})
	}
	_, _ = rand.NewChaCha8([32]byte{}).Read(host[0].Bytes()) // it cannot fail
	if err := selfTestKernels(new(cpu.Context), host); err != nil {
		return err
	}

	_, err := d.Run(func(g *Context) error { return g.selfTest(host) })
	if err != nil {
		return fmt.Errorf("the self-test of %v failed: %w", d, err)
	}
	return nil
}

func (g *Context) selfTest(want []backend.View) error {
	var got []backend.View
	for _, v := range want {
		v, err := g.scratchView(v.Spec())
		if err != nil {
			return err
		}
		got = append(got, v)
	}
	if err := g.device.Upload(Whole(got[0]), want[0].Bytes()); err != nil {
		return err
	}
	if err := selfTestKernels(g, got); err != nil {
		return err
	}
	for i, v := range got {
		result := make([]byte, v.Spec().Bytes())
		if err := g.device.Download(result, Whole(v)); err != nil {
			return err
		}
		if !bytes.Equal(result, want[i].Bytes()) {
			return fmt.Errorf("%w: result %d differs from the CPU's", backend.ErrDevice, i)
		}
	}
	return nil
}
