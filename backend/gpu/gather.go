package gpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	gatherKernel       = builtIn("gather.cu")
	checkIndicesKernel = builtIn("check_indices.cu")
)

// Gather looks up elements along an axis of the given length and stride.
func (g *Context) Gather(out, starts, indices backend.View, l backend.Lookup) (err error) {
	fill, fault := absent(out), absent(out)
	switch {
	case l.Bounds == backend.Checked && out.Size() == 0:
		return g.checkIndices(indices, -l.Length, l.Length, "index")
	case l.Bounds == backend.Checked:
		fault, err = g.indexFault(indices.DType, l.Length, "index")
	case l.Bounds == backend.Filled:
		fill = RegionOf(*l.Fill)
	}
	if err != nil || out.Size() == 0 {
		return err
	}
	p := struct {
		n, length, stride int64
		starts, indices   Layout
	}{int64(out.Size()), int64(l.Length), int64(l.Stride), NewLayout(starts.BroadcastTo(out.Shape)), NewLayout(indices.BroadcastTo(out.Shape))}
	modes := []int{bitsMode(out.DType), TypeMode(indices.DType), flag(l.Bounds == backend.Clamped), flag(l.Bounds == backend.Filled)}
	buffers := []Region{RegionOf(out), Whole(starts), Whole(indices), fill, fault}
	return Queue(g, Call{gatherKernel, g.Blocks(out.Size()), modes, buffers}, &p)
}

// absent returns an empty region of v's memory, for a buffer that a kernel's modes leave unused.
func absent(v backend.View) Region { return Region{Memory: Whole(v).Memory} }

// Require fails with problem's error unless the 0-d Bool ok is true.
func (g *Context) Require(ok backend.View, problem func() error) error {
	fault, err := g.Fault(func(uint64) error { return problem() })
	if err != nil {
		return err
	}
	ok.DType = dtype.Int8
	return g.checkRange(ok, 1, 2, fault)
}

// checkIndices reports any element of v that is outside [least, length).
func (g *Context) checkIndices(v backend.View, least, length int, what string) error {
	if v.Size() == 0 {
		return nil
	}
	fault, err := g.indexFault(v.DType, length, what)
	if err != nil {
		return err
	}
	return g.checkRange(v, least, length, fault)
}

// checkRange is checkIndices with a given fault. Least applies only to a signed type.
func (g *Context) checkRange(v backend.View, least, length int, fault Region) error {
	p := struct {
		n, least, length int64
		indices          Layout
	}{int64(v.Size()), int64(least), int64(length), NewLayout(v.Layout)}
	return Queue(g, Call{checkIndicesKernel, g.Blocks(v.Size()), []int{TypeMode(v.DType)}, []Region{Whole(v), fault}}, &p)
}

func (g *Context) indexFault(d dtype.DType, length int, what string) (Region, error) {
	return g.Fault(func(index uint64) error { return backend.BadIndex(what, dtype.ValueOf(index).Convert(d), length) })
}
