#include "radix.h"

struct Params {
	Pass pass;
	Rows out;
};

// Copies out the element that each finished selection names. Its key says only what it equals, so the block
// whose span holds it, by the last pass's counts, counts through the ties. Each thread takes a run of the span.
KERNEL(Buffer<u8> out, Buffer<const u8> in, Buffer<const u32> counts, Buffer<const Selection> selections) {
	SHARED(u32, sums, WARPS);
	Span s = span_of(p.pass, selections, block_id);
	u32 digit = (u32)low_bits(s.low) % DIGITS, ties = 0;
	u64 rank = selections[s.line].rank, earlier = count_before(counts, p.pass.spans, s.line, s.index, digit);
	if (rank < earlier || rank >= count_before(counts, p.pass.spans, s.line, s.index + 1, digit)) return;

	bool descending = p.pass.descending != 0;
	i64 share = (s.length + THREADS - 1) / THREADS, first = thread_id * share, end = lesser(first + share, s.length);
	for (i64 i = first; i < end; i++) ties += same(sort_key(load_clamped(p.pass, s, in, i), descending), s.low);
	rank -= earlier + sum_of_threads_before<u32>(sums, ties, thread_id);
	for (i64 i = first; i < end && rank < ties; i++) {
		Word w = load_clamped(p.pass, s, in, i);
		if (same(sort_key(w, descending), s.low) && rank-- == 0) {
			store(TYPE, out, position(p.out, s.line / p.pass.ranks, s.line % p.pass.ranks), unpack(TYPE, w));
		}
	}
}
