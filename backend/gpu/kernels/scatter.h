#include "index.h"

// A Scatter mirrors the Go type scatterShape. The result is (outer, length, inner), and the updates are
// (outer, m, inner).
struct Scatter {
	i64 outer, length, m, inner;
	Layout indices, updates;
};

// target returns the position on the axis that the j'th index names, or reports the index and returns -1.
INLINE i64 target(CONSTANT Scatter& s, Type t, Buffer<const u8> indices, i64 j, Buffer<u64> fault) {
	return resolve_index(t, extend(t, load(t, indices, position(s.indices, j)).re), s.length, fault);
}
