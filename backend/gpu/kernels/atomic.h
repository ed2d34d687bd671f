// atomic_add64 adds to the i'th pair of words, low word first, of a Buffer<u32> or a Shared<u32>. Metal has no
// 64-bit atomics, so whichever addition wraps the low word carries. The pair is right once all are done.
template <typename Array> INLINE void atomic_add64(Array words, i64 i, u64 x) {
	u32 low = (u32)x, high = (u32)(x >> 32);
	high += atomic_add(words, 2 * i, low) > ~low ? 1 : 0;
	if (high != 0) atomic_add(words, 2 * i + 1, high);
}
