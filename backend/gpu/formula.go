package gpu

import (
	"fmt"
	"slices"
	"strings"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// The modes that [Context.Bind] puts after a kernel's own.
const (
	rankMode    = ownModes + iota // how many axes the strided inputs have
	stridedMode                   // how many inputs are strided
	slotModes                     // a type and a recipe for each input and term, numbered as a term's Args are

	maxModes = slotModes + 2*(backend.MaxInputs+backend.MaxTerms)
)

// maxStrides is the room for the strides of all inputs, which is enough for any formula of up to six axes.
// Every launch pays to copy it.
const maxStrides = 6 * backend.MaxInputs

// A Formula mirrors the struct Formula of "formula.h", which is part of the parameters of a kernel that
// reads a view through [Context.Bind].
type Formula struct {
	shape   [backend.MaxRank]int64
	strides [maxStrides]int64            // of each strided input in turn
	words   [backend.MaxInputs][2]uint64 // an input's offset, or the parts of its one element on the host
}

// An access is how a kernel finds an element of an input.
type access int

const (
	hostAccess    access = iota // there is one, in the parameters
	uniformAccess               // there is one, in a buffer
	packedAccess                // they are row-major
	stridedAccess
)

// accessOf takes an input that has been broadcast.
func accessOf(v backend.View) access {
	if v.Buffer.Allocation == nil {
		return hostAccess
	}
	for axis, stride := range v.Strides {
		switch {
		case stride == 0 || v.Shape[axis] == 1:
		case v.IsRowMajor():
			return packedAccess
		default:
			return stridedAccess
		}
	}
	return uniformAccess
}

// recipe packs into one mode what a kernel needs to know of an input or a term, other than its type.
func recipe(kind, detail int, args [3]uint8) int {
	return kind | detail<<2 | int(args[0])<<8 | int(args[1])<<14 | int(args[2])<<20
}

// Bind prepares a call to read v, which is not empty and may be a formula, as "formula.h" describes. It
// sets f, and adds to the call's modes and buffers, which must be complete but for those.
func (g *Context) Bind(call *Call, f *Formula, v backend.View) error {
	inputs, terms := []backend.View{v}, []backend.Term(nil)
	if v.Formula != nil {
		inputs, terms = v.Formula.Inputs, v.Formula.Terms
	}
	if len(call.Modes) > ownModes || len(call.Buffers) == 0 {
		return fmt.Errorf("%w: cannot bind a view after %d modes and %d buffers", backend.ErrValue, len(call.Modes), len(call.Buffers))
	}
	modes := make([]int, slotModes+2*(backend.MaxInputs+len(terms)))
	copy(modes, call.Modes)
	buffers := slices.Concat(call.Buffers, slices.Repeat([]Region{{Memory: call.Buffers[0].Memory}}, backend.MaxInputs))

	var strided []backend.Layout
	for i, in := range inputs {
		in.Layout = in.BroadcastTo(v.Shape)
		how, column := accessOf(in), 0
		if how == stridedAccess {
			if more := slices.Concat(strided, []backend.Layout{in.Layout}); len(more)*len(sharedAxes(more)) <= maxStrides {
				strided, column = more, len(strided)
			} else {
				packed, err := g.scratchView(in.Spec())
				if err == nil {
					err = g.Copy(packed, in)
				}
				if err != nil {
					return err
				}
				in, how = packed, packedAccess
			}
		}
		if how == hostAccess {
			f.words[i] = partsOf(in.DType, in.Buffer.Bytes[in.Offset*in.DType.Size():])
		} else {
			f.words[i][0], buffers[len(call.Buffers)+i] = uint64(in.Offset), Whole(in)
		}
		modes[slotModes+2*i], modes[slotModes+2*i+1] = TypeMode(in.DType), recipe(int(how), column, [3]uint8{})
	}
	modes[rankMode], modes[stridedMode] = f.setLayouts(strided), len(strided)

	for i, t := range terms {
		detail, at := int(t.Op), slotModes+2*(backend.MaxInputs+i)
		if t.Kind == backend.CompareTerm {
			detail = int(t.Accept)
		}
		modes[at], modes[at+1] = TypeMode(t.DType), recipe(int(t.Kind), detail, t.Args)
	}
	call.Modes, call.Buffers = modes, buffers
	return nil
}

// sharedAxes collapses layouts of one shape together. It returns the last axis of each run that merges in
// all of them.
func sharedAxes(layouts []backend.Layout) (axes []int) {
	for axis, n := range layouts[0].Shape {
		last := len(axes) - 1
		apart := func(l backend.Layout) bool { return l.Strides[axes[last]] != n*l.Strides[axis] }
		switch {
		case n == 1:
		case last < 0 || slices.ContainsFunc(layouts, apart):
			axes = append(axes, axis)
		default:
			axes[last] = axis
		}
	}
	return axes
}

// setLayouts sets the shape and the strides of the strided inputs, and returns their rank.
func (f *Formula) setLayouts(layouts []backend.Layout) int {
	if len(layouts) == 0 {
		return 0
	}
	axes, start := sharedAxes(layouts), 0
	for i, axis := range axes {
		f.shape[i], start = int64(backend.Size(layouts[0].Shape[start:axis+1])), axis+1
		for k, l := range layouts {
			f.strides[k*len(axes)+i] = int64(l.Strides[axis])
		}
	}
	return len(axes)
}

// partsOf returns the element at the start of b as a kernel's struct Element.
func partsOf(d dtype.DType, b []byte) (parts [2]uint64) {
	size := d.Part().Size()
	for i := range d.Size() / size {
		copy(mem.Bytes(&parts[i]), b[i*size:][:size])
	}
	return parts
}

// slotList returns the body of a macro that calls X with the modes of each slot in [first, end) that is in use.
func (v variant) slotList(first, end int, caps Capabilities) string {
	if caps.RuntimeModes {
		return fmt.Sprintf("for (int s = %d; s < %d && MODE(%[3]d + 2 * s) != 0; s++) { X(s, MODE(%[3]d + 2 * s), MODE(%[3]d + 2 * s + 1)) }",
			first, end, slotModes)
	}
	var b strings.Builder
	for slot := first; slot < end && v.modes[slotModes+2*slot] != 0; slot++ {
		fmt.Fprintf(&b, "X(%d, %d, %d) ", slot, v.modes[slotModes+2*slot], v.modes[slotModes+2*slot+1])
	}
	return b.String()
}
