// A pass of a radix sort or selection reads long rows, with a block for each span of each line.

#include "sort.h"
#include "tally.h"

#define BY MODE(1) // BY_DIGIT, BY_CLASS or BY_PREFIX, which Go's type bucketing explains

// Pass mirrors the Go type pass.
struct Pass {
	Rows in;
	i64 descending, shift;
	i64 spans, span_length;
	i64 ranks; // how many selections each row has
};

// A Span is one block's share of a pass.
struct Span {
	i64 line, index;
	i64 first, length; // within its row
	i64 at;            // where its first element lies
	Key low, high;     // the pivots, or in low the prefix
};

INLINE Key found(Buffer<const Selection> selections, i64 i) { return word(selections[i].high, selections[i].low); }

INLINE Span span_of(CONSTANT Pass& pass, Buffer<const Selection> selections, u32 block) {
	Span s = {block / (u32)pass.spans, block % (u32)pass.spans};
	s.first = s.index * pass.span_length;
	s.length = lesser((i64)pass.span_length, pass.in.n - s.first);
	s.at = position(pass.in, BY == BY_PREFIX ? quotient(s.line, pass.ranks) : s.line, s.first);
	if (BY == BY_PREFIX) s.low = found(selections, s.line);
	if (BY == BY_CLASS) s.low = found(selections, s.line * pass.ranks), s.high = found(selections, (s.line + 1) * pass.ranks - 1);
	return s;
}

// load_clamped returns element i of a span, or its last. With no branch, all of a thread's loads can overlap.
INLINE Word load_clamped(CONSTANT Pass& pass, Span s, Buffer<const u8> in, i64 i) {
	return load_word(in, s.at + lesser(i, s.length - 1) * pass.in.stride);
}

// digit_of returns an element's bucket, or DIGITS if its key lacks the prefix.
INLINE u32 digit_of(CONSTANT Pass& pass, Span s, Word w) {
	Key key = sort_key(w, pass.descending != 0);
	if (BY == BY_CLASS) return class_of(key, s.low, s.high);
	key = shift_down(key, (u32)pass.shift);
	bool has_prefix = BY != BY_PREFIX || pass.shift + DIGIT_BITS == 8 * size_of(TYPE) || same(shift_down(key, DIGIT_BITS), s.low);
	return has_prefix ? (u32)low_bits(key) % DIGITS : DIGITS;
}
