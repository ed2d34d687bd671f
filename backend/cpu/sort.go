package cpu

import (
	"math"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

const (
	// sortGrain is the number of elements in a piece of sorting.
	sortGrain = 8 << 10

	// insertionMax is the longest row that insertion sorts faster than clearing a radix pass's counters.
	insertionMax = 48
)

// Sort sorts in along an axis, stably.
func (c *Context) Sort(out, in backend.View, s backend.Sorting) error {
	axis, order := s.Axis, s.Order
	if s.Positions {
		return c.argSort(out, in, axis, order)
	}
	size := in.DType.Size()
	return c.sortRows(out, in, axis, order, func(dst, src run, perm []uint32) { pick(dst, src, perm, size) })
}

func (c *Context) argSort(out, in backend.View, axis int, order dtype.Order) error {
	return c.sortRows(out, in, axis, order, func(dst, _ run, perm []uint32) {
		move(dst, packed(mem.As[byte](perm)), len(perm), 4)
	})
}

// IsSorted sets each element of the Bool out to whether its row of in, along an axis, is in order.
func (c *Context) IsSorted(out, in backend.View, axis int, order dtype.Order) error {
	n, rows, dst := in.Shape[axis], rowsOf(in, axis), backend.Elems[bool](out)
	return c.withScratch(len(dst), streamGrain/max(n, 1), func(s *scratch, from, to int) error {
		for row := from; row < to; row++ {
			dst[row] = true
			for lo := 0; lo < n-1 && dst[row]; lo += blockElems - 1 { // blocks overlap by one element
				if err := c.Err(); err != nil {
					return err
				}
				src := rows.at(row)
				src.offset += lo * src.stride
				dst[row] = inOrder(s, src, min(blockElems, n-lo), in.DType, order)
			}
		}
		return nil
	})
}

func inOrder(s *scratch, src run, n int, d dtype.DType, order dtype.Order) bool {
	major, minor := mem.As[int64](s.buffer(0))[:n], mem.As[int64](s.buffer(1))[:n]
	loadKeys(major, minor, src, d, order)
	for i := 1; i < n; i++ {
		if major[i] < major[i-1] || d.Is(dtype.Complex) && major[i] == major[i-1] && minor[i] < minor[i-1] {
			return false
		}
	}
	return true
}

// rows is the runs of a view along one axis.
type rows struct {
	data   []byte
	starts backend.Layout
	stride int
}

func rowsOf(v backend.View, axis int) rows {
	return rows{v.Buffer.Bytes, v.Without(axis), v.Strides[axis]}
}

func (r *rows) at(i int) run { return run{r.data, r.starts.Position(i), r.stride} }

// sortRows calls emit with each row of out and of in, and the permutation that sorts the latter.
func (c *Context) sortRows(out, in backend.View, axis int, order dtype.Order, emit func(dst, src run, perm []uint32)) error {
	n, outRows, inRows := in.Shape[axis], rowsOf(out, axis), rowsOf(in, axis)
	words := 3 // of memory for each element: two for keys, and one for the two permutations
	if in.DType.Is(dtype.Complex) {
		words++
	}
	return c.Parallel(in.Size()/n, sortGrain/n, func(from, to int) error {
		block, err := mem.Get(min(n, math.MaxInt/32) * words * 8)
		if err != nil {
			return err
		}
		defer mem.Put(block)
		memory := mem.As[int64](block.Bytes)
		perms, major := mem.As[uint32](memory[2*n:3*n]), memory[3*n:]
		s := radixSorter{memory[:n], memory[n : 2*n], perms[:n], perms[n:]}

		for row := from; row < to; row++ {
			for i := range s.perm {
				s.perm[i] = uint32(i)
			}
			src := inRows.at(row)
			if in.DType.Is(dtype.Complex) {
				loadKeys(major, s.keys, src, in.DType, order)
				if err := s.sort(c, 8); err != nil {
					return err
				}
				for i, p := range s.perm {
					s.keys[i] = major[p]
				}
				err = s.sort(c, 8)
			} else {
				loadKeys(s.keys, nil, src, in.DType, order)
				err = s.sort(c, in.DType.Size())
			}
			if err != nil {
				return err
			}
			emit(outRows.at(row), src, s.perm)
		}
		return nil
	})
}

// loadKeys fills major with the keys of a run's elements, and minor too if they are complex.
func loadKeys(major, minor []int64, src run, d dtype.DType, order dtype.Order) {
	switch {
	case d.Is(dtype.Complex):
		for i := range major {
			major[i], minor[i] = dtype.ComplexKey(complexAt(src, d, i), order)
		}
	case d.Size() == 1:
		loadRealKeys[int8](major, src, d, order)
	case d.Size() == 2:
		loadRealKeys[int16](major, src, d, order)
	case d.Size() == 4:
		loadRealKeys[int32](major, src, d, order)
	default:
		loadRealKeys[int64](major, src, d, order)
	}
}

func loadRealKeys[K dtype.Key](keys []int64, src run, d dtype.DType, order dtype.Order) {
	coder, data := dtype.NewCoder[K](d, order), mem.As[K](src.data)
	for i := range keys {
		keys[i] = int64(coder.Key(data[src.offset+i*src.stride]))
	}
}

func complexAt(r run, d dtype.DType, i int) complex128 {
	if d == dtype.Complex64 {
		return complex128(mem.As[complex64](r.data)[r.offset+i*r.stride])
	}
	return mem.As[complex128](r.data)[r.offset+i*r.stride]
}

// A radixSorter sorts keys stably, and moves perm with them.
type radixSorter struct {
	keys, spareKeys []int64
	perm, sparePerm []uint32
}

// sort sorts keys that are signed integers of the given size, least significant byte first.
func (s *radixSorter) sort(c *Context, size int) error {
	if len(s.keys) <= insertionMax {
		s.insert()
		return nil
	}
	for shift := 0; shift < 8*size; shift += 8 {
		if err := c.Err(); err != nil {
			return err
		}
		var sign uint8
		if shift == 8*(size-1) {
			sign = 0x80
		}
		s.pass(uint(shift)%64, sign)
	}
	return nil
}

func (s *radixSorter) pass(shift uint, sign uint8) {
	var next [256]uint32
	for _, key := range s.keys {
		next[uint8(key>>shift)^sign]++
	}
	var start uint32
	for digit, count := range &next {
		if int(count) == len(s.keys) {
			return // the byte is the same in every key
		}
		next[digit], start = start, start+count
	}
	keys, perm := s.spareKeys, s.sparePerm
	for i, key := range s.keys {
		slot := &next[uint8(key>>shift)^sign]
		keys[*slot], perm[*slot] = key, s.perm[i]
		*slot++
	}
	*s = radixSorter{keys, s.keys, perm, s.perm}
}

func (s *radixSorter) insert() {
	for i, key := range s.keys {
		p, j := s.perm[i], i
		for ; j > 0 && s.keys[j-1] > key; j-- {
			s.keys[j], s.perm[j] = s.keys[j-1], s.perm[j-1]
		}
		s.keys[j], s.perm[j] = key, p
	}
}
