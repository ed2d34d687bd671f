// The counts of a radix pass. A line is a row, or in a selection one rank of a row. Each line is cut into
// spans, and the table of counts has an entry for each line, span and digit, in that order.

#include "sums.h"

#define DIGITS (1 << DIGIT_BITS)
static_assert(DIGITS == THREADS, "each thread of a block looks after one digit");

// count_before returns how often a digit occurs in a line's spans before the given one. Past FEW_SPANS,
// radix_scan.cu has made the counts cumulative.
INLINE u32 count_before(Buffer<const u32> counts, i64 spans, i64 line, i64 span, u32 digit) {
	u32 sum = 0;
	for (i64 s = spans > FEW_SPANS ? greater(span - 1, (i64)0) : 0; s < span; s++) sum += counts[(line * spans + s) * DIGITS + digit];
	return sum;
}

// A Selection is how far the search for the element of one rank has got.
struct Selection {
	u64 high, low; // the leading digits of its key, as a number
	u64 rank;      // among the elements whose keys start with those
};
