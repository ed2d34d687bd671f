// What the kernels that sort and select share. They move an element as a Word of its own bits, and work out
// its key when they need it, because a key has lost a zero's sign and a NaN's payload.

#include "order.h"
#include "rows.h"

#define TYPE MODE(0)
#define TILE (TILE_BYTES / KEY_BYTES) // the elements that a block holds at once
#define ITEMS (TILE / THREADS)        // those of one thread

typedef Key Word;

// These treat a Word as one unsigned number. A shift is by whole bytes, and by less than the Word's size.
#if KEY_BYTES == 16
INLINE Word word(u64 high, u64 low) {
	Word w = {high, low};
	return w;
}
INLINE u64 low_bits(Word w) { return w.minor; }
INLINE Word shift_down(Word w, u32 by) {
	return by >= 64 ? word(0, w.major >> (by - 64)) : word(w.major >> by, w.major << (63 - by) << 1 | w.minor >> by);
}
INLINE Word pack(Type, Element e) { return word(e.re, e.im); }
INLINE Element unpack(Type, Word w) { return element(w.major, w.minor); }
#else
INLINE Word word(u64, u64 low) { return (Word)low; }
INLINE u64 low_bits(Word w) { return w; }
INLINE Word shift_down(Word w, u32 by) { return w >> by; }
INLINE Word pack(Type t, Element e) { return (Word)(is(t, KIND_COMPLEX) ? e.re << 32 | e.im : e.re); }
INLINE Element unpack(Type t, Word w) { return is(t, KIND_COMPLEX) ? element((u64)w >> 32, (u32)w) : element(w, 0); }
#endif

INLINE bool same(Key a, Key b) { return !before(a, b) && !before(b, a); }

INLINE Word load_word(Buffer<const u8> data, i64 i) { return pack(TYPE, load(TYPE, data, i)); }

// sort_key has no more bits than the element, and so no more digits. That of an integer's key is the integer.
INLINE Key sort_key(Word w, bool descending) {
	WideKey k = wide_key(TYPE, unpack(TYPE, w), descending);
	return pack(TYPE, element(k.major & all_bits(part_of(TYPE)), k.minor & all_bits(part_of(TYPE))));
}

// class_of says where a key lies among two pivots, of which low is not after high. A stable sort by class
// puts the elements that equal a pivot where a full sort would, and keeps the order within each class.
#define CLASS_BITS 3
INLINE u32 class_of(Key k, Key low, Key high) {
	return (u32)!before(k, low) + (u32)before(low, k) + (u32)!before(k, high) + (u32)before(high, k);
}
