package tests

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// fixtureDir holds what python_ref.fixtures wrote. That package describes the format.
const fixtureDir = "testdata/reference"

// fixtures travel in the test binary, which may run far from the source.
//
//go:embed testdata/reference
var fixtures embed.FS

// fixtureFuncs maps the reference's names to the functions that it specifies.
var fixtureFuncs = map[string]any{
	"search_sorted": ops.SearchSorted, "sorter": ops.Sorter,
	"sort": ops.Sort, "arg_sort": ops.ArgSort, "is_sorted": ops.IsSorted, "lex_sort": ops.LexSort,
	"partition": ops.Partition, "arg_partition": ops.ArgPartition, "top_k": ops.TopK, "nth": ops.Nth,
	"partial_sort": ops.PartialSort, "arg_partial_sort": ops.ArgPartialSort,

	"sum_of": ops.Sum, "prod_of": ops.Prod, "min_of": ops.Min, "max_of": ops.Max, "mean": ops.Mean,
	"count": ops.Count, "any_of": ops.Any, "all_of": ops.All, "arg_min": ops.ArgMin, "arg_max": ops.ArgMax,
	"min_with_index": ops.MinWithIndex, "max_with_index": ops.MaxWithIndex,
	"cum_sum": ops.CumSum, "cum_prod": ops.CumProd, "cum_min": ops.CumMin, "cum_max": ops.CumMax,
	"reduce_with": ops.Reduce, "scan_with": ops.Scan, "axis": ops.Axis, "init": ops.Init,

	"non_zero": ops.NonZero, "arg_where": ops.ArgWhere, "filter_by": ops.Filter, "size": ops.Size, "fill": ops.Fill,
	"scatter": ops.Scatter, "scatter_add": ops.ScatterAdd, "scatter_min": ops.ScatterMin, "scatter_max": ops.ScatterMax,

	"digitize": ops.Digitize, "histogram": ops.Histogram, "even_histogram": ops.EvenHistogram, "bincount": ops.Bincount,
	"interp": ops.Interp, "is_in": ops.IsIn, "unique": ops.Unique, "quantile": ops.Quantile, "median": ops.Median,
	"as_of": ops.AsOf, "tolerance": ops.Tolerance, "weights": ops.Weights,

	"span":   func(lo, hi int) ops.Option { return ops.Range(float64(lo), float64(hi)) },
	"method": func(m ops.Option) ops.Option { return m },
	"unique_all": func(a *array.Array, opts ...ops.Option) []any {
		g := ops.UniqueAll(a, opts...)
		return []any{g.Values, g.Counts, g.Indices, g.Inverse}
	},

	"add": ops.Add, "subtract": ops.Subtract, "multiply": ops.Multiply, "divide": ops.Divide,
	"floor_divide": ops.FloorDivide, "remainder": ops.Remainder,
	"negative": ops.Negative, "absolute": ops.Abs, "floor": ops.Floor, "ceil": ops.Ceil,
	"sqrt": ops.Sqrt, "exp": ops.Exp, "log": ops.Log, "as_type": ops.AsType,

	"less": ops.Less, "less_equal": ops.LessEqual, "greater": ops.Greater, "greater_equal": ops.GreaterEqual,
	"equal": ops.Equal, "not_equal": ops.NotEqual, "is_nan": ops.IsNaN,
	"where": ops.Where, "minimum": ops.Minimum, "maximum": ops.Maximum, "clip": ops.Clip,

	"logical_and": ops.LogicalAnd, "logical_or": ops.LogicalOr, "logical_xor": ops.LogicalXor, "logical_not": ops.LogicalNot,
	"bitwise_and": ops.BitwiseAnd, "bitwise_or": ops.BitwiseOr, "bitwise_xor": ops.BitwiseXor, "bitwise_not": ops.BitwiseNot,
	"left_shift": ops.LeftShift, "right_shift": ops.RightShift,

	"zeros": ops.Zeros, "full": ops.Full, "arange": ops.Arange, "linspace": ops.Linspace,
	"reshape": ops.Reshape, "transpose": ops.Transpose, "slice_axis": ops.Slice, "flip": ops.Flip,
	"broadcast_to": ops.BroadcastTo, "expand_dims": ops.ExpandDims, "squeeze": ops.Squeeze,
	"take": ops.Take, "take_along_axis": ops.TakeAlongAxis, "concatenate": ops.Concatenate, "stack": ops.Stack,

	"list":   func(arrays ...*array.Array) []*array.Array { return arrays },
	"output": func(results []any, i int) any { return results[i] },
}

var fixtureWords = map[string]any{
	"left": ops.Left, "right": ops.Right, "descending": ops.Descending, "end": ops.End,
	"keep_dims": ops.KeepDims, "exclusive": ops.Exclusive, "reverse": ops.Reverse, "clamp": ops.Clamp,
	"previous": ops.Previous, "next": ops.Next, "nearest": ops.Nearest,
	"linear": ops.Linear, "midpoint": ops.Midpoint, "lower": ops.Lower, "higher": ops.Higher,

	"latest": func(x, y *array.Array) *array.Array { return ops.Where(y, y, x) },
	"plus":   func(x, y *array.Array) *array.Array { return ops.Add(x, y) },
	"below":  func(x, y *array.Array) *array.Array { return ops.Less(x, y) },
}

var fixtureSentinels = map[string]error{
	"ErrShape": backend.ErrShape, "ErrDType": backend.ErrDType, "ErrValue": backend.ErrValue, "ErrIndex": backend.ErrIndex,
}

type fixtureCase struct {
	Call               []any
	Want, Match, Error string
}

// TestFixtures replays the Python reference's cases through the public API.
func TestFixtures(t *testing.T) {
	files, err := fs.Glob(fixtures, path.Join(fixtureDir, "*.jsonl"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures in %s: %v", fixtureDir, err)
	}
	var inputs map[string]string
	if err := json.Unmarshal(fixtureFile(t, path.Join(fixtureDir, "inputs.json")), &inputs); err != nil {
		t.Fatal(err)
	}
	onEachDevice(t, func(t *testing.T, dev array.Device) {
		for _, file := range files {
			t.Run(strings.TrimSuffix(path.Base(file), ".jsonl"), func(t *testing.T) {
				player := fixturePlayer{t: t, dev: dev, inputs: inputs}
				for i, line := range bytes.Split(bytes.TrimSpace(fixtureFile(t, file)), []byte("\n")) {
					var c fixtureCase
					if err := json.Unmarshal(line, &c); err != nil {
						t.Fatalf("%s:%d: %v", file, i+1, err)
					}
					if err := player.check(c); err != nil {
						t.Errorf("%s:%d: %v: %v", file, i+1, c.Call, err)
					}
				}
			})
		}
	})
}

func fixtureFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := fixtures.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A fixturePlayer runs cases on one device. A malformed case is fatal to its test.
type fixturePlayer struct {
	t      *testing.T
	dev    array.Device
	inputs map[string]string
}

// check reports how Ordo's answer to c differs from the reference's.
func (p fixturePlayer) check(c fixtureCase) error {
	result := p.call(c.Call).(*array.Array)
	err := array.Eval(result)
	if c.Error != "" {
		if want, ok := fixtureSentinels[c.Error]; !ok || !errors.Is(err, want) {
			return fmt.Errorf("got %v, want %s", result, c.Error)
		}
		return nil
	}
	want := fixtureParse(p.t, c.Want).(*array.Array)
	if flushes, ok := fixtureArithmetic[c.Call[0].(string)]; ok && limited(p.dev) {
		if errors.Is(result.Err(), backend.ErrDType) && !computes(p.dev, typeFor(want.DType())) {
			return nil
		}
		if flushes && result.DType() == want.DType() && slices.Equal(result.Shape(), want.Shape()) {
			result = p.excuseSubnormals(c.Call[1:], result, want)
		}
	}
	if err != nil {
		return err
	}
	options := fixtureMatch(p.t, c.Match, want.DType())
	if diff := cmp.Diff(fixtureRead(p.t, want), fixtureRead(p.t, result), options); diff != "" {
		return fmt.Errorf("(-want +got)\n%s", diff)
	}
	return nil
}

// fixtureArithmetic names the functions that a limited device refuses on float64,
// and says whether each may flush subnormals.
var fixtureArithmetic = map[string]bool{
	"add": true, "subtract": true, "multiply": true, "divide": true, "floor_divide": true, "remainder": true,
	"negative": true, "absolute": true, "floor": true, "ceil": true, "sqrt": true, "exp": true, "log": true,
	"minimum": false, "maximum": false, "clip": false,
	"sum_of": false, "prod_of": false, "mean": false, "cum_sum": false, "cum_prod": false, "scatter_add": false,
	"interp": true, "quantile": false, "median": false,
}

// excuseSubnormals returns result, with want's elements wherever one of those,
// or an argument, is below float32's least normal number.
func (p fixturePlayer) excuseSubnormals(args []any, result, want *array.Array) *array.Array {
	operands := []*array.Array{want}
	for _, arg := range args {
		if a, ok := p.value(arg).(*array.Array); ok {
			operands = append(operands, a.To(array.CPU))
		}
	}
	result = result.To(array.CPU)
	for _, a := range operands {
		size := ops.Abs(ops.AsType(a, dtype.Complex128))
		result = ops.Where(ops.LogicalAnd(ops.Greater(size, 0), ops.Less(size, 0x1p-126)), want, result)
	}
	return result
}

// call applies the function that expr[0] names to the rest of expr. Two results come as a slice.
func (p fixturePlayer) call(expr []any) any {
	f, ok := fixtureFuncs[expr[0].(string)]
	if !ok {
		p.t.Fatalf("unknown function in %v", expr)
	}
	args := make([]reflect.Value, len(expr)-1)
	for i, arg := range expr[1:] {
		if arg == nil {
			args[i] = reflect.Zero(reflect.TypeOf(f).In(i))
		} else {
			args[i] = reflect.ValueOf(p.value(arg))
		}
	}
	results := reflect.ValueOf(f).Call(args)
	if len(results) == 2 {
		return []any{results[0].Interface(), results[1].Interface()}
	}
	return results[0].Interface()
}

// value is the Go value of one argument, placed on the device if it is an array.
func (p fixturePlayer) value(arg any) any {
	switch arg := arg.(type) {
	case float64:
		return int(arg)
	case []any:
		return p.call(arg)
	}
	text := arg.(string)
	if word, ok := fixtureWords[text]; ok {
		return word
	}
	if name, ok := strings.CutPrefix(text, "@"); ok {
		text = p.inputs[name]
	}
	v := fixtureParse(p.t, text)
	if a, ok := v.(*array.Array); ok {
		return a.To(p.dev)
	}
	return v
}
