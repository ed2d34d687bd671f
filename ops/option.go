package ops

import (
	"slices"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// An Option adjusts an op. Each op names the options that it takes, and any other is an error.
type Option interface {
	// set returns o with the option applied, and which option it is.
	set(o options) (options, optionSet, string)
}

type options struct {
	given  optionSet
	order  dtype.Order
	sorter *array.Array
	axes   []int
	init   Operand
	fill   Operand
	size   int

	weights   *array.Array
	span      span
	tolerance Operand
	method    method
}

func (o *options) has(option optionSet) bool { return o.given&option != 0 }

type optionSet uint16

const (
	orderOption optionSet = 1 << iota
	sorterOption
	axisOption
	keepDimsOption
	initOption
	exclusiveOption
	reverseOption
	sizeOption
	fillOption
	clampOption
	weightsOption
	rangeOption
	toleranceOption
	methodOption
)

// Descending says that elements are, or are to be, in descending order. NaNs still come last.
const Descending = direction(dtype.Descending)

type direction dtype.Order

func (d direction) set(o options) (options, optionSet, string) {
	o.order = dtype.Order(d)
	return o, orderOption, "Descending"
}

// Sorter says that a sequence is not sorted itself, and gives the integer positions that sort it, as
// [ArgSort] does. They have the sequence's shape, and any that is out of range is an error.
func Sorter(indices *array.Array) Option { return sorter{indices} }

type sorter struct{ indices *array.Array }

func (s sorter) set(o options) (options, optionSet, string) {
	o.sorter = s.indices
	return o, sorterOption, "Sorter"
}

// The options that have no value.
const (
	// KeepDims leaves the axes that a reduction folds in its result, with length 1.
	KeepDims = flag(keepDimsOption)
	// Exclusive leaves each element out of its own result in a scan.
	Exclusive = flag(exclusiveOption)
	// Reverse runs a scan from the end of its axis.
	Reverse = flag(reverseOption)
	// Clamp makes an index that is out of range stand for the nearer end of its axis.
	Clamp = flag(clampOption)
)

type flag optionSet

var flagNames = map[flag]string{KeepDims: "KeepDims", Exclusive: "Exclusive", Reverse: "Reverse", Clamp: "Clamp"}

func (f flag) set(o options) (options, optionSet, string) { return o, optionSet(f), flagNames[f] }

// Axis names the axes that an op works along.
func Axis(axes ...int) Option { return axisList(slices.Clone(axes)) }

type axisList []int

func (l axisList) set(o options) (options, optionSet, string) {
	o.axes = l
	return o, axisOption, "Axis"
}

// Init gives a reduction or a scan a value that comes before the first element, and is used once. An array
// broadcasts to the shape of the reduction's result, or to that of the scan's without its axis. It takes part
// in promotion as an operand of [Add] does.
func Init(v Operand) Option { return initial{v} }

type initial struct{ value Operand }

func (i initial) set(o options) (options, optionSet, string) {
	o.init = i.value
	return o, initOption, "Init"
}

// Fill gives the value of the entries of a result for which there is no element. It is a scalar that fits the
// result's type, or a 0-d array of that type.
func Fill(v Operand) Option { return filler{v} }

type filler struct{ value Operand }

func (f filler) set(o options) (options, optionSet, string) {
	o.fill = f.value
	return o, fillOption, "Fill"
}

// fillValue returns the value of [Fill], which is 0 if it is not given, for a result of type d.
func (o *options) fillValue(d dtype.DType) *array.Array {
	if !o.has(fillOption) {
		return parse(false).as(d)
	}
	if v := parse(o.fill); v.array == nil {
		return v.as(d)
	}
	return asArray(o.fill)
}

// Size fixes the number of entries of a result whose length would depend on data. The op then evaluates
// nothing when it is called, and can be traced. It gives the first n entries, and [Fill] for any it lacks.
func Size(n int) Option { return size(n) }

type size int

func (s size) set(o options) (options, optionSet, string) {
	o.size = int(s)
	return o, sizeOption, "Size"
}

// parseOptions returns the options' settings, or an array that carries the error in them.
func parseOptions(opts []Option, allowed optionSet) (o options, failed *array.Array) {
	for _, opt := range opts {
		if opt == nil {
			return o, failf(backend.ErrValue, "nil option")
		}
		var (
			which optionSet
			name  string
		)
		switch o, which, name = opt.set(o); {
		case which&allowed == 0:
			return o, failf(backend.ErrValue, "option %s does not apply", name)
		case which&o.given != 0:
			return o, failf(backend.ErrValue, "option %s is given twice", name)
		}
		o.given |= which
	}
	return o, nil
}

// firstFailure returns an array that carries the error of the first array that has one, or nil if none has.
func firstFailure(arrays ...*array.Array) *array.Array {
	for _, a := range arrays {
		if err := a.Err(); err != nil {
			return array.Fail(err)
		}
	}
	return nil
}
