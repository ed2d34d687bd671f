package cpu

import (
	"math/bits"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/internal/mem"
)

// maskBlock is the number of elements of a mask that are packed, or that pick others, at a time.
const maskBlock = 2 * blockElems

// PackMask packs a Bool mask, which is not empty and may be a formula, and sets the Int64 count to the number
// of its true elements. The bits past its length are 0.
func (c *Context) PackMask(words, count, mask backend.View) error {
	src, dst := streamOf(mask, mask.Shape), mem.As[uint32](words.Bytes())
	defer src.close()
	var total atomic.Int64
	err := c.withScratch(mask.Size(), 4*streamGrain, func(s *scratch, from, to int) error {
		for lo := from; lo < to; lo += 4 * maskBlock {
			hi := min(lo+4*maskBlock, to)
			bools, packed := src.read(s.buffer(0), lo, hi), dst[lo/backend.MaskBits:divideUp(hi, backend.MaskBits)]
			whole := len(bools) / backend.MaskBits
			if whole > 0 {
				simd.Tiers[0].Masks.Pack(packed[:whole], bools)
			}
			if whole < len(packed) {
				last := s.buffer(1)[:backend.MaskBits]
				clear(last[copy(last, bools[whole*backend.MaskBits:]):])
				simd.Tiers[0].Masks.Pack(packed[whole:], last)
			}
			total.Add(int64(simd.Count(packed)))
		}
		return nil
	})
	mem.As[int64](count.Bytes())[0] = total.Load()
	return err
}

// A selection is the first true elements of a packed mask.
type selection struct {
	words  []uint32
	length int   // of the mask
	piece  int   // elements of it, in whole words
	starts []int // how many are selected before each piece, and then in all
}

// selectionOf returns up to the given number of a packed mask's true elements, each of which picks width others.
func (c *Context) selectionOf(words []uint32, length, limit, width int) (selection, error) {
	size := max(streamGrain/width/backend.MaskBits, 1) * backend.MaskBits
	s := selection{words, length, size, make([]int, divideUp(length, size)+1)}
	err := c.Parallel(s.pieces(), backend.MaskBits*streamGrain/size, func(from, to int) error {
		for piece := from; piece < to; piece++ {
			s.starts[piece+1] = simd.Count(words[piece*size/backend.MaskBits : min((piece+1)*size, length)/backend.MaskBits])
		}
		return nil
	})
	if rest := length % backend.MaskBits; rest > 0 {
		s.starts[s.pieces()] += bits.OnesCount32(words[length/backend.MaskBits] << (backend.MaskBits - rest))
	}
	for i := range s.pieces() {
		s.starts[i+1] = min(s.starts[i+1]+s.starts[i], limit)
	}
	return s, err
}

func (s *selection) pieces() int { return len(s.starts) - 1 }
func (s *selection) size() int   { return s.starts[s.pieces()] }

// each calls f for each block [lo, hi) of a piece that selects any elements. It gives it the block's words,
// with no other bits set, and the range that their elements take in the selection.
func (s *selection) each(buf *scratch, piece int, f func(words []uint32, lo, hi, at, n int)) {
	at, end := s.starts[piece], s.starts[piece+1]
	for lo := piece * s.piece; at < end; lo += maskBlock {
		hi := min(lo+maskBlock, (piece+1)*s.piece, s.length)
		words := s.words[lo/backend.MaskBits : divideUp(hi, backend.MaskBits)]
		n := simd.Count(words)
		if n > end-at {
			words = append(mem.As[uint32](buf.buffer(2))[:0], words...)
			simd.Trim(words, n, 0, end-at)
			n = end - at
		}
		if n > 0 {
			f(words, lo, hi, at, n)
		}
		at += n
	}
}

// positionsOf returns, in buf's first buffer, the n positions whose bits are set in words that start at first.
func positionsOf(buf *scratch, words []uint32, n, first int) []uint32 {
	positions := mem.As[uint32](buf.buffer(0))
	simd.Tiers[0].Masks.Positions(positions, nil, words, n, uint32(first))
	return positions[:n]
}

// NonZero sets each row of the Uint32 out to the indices of the next true element of a packed mask of the given
// shape, which may be empty. Rows that are left over get the 0-d fill.
func (c *Context) NonZero(out, words, fill backend.View, shape []int) error {
	dst, rank := mem.As[uint32](out.Bytes()), len(shape)
	s, err := c.selectionOf(mem.As[uint32](words.Bytes()), backend.Size(shape), len(dst)/rank, 1)
	if err != nil {
		return err
	}
	repeat(mem.As[byte](dst[s.size()*rank:]), fill.Bytes())
	return c.withScratch(s.pieces(), 1, func(buf *scratch, piece, _ int) error {
		s.each(buf, piece, func(words []uint32, lo, _, at, n int) {
			if rank > 1 {
				unravel(dst[at*rank:], positionsOf(buf, words, n, lo), shape)
			} else {
				simd.Tiers[0].Masks.Positions(dst[at:s.starts[piece+1]], mem.As[uint32](buf.buffer(0)), words, n, uint32(lo))
			}
		})
		return nil
	})
}

// unravel stores the indices, in a shape, of ascending row-major positions.
func unravel(dst, positions []uint32, shape []int) {
	var index [backend.MaxRank]uint32
	last, start, width := len(shape)-1, uint32(0), uint32(shape[len(shape)-1])
	for i, position := range positions {
		if position-start >= width { // a new row
			row := position / width
			start = row * width
			for axis := last - 1; axis >= 0; axis-- {
				row, index[axis] = row/uint32(shape[axis]), row%uint32(shape[axis])
			}
		}
		index[last] = position - start
		for axis, to := 0, dst[i*len(shape):][:len(shape)]; axis < len(to); axis++ {
			to[axis] = index[axis]
		}
	}
}

// Filter sets out, along an axis, to the elements of in that a packed mask picks, and any that are left over to
// the 0-d fill. If out is a vector, the mask covers all of in, in row-major order. In is not empty, and may be
// a formula. The words may have any stride.
func (c *Context) Filter(out, in, words, fill backend.View, axis int) error {
	g := grid{streamOf(in, in.Shape), 1, in.Size(), 1}
	defer g.src.close()
	if len(out.Shape) > 1 {
		g.outer, g.n, g.inner = backend.Size(in.Shape[:axis]), in.Shape[axis], backend.Size(in.Shape[axis+1:])
	}
	words, err := c.stored(words)
	if err != nil {
		return err
	}
	s, err := c.selectionOf(mem.As[uint32](words.Bytes()), g.n, out.Shape[axis], g.inner)
	if err != nil {
		return err
	}

	size, pieces := in.DType.Size(), s.pieces()
	results, padding, item := out.Bytes(), fill.Bytes(), g.inner*size
	slab := len(results) / g.outer
	return c.withScratch(g.outer*pieces, streamGrain/(g.n*g.inner), func(buf *scratch, from, to int) error {
		for task := from; task < to; task++ {
			outer, piece := task/pieces, task%pieces
			dst, first := results[outer*slab:][:slab], outer*g.n
			if piece == 0 {
				repeat(dst[s.size()*item:], padding)
			}
			dst = dst[:s.starts[piece+1]*item]
			s.each(buf, piece, func(words []uint32, lo, hi, at, n int) {
				if g.inner == 1 {
					pickBlock(buf, dst[at*size:], &g.src, words, first+lo, first+hi)
					return
				}
				for i, row := range positionsOf(buf, words, n, 0) {
					if g.inner > blockElems && c.Err() != nil {
						return
					}
					start := (first + lo + int(row)) * g.inner
					g.src.readInto(dst[(at+i)*item:], start, start+g.inner)
				}
			})
		}
		return c.Err()
	})
}

// pickBlock stores those of elements [from, to) whose bits are set at the start of dst.
func pickBlock(buf *scratch, dst []byte, src *stream, words []uint32, from, to int) {
	size := src.dtype.Size()
	for lo := from; lo < to; lo += blockElems {
		hi := min(lo+blockElems, to)
		part := words[(lo-from)/backend.MaskBits : divideUp(hi-from, backend.MaskBits)]
		if n := simd.Count(part); n > 0 {
			simd.Tiers[0].Masks.Pick(dst, buf.buffer(1), src.read(buf.buffer(0), lo, hi), part, n, size)
			dst = dst[n*size:]
		}
	}
}
