#include "element.h"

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
		if (CLAMPED) {
			index = is(INDEX_TYPE, KIND_SIGNED) && (i64)index < 0 ? 0 : lesser(index, (u64)p.length - 1);
		} else if (FILLED && index >= (u64)p.length) {
			store(TYPE, out, i, load(TYPE, fill, 0));
			continue;
		} else if (!in_range(INDEX_TYPE, index, -p.length, p.length)) {
			report(fault, index);
			continue;
		}
		i64 along = (i64)index < 0 ? (i64)index + p.length : (i64)index;
		store(TYPE, out, i, load(TYPE, data, position(p.starts, i) + along * p.stride));
	}
}
