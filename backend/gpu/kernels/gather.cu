#include "index.h"

#define TYPE MODE(0)
#define INDEX_TYPE MODE(1)
#define CLAMPED (MODE(2) != 0)
#define FILLED (MODE(3) != 0)

struct Params {
	i64 n, length, stride;
	Layout starts, indices;
};

KERNEL(Buffer<u8> out, Buffer<const u8> data, Buffer<const u8> indices, Buffer<const u8> fill, Buffer<u64> fault) {
	EACH(i, p.n) {
		u64 index = extend(INDEX_TYPE, load(INDEX_TYPE, indices, position(p.indices, i)).re);
		i64 along;
		if (CLAMPED) {
			along = is(INDEX_TYPE, KIND_SIGNED) && (i64)index < 0 ? 0 : (i64)lesser(index, (u64)p.length - 1);
		} else if (FILLED) {
			along = index < (u64)p.length ? (i64)index : -1;
		} else {
			along = resolve_index(INDEX_TYPE, index, p.length, fault);
		}
		if (along >= 0) {
			store(TYPE, out, i, load(TYPE, data, position(p.starts, i) + along * p.stride));
		} else if (FILLED) {
			store(TYPE, out, i, load(TYPE, fill, 0));
		}
	}
}
