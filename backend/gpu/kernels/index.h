#include "element.h"

// resolve_index returns the position on an axis that an index, as extend returns it, names. If there is none,
// it reports the index and returns -1.
INLINE i64 resolve_index(Type t, u64 index, i64 length, Buffer<u64> fault) {
	if (!in_range(t, index, -length, length)) {
		report(fault, index);
		return -1;
	}
	return (i64)index < 0 ? (i64)index + length : (i64)index;
}
