#include "element.h"
#include "tally.h"

#define RANK_TYPE MODE(0) // or 0, if the ranks are in the parameters

struct Params {
	i64 n, spans, ranks;
	i64 fresh; // whether this is the first digit
	i64 first_rank, last_rank;
	Layout given;
};

// rank_of returns the j'th rank. Another kernel reports a bad one, and here none is used as an index.
INLINE u64 rank_of(CONSTANT Params& p, Buffer<const u8> given, i64 j) {
	if (RANK_TYPE == 0) return j == 0 ? p.first_rank : p.last_rank;
	u64 rank = extend(RANK_TYPE, load(RANK_TYPE, given, position(p.given, j)).re);
	return (i64)rank < 0 ? rank + p.n : rank;
}

// Adds a digit to each selection: the one whose elements include its rank. A block takes one selection.
KERNEL(Buffer<Selection> selections, Buffer<const u32> counts, Buffer<const u8> given) {
	SHARED(u32, sums, WARPS);
	Selection s = {0, 0, 0};
	if (p.fresh != 0) s.rank = rank_of(p, given, block_id % p.ranks);
	else s = selections[block_id];
	u32 count = count_before(counts, p.spans, block_id, p.spans, thread_id);
	s.rank -= sum_of_threads_before<u32>(sums, count, thread_id);
	if (s.rank < count) {
		s.high = s.high << DIGIT_BITS | s.low >> (64 - DIGIT_BITS);
		s.low = s.low << DIGIT_BITS | thread_id;
		selections[block_id] = s;
	}
}
