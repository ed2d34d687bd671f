package gpu

import (
	"cmp"
	"fmt"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

var (
	packMaskKernel  = Kernel(fmt.Sprintf("#define BATCH %d\n", packBatch)) + builtIn("pack_mask.cu")
	countMaskKernel = builtIn("count_mask.cu")
	selectKernel    = builtIn("select.cu")
)

// selectBlocksPerProcessor bounds the blocks of the kernels that read or write a mask. More would even out a
// mask whose density varies, but each adds a count that every block of a selection has to read.
const selectBlocksPerProcessor = 16

// packBatch is how many words a warp packs at once. More keep more loads in flight, and repeat a formula's code.
const packBatch = 8

func (g *Context) selectBlocks(n int) int {
	return min(n, selectBlocksPerProcessor*g.device.caps.Processors)
}

// PackMask packs a Bool mask, which is not empty and may be a formula, and sets the Int64 count to the number
// of its true elements. The bits past its length are 0.
func (g *Context) PackMask(words, count, mask backend.View) error {
	if err := g.Fill(RegionOf(count), 0); err != nil {
		return err
	}
	p := struct {
		n    int64
		mask Formula
	}{n: int64(mask.Size())}
	call := Call{packMaskKernel, g.selectBlocks(divideUp(words.Size(), packBatch*Threads/Lanes)), nil, []Region{RegionOf(words), RegionOf(count)}}
	if err := g.Bind(&call, &p.mask, mask); err != nil {
		return err
	}
	return Queue(g, call, &p)
}

// packedMask mirrors the kernels' struct Mask.
type packedMask struct {
	n, offset, stride      int64
	segments, segmentWords int64
}

// selection mirrors the Params of select.cu.
type selection struct {
	mask               packedMask
	outer, size, inner int64
	shape, strides     [backend.MaxRank]int64
	in                 Formula
}

// NonZero sets each row of the Uint32 out to the indices of the next true element of a packed mask of the given
// shape, which may be empty. Rows that are left over get the 0-d fill.
func (g *Context) NonZero(out, words, fill backend.View, shape []int) error {
	p := selection{outer: 1, size: int64(out.Shape[0]), inner: int64(len(shape))}
	for axis, stride := range backend.RowMajorStrides(shape) {
		p.shape[axis], p.strides[axis] = int64(shape[axis]), int64(stride)
	}
	return g.pick(out, nil, words, fill, backend.Size(shape), &p)
}

// Filter sets out, along an axis, to the elements of in that a packed mask picks, and any that are left over to
// the 0-d fill. If out is a vector, the mask covers all of in, in row-major order. In is not empty, and may be
// a formula. The words may have any stride.
func (g *Context) Filter(out, in, words, fill backend.View, axis int) error {
	outer, inner := backend.Size(out.Shape[:axis]), backend.Size(out.Shape[axis+1:])
	p := selection{outer: int64(outer), size: int64(out.Shape[axis]), inner: int64(inner)}
	return g.pick(out, &in, words, fill, in.Size()/(outer*inner), &p)
}

// pick selects from in, or from the indices if that is nil, by a mask of n elements. It cuts the mask into
// segments and counts each, after which a block can tell where its segment's picks go without waiting for another.
func (g *Context) pick(out backend.View, in *backend.View, words, fill backend.View, n int, p *selection) error {
	tiles := max(divideUp(words.Size(), Threads), 1)
	tilesPerSegment := divideUp(tiles, g.selectBlocks(tiles))
	segments := divideUp(tiles, tilesPerSegment)
	p.mask = packedMask{int64(n), int64(words.Offset), int64(words.Strides[0]), int64(segments), int64(tilesPerSegment * Threads)}

	counts := absent(out)
	if segments > 1 {
		var err error
		if counts, err = g.Scratch(segments * dtype.Uint64.Size()); err != nil {
			return err
		}
		if err := Queue(g, Call{countMaskKernel, segments, nil, []Region{counts, Whole(words)}}, &p.mask); err != nil {
			return err
		}
	}

	// A short mask may pick long rows, so several blocks share a segment if there are some to spare.
	shares := max(g.selectBlocks(g.Blocks(out.Size()))/segments, 1)
	modes := []int{TypeMode(out.DType), flag(in == nil), flag(p.outer*p.inner == 1)}
	call := Call{selectKernel, segments * shares, modes, []Region{RegionOf(out), Whole(words), counts, RegionOf(fill)}}
	if err := g.Bind(&call, &p.in, *cmp.Or(in, &fill)); err != nil {
		return err
	}
	return Queue(g, call, p)
}
