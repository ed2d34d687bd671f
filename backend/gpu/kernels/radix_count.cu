#include "radix.h"

struct Params {
	Pass pass;
};

// Counts the digits of each span.
KERNEL(Buffer<u32> counts, Buffer<const u8> in, Buffer<const Selection> selections) {
	SHARED(u32, histogram, DIGITS);
	Span s = span_of(p.pass, selections, block_id);
	histogram[thread_id] = 0;
	barrier();
	for (i64 first = thread_id; first < s.length; first += TILE) {
		Word words[ITEMS];
		UNROLL for (u32 j = 0; j < ITEMS; j++) words[j] = load_clamped(p.pass, s, in, first + j * THREADS);
		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			u32 digit = digit_of(p.pass, s, words[j]);
			if (first + j * THREADS < s.length && digit < DIGITS) atomic_add(histogram, digit, 1);
		}
	}
	barrier();
	counts[(i64)block_id * DIGITS + thread_id] = histogram[thread_id];
}
