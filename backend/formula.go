package backend

import (
	"slices"

	"example.com/ordo/dtype"
)

// The limits of a [Formula]. Longer chains are cut into several.
const (
	MaxInputs = 16
	MaxTerms  = 32
)

// A Formula computes each element of an array from the matching elements of others. A kernel evaluates it
// as it reads, so the arrays in between are never stored.
type Formula struct {
	// Inputs are in memory, and broadcast to the array's shape. One that has a single element may be on the
	// host even if the kernel is a GPU's.
	Inputs []View
	// Terms is not empty, and the last one is the result.
	Terms []Term
}

// A Term is one elementwise function in a [Formula].
type Term struct {
	Kind   TermKind
	Op     Op             // of an ApplyTerm
	Accept dtype.Relation // of a CompareTerm
	DType  dtype.DType    // of the result

	// Args are the operands: i for input i, and MaxInputs+i for an earlier term i. A term with fewer than
	// three repeats its last.
	Args [3]uint8
}

// A TermKind says what a [Term] does.
type TermKind uint8

// The kinds of term.
const (
	ApplyTerm   TermKind = iota // Op of operands of one type
	CompareTerm                 // whether the exact relation of two operands, of any types, is one of Accept
	ConvertTerm                 // the operand, as dtype.Convert converts it
	WhereTerm                   // the second operand where the first, a Bool, is true, and else the third
)

// Single returns the formula of one term on the inputs, whatever its Args.
func Single(t Term, inputs ...View) *Formula {
	for i := range t.Args {
		t.Args[i] = uint8(min(i, len(inputs)-1))
	}
	return &Formula{inputs, []Term{t}}
}

// TypeOf returns the type of one of a term's operands.
func (f *Formula) TypeOf(arg uint8) dtype.DType {
	if arg < MaxInputs {
		return f.Inputs[arg].DType
	}
	return f.Terms[arg-MaxInputs].DType
}

// Arrange returns the view of v's elements, stored or computed, that a change of layout gives.
func (v View) Arrange(change func(Layout) Layout) View {
	if v.Formula == nil {
		v.Layout = change(v.Layout)
		return v
	}
	inputs := slices.Clone(v.Formula.Inputs)
	for i := range inputs {
		inputs[i].Layout = change(inputs[i].BroadcastTo(v.Shape))
	}
	v.Formula, v.Shape = &Formula{inputs, v.Formula.Terms}, inputs[0].Shape
	return v
}
