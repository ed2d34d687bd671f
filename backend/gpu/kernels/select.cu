// Picks along the middle axis of (outer, mask.n, inner), into (outer, size, inner).
//
// A block walks a segment of the mask in tiles of a word for each thread. It lists a tile's true bits in shared
// memory, and then gives each thread elements of the result, so that stores coalesce and no lane idles at any density.

#include "formula.h"
#include "mask.h"

#define TYPE MODE(0)
#define INDICES (MODE(1) != 0) // whether to pick from the mask's own indices, with its axes as the inner ones
#define FLAT (MODE(2) != 0)    // whether outer and inner are 1

#define TILE_BITS (THREADS * WORD_BITS)

// BATCH is how many elements a thread loads before it stores any, which hides their latency.
#define BATCH 4

struct Params {
	Mask mask;
	i64 outer, size, inner;
	i64 shape[MAX_RANK], strides[MAX_RANK]; // of the mask, for INDICES
	Formula in;
};

// padded skips a bank after each word's worth of the list, where the threads of a dense tile would all collide.
INLINE u32 padded(u32 slot) { return slot + slot / WORD_BITS * 2; }

struct Cell {
	i64 outer, along, inner;
};

// cell returns the i'th of (outer, n, inner) in row-major order.
INLINE Cell cell(CONSTANT Params& p, i64 n, i64 i) {
	i64 row = FLAT ? i : quotient(i, p.inner), outer = FLAT ? 0 : quotient(row, n);
	Cell c = {outer, row - outer * n, FLAT ? 0 : i - row * p.inner};
	return c;
}

// moved returns the row-major position in (outer, n, inner) of a cell with another index along the axis.
INLINE i64 moved(CONSTANT Params& p, i64 n, Cell c, i64 along) { return FLAT ? along : (c.outer * n + along) * p.inner + c.inner; }

INLINE Element index_of(CONSTANT Params& p, i64 at, i64 axis) {
	return element(FLAT ? (u32)at : (u32)at / (u32)p.strides[axis] % (u32)p.shape[axis], 0);
}

// The blocks are a multiple of the segments. A lone segment has no counts.
KERNEL(Buffer<u8> out, Buffer<const u32> words, Buffer<const u64> counts, Buffer<const u8> fill, FORMULA_BUFFERS) {
	SHARED(u64, totals, THREADS / LANES);
	SHARED(u16, list, TILE_BITS + 2 * THREADS);
	u32 segments = (u32)p.mask.segments, segment = block_id % segments, share = block_id / segments, shares = block_count / segments;

	i64 rank = 0, total = 0; // how many elements are true before this tile, and in all
	if (segments > 1) {
		u64 earlier = 0, all = 0;
		for (u32 s = thread_id; s < segments; s += THREADS) {
			u64 count = counts[s];
			earlier += s < segment ? count : 0;
			all += count;
		}
		rank = (i64)block_sum(totals, thread_id, earlier).all;
		total = (i64)block_sum(totals, thread_id, all).all;
	}

	i64 start = segment * p.mask.segment_words;
	for (i64 tile = start; tile < start + p.mask.segment_words && rank < p.size; tile += THREADS) {
		u32 word = mask_word(p.mask, words, tile + thread_id);
		BlockSum ones = block_sum(totals, thread_id, count_ones(word));
		for (u32 slot = (u32)ones.before; word != 0; word &= word - 1) {
			list[padded(slot++)] = (u16)(thread_id * WORD_BITS + count_ones(~word & (word - 1)));
		}
		barrier();

		i64 picks = lesser((i64)ones.all, p.size - rank), n = p.outer * picks * p.inner;
		for (i64 first = (i64)share * THREADS * BATCH + thread_id; first < n; first += (i64)shares * THREADS * BATCH) {
			Element values[BATCH];
			i64 places[BATCH];
			UNROLL for (int k = 0; k < BATCH; k++) {
				Cell c = cell(p, picks, lesser(first + k * THREADS, n - 1));
				i64 at = tile * WORD_BITS + list[padded((u32)c.along)];
				values[k] = INDICES ? index_of(p, at, c.inner) : evaluate(p.in, FORMULA_INPUTS, moved(p, p.mask.n, c, at));
				places[k] = moved(p, p.size, c, rank + c.along);
			}
			UNROLL for (int k = 0; k < BATCH; k++) {
				if (first + k * THREADS < n) store(TYPE, out, places[k], values[k]);
			}
		}
		rank += picks;
	}

	if (segments == 1) total = rank;
	i64 spare = greater(p.size - total, (i64)0);
	EACH(i, p.outer * spare * p.inner) {
		Cell c = cell(p, spare, i);
		store(TYPE, out, moved(p, p.size, c, total + c.along), load(TYPE, fill, 0));
	}
}
