// Packed masks, and the counting of their bits.

#include "sums.h"

#define WORD_BITS 32

// A Mask mirrors the Go type packedMask.
struct Mask {
	i64 n;              // in bits
	i64 offset, stride; // of the words
	i64 segments;
	i64 segment_words;  // a multiple of THREADS
};

// mask_word returns word i, with zeros for any bits past the mask's length.
INLINE u32 mask_word(CONSTANT Mask& m, Buffer<const u32> words, i64 i) {
	i64 bits = m.n - i * WORD_BITS;
	if (bits <= 0) return 0;
	return words[m.offset + i * m.stride] & (bits < WORD_BITS ? ((u32)1 << bits) - 1 : ~(u32)0);
}

// A BlockSum is the sum of a count over the threads before this one, and over the whole block.
struct BlockSum {
	u64 before, all;
};

// block_sum must be called by the whole block. It uses an element of totals for each warp.
INLINE BlockSum block_sum(Shared<u64> totals, u32 id, u64 count) {
	BlockSum t = {sum_of_threads_before<u64>(totals, count, id), 0};
	UNROLL for (u32 w = 0; w < WARPS; w++) t.all += totals[w];
	barrier();
	return t;
}
