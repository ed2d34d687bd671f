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
func (g *Context) Gather(out, starts, indices backend.View, l backend.Lookup) error {
	length, stride := l.Length, l.Stride
	if out.Size() == 0 {
		return g.checkIndices(indices, -length, length, "index")
	}
	fault, err := g.indexFault(indices.DType, length, "index")
	if err != nil {
		return err
	}
	p := struct {
		n, length, stride int64
		starts, indices   Layout
	}{int64(out.Size()), int64(length), int64(stride), NewLayout(starts.BroadcastTo(out.Shape)), NewLayout(indices.BroadcastTo(out.Shape))}
	buffers := []Region{RegionOf(out), Whole(starts), Whole(indices), fault}
	return Queue(g, Call{gatherKernel, g.Blocks(out.Size()), []int{bitsMode(out.DType), TypeMode(indices.DType)}, buffers}, &p)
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
	p := struct {
		n, least, length int64
		indices          Layout
	}{int64(v.Size()), int64(least), int64(length), NewLayout(v.Layout)}
	return Queue(g, Call{checkIndicesKernel, g.Blocks(v.Size()), []int{TypeMode(v.DType)}, []Region{Whole(v), fault}}, &p)
}

func (g *Context) indexFault(d dtype.DType, length int, what string) (Region, error) {
	return g.Fault(func(index uint64) error { return backend.BadIndex(what, dtype.ValueOf(index).Convert(d), length) })
}
