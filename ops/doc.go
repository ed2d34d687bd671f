// Package ops builds graphs of arrays.
//
// Every op checks its arguments and returns at once, with an array that is computed when it is read. If
// an argument is bad, or carries an error, the result carries the error. A negative axis counts from the
// end. The exceptions to "at once" are the ops whose shape depends on data, such as [Filter] and [Unique],
// unless they are given [Size].
//
// # Order
//
// Every op that searches, sorts or selects by rank follows one ordering, in which -0 equals +0, and all NaNs
// are equal and come last, with [Descending] too. Index results are Uint32.
//
// # Fusion
//
// A chain of elementwise ops runs as one pass with no temporaries, also where it feeds a reduction, a scan, a mask
// or the values of a search. Fusion changes no result.
//
// # Types
//
// Arithmetic converts its operands to [dtype.Promote] of their types, and broadcasts their shapes.
// Comparisons and searches convert nothing, and give the answer that exact arithmetic would. [Operand]
// says how Go scalars take part.
package ops
