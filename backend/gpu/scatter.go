package gpu

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	scatterAddKernel  = Kernel(fmt.Sprintf("#define PRIVATE_WORDS %d\n", SharedBytes/4)) + builtIn("scatter_add.cu")
	scatterKeysKernel = builtIn("scatter_keys.cu")
	scatterFoldKernel = Kernel(fmt.Sprintf("#define TYPE_FLOAT64 %d\n", TypeMode(dtype.Float64))) + builtIn("scatter_fold.cu")
)

// A scatter is the arguments of [Context.Scatter].
type scatter struct {
	out, indices, updates backend.View
	axis                  int
}

// scatterShape mirrors the kernels' struct Scatter.
type scatterShape struct {
	outer, length, m, inner int64
	indices, updates        Layout
}

func (s scatter) shape() scatterShape {
	outer, inner := backend.Size(s.out.Shape[:s.axis]), backend.Size(s.out.Shape[s.axis+1:])
	return scatterShape{
		int64(outer), int64(s.out.Shape[s.axis]), int64(s.indices.Size()), int64(inner),
		NewLayout(s.indices.Layout), NewLayout(s.updates.Layout),
	}
}

// Scatter folds updates into out at the indices along an axis, which are checked as Gather checks them, even if
// out is empty. Updates has out's shape, with that of indices in place of the axis. Op is Add, Minimum, Maximum,
// or 0 to replace. Updates of one element take effect in row-major order.
//
// Except to add integers or Bool, it takes at most MaxUint32 indices.
func (g *Context) Scatter(out, indices, updates backend.View, axis int, op backend.Op) error {
	length := out.Shape[axis]
	if out.Size() == 0 || indices.Size() == 0 {
		return g.checkIndices(indices, -length, length, "index")
	}
	fault, err := g.indexFault(indices.DType, length, "index")
	if err != nil {
		return err
	}
	s := scatter{out, indices, updates, axis}
	switch {
	case op != backend.Add || out.DType.Is(dtype.Inexact):
		return g.scatterInOrder(s, op, fault)
	case out.DType.Size() < 4:
		return g.scatterWidened(s, fault)
	default:
		return g.scatterAtomically(s, fault)
	}
}

// scatterWidened adds in a type that has atomics. To convert back wraps an integer, and makes a Bool's sum an or.
func (g *Context) scatterWidened(s scatter, fault Region) error {
	out, wide := s.out, backend.Spec{DType: dtype.Uint32, Shape: s.out.Shape}
	if uint64(s.indices.Size()) >= math.MaxUint32 {
		wide.DType = dtype.Uint64
	}
	convert := func(to, from backend.View) error {
		return g.Compute(to, backend.Single(backend.Term{Kind: backend.ConvertTerm, DType: to.DType}, from))
	}
	var err error
	if s.out, err = g.scratchView(wide); err != nil {
		return err
	}
	if err := convert(s.out, out); err != nil {
		return err
	}
	if err := g.scatterAtomically(s, fault); err != nil {
		return err
	}
	return convert(out, s.out)
}

// privateBlocksPerProcessor is as many blocks as stay resident with all their shared memory in use. Each
// further one would have its own totals to clear and to add up.
const privateBlocksPerProcessor = 6

// scatterAtomically adds integers, whose order cannot matter. If out is small and the updates many, each block
// first adds its own in shared memory.
func (g *Context) scatterAtomically(s scatter, fault Region) error {
	n, size := s.updates.Size(), s.out.Size()
	blocks, private := g.Blocks(n), s.out.Spec().Bytes() <= SharedBytes && n > 2*size
	if private {
		blocks = min(blocks, n/size, privateBlocksPerProcessor*g.device.caps.Processors)
	}
	p := s.shape()
	modes := []int{TypeMode(s.updates.DType), TypeMode(s.indices.DType), s.out.DType.Size() / 4, flag(private)}
	return Queue(g, Call{scatterAddKernel, blocks, modes, []Region{RegionOf(s.out), Whole(s.indices), Whole(s.updates), fault}}, &p)
}

// scatterFanBits is the logarithm of how many entries of one level of scatter_fold.cu's tree make one of the
// next. A higher one saves launches, and leaves a thread more to fold in turn.
const scatterFanBits = 4

// scatterInOrder sorts the indices, which makes each element's updates a run, and then folds the runs.
func (g *Context) scatterInOrder(s scatter, op backend.Op, fault Region) error {
	keys, order, err := g.sortIndices(s, fault)
	if err != nil {
		return err
	}
	m := s.indices.Size()
	lanes, nodes, typeMode := s.updates.Size()/m, 0, bitsMode(s.out.DType)
	if op != 0 {
		typeMode = TypeMode(s.out.DType)
		nodes = m / (1<<scatterFanBits - 1) // in all the levels together, or more
	}
	tree, err := g.Scratch(min(nodes*lanes, math.MaxInt/16) * 16) // no more could be allocated
	if err != nil {
		return err
	}

	p := struct {
		scatter        scatterShape
		fanBits, level int64
	}{scatter: s.shape(), fanBits: scatterFanBits}
	run := func(level, threads int) error {
		p.level = int64(level)
		modes := []int{typeMode, TypeMode(keys.DType), int(op), flag(level > 0)}
		buffers := []Region{RegionOf(s.out), tree, RegionOf(keys), RegionOf(order), Whole(s.updates)}
		return Queue(g, Call{scatterFoldKernel, g.Blocks(threads * lanes), modes, buffers}, &p)
	}
	for level := 1; op != 0 && m>>(level*scatterFanBits) > 0; level++ {
		if err := run(level, m>>(level*scatterFanBits)); err != nil {
			return err
		}
	}
	return run(0, min(m, s.out.Shape[s.axis]))
}

// sortIndices returns the positions that the indices name, in ascending order, and where each came from.
func (g *Context) sortIndices(s scatter, fault Region) (keys, order backend.View, err error) {
	m := s.indices.Size()
	if uint64(m) > math.MaxUint32 {
		return keys, order, fmt.Errorf("%w: %d indices are more than MaxUint32", backend.ErrShape, m)
	}
	key := backend.Spec{DType: narrowestKey(s.out.Shape[s.axis]), Shape: []int{m}}
	unsorted, err := g.scratchView(key)
	if err == nil {
		keys, err = g.scratchView(key)
	}
	if err == nil {
		order, err = g.scratchView(backend.Spec{DType: dtype.Uint32, Shape: key.Shape})
	}
	if err == nil {
		p, modes := s.shape(), []int{TypeMode(key.DType), TypeMode(s.indices.DType)}
		err = Queue(g, Call{scatterKeysKernel, g.Blocks(m), modes, []Region{RegionOf(unsorted), Whole(s.indices), fault}}, &p)
	}
	if err == nil {
		err = g.Sort(order, unsorted, backend.Sorting{Positions: true})
	}
	if err != nil {
		return keys, order, err
	}
	unsorted.Layout = unsorted.Without(0)
	return keys, order, g.Gather(keys, unsorted, order, backend.Lookup{Length: m, Stride: 1, Bounds: backend.Clamped})
}

// narrowestKey returns the type that holds every position on an axis in the fewest bytes to sort.
func narrowestKey(length int) dtype.DType {
	for _, d := range []dtype.DType{dtype.Uint8, dtype.Uint16, dtype.Uint32} {
		if uint64(length) <= 1<<(8*d.Size()) {
			return d
		}
	}
	return dtype.Uint64
}
