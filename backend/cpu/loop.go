package cpu

import (
	"cmp"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

// A loop computes one term on blocks of adjacent elements.
type loop struct {
	backend.Term
	types    [3]dtype.DType // of the operands
	vector   simd.Map       // or nil
	mirrored bool           // whether the vector loop takes the operands of a comparison the other way round
	through  dtype.DType    // a type in which the term has the same result, and a quicker loop, or 0
	fixed    uint8          // the operands that are the same all along
}

// operands holds a block of each operand of a loop. One with fewer than three repeats its last.
type operands [3][]byte

func newLoop(t backend.Term, x, y, z dtype.DType) loop {
	l, vectors := loop{Term: t, types: [...]dtype.DType{x, y, z}}, simd.Tiers[0].Stream
	switch {
	case t.Kind == backend.ApplyTerm:
		l.vector = vectors.Apply[t.Op][x]
	case t.Kind == backend.ConvertTerm:
		l.vector = vectors.Convert[t.DType][x]
	case t.Kind == backend.WhereTerm:
		l.vector = vectors.Where[y]
	case x == y:
		accept := t.Accept & (2*dtype.Unordered - 1)
		if l.mirrored = accept&^dtype.Equal == dtype.Greater; l.mirrored {
			accept ^= dtype.Greater | dtype.Less
		}
		l.vector = vectors.Compare[accept][x]
	}
	if l.vector == nil {
		l.through = detour(t, x, y)
	}
	return l
}

// run computes n elements.
func (l *loop) run(dst []byte, src *operands, n int) { l.runAhead(dst, src, n, nil) }

// runAhead is run, during which a block from ahead on, unless that is nil, may be prefetched.
func (l *loop) runAhead(dst []byte, src *operands, n int, ahead *byte) {
	whole := 0
	if l.vector != nil && n >= simd.MapElems {
		whole = n &^ (simd.MapElems - 1)
		_ = dst[whole*l.DType.Size()-1]
		x, y, fixed := &src[0][0], &src[1][0], l.fixed
		if l.mirrored {
			x, y, fixed = y, x, fixed>>1&1|fixed&1<<1
		}
		if l.vector(&dst[0], x, y, &src[2][0], cmp.Or(ahead, &dst[0]), whole, fixed); whole == n {
			return
		}
	}
	part := func(b []byte, d dtype.DType) []byte { return b[whole*d.Size() : n*d.Size()] }
	dst, x, y := part(dst, l.DType), part(src[0], l.types[0]), part(src[1], l.types[1])
	if l.through != 0 {
		l.runThrough(dst, x, y)
		return
	}
	switch l.Kind {
	case backend.ApplyTerm:
		if l.vector != nil && (l.Op == backend.Exp || l.Op == backend.Log) {
			l.runPadded(dst, x)
		} else {
			loops[l.types[0]].apply(l.Op, dst, x, y)
		}
	case backend.CompareTerm:
		relate(l.Accept, dst, l.types[0], x, l.types[1], y)
	case backend.ConvertTerm:
		dtype.Convert(l.DType, dst, l.types[0], x)
	default:
		movers[l.DType.Size()].where(dst, x, y, part(src[2], l.types[2]))
	}
}

// runPadded computes a few elements of a function whose last bit may differ between its vector loop and Go, so
// that no result depends on where its element lies.
func (l *loop) runPadded(dst, x []byte) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	buf := s.buffer(0)[:simd.MapElems*l.DType.Size()]
	clear(buf[copy(buf, x):])
	l.vector(&buf[0], &buf[0], nil, nil, &buf[0], simd.MapElems, 0)
	copy(dst, buf)
}

// ComputeOne stores in dst a term of operands that are one element each, whatever the term's Args.
func ComputeOne(dst []byte, t backend.Term, in ...*backend.View) {
	var (
		src   operands
		types [len(src)]dtype.DType
	)
	for i := range src {
		v := in[min(i, len(in)-1)]
		src[i], types[i] = v.Buffer.Bytes[v.Offset*v.DType.Size():], v.DType
	}
	l := newLoop(t, types[0], types[1], types[2])
	l.run(dst, &src, 1)
}

// apply sets dst to op of x and y. All three are of type d.
func apply(op backend.Op, d dtype.DType, dst, x, y []byte) {
	l := newLoop(backend.Term{Op: op, DType: d}, d, d, d)
	l.run(dst, &operands{x, y, y}, len(dst)/d.Size())
}

// convert is [dtype.Convert] on vectors.
func convert(to dtype.DType, dst []byte, from dtype.DType, src []byte) {
	l := newLoop(backend.Term{Kind: backend.ConvertTerm, DType: to}, from, from, from)
	for n := len(src) / from.Size(); n > 0; n -= callElems {
		if l.run(dst, &operands{src, src, src}, min(n, callElems)); n > callElems {
			dst, src = dst[callElems*to.Size():], src[callElems*from.Size():]
		}
	}
}
