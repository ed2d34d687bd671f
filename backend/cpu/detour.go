package cpu

import (
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// detour returns the type to which a term's operands should be converted first, or 0.
func detour(t backend.Term, x, y dtype.DType) dtype.DType {
	switch wide := backend.Accumulator(x); {
	case t.Kind == backend.CompareTerm:
		for _, d := range [...]dtype.DType{x, y, dtype.Int32, dtype.Float32, dtype.Int64, dtype.Float64} {
			if d.Holds(x) && d.Holds(y) && loops[d].compare != nil && (d.Is(dtype.Real) || x == y) {
				if x == y && d == x {
					return 0
				}
				return d
			}
		}
	case wide == x:
	case t.Kind == backend.ConvertTerm && t.DType != x && t.DType != wide:
		return wide
	case t.Kind == backend.ApplyTerm && t.Op != backend.Minimum && t.Op != backend.Maximum:
		return wide // which has enough bits that rounding its result again loses nothing
	}
	return 0
}

// runThrough computes the term on operands that are converted to l.through.
func (l *loop) runThrough(dst, x, y []byte) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	wide, t := l.through, l.Term
	if t.Kind == backend.ApplyTerm {
		t.DType = wide
	}
	inner := newLoop(t, wide, wide, wide)
	for len(dst) > 0 {
		n := min(len(dst)/l.DType.Size(), blockElems)
		widened := func(i int, from []byte) []byte {
			if l.types[i] == wide {
				return from
			}
			convert(wide, s.buffer(i), l.types[i], from[:n*l.types[i].Size()])
			return s.buffer(i)
		}
		a := widened(0, x)
		b := a
		if t.Kind == backend.CompareTerm || t.Kind == backend.ApplyTerm && t.Op.Arity() == 2 {
			b = widened(1, y)
		}
		if t.Kind == backend.ApplyTerm {
			inner.run(s.buffer(2), &operands{a, b, b}, n)
			convert(l.DType, dst, wide, s.buffer(2)[:n*wide.Size()])
		} else {
			inner.run(dst, &operands{a, b, b}, n)
		}
		dst, x, y = dst[n*l.DType.Size():], x[n*l.types[0].Size():], y[n*l.types[1].Size():]
	}
}
