package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A shuffle turns two vectors into two others. One bit of a key's lane comes to select its vector, and the bit that
// did so goes into the lane.
type shuffle struct {
	out, in int // the lane bit that leaves, and where the other one enters
	half    func(high bool, a, b *value) *value
}

// apply returns the lane bits after the shuffle, when the two vectors differ in the given bit.
func (s *shuffle) apply(lanes []int, bit int) []int {
	return slices.Insert(slices.Delete(slices.Clone(lanes), s.out, s.out+1), s.in, bit)
}

func (n *network) shuffles() (all []*shuffle) {
	pair := func(low, high instruction) func(bool, *value, *value) *value {
		return func(isHigh bool, a, b *value) *value {
			if isHigh {
				return binary(high, b, a)
			}
			return binary(low, b, a)
		}
	}
	with := func(op instruction, selector U8) instruction {
		return func(operands ...Op) { op(append([]Op{selector}, operands...)...) }
	}
	qword := log2(8 / n.width)
	all = append(all, &shuffle{qword, qword, pair(VPUNPCKLQDQ, VPUNPCKHQDQ)})
	if n.width == 4 {
		all = append(all, &shuffle{1, 0, pair(VPUNPCKLDQ, VPUNPCKHDQ)},
			&shuffle{0, 1, pair(with(VSHUFPS, 0b10_00_10_00), with(VSHUFPS, 0b11_01_11_01))})
	}
	switch n.isa {
	case avx2:
		permute := func(x ...Op) { VPERM2I128(x[0], x[1], x[2], x[3]) }
		all = append(all, &shuffle{qword + 1, qword + 1, pair(with(permute, 0x20), with(permute, 0x31))})
	case avx512:
		all = append(all, &shuffle{qword + 2, qword + 2, pair(with(VSHUFI64X2, 0b01_00_01_00), with(VSHUFI64X2, 0b11_10_11_10))},
			&shuffle{qword + 1, qword + 2, pair(with(VSHUFI64X2, 0b10_00_10_00), with(VSHUFI64X2, 0b11_01_11_01))})
	}
	return all
}

// A trade is a shuffle of every pair of vectors that differ in one bit.
type trade struct {
	shuffle *shuffle
	bit     int
}

func (n *network) trade(t trade) {
	place := slices.Index(n.vectorBits, t.bit)
	for v := range n.vectors {
		if upper := v | 1<<place; upper != v {
			a, b := n.vectors[v], n.vectors[upper]
			n.vectors[v], n.vectors[upper] = together(t.shuffle.half(false, a, b), t.shuffle.half(true, a, b))
		}
	}
	n.vectorBits[place], n.lanes = n.lanes[t.shuffle.out], t.shuffle.apply(n.lanes, t.bit)
}

// plan returns the fewest trades that let every stage compare across vectors, and that leave each vector with
// neighboring keys in order. It is a breadth-first search.
func (n *network) plan(stages []stage) []trade {
	type state struct {
		lanes  []int
		done   int
		trades []trade
	}
	goal, shuffles, seen := []int{0, 1, 2, 3}[:len(n.lanes)], n.shuffles(), map[string]bool{}
	for queue := []state{{lanes: n.lanes}}; ; queue = queue[1:] {
		s := queue[0]
		for s.done < len(stages) && !slices.Contains(s.lanes, stages[s.done].bit) {
			s.done++
		}
		if s.done == len(stages) && slices.Equal(s.lanes, goal) {
			return s.trades
		}
		key := fmt.Sprint(s.lanes, s.done)
		if seen[key] {
			continue
		}
		seen[key] = true
		for bit := range len(n.lanes) + len(n.vectorBits) {
			for _, shuffle := range shuffles {
				if !slices.Contains(s.lanes, bit) {
					queue = append(queue, state{shuffle.apply(s.lanes, bit), s.done, append(slices.Clip(s.trades), trade{shuffle, bit})})
				}
			}
		}
	}
}
