#include "formula.h"

#define TYPE MODE(0)

struct Params {
	i64 n;
	Layout out;
	Formula formula;
};

KERNEL(Buffer<u8> out, FORMULA_BUFFERS) {
	EACH(i, p.n) store(TYPE, out, position(p.out, i), evaluate(p.formula, FORMULA_INPUTS, i));
}
