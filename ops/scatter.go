package ops

import (
	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/primitive"
)

// Scatter returns a, with the elements that [Take] would give for the indices replaced by updates, which
// broadcast to their shape. Of equal indices, the last in row-major order wins. The result has the type to
// which a and updates promote.
func Scatter(a *array.Array, indices, updates Operand, axis int) *array.Array {
	return scatter(primitive.Scatter{Axis: axis}, a, indices, updates)
}

// ScatterAdd is [Scatter], but adds every update to its element. Narrow floats are added in a wider type, and
// rounded once.
func ScatterAdd(a *array.Array, indices, updates Operand, axis int) *array.Array {
	return scatter(primitive.ScatterFold{Op: backend.Add, Axis: axis}, a, indices, updates)
}

// ScatterMin is [Scatter], but leaves the [Min] of each element and its updates.
func ScatterMin(a *array.Array, indices, updates Operand, axis int) *array.Array {
	return scatter(primitive.ScatterFold{Op: backend.Minimum, Axis: axis}, a, indices, updates)
}

// ScatterMax is [Scatter], but leaves the [Max] of each element and its updates.
func ScatterMax(a *array.Array, indices, updates Operand, axis int) *array.Array {
	return scatter(primitive.ScatterFold{Op: backend.Maximum, Axis: axis}, a, indices, updates)
}

func scatter(p primitive.Primitive, a *array.Array, indices, updates Operand) *array.Array {
	x, y := parse(a), parse(updates)
	d := promote(x, y)
	return array.Apply(p, x.as(d), asArray(indices), y.as(d))
}
