package export_test

import (
	"errors"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/export"
	"example.com/ordo/ops"
)

func TestSumAndCumSumGiveEachLengthsOwnAnswer(t *testing.T) {
	f := reloaded(t, trace(t, func(in arrays) arrays { return arrays{ops.Sum(in[0]), ops.CumSum(in[0], 0)} }, vector))
	onEachDevice(t, func(t *testing.T, device array.Device) {
		for _, n := range []int{0, 1, 2, 33, 3000} {
			x, sums, sum := make([]float32, n), make([]float32, n), float32(0)
			for i := range x {
				x[i] = float32(i%7 + 1)
				sum += x[i]
				sums[i] = sum
			}
			checkSame(t, call(t, f, floats(x...).To(device)), arrays{array.Scalar(sum), floats(sums...)})
		}
	})
}

func TestOpsTraceWithOpenDimensions(t *testing.T) {
	large := func(x *array.Array) *array.Array { return ops.Greater(x, 17) }
	firstColumn := func(x *array.Array) *array.Array { return ops.Take(x, 0, 1) }
	for name, fn := range map[string]func(x *array.Array) arrays{
		"NonZero and ArgWhere": func(x *array.Array) arrays {
			return arrays{ops.NonZero(large(x), ops.Size(9), ops.Fill(99)), ops.ArgWhere(large(x), ops.Size(9))}
		},
		"Filter": func(x *array.Array) arrays {
			return arrays{ops.Filter(x, large(x), ops.Size(9), ops.Fill(-1)), ops.Filter(x, large(firstColumn(x)), ops.Size(3))}
		},
		"scatters": func(x *array.Array) arrays {
			bins := ops.AsType(x, dtype.Int32)
			return arrays{ops.ScatterAdd(ops.Zeros(dtype.Int64, 23), bins, 1, 0), ops.Scatter(x, -1, 50, 0), ops.ScatterMax(x, 0, 11, 1)}
		},
		"bounded Take": func(x *array.Array) arrays {
			return arrays{ops.Take(x, 20, 0, ops.Clamp), ops.Take(x, 20, 0, ops.Fill(-1))}
		},
		"reductions": func(x *array.Array) arrays {
			return arrays{
				ops.Sum(x, ops.Axis(0), ops.Init(10)), ops.Prod(ops.Minimum(x, 1)), ops.Min(x), ops.Max(x, ops.Axis(1), ops.KeepDims),
				ops.Mean(x, ops.Axis(0)), ops.Count(large(x)), ops.Any(large(x), ops.Axis(1)), ops.All(x), ops.ArgMin(x), ops.ArgMax(x, ops.Axis(0)),
			}
		},
		"scans": func(x *array.Array) arrays {
			return arrays{
				ops.CumSum(x, 0, ops.Exclusive, ops.Init(10)), ops.CumProd(ops.Minimum(x, 2), 1),
				ops.CumMin(x, 0, ops.Reverse), ops.CumMax(x, 1, ops.Exclusive),
			}
		},
		"selection by rank": func(x *array.Array) arrays {
			values, indices := ops.TopK(x, 2, 0)
			return arrays{
				values, indices, ops.Partition(x, -2, 0), ops.ArgPartition(x, 1, 1), ops.PartialSort(x, 1, ops.End, 0), ops.Nth(x, -1, 0),
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			matrix := export.Input{DType: dtype.Float32, Shape: []int{export.Any, export.Any}}
			f := reloaded(t, trace(t, func(in arrays) arrays { return fn(in[0]) }, matrix))
			for _, shape := range [][]int{{2, 2}, {3, 11}, {70, 5}} {
				x := ops.Reshape(scrambled(shape[0]*shape[1]), shape...)
				checkSame(t, call(t, f, x), fn(x))
			}
		})
	}
}

func TestSelectionWithoutSizeCannotBeTraced(t *testing.T) {
	for name, fn := range map[string]func(x *array.Array) *array.Array{
		"NonZero":  func(x *array.Array) *array.Array { return ops.NonZero(x) },
		"ArgWhere": func(x *array.Array) *array.Array { return ops.ArgWhere(x) },
		"Filter":   func(x *array.Array) *array.Array { return ops.Filter(x, x) },
	} {
		if _, err := export.Trace(unary(fn), vector); !errors.Is(err, backend.ErrValue) {
			t.Errorf("%s: Trace gives %v", name, err)
		}
	}
}

func TestCallChecksWhatAnOpenDimensionHid(t *testing.T) {
	for name, fn := range map[string]body{
		"Max":       func(in arrays) arrays { return arrays{ops.Max(in[0])} },
		"TopK":      func(in arrays) arrays { values, _ := ops.TopK(in[1], 3, 0); return arrays{values} },
		"Partition": func(in arrays) arrays { return arrays{ops.Partition(in[1], 2, 0)} },
		"Filter":    func(in arrays) arrays { return arrays{ops.Filter(in[0], in[1], ops.Size(1))} },
	} {
		f := trace(t, fn, vector, export.Input{DType: dtype.Float32, Shape: []int{export.Any}})
		if _, err := f.Call(scrambled(0), scrambled(2)); !errors.Is(err, backend.ErrShape) {
			t.Errorf("%s: Call gives %v", name, err)
		}
	}
}
