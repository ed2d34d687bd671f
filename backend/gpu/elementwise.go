package gpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	computeKernel = builtIn("compute.cu")
	copyKernel    = builtIn("copy.cu")
	fillKernel    = builtIn("fill.cu")
	rampKernel    = builtIn("ramp.cu")
)

// bitsMode returns one mode for all the types of d's size, for a kernel that only moves them.
func bitsMode(d dtype.DType) int {
	return TypeMode([...]dtype.DType{1: dtype.Uint8, 2: dtype.Uint16, 4: dtype.Uint32, 8: dtype.Uint64, 16: dtype.Complex128}[d.Size()])
}

// Compute sets out, which may have any layout, to the elements of a formula.
func (g *Context) Compute(out backend.View, f *backend.Formula) error {
	if out.Size() == 0 {
		return nil
	}
	p := struct {
		n       int64
		out     Layout
		formula Formula
	}{n: int64(out.Size()), out: NewLayout(out.Layout)}
	call := Call{computeKernel, g.Blocks(out.Size()), []int{TypeMode(out.DType), flag(out.IsRowMajor())}, []Region{Whole(out)}}
	if err := g.Bind(&call, &p.formula, backend.View{DType: out.DType, Layout: backend.Layout{Shape: out.Shape}, Formula: f}); err != nil {
		return err
	}
	return Queue(g, call, &p)
}

// Copy stores the elements of in, in row-major order, as the elements of out, which may have any layout.
func (g *Context) Copy(out, in backend.View) error {
	if out.Size() == 0 {
		return nil
	}
	p := struct {
		n       int64
		out, in Layout
	}{int64(out.Size()), NewLayout(out.Layout), NewLayout(in.Layout)}
	return Queue(g, Call{copyKernel, g.Blocks(out.Size()), []int{bitsMode(out.DType)}, []Region{Whole(out), Whole(in)}}, &p)
}

// Fill sets every byte of a region.
func (g *Context) Fill(r Region, value byte) error {
	p := struct{ n, value int64 }{int64(r.Bytes), int64(value)}
	return Queue(g, Call{fillKernel, g.Blocks(r.Bytes), nil, []Region{r}}, &p)
}

// Ramp sets element i of the vector out to first + i*step, except that the last is last. Those are 0-d.
func (g *Context) Ramp(out, first, step, last backend.View) error {
	p := struct{ n int64 }{int64(out.Size())}
	buffers := []Region{RegionOf(out), RegionOf(first), RegionOf(step), RegionOf(last)}
	return Queue(g, Call{rampKernel, g.Blocks(out.Size()), []int{TypeMode(out.DType), TypeMode(first.DType)}, buffers}, &p)
}
