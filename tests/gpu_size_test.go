package tests

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

// These tests sit on both sides of each size at which a GPU changes its method.
// The CPU, which the other tests hold to the model, gives the answers.

// A keyWidth is a type for each width of key, and the sizes that depend on that.
type keyWidth struct {
	et      *elemType
	top     int // the most keys that a block holds in shared memory
	indexed int // the length past which a sequence may get an index, or 0
}

var keyWidths = []keyWidth{{f32, 4096, 32768}, {i16, 4096, 32768}, {f64, 2048, 8192}, {u64, 2048, 8192}, {c64, 1024, 0}}

// indexValues is the number of values from which a search builds an index.
const indexValues = 1 << 16

func onEachKeyWidth(t *testing.T, f func(t *testing.T, s source, k keyWidth)) {
	t.Helper()
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		for _, k := range thinned(newRand(t), 1, keyWidths) {
			t.Run(k.et.String(), func(t *testing.T) { f(t, source{newRand(t), dev}, k) })
		}
	})
}

func around(sizes ...int) (out []int) {
	for _, n := range sizes {
		out = append(out, n-1, n, n+1)
	}
	return out
}

// searchBlocks returns the most blocks that a search launches.
func searchBlocks(dev array.Device) int { return 8 * dev.(*gpu.Device).Capabilities().Processors }

// gridThreads returns the most threads that any other kernel launches.
func gridThreads(dev array.Device) (n int) {
	_, _ = dev.(*gpu.Device).Run(func(g *gpu.Context) error {
		n = g.Blocks(math.MaxInt) * gpu.Threads
		return nil
	})
	return n
}

// checkLikeCPU checks that f gives the same bits on a device as on the CPU.
func checkLikeCPU(t *testing.T, dev array.Device, f func(dev array.Device) *array.Array, format string, args ...any) {
	t.Helper()
	got := f(dev)
	if got.Device() != dev {
		t.Fatalf("%s: the result is on %v", fmt.Sprintf(format, args...), got.Device())
	}
	checkBits(t, got, fetch(t, f(array.CPU), format, args...), format, args...)
}

// sortedRows returns an unplaced array whose rows are sorted.
func (s source) sortedRows(et *elemType, d direction, rows, n int) *array.Array {
	var data []elem
	for range rows {
		data = append(data, spread(s.r, pools(et)[d], n)...)
	}
	return et.own(data, []int{rows, n})
}

// values returns an unplaced array of elements like those of sortedRows.
func (s source) values(et *elemType, shape ...int) *array.Array {
	return et.own(drawFrom(s.r, pools(et)[ascending], sizeOf(shape)), shape)
}

func checkSearchLikeCPU(t *testing.T, s source, sorted, values *array.Array, d direction, opts ...ops.Option) {
	t.Helper()
	side := oneOf(s.r, sides)
	checkLikeCPU(t, s.dev, func(dev array.Device) *array.Array {
		return ops.SearchSorted(sorted.To(dev), values, side, append(d.options(), opts...)...)
	}, "%v search of %v for %v %v, side %v", d, sorted.Shape(), values.DType(), values.Shape(), side)
}

func TestGPUSearchAroundTheTop(t *testing.T) {
	onEachKeyWidth(t, func(t *testing.T, s source, k keyWidth) {
		// The top grows with a block's share of the values, until it fills shared memory.
		blocks := searchBlocks(s.dev)
		for _, m := range slices.Concat([]int{1, blocks * k.top}, around(gpu.Threads, blocks*gpu.Threads)) {
			values, top := s.values(k.et, m), min(max(m/blocks, gpu.Threads), k.top)
			for _, n := range around(top, 2*top) {
				d := oneOf(s.r, directions)
				checkSearchLikeCPU(t, s, s.sortedRows(k.et, d, 1, n), values, d)
			}
		}
	})
}

func TestGPUSearchAroundTheIndex(t *testing.T) {
	onEachKeyWidth(t, func(t *testing.T, s source, k keyWidth) {
		least := max(k.indexed, 8*k.top)
		fanout := max(k.indexed/k.top, 2)
		for _, size := range thinned(s.r, 3, [][2]int{
			{least, indexValues}, {least + 1, indexValues - 1}, {least + 1, indexValues},
			{least + fanout, indexValues},                   // a second level
			{least*fanout + fanout*fanout, 2 * indexValues}, // a third
			{1<<19 + s.r.IntN(1<<19), indexValues + 1},      // too few values for a sample of every sector
		}) {
			d := oneOf(s.r, directions)
			checkSearchLikeCPU(t, s, s.sortedRows(k.et, d, 1, size[0]), s.values(k.et, size[1]), d)
		}
	})
}

func TestGPUIndexOfAnySequence(t *testing.T) {
	onEachKeyWidth(t, func(t *testing.T, s source, k keyWidth) {
		d, n := oneOf(s.r, directions), 40000+s.r.IntN(1000)
		values, unsorted := s.values(k.et, indexValues), s.values(k.et, n)
		sorted := ops.Squeeze(s.sortedRows(k.et, d, 1, 2*n))

		checkSearchLikeCPU(t, s, sorted, s.values(oneOf(s.r, allTypes), indexValues), d)
		checkSearchLikeCPU(t, s, unsorted, values, d, ops.Sorter(ops.ArgSort(unsorted, 0, d.options()...)))
		checkLikeCPU(t, s.dev, func(dev array.Device) *array.Array {
			strided, transposed := ops.Slice(sorted.To(dev), 0, 1, ops.End, 2), ops.Transpose(ops.Reshape(values.To(dev), 64, -1))
			return ops.SearchSorted(strided, transposed, ops.Right, d.options()...)
		}, "%v search of views", d)

		for _, rank := range fetch(t, ops.SearchSorted(unsorted.To(s.dev), values, ops.Right), "unsorted").data {
			if rank.re > uint64(n) {
				t.Fatalf("a search of %d unsorted elements gives %d", n, rank.re)
			}
		}
	})
}

func TestGPUKeptIndexDeepens(t *testing.T) {
	onEachKeyWidth(t, func(t *testing.T, s source, k keyWidth) {
		d := oneOf(s.r, directions)
		host := s.sortedRows(k.et, d, 1, scaled(1<<20, 1<<18)+s.r.IntN(1000))
		sorted := map[array.Device]*array.Array{array.CPU: host, s.dev: host.To(s.dev)}
		mustEval(t, sorted[s.dev])
		many, few := s.values(k.et, indexValues*3/4), s.values(k.et, 100)
		for round := range scaledOn(s.dev, 24, 7, 3) {
			for _, values := range []*array.Array{many, few} {
				checkLikeCPU(t, s.dev, func(dev array.Device) *array.Array {
					return ops.SearchSorted(sorted[dev], values, sides[round%2], d.options()...)
				}, "%v search %d, for %d values", d, round, values.Size())
			}
		}
	})
}

func TestGPUSearchOfBatches(t *testing.T) {
	onEachKeyWidth(t, func(t *testing.T, s source, k keyWidth) {
		// A row gets a top from a warp of values on, and a block takes several rows once they outnumber the blocks.
		blocks := searchBlocks(s.dev)
		for _, rows := range append(around(blocks), 2, 3*blocks+1) {
			for _, m := range around(gpu.Lanes, gpu.Threads) {
				d, n := oneOf(s.r, directions), oneOf(s.r, []int{1, 7, 256, 257, 700})
				checkSearchLikeCPU(t, s, s.sortedRows(k.et, d, rows, n), s.values(k.et, rows, m), d)
			}
		}
		// Without a top, a tile of values spans rows. With one, a row spans tiles.
		for _, shape := range [][2]int{{blocks * gpu.Threads, 3}, {3, blocks*gpu.Threads + 1}} {
			checkSearchLikeCPU(t, s, s.sortedRows(k.et, ascending, shape[0], 9), s.values(k.et, shape[:]...), ascending)
		}
	})
}

func TestGPUKernelsLoopOverTheGrid(t *testing.T) {
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		s, grid := source{newRand(t), dev}, gridThreads(dev)
		for _, n := range append(around(grid), 2*grid+1) {
			x := s.values(i32, n)
			for name, f := range map[string]func(x *array.Array) *array.Array{
				"Add":         func(x *array.Array) *array.Array { return ops.Add(x, ops.Flip(x, 0)) },
				"Where":       func(x *array.Array) *array.Array { return ops.Where(ops.Less(x, 0), x, 7) },
				"AsType":      func(x *array.Array) *array.Array { return ops.AsType(x, dtype.BFloat16) },
				"Concatenate": func(x *array.Array) *array.Array { return ops.Concatenate([]*array.Array{x, x}, 0) },
				"Take":        func(x *array.Array) *array.Array { return ops.Take(x, ops.Remainder(x, n), 0) },
				"IsSorted": func(x *array.Array) *array.Array {
					return ops.IsSorted(ops.Stack([]*array.Array{x, ops.Flip(x, 0)}, 0), 0)
				},
			} {
				checkLikeCPU(t, dev, func(dev array.Device) *array.Array { return f(x.To(dev)) }, "%s of %d elements", name, n)
			}

			positions := make([]int32, n)
			positions[n-1] = -1
			checkFailsWhenRead(t, ops.SearchSorted(x.To(dev), 0, ops.Left, ops.Sorter(array.FromSlice(positions))), backend.ErrIndex, "-1")
		}
	})
}

// An emulator would take minutes over so many elements. Its own tests reach such offsets through sparse memory.
func TestGPUArrayOfMoreThan32BitsOfElements(t *testing.T) {
	const columns = 251
	rows := need64Bits(t, 1<<32)/columns + 3
	onEachGPU(t, func(t *testing.T, dev *gpu.Device) {
		if emulated(dev) || testing.Short() || dev.Stats().Limit>>30 < 12 {
			t.Skip("needs real hardware with 12 GiB, and time")
		}
		defer dev.Trim()
		sums := func(dev array.Device, first int) *array.Array {
			column := ops.AsType(ops.Arange(first, rows, 1, dtype.Int64), dtype.Uint8).To(dev)
			return ops.Add(ops.ExpandDims(column, 1), ops.Arange(0, columns, 1, dtype.Uint8))
		}
		all, want := sums(dev, 0), fetch(t, sums(array.CPU, rows-5), "the last rows")
		mustEval(t, all)
		checkBits(t, ops.Slice(all, 0, -5, ops.End, 1), want, "Slice")
		checkBits(t, ops.Take(all, ops.Arange(-5, 0, 1, dtype.Int8), 0), want, "Take")
	})
}
