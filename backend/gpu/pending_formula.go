package gpu

import "example.com/ordo/backend"

// Compute sets out, which may have any layout, to the elements of a formula.
func (g *Context) Compute(out backend.View, f *backend.Formula) error {
	switch t, in := f.Terms[0], f.Inputs; t.Kind {
	case backend.ApplyTerm:
		return g.Apply(out, t.Op, in)
	case backend.CompareTerm:
		return g.Compare(out, in[0], in[len(in)-1], t.Accept)
	case backend.ConvertTerm:
		return g.Convert(out, in[0])
	default:
		return g.Where(out, in[0], in[1], in[2])
	}
}
