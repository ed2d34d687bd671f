#include "radix.h"

#define BUCKET_BITS (BY == BY_CLASS ? CLASS_BITS : DIGIT_BITS)

struct Params {
	Pass pass;
	Rows out;
	i64 start; // the rank of each row's first output
	i64 reads_positions, writes_positions, writes_elements;
};

// count_in_warp adds the digit of each lane to counters[base + digit]. It returns what a lane would have found
// there, if they had taken turns.
INLINE u32 count_in_warp(Shared<u32> counters, u32 base, u32 digit, u32 lane) {
	u32 peers = ~0u;
	UNROLL for (u32 bit = 0; bit < DIGIT_BITS; bit++) {
		if (bit >= BUCKET_BITS) continue;
		bool set = (digit >> bit & 1) != 0;
		peers &= ballot(set) ^ (set ? 0 : ~0u);
	}
	u32 leader = 63 - leading_zeros(peers), counted = 0;
	if (lane == leader) counted = atomic_add(counters, base + digit, count_ones(peers));
	return shuffle(counted, leader) + count_ones(peers & ((1u << lane) - 1));
}

// Moves each span's elements to where a stable sort by digit puts them. It first sorts a tile in shared
// memory, so that neighboring threads write to neighboring places.
KERNEL(Buffer<u8> out, Buffer<u32> out_positions, Buffer<const u8> in, Buffer<const u32> positions,
       Buffer<const u32> counts, Buffer<const Selection> selections) {
	SHARED(Word, sorted, TILE);
	SHARED(u32, counters, WARPS * DIGITS); // of each warp's digits, and then their first slots in sorted
	SHARED(u32, offsets, DIGITS);          // from a slot to its place in the output row
	SHARED(u32, sums, WARPS);
	Span s = span_of(p.pass, selections, block_id);
	i64 out_at = position(p.out, s.line, 0);
	u32 lane = thread_id % LANES, base = thread_id / LANES * DIGITS;
	u32 own = (thread_id - lane) * ITEMS + lane; // a warp takes a run of the tile, LANES at a time

	// Places are modulo 2^32, so those before the start are past the end too.
	UNROLL for (u32 w = 0; w < WARPS; w++) counters[w * DIGITS + thread_id] = 0;
	u32 next = sum_of_threads_before<u32>(sums, count_before(counts, p.pass.spans, s.line, p.pass.spans, thread_id), thread_id);
	next += count_before(counts, p.pass.spans, s.line, s.index, thread_id) - (u32)p.start;

	for (i64 tile = 0; tile < s.length; tile += TILE) {
		u32 length = (u32)lesser(s.length - tile, (i64)TILE), slots[ITEMS], places[ITEMS];
		Word words[ITEMS];
		UNROLL for (u32 j = 0; j < ITEMS; j++) words[j] = load_clamped(p.pass, s, in, tile + own + j * LANES);
		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			u32 digit = own + j * LANES < length ? digit_of(p.pass, s, words[j]) : (1 << BUCKET_BITS) - 1; // padding goes last
			slots[j] = count_in_warp(counters, base, digit, lane) * DIGITS + digit;
		}
		barrier();

		u32 total = 0;
		UNROLL for (u32 w = 0; w < WARPS; w++) total += counters[w * DIGITS + thread_id];
		u32 first = sum_of_threads_before<u32>(sums, total, thread_id);
		offsets[thread_id] = next - first;
		next += total;
		UNROLL for (u32 w = 0; w < WARPS; w++) {
			u32 count = counters[w * DIGITS + thread_id];
			counters[w * DIGITS + thread_id] = first;
			first += count;
		}
		barrier();

		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			slots[j] = counters[base + slots[j] % DIGITS] + slots[j] / DIGITS;
			sorted[slots[j]] = words[j];
		}
		barrier();

		UNROLL for (u32 w = 0; w < WARPS; w++) counters[w * DIGITS + thread_id] = 0;
		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			u32 slot = j * THREADS + thread_id;
			Word w = sorted[slot];
			places[j] = slot < length ? offsets[digit_of(p.pass, s, w)] + slot : ~0u;
			if (p.writes_elements != 0 && places[j] < p.out.n) store(TYPE, out, out_at + places[j] * p.out.stride, unpack(TYPE, w));
		}
		barrier();
		if (p.writes_positions == 0) continue;

		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			i64 i = lesser(tile + own + j * LANES, s.length - 1);
			sorted[slots[j]] = word(0, p.reads_positions != 0 ? positions[s.at + i] : (u32)(s.first + i));
		}
		barrier();
		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			if (places[j] < p.out.n) out_positions[out_at + places[j] * p.out.stride] = (u32)low_bits(sorted[j * THREADS + thread_id]);
		}
	}
}
