// The elements of a view that Context.Bind has bound, whether they are stored or computed:
//
//	struct Params { i64 n; Formula formula; };
//
//	KERNEL(Buffer<u8> out, FORMULA_BUFFERS) {
//		EACH(i, p.n) store(TYPE, out, i, evaluate(p.formula, FORMULA_INPUTS, i));
//	}
//
// The structure of the formula is in the modes. MODE_INPUTS(X) and MODE_TERMS(X) run X(slot, type, recipe)
// for each input and each term: on hardware as a list of constants, and otherwise as a loop.

#include "arithmetic.h"

#define FORMULA_BUFFERS                                                                            \
	Buffer<const u8> in0, Buffer<const u8> in1, Buffer<const u8> in2, Buffer<const u8> in3,        \
	Buffer<const u8> in4, Buffer<const u8> in5, Buffer<const u8> in6, Buffer<const u8> in7,        \
	Buffer<const u8> in8, Buffer<const u8> in9, Buffer<const u8> in10, Buffer<const u8> in11,      \
	Buffer<const u8> in12, Buffer<const u8> in13, Buffer<const u8> in14, Buffer<const u8> in15
#define FORMULA_INPUTS (Inputs{{in0, in1, in2, in3, in4, in5, in6, in7, in8, in9, in10, in11, in12, in13, in14, in15}})

struct Inputs {
	Buffer<const u8> buffers[MAX_INPUTS];
};

// Formula mirrors gpu.Formula.
struct Formula {
	i64 shape[MAX_RANK];
	i64 strides[MAX_STRIDES];
	u64 words[MAX_INPUTS][2];
};

#define FORMULA_RANK MODE(8)
#define FORMULA_STRIDED MODE(9)

// These take apart what the Go function recipe returns.
#define KIND_OF(recipe) ((recipe) & 3)
#define DETAIL_OF(recipe) ((recipe) >> 2 & 63)
#define ARG_OF(recipe, i) ((recipe) >> (8 + 6 * (i)) & 63)

enum { ACCESS_HOST, ACCESS_UNIFORM, ACCESS_PACKED, ACCESS_STRIDED }; // the Go type access
enum { TERM_APPLY, TERM_COMPARE, TERM_CONVERT, TERM_WHERE };         // backend.TermKind

// Distances holds how far an element of each strided input is from the first.
struct Distances {
	i64 of[MAX_INPUTS];
};

// distances divides once for each axis, however many inputs there are.
INLINE Distances distances(CONSTANT Formula& f, i64 i) {
	Distances d;
	for (int k = 0; k < FORMULA_STRIDED; k++) d.of[k] = 0;
	for (int axis = FORMULA_RANK - 1; axis >= 0; axis--) {
		i64 outer = axis > 0 ? quotient(i, f.shape[axis]) : 0;
		for (int k = 0; k < FORMULA_STRIDED; k++) d.of[k] += (i - outer * f.shape[axis]) * f.strides[k * FORMULA_RANK + axis];
		i = outer;
	}
	return d;
}

// relate_alike is relate within one type, where keys are cheaper.
INLINE int relate_alike(Type t, Element x, Element y) {
	if (has_nan(t, x) || has_nan(t, y)) return REL_UNORDERED;
	WideKey a = wide_key(t, x, false), b = wide_key(t, y, false);
	return before(a, b) ? REL_LESS : before(b, a) ? REL_GREATER : REL_EQUAL;
}

INLINE Element compare(int accept, Type x_type, Element x, Type y_type, Element y) {
	return element(((x_type == y_type ? relate_alike(x_type, x, y) : relate(x_type, x, y_type, y)) & accept) != 0, 0);
}

#define READ_INPUT(slot, type, recipe)                                                    \
	types[slot] = type;                                                                   \
	if (KIND_OF(recipe) == ACCESS_HOST) {                                                 \
		last = element(f.words[slot][0], f.words[slot][1]);                               \
	} else {                                                                              \
		i64 at = (i64)f.words[slot][0];                                                   \
		if (KIND_OF(recipe) == ACCESS_PACKED) at += i;                                    \
		if (KIND_OF(recipe) == ACCESS_STRIDED) at += d.of[DETAIL_OF(recipe)];             \
		last = load(type, in.buffers[slot], at);                                          \
	}                                                                                     \
	values[slot] = last;

#define COMPUTE_TERM(slot, type, recipe)                                                               \
	{                                                                                                  \
		const int x = ARG_OF(recipe, 0), y = ARG_OF(recipe, 1), z = ARG_OF(recipe, 2);                 \
		if (KIND_OF(recipe) == TERM_APPLY) {                                                           \
			last = apply(DETAIL_OF(recipe), types[x], values[x], values[y]);                           \
		} else if (KIND_OF(recipe) == TERM_COMPARE) {                                                  \
			last = compare(DETAIL_OF(recipe), types[x], values[x], types[y], values[y]);               \
		} else if (KIND_OF(recipe) == TERM_CONVERT) {                                                  \
			last = convert(type, types[x], values[x]);                                                 \
		} else {                                                                                       \
			last = choose(values[x].re != 0, values[y], values[z]);                                    \
		}                                                                                              \
		types[slot] = type;                                                                            \
		values[slot] = last;                                                                           \
	}

// evaluate returns the i'th element in row-major order. On hardware every index into its arrays is a
// constant, so they are registers.
INLINE Element evaluate(CONSTANT Formula& f, Inputs in, i64 i) {
	Distances d = distances(f, i);
	Type types[MAX_INPUTS + MAX_TERMS];
	Element values[MAX_INPUTS + MAX_TERMS], last = element(0, 0);
	MODE_INPUTS(READ_INPUT)
	MODE_TERMS(COMPUTE_TERM)
	return last;
}
