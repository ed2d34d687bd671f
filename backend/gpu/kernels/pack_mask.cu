#include "atomic.h"
#include "formula.h"

struct Params {
	i64 n;
	Formula mask;
};

// A warp packs BATCH words at a time. The count starts as 0.
KERNEL(Buffer<u32> words, Buffer<u32> count, FORMULA_BUFFERS) {
	u32 lane = thread_id % LANES;
	u64 ones = 0;
	for (i64 first = ((i64)block_id * THREADS + thread_id - lane) * BATCH; first < p.n; first += (i64)block_count * THREADS * BATCH) {
		bool votes[BATCH];
		UNROLL for (int k = 0; k < BATCH; k++) {
			i64 i = first + k * LANES + lane;
			votes[k] = evaluate(p.mask, FORMULA_INPUTS, lesser(i, p.n - 1)).re != 0 && i < p.n;
		}
		u32 mine = 0;
		UNROLL for (int k = 0; k < BATCH; k++) {
			u32 word = ballot(votes[k]);
			ones += count_ones(word);
			if (lane == (u32)k) mine = word;
		}
		if (lane < BATCH && first + lane * LANES < p.n) words[first / LANES + lane] = mine;
	}
	if (lane == 0 && ones != 0) atomic_add64(count, 0, ones);
}
