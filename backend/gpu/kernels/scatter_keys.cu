#include "scatter.h"

#define KEY_TYPE MODE(0)
#define INDEX_TYPE MODE(1)

struct Params {
	Scatter scatter;
};

// A bad index gets the key 0, which keeps the kernels that follow in bounds.
KERNEL(Buffer<u8> keys, Buffer<const u8> indices, Buffer<u64> fault) {
	EACH(j, p.scatter.m) store(KEY_TYPE, keys, j, element(greater(target(p.scatter, INDEX_TYPE, indices, j, fault), (i64)0), 0));
}
