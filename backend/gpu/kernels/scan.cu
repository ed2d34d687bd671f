// A scan that folds the total of each left half into every element of the right half, from the smallest
// halves up. Each result is then a pairwise sum, and since rounding is monotonic, sums of floats that are
// not negative never decrease.
//
// The totals are kept as Fenwick trees: node i is the total of the last b items up to item i, where b is the
// lowest set bit of i + 1. So the nearest half to the left of item i is node i - 1, and clearing the lowest
// set bit of i leads to the next. One tree, in shared memory, is over the batches of a segment. Another, in
// a buffer, is over all the segments of a row but the last.

#include "fold.h"
#include "rows.h"

#define IN MODE(1)
#define ACCUMULATOR MODE(2)
#define OUT MODE(3)
#define HAS_INIT (MODE(4) != 0)
#define STAGE MODE(5)

enum { STAGE_LEAVES, STAGE_NODES, STAGE_RESULTS }; // the Go type scanStage

struct Params {
	Tiling tiling;
	i64 nodes;   // in the tree of each row
	i64 spacing; // between those that STAGE_NODES works on
	Rows out;
	Layout init;
	Formula formula;
};

struct Batch {
	Element at[FOLD_BATCH];
};

INLINE Element join(Element x, Element y) { return apply(OP, ACCUMULATOR, x, y); }

// slot_of returns where element j of a segment goes while a team regroups. The gap after each batch keeps
// the threads of a warp on different memory banks.
INLINE u32 slot_of(CONSTANT Tiling& t, Place at, u32 me, u32 j) {
	return (me + (j / FOLD_BATCH - at.member) * (u32)t.step) * (FOLD_BATCH + 1) + j % FOLD_BATCH;
}

// regroup trades elements within each team: from those that members take in turn, which suits memory, to
// consecutive ones, or back. A thread starts by writing the slots that it last read, or else the barriers of
// the totals have come between.
INLINE Batch regroup(CONSTANT Tiling& t, Place at, u32 me, Shared<u64> slots, Batch x, bool back) {
	UNROLL for (int part = 0; part < 2; part++) {
		if (part == 1 && !is(ACCUMULATOR, KIND_COMPLEX)) break;
		if (part == 1) barrier();
		UNROLL for (u32 k = 0; k < FOLD_BATCH; k++) {
			u32 j = back ? at.member * FOLD_BATCH + k : at.member + k * (u32)t.team;
			slots[slot_of(t, at, me, j)] = part == 0 ? x.at[k].re : x.at[k].im;
		}
		barrier();
		UNROLL for (u32 k = 0; k < FOLD_BATCH; k++) {
			u32 j = back ? at.member + k * (u32)t.team : at.member * FOLD_BATCH + k;
			u64 bits = slots[slot_of(t, at, me, j)] & all_bits(part_of(ACCUMULATOR));
			x.at[k] = element(part == 0 ? bits : x.at[k].re, part == 0 ? x.at[k].im : bits);
		}
	}
	return x;
}

// scan_batch scans consecutive elements, or before the last stage, makes a tree of them.
INLINE Batch scan_batch(Batch x) {
	UNROLL for (int width = 1; width < FOLD_BATCH; width *= 2) {
		UNROLL for (int k = 0; k < FOLD_BATCH; k++) {
			bool wanted = STAGE == STAGE_RESULTS ? (k & width) != 0 : (k + 1) % (2 * width) == 0;
			if (wanted) x.at[k] = join(x.at[k / width * width - 1], x.at[k]);
		}
	}
	return x;
}

// Prefixes are those that end in a batch. Only a sum of floats cares how its terms are grouped, so any other
// fold gathers what comes before the batch into a carry, and takes that in once.
struct Prefixes {
	Batch batch;
	Element carry;
	bool carries;
};

INLINE Prefixes prepend(Element earlier, Prefixes x) {
	if (OP == OP_Add && is(ACCUMULATOR, KIND_FLOAT | KIND_COMPLEX)) {
		UNROLL for (int k = 0; k < FOLD_BATCH; k++) x.batch.at[k] = join(earlier, x.batch.at[k]);
	} else {
		x.carry = choose(x.carries, join(earlier, x.carry), earlier);
		x.carries = true;
	}
	return x;
}

INLINE i64 node_of(CONSTANT Params& p, Place at, i64 j) { return index_of(p.tiling, at, p.nodes, (j + 1) * p.spacing - 1); }

KERNEL(Buffer<u8> out, Buffer<u8> tree, Buffer<const u8> init, FORMULA_BUFFERS) {
	SHARED(u64, slots, THREADS * (FOLD_BATCH + 1));
	SHARED(Element, totals, THREADS);
	u32 team = (u32)p.tiling.team, step = (u32)p.tiling.step;

	for (i64 tile = block_id; tile < p.tiling.tiles; tile += block_count) {
		Place at = place_of(p.tiling, tile, thread_id);
		Batch x = {};
		if (at.live) {
			UNROLL for (u32 k = 0; k < FOLD_BATCH; k++) {
				u32 j = at.member + k * team;
				if (STAGE == STAGE_NODES) {
					x.at[k] = load(ACCUMULATOR, view_as<const u8>(tree), node_of(p, at, at.first + within(at, j)));
				} else {
					x.at[k] = convert(ACCUMULATOR, IN, evaluate(p.formula, FORMULA_INPUTS, input_of(p.tiling, at, j)));
				}
			}
		}
		x = scan_batch(regroup(p.tiling, at, thread_id, slots, x, false));

		Element total = x.at[FOLD_BATCH - 1];
		totals[thread_id] = total;
		for (u32 width = 1; width < team; width *= 2) {
			barrier();
			if (((at.member + 1) & (2 * width - 1)) == 0) {
				total = join(totals[thread_id - width * step], total);
				totals[thread_id] = total;
			}
		}

		if (STAGE == STAGE_LEAVES) {
			if (at.live && at.member == team - 1) store(ACCUMULATOR, tree, node_of(p, at, at.segment), total);
			continue;
		}
		if (STAGE == STAGE_NODES) {
			x.at[FOLD_BATCH - 1] = total;
		} else if (at.live) {
			Prefixes y = {x, element(0, 0), false};
			for (u32 i = at.member; i > 0; i &= i - 1) y = prepend(totals[thread_id - (at.member - i + 1) * step], y);
			for (i64 i = at.segment; i > 0; i &= i - 1) y = prepend(load(ACCUMULATOR, view_as<const u8>(tree), node_of(p, at, i - 1)), y);
			if (HAS_INIT) y = prepend(convert(ACCUMULATOR, OUT, load(OUT, init, position(p.init, at.row))), y);
			UNROLL for (int k = 0; k < FOLD_BATCH; k++) x.at[k] = choose(y.carries, join(y.carry, y.batch.at[k]), y.batch.at[k]);
		}

		x = regroup(p.tiling, at, thread_id, slots, x, true);
		i64 start = position(p.out, at.row, at.first);
		UNROLL for (u32 k = 0; k < FOLD_BATCH; k++) {
			u32 j = at.member + k * team;
			if (!at.live || j >= at.count) continue;
			if (STAGE == STAGE_NODES) {
				store(ACCUMULATOR, tree, node_of(p, at, at.first + j), x.at[k]);
			} else {
				store(OUT, out, start + j * p.out.stride, convert(OUT, ACCUMULATOR, x.at[k]));
			}
		}
	}
}
