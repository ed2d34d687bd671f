package cpu

import "example.com/ordo/backend"

// Compute sets out, which may have any layout, to the elements of a formula.
func (c *Context) Compute(out backend.View, f *backend.Formula) error {
	switch t, in := f.Terms[0], f.Inputs; t.Kind {
	case backend.ApplyTerm:
		return c.Apply(out, t.Op, in)
	case backend.CompareTerm:
		return c.Compare(out, in[0], in[1], t.Accept)
	case backend.ConvertTerm:
		return c.Convert(out, in[0])
	default:
		return c.Where(out, in[0], in[1], in[2])
	}
}
