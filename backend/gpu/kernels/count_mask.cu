#include "mask.h"

struct Params {
	Mask mask;
};

// Each block counts the true elements of one segment.
KERNEL(Buffer<u64> counts, Buffer<const u32> words) {
	SHARED(u64, totals, THREADS / LANES);
	u64 ones = 0;
	for (i64 i = thread_id; i < p.mask.segment_words; i += THREADS) {
		ones += count_ones(mask_word(p.mask, words, block_id * p.mask.segment_words + i));
	}
	ones = block_sum(totals, thread_id, ones).all;
	if (thread_id == 0) counts[block_id] = ones;
}
