#include "element.h"

#define TYPE MODE(0)

struct Params {
	i64 n;
	Layout out, in;
};

KERNEL(Buffer<u8> out, Buffer<const u8> in) {
	EACH(i, p.n) store(TYPE, out, position(p.out, i), load(TYPE, in, position(p.in, i)));
}
