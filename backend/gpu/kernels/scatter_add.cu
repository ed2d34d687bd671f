#include "atomic.h"
#include "scatter.h"

#define TYPE MODE(0) // of the updates
#define INDEX_TYPE MODE(1)
#define WORDS MODE(2)          // in an element of out: 1 or 2
#define PRIVATE (MODE(3) != 0) // whether a block adds into a copy of its own first

struct Params {
	Scatter s;
};

template <typename Array> INLINE void add(Array words, i64 i, u64 x) {
	if (x == 0) return;
	if (WORDS == 1) {
		atomic_add(words, i, (u32)x);
	} else {
		atomic_add64(words, i, x);
	}
}

KERNEL(Buffer<u32> out, Buffer<const u8> indices, Buffer<const u8> updates, Buffer<u64> fault) {
	SHARED(u32, memory, PRIVATE_WORDS);
	Shared<u32> totals = memory;
	i64 size = p.s.outer * p.s.length * p.s.inner;
	if (PRIVATE) {
		for (i64 i = thread_id; i < size * WORDS; i += THREADS) totals[i] = 0;
		barrier();
	}

	EACH(i, p.s.outer * p.s.m * p.s.inner) {
		i64 row = p.s.inner == 1 ? i : quotient(i, p.s.inner), outer = p.s.outer == 1 ? 0 : quotient(row, p.s.m);
		i64 along = target(p.s, INDEX_TYPE, indices, row - outer * p.s.m, fault);
		u64 x = extend(TYPE, load(TYPE, updates, position(p.s.updates, i)).re);
		if (along < 0) continue;
		i64 at = (outer * p.s.length + along - row) * p.s.inner + i;
		if (PRIVATE) {
			add(totals, at, x);
		} else {
			add(out, at, x);
		}
	}

	if (PRIVATE) {
		barrier();
		for (i64 i = thread_id; i < size; i += THREADS) {
			add(out, i, WORDS == 1 ? totals[i] : totals[2 * i] | (u64)totals[2 * i + 1] << 32);
		}
	}
}
