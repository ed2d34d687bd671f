// Folds updates whose indices have been sorted, so that those of each element are a run of entries.
//
// A long run is folded in parallel through a tree over all the entries, whose levels are built from the bottom
// up, a launch each. A run is then a few nodes of each level, which one thread folds in order. The tree's shape
// depends only on the number of entries, so a sum repeats bit for bit. Each lane, which is an index on all the
// other axes, has a tree of its own.

#include "arithmetic.h"
#include "scatter.h"

#define TYPE MODE(0)
#define KEY_TYPE MODE(1)
#define OP MODE(2)              // or 0 to replace
#define BUILDING (MODE(3) != 0) // whether to build a level, and not the result

struct Params {
	Scatter s;
	i64 fan_bits, level;
};

// A Sum is rounded + lost, where lost gathers the exact error of each addition.
struct Sum {
	Wide rounded, lost;
};

INLINE Sum plus(Sum s, Wide x) {
	Wide rounded = s.rounded + x, taken = rounded - s.rounded;
	Sum next = {rounded, s.lost + ((s.rounded - (rounded - taken)) + (x - taken))};
	return next;
}

// settle leaves alone a negative zero, and a sum whose error is no number because it met an infinity.
INLINE Wide settle(Sum s) { return s.lost == 0 || s.lost - s.lost != 0 ? s.rounded : s.rounded + s.lost; }

// A node is an element, or for a sum the bits of each part as a Wide.
#if FLOAT64
typedef u64 WideBits;
#else
typedef u32 WideBits;
#endif

INLINE u64 bits_of(Wide x) { return bit_cast<WideBits>(x); }
INLINE Wide wide_of(u64 bits) { return bit_cast<Wide>((WideBits)bits); }

INLINE Element node_of(Element e) {
	if (OP != OP_Add) return e;
	return element(bits_of(to_wide(part_of(TYPE), e.re)), is(TYPE, KIND_COMPLEX) ? bits_of(to_wide(part_of(TYPE), e.im)) : 0);
}

// element_of rounds once, where from_wide would take a half float through float.
INLINE Element element_of(Element node) {
	if (OP != OP_Add) return node;
	Type wide = FLOAT64 ? TYPE_FLOAT64 : TYPE_FLOAT32;
	return element(nearest(part_of(TYPE), wide, node.re), is(TYPE, KIND_COMPLEX) ? nearest(part_of(TYPE), wide, node.im) : 0);
}

// A Fold is one or more nodes, folded in order.
struct Fold {
	Element extreme;
	Sum re, im;
};

INLINE Fold begin_fold(Element node) {
	Fold f = {node, {wide_of(node.re), 0}, {wide_of(node.im), 0}};
	return f;
}

INLINE Fold extend_fold(Fold f, Element node) {
	if (OP != OP_Add) {
		f.extreme = apply(OP, TYPE, f.extreme, node);
		return f;
	}
	f.re = plus(f.re, wide_of(node.re));
	if (is(TYPE, KIND_COMPLEX)) f.im = plus(f.im, wide_of(node.im));
	return f;
}

INLINE Element end_fold(Fold f) { return OP != OP_Add ? f.extreme : element(bits_of(settle(f.re)), bits_of(settle(f.im))); }

// A Lane is the tree of one lane, whose level 0 is the updates themselves.
struct Lane {
	i64 outer, inner;
	Buffer<Element> tree;
	Buffer<const u32> order;
	Buffer<const u8> updates;
};

INLINE Element update_at(CONSTANT Params& p, Lane lane, i64 entry) {
	return load(TYPE, lane.updates, position(p.s.updates, (lane.outer * p.s.m + lane.order[entry]) * p.s.inner + lane.inner));
}

// slot_of returns where the i'th node of a level above 0 is kept.
INLINE i64 slot_of(CONSTANT Params& p, Lane lane, i64 level, i64 i) {
	while (--level > 0) i += p.s.m >> level * p.fan_bits;
	return (i * p.s.outer + lane.outer) * p.s.inner + lane.inner;
}

INLINE Element node_at(CONSTANT Params& p, Lane lane, i64 level, i64 i) {
	if (level == 0) return node_of(update_at(p, lane, i));
	i64 slot = slot_of(p, lane, level, i);
	return element(lane.tree[slot].re, lane.tree[slot].im);
}

INLINE i64 key_at(Buffer<const u8> keys, i64 entry) { return (i64)load(KEY_TYPE, keys, entry).re; }

// build makes the i'th node of a level, unless it spans several runs and so is of no use.
INLINE void build(CONSTANT Params& p, Lane lane, Buffer<const u8> keys, i64 i) {
	i64 shift = p.level * p.fan_bits, first = i << p.fan_bits;
	if (key_at(keys, i << shift) != key_at(keys, ((i + 1) << shift) - 1)) return;
	Fold f = begin_fold(node_at(p, lane, p.level - 1, first));
	for (i64 child = first + 1; child < (i + 1) << p.fan_bits; child++) f = extend_fold(f, node_at(p, lane, p.level - 1, child));
	lane.tree[slot_of(p, lane, p.level, i)] = end_fold(f);
}

// fold_run folds the entries in [entry, end) into an element, by the largest node that fits each time.
INLINE Element fold_run(CONSTANT Params& p, Lane lane, Element e, i64 entry, i64 end) {
	Fold f = begin_fold(node_of(e));
	while (entry < end) {
		i64 level = 0;
		for (i64 span = (i64)1 << p.fan_bits; (entry & (span - 1)) == 0 && entry + span <= end; span <<= p.fan_bits) level++;
		f = extend_fold(f, node_at(p, lane, level, entry >> level * p.fan_bits));
		entry += (i64)1 << level * p.fan_bits;
	}
	return element_of(end_fold(f));
}

// For the result there is a thread for each position on the axis, or for each entry if those are fewer.
KERNEL(Buffer<u8> out, Buffer<Element> tree, Buffer<const u8> keys, Buffer<const u32> order, Buffer<const u8> updates) {
	i64 count = BUILDING ? p.s.m >> p.level * p.fan_bits : lesser(p.s.length, p.s.m);
	EACH(task, p.s.outer * count * p.s.inner) {
		i64 row = quotient(task, p.s.inner), outer = quotient(row, count), i = row - outer * count;
		Lane lane = {outer, task - row * p.s.inner, tree, order, updates};
		if (BUILDING) {
			build(p, lane, keys, i);
			continue;
		}

		i64 key = i, start = 0;
		if (p.s.m < p.s.length) {
			key = key_at(keys, i);
			start = i;
			if (i > 0 && key_at(keys, i - 1) == key) continue;
		} else {
			BISECT(i64, start, p.s.m, j, key_at(keys, j) < key);
		}
		// Most runs are short, so the search for the end widens from the start.
		i64 end = start, reach = 1;
		while (start + reach < p.s.m && key_at(keys, start + reach) == key) reach *= 4;
		BISECT(i64, end, lesser(reach, p.s.m - start), j, key_at(keys, j) == key);
		if (end == start) continue;

		i64 at = (outer * p.s.length + key) * p.s.inner + lane.inner;
		store(TYPE, out, at, OP == 0 ? update_at(p, lane, end - 1) : fold_run(p, lane, load(TYPE, out, at), start, end));
	}
}
