#include "fold.h"

#define IN MODE(1)
#define ACCUMULATOR MODE(2)
#define OUT MODE(3)
#define HAS_INIT (MODE(4) != 0)
#define MEAN (MODE(5) != 0)
#define POSITIONS MODE(6)

enum { NO_POSITIONS, OWN_POSITIONS, EARLIER_POSITIONS }; // the Go type positionSource

#define EXTREME (OP == OP_Minimum || OP == OP_Maximum)
#define ABSENT (~(u32)0)

struct Params {
	Tiling tiling;
	i64 divisor;
	Layout init;
	Formula formula;
};

// A Partial is the fold of some elements of a segment.
struct Partial {
	Element value;
	WideKey key; // of an extreme
	u32 j;       // where in the segment an extreme is, or ABSENT for padding
};

INLINE Partial partial(Element value, u32 j) {
	Partial x = {value, extreme_key(OP, ACCUMULATOR, value), j};
	return x;
}

// join folds a later y into x. Padding is a copy of an element, which an extreme is free to take in.
INLINE Partial join(Partial x, Partial y) {
	if (EXTREME) return before(y.key, x.key) ? y : x;
	if (y.j != ABSENT) x.value = apply(OP, ACCUMULATOR, x.value, y.value);
	return x;
}

// gather is join for the folds of two members of a team, whose elements are interleaved.
INLINE Partial gather(Partial x, Partial y) {
	if (y.j == ABSENT) return x;
	return EXTREME && y.j < x.j ? join(y, x) : join(x, y);
}

// fold_batch folds the FOLD_BATCH elements that a thread takes from j on, in pairs.
INLINE Partial fold_batch(CONSTANT Params& p, Inputs in, Place at, u32 j) {
	Partial x[FOLD_BATCH];
	UNROLL for (int k = 0; k < FOLD_BATCH; k++, j += (u32)p.tiling.team) {
		Element e = evaluate(p.formula, in, input_of(p.tiling, at, j));
		x[k] = partial(convert(ACCUMULATOR, IN, e), j < at.count ? j : ABSENT);
	}
	UNROLL for (int width = 1; width < FOLD_BATCH; width *= 2) {
		UNROLL for (int k = 0; k < FOLD_BATCH; k++) {
			if (k % (2 * width) == 0) x[k] = join(x[k], x[k + width]);
		}
	}
	return x[0];
}

// fold_share folds all of a thread's batches. If that rounds, they go in pairs too: for each bit that is set
// in the number done so far, pending holds the fold of that many.
INLINE Partial fold_share(CONSTANT Params& p, Inputs in, Place at) {
	Partial pending[FOLD_LEVELS], total = partial(element(0, 0), ABSENT);
	u32 done = 0;
	for (u32 j = at.member; at.live && j < at.count; j += FOLD_BATCH * (u32)p.tiling.team) {
		Partial x = fold_batch(p, in, at, j);
		if (EXTREME || !is(ACCUMULATOR, KIND_FLOAT | KIND_COMPLEX)) {
			if (j != at.member) x = join(total, x);
			total = x;
			continue;
		}
		u32 lowest_clear = ~done & (done + 1);
		done++;
		UNROLL for (int level = 0; level < FOLD_LEVELS; level++) {
			if (lowest_clear >> level > 1) x = join(pending[level], x);
			if (lowest_clear >> level == 1) pending[level] = x;
		}
	}
	UNROLL for (int level = 0; level < FOLD_LEVELS; level++) {
		if ((done >> level & 1) != 0) total = join(pending[level], total);
	}
	return total;
}

INLINE u64 divided(u64 part, i64 divisor) {
	return from_wide(part_of(ACCUMULATOR), to_wide(part_of(ACCUMULATOR), part) / (Wide)divisor);
}

// Each segment of a row gives one element of out.
KERNEL(Buffer<u8> out, Buffer<u32> positions, Buffer<const u32> earlier, Buffer<const u8> init, FORMULA_BUFFERS) {
	SHARED(Element, values, THREADS);
	SHARED(u32, js, THREADS);

	for (i64 tile = block_id; tile < p.tiling.tiles; tile += block_count) {
		Place at = place_of(p.tiling, tile, thread_id);
		Partial x = fold_share(p, FORMULA_INPUTS, at);

		// The later half of the members that are left hands over to the earlier.
		for (u32 left = (u32)p.tiling.team / 2; left > 0; left /= 2) {
			if (at.member >= left && at.member < 2 * left) {
				values[thread_id] = x.value;
				js[thread_id] = x.j;
			}
			barrier();
			u32 other = thread_id + left * (u32)p.tiling.step;
			if (at.member < left) x = gather(x, partial(values[other], js[other]));
		}
		barrier();
		if (!at.live || at.member != 0) continue;

		Element e = x.value;
		if (HAS_INIT) e = apply(OP, ACCUMULATOR, convert(ACCUMULATOR, OUT, load(OUT, init, position(p.init, at.row))), e);
		if (MEAN) e = element(divided(e.re, p.divisor), is(ACCUMULATOR, KIND_COMPLEX) ? divided(e.im, p.divisor) : 0);
		i64 i = index_of(p.tiling, at, p.tiling.segments, at.segment), j = at.first + x.j;
		store(OUT, out, i, convert(OUT, ACCUMULATOR, e));
		if (POSITIONS == OWN_POSITIONS) positions[i] = (u32)j;
		if (POSITIONS == EARLIER_POSITIONS) positions[i] = earlier[index_of(p.tiling, at, p.tiling.n, j)];
	}
}
