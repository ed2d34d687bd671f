package backend

import "example.com/ordo/dtype"

// The types in this file describe work to the kernels of every device.

// A Sorting is the stable order of the rows of a view along one axis.
type Sorting struct {
	Axis      int // not negative
	Order     dtype.Order
	Positions bool // whether the result holds each element's Uint32 position in its row, and not the element
}

// An AxisSet holds axis i if bit i is set.
type AxisSet uint32

// Has reports whether an axis is in s.
func (s AxisSet) Has(axis int) bool { return s>>axis&1 != 0 }

// Size returns the product of the lengths of s's axes in a shape.
func (s AxisSet) Size(shape []int) int {
	size := 1
	for axis, n := range shape {
		if s.Has(axis) {
			size *= n
		}
	}
	return size
}

// A Reduction folds some axes of a view that is not empty.
//
// Add and Multiply convert each element to the [Accumulator] of the result's type, and convert back at the
// end. Minimum and Maximum keep the view's type, and give the first NaN, or else the first extreme, in the
// row-major order of the folded axes.
type Reduction struct {
	Op   Op // Add, Multiply, Minimum or Maximum
	Axes AxisSet
	Init *View // nil, or of the result's type and shape; it comes before the first element
	Mean bool  // whether to divide each sum by its number of elements before it is converted back
}

// A Scan folds each prefix of each row, along an axis of a view that is not empty, by the rules of a
// [Reduction]. A prefix includes its last element. Sums of floats that are not negative never decrease.
type Scan struct {
	Op   Op
	Axis int   // not negative
	Init *View // nil, or of the result's type, and of its shape without the axis
}

// Accumulator returns the type in which sums and products of type d are taken.
func Accumulator(d dtype.DType) dtype.DType {
	if d.Is(dtype.Float) && d.Size() == 2 {
		return dtype.Float32
	}
	return d
}

// A Lookup is the axis along which a gather reads, and what it makes of an index.
type Lookup struct {
	Length, Stride int
	Bounds         Bounds
	Fill           *View // 0-d, of the result's type, for Filled
}

// Bounds says what a gather does with an index outside [0, Length).
type Bounds uint8

// The ways to treat such an index.
const (
	Checked Bounds = iota // one from -Length counts from the end, and any other is an error
	Clamped               // it stands for the nearer end; Length is not 0
	Filled                // it gives the fill value
)

// MaskBits is the number of elements of a packed mask in each Uint32 word. Element i is bit i%MaskBits of
// word i/MaskBits. A kernel that reads a packed mask ignores the bits past its length.
const MaskBits = 32
