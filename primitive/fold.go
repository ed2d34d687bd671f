package primitive

import (
	"fmt"
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
)

// This file holds the rules that reductions and scans share.

// Axes names the axes that a reduction folds.
type Axes struct {
	All  bool // whether it folds every axis, whatever List holds
	List []int
	Keep bool // whether they stay in the result, with length 1
}

// resolve returns the axes of a shape that a names, and the shape of the result.
func (a Axes) resolve(shape []int) (backend.AxisSet, []int, error) {
	if !a.All {
		if _, err := axisSet(a.List, len(shape)); err != nil {
			return 0, nil, err
		}
	}
	axes := a.set(len(shape))
	var result []int
	for axis, n := range shape {
		if !axes.Has(axis) {
			result = append(result, n)
		} else if a.Keep {
			result = append(result, 1)
		}
	}
	return axes, result, nil
}

// set is resolve for axes that it has checked.
func (a Axes) set(rank int) (axes backend.AxisSet) {
	if a.All {
		return 1<<rank - 1
	}
	for _, axis := range a.List {
		axes |= 1 << position(axis, rank)
	}
	return axes
}

// Total returns the type of a sum or a product of elements of type d. Bool and integers widen to 64 bits.
func Total(d dtype.DType) dtype.DType {
	switch {
	case d.Is(dtype.Unsigned):
		return dtype.Uint64
	case d.Is(dtype.Boolean | dtype.Signed):
		return dtype.Int64
	default:
		return d
	}
}

func isExtreme(op backend.Op) bool { return op == backend.Minimum || op == backend.Maximum }

// foldedType returns the type of elements of type d that are folded with op.
func foldedType(op backend.Op, d dtype.DType) (dtype.DType, error) {
	switch {
	case isExtreme(op):
		return d, nil
	case op == backend.Add || op == backend.Multiply:
		return Total(d), nil
	default:
		return 0, fmt.Errorf("%w: cannot fold with %v", backend.ErrValue, op)
	}
}

func checkNotEmpty(shape []int, axes backend.AxisSet) error {
	if axes.Size(shape) == 0 {
		return fmt.Errorf("%w: the reduced axes of %v have no elements, and so no extreme", backend.ErrShape, shape)
	}
	return nil
}

// checkFold refuses a fold that a GPU lacks the arithmetic for. Extremes need none.
func checkFold(op backend.Op, caps gpu.Capabilities, in []backend.Spec) error {
	if isExtreme(op) {
		return nil
	}
	return checkArithmetic(caps, in)
}

// neutral returns a value that, once converted to type d, changes nothing that it is folded with.
func neutral(op backend.Op, d dtype.DType) dtype.Value {
	switch {
	case op == backend.Multiply, op == backend.Minimum && d == dtype.Bool:
		return dtype.ValueOf(1)
	case op == backend.Add, d == dtype.Bool:
		return dtype.ValueOf(0)
	case op == backend.Minimum:
		return dtype.ValueOf(complex(math.Inf(1), math.Inf(1))) // an integer type saturates
	default:
		return dtype.ValueOf(complex(math.Inf(-1), math.Inf(-1)))
	}
}
