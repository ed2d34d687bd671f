package cpu

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/guard"
	"example.com/ordo/internal/mem"
)

// TestVectorLoopsMatchGo holds every Map to the bits of the Go that it stands in for, with each operand against a
// guard page.
func TestVectorLoopsMatchGo(t *testing.T) {
	skipWithoutVectors(t)
	samples := map[dtype.DType]operands{}
	for _, d := range dtype.All() {
		samples[d] = sampleOperands(d)
	}
	var pages [len(guard.Edges)][4][]byte
	for _, edge := range guard.Edges {
		for i := range pages[edge] {
			pages[edge][i] = guard.Copy(t, make([]byte, sampleElems*dtype.Complex128.Size()), edge)
		}
	}
	for name, l := range vectorLoops() {
		t.Run(name, func(t *testing.T) {
			var src operands
			for i, d := range l.types {
				src[i] = samples[d][i]
			}
			for _, edge := range guard.Edges {
				trial := loopTrial{t, l, edge, pages[edge]}
				trial.run(src, 0, sampleElems)
				for fixed := range uint8(1 << len(src)) {
					trial.l.fixed = fixed
					for i, n := range []int{simd.MapElems, 2 * simd.MapElems, 5 * simd.MapElems} {
						trial.run(src, 131*int(fixed)+397*i, n)
					}
				}
			}
		})
	}
}

// vectorLoops returns every loop that has a Map, by name.
func vectorLoops() map[string]loop {
	all := map[string]loop{}
	add := func(name string, term backend.Term, x, y dtype.DType) {
		if l := newLoop(term, x, y, y); l.vector != nil {
			all[name+"/"+y.String()] = l
		}
	}
	for _, d := range dtype.All() {
		for op := backend.Negative; op < backend.NumOps; op++ {
			add(op.String(), backend.Term{Kind: backend.ApplyTerm, Op: op, DType: d}, d, d)
		}
		for accept := range 2 * dtype.Unordered {
			add(fmt.Sprintf("compare=%04b", uint8(accept)), backend.Term{Kind: backend.CompareTerm, Accept: accept, DType: dtype.Bool}, d, d)
		}
		for _, to := range dtype.All() {
			add("to="+to.String(), backend.Term{Kind: backend.ConvertTerm, DType: to}, d, d)
		}
		add("where", backend.Term{Kind: backend.WhereTerm, DType: d}, dtype.Bool, d)
	}
	return all
}

// sampleElems has room for every pair of edge values, and for as many random ones.
const sampleElems = 8192

// edgeValues returns the elements at which a loop on some type may go wrong.
func edgeValues(d dtype.DType) (elements [][]byte) {
	add := func(v dtype.Value) {
		element := make([]byte, d.Size())
		v.Convert(d).Store(element)
		elements = append(elements, element)
	}
	for _, x := range []int64{math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxUint32, math.MaxInt64} {
		for _, near := range []int64{x, x + 1, -x, -x - 1} {
			add(dtype.ValueOf(near))
		}
	}
	for _, x := range []uint64{1<<24 + 1, 1<<53 + 1, 1<<63 + 1<<10, 1<<63 + 1<<10 + 1} { // at or just past a tie in rounding
		add(dtype.ValueOf(x))
	}
	for _, x := range []float64{
		0, 0.5, 1, 1.5, 2.5, 1<<23 - 0.5, 1<<31 - 128, 1<<31 - 0.5, 1<<52 - 0.5,
		math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		add(dtype.ValueOf(x))
		add(dtype.ValueOf(-x))
	}
	if d == dtype.Float32 || d == dtype.Float64 { // a signaling NaN, and one with every bit set
		add(dtype.ValueOf(math.Inf(1)))
		elements[len(elements)-1][0] = 1
		elements = append(elements, bytes.Repeat([]byte{0xff}, d.Size()))
	}
	return elements
}

// sampleOperands returns random bits, of which the first two operands start with every pair of edge values.
func sampleOperands(d dtype.DType) (src operands) {
	rng := rand.New(rand.NewPCG(1, uint64(d)))
	for i := range src {
		src[i] = mem.As[byte](make([]uint64, sampleElems*d.Size()/8))
		for j := range src[i] {
			if src[i][j] = byte(rng.Uint32()); d == dtype.Bool {
				src[i][j] &= 1
			}
		}
	}
	edges, at := edgeValues(d), 0
	for _, x := range edges {
		for _, y := range edges {
			copy(src[0][at:], x)
			at += copy(src[1][at:], y)
		}
	}
	return src
}

// A loopTrial runs a loop on guarded memory.
type loopTrial struct {
	t     *testing.T
	l     loop
	edge  guard.Edge
	pages [4][]byte // for each operand, and then for the result
}

func (r *loopTrial) take(page, size int) []byte {
	if r.edge == guard.End {
		return r.pages[page][len(r.pages[page])-size:]
	}
	return r.pages[page][:size]
}

// run checks n elements from the first on, computed into memory of their own and over each operand that can take them.
func (r *loopTrial) run(samples operands, first, n int) {
	l, size := r.l, r.l.DType.Size()
	var whole, stored operands
	for i, d := range l.types {
		whole[i] = samples[i][first*d.Size():][:n*d.Size()]
		if stored[i] = whole[i]; l.fixed>>i&1 != 0 {
			whole[i] = bytes.Repeat(whole[i][:d.Size()], n)
			stored[i] = whole[i][:simd.MapElems*d.Size()]
		}
	}
	want, reference := make([]byte, n*size), l
	if reference.vector, reference.fixed = nil, 0; l.Kind == backend.ApplyTerm && (l.Op == backend.Exp || l.Op == backend.Log) {
		reference.vector = l.vector // whose accuracy has its own test
	}
	reference.run(want, &whole, n)

	for target := range r.pages {
		if target < len(stored) && (l.fixed>>target&1 != 0 || l.types[target].Size() != size) {
			continue
		}
		var src operands
		for i, b := range stored {
			src[i] = append(r.take(i, len(b))[:0], b...)
		}
		dst := r.take(target, n*size)
		l.run(dst, &src, n)
		for i, b := range src {
			if i != target && !bytes.Equal(b, stored[i]) {
				r.t.Fatalf("operand %d changes", i)
			}
		}
		if i := l.firstDifference(dst, want); i >= 0 {
			at := func(b []byte, d dtype.DType) dtype.Value { return dtype.Load(d, b[i*d.Size():]) }
			r.t.Fatalf("with fixed=%03b and the result at %d, element %d of %d, from %v and %v, has the bytes %x; want %x",
				l.fixed, target, i, n, at(whole[0], l.types[0]), at(whole[1], l.types[1]), dst[i*size:][:size], want[i*size:][:size])
		}
	}
}

// firstDifference returns the place of the first result that differs, or -1. Only a loop that chooses among its
// operands promises the bits of a NaN.
func (l *loop) firstDifference(got, want []byte) int {
	chooses := l.Kind == backend.WhereTerm || l.Kind == backend.ApplyTerm && slices.Contains([]backend.Op{backend.Minimum, backend.Maximum}, l.Op)
	isNaN := func(b []byte) bool { return math.IsNaN(dtype.To[float64](dtype.Load(l.DType, b))) }
	if bytes.Equal(got, want) {
		return -1
	}
	for at, size := 0, l.DType.Size(); at < len(got); at += size {
		if x, y := got[at:][:size], want[at:][:size]; !bytes.Equal(x, y) && (chooses || !isNaN(x) || !isNaN(y)) {
			return at / size
		}
	}
	return -1
}
