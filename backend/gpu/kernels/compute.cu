#include "formula.h"

#define TYPE MODE(0)
#define PACKED (MODE(1) != 0) // whether out is row-major

struct Params {
	i64 n;
	Layout out;
	Formula formula;
};

KERNEL(Buffer<u8> out, FORMULA_BUFFERS) {
	EACH(i, p.n) store(TYPE, out, PACKED ? p.out.offset + i : position(p.out, i), evaluate(p.formula, FORMULA_INPUTS, i));
}
