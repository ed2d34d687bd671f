// The counts of a radix pass. A line is a row, or in a selection one rank of a row. Each line is cut into
// spans, and the table of counts has an entry for each line, span and digit, in that order.

#define DIGITS (1 << DIGIT_BITS)
#define WARPS (THREADS / LANES)
static_assert(DIGITS == THREADS, "each thread of a block looks after one digit");

// count_before returns how often a digit occurs in a line's spans before the given one. Past FEW_SPANS,
// radix_scan.cu has made the counts cumulative.
INLINE u32 count_before(Buffer<const u32> counts, i64 spans, i64 line, i64 span, u32 digit) {
	u32 sum = 0;
	for (i64 s = spans > FEW_SPANS ? greater(span - 1, (i64)0) : 0; s < span; s++) sum += counts[(line * spans + s) * DIGITS + digit];
	return sum;
}

// sum_of_lanes_before returns the sum of x over the earlier lanes of the warp.
INLINE u32 sum_of_lanes_before(u32 x, u32 lane) {
	u32 sum = x;
	UNROLL for (u32 step = 1; step < LANES; step *= 2) {
		u32 other = shuffle(sum, (lane - step) % LANES);
		sum += lane >= step ? other : 0;
	}
	return sum - x;
}

// sum_of_threads_before does so for the block. It uses WARPS sums, which are free again after the next barrier.
INLINE u32 sum_of_threads_before(Shared<u32> sums, u32 x, u32 id) {
	u32 sum = sum_of_lanes_before(x, id % LANES);
	if (id % LANES == LANES - 1) sums[id / LANES] = sum + x;
	barrier();
	UNROLL for (u32 w = 0; w < WARPS; w++) sum += w < id / LANES ? sums[w] : 0;
	return sum;
}

// A Selection is how far the search for the element of one rank has got.
struct Selection {
	u64 high, low; // the leading digits of its key, as a number
	u64 rank;      // among the elements whose keys start with those
};
