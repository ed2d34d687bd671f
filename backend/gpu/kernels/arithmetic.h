// The elementwise functions of backend.Op.

#include "exact.h"
#include "order.h"

template <typename T> INLINE T divide_integers(int op, T x, T y) {
	if (y == 0) return 0;
	if (y < 1 && (T)(y + 1) == 0) return op == OP_FloorDivide ? (T)(0 - (u64)x) : 0; // x / -1 may overflow
	T q = x / y, r = x - q * y;
	bool past = r != 0 && (r < 1) != (y < 1);
	return op == OP_FloorDivide ? q - (past ? 1 : 0) : r + (past ? y : 0);
}

// apply_integer takes and returns values modulo 2^64.
INLINE u64 apply_integer(int op, Type t, u64 x, u64 y) {
	bool is_signed = is(t, KIND_SIGNED), negative = is_signed && (i64)x < 0;
	switch (op) {
	case OP_Negative: return 0 - x;
	case OP_Abs: return negative ? 0 - x : x;
	case OP_BitwiseNot: return is(t, KIND_BOOLEAN) ? x ^ 1 : ~x;
	case OP_Add: return is(t, KIND_BOOLEAN) ? x | y : x + y;
	case OP_Subtract: return is(t, KIND_BOOLEAN) ? x ^ y : x - y;
	case OP_Multiply: return x * y;
	case OP_BitwiseAnd: return x & y;
	case OP_BitwiseOr: return x | y;
	case OP_BitwiseXor: return x ^ y;
	case OP_LeftShift: return y < 64 ? x << y : 0;
	case OP_RightShift: return negative ? ~(y < 64 ? ~x >> y : 0) : y < 64 ? x >> y : 0;
	}
	if (size_of(t) == 8) return is_signed ? (u64)divide_integers(op, (i64)x, (i64)y) : divide_integers(op, x, y);
	return is_signed ? (u64)divide_integers(op, (i32)x, (i32)y) : divide_integers(op, (u32)x, (u32)y);
}

// divide_floats derives the quotient from the exact remainder, because x / y can round up to a whole
// number that the true quotient is short of.
template <typename T> INLINE T divide_floats(int op, T x, T y) {
	T r = fmod(x, y);
	if (y == 0) return op == OP_Remainder ? r : x / y;
	T q = (x - r) / y;
	if (r == 0) {
		r = copysign((T)0, y);
	} else if ((r < 0) != (y < 0)) {
		q -= 1;
		r += y;
	}
	if (op == OP_Remainder) return r;
	if (q == 0) return copysign((T)0, x / y);
	T whole = floor(q);
	return 2 * (q - whole) > 1 ? whole + 1 : whole;
}

template <typename T> INLINE T apply_float(int op, T x, T y) {
	switch (op) {
	case OP_Negative: return -x;
	case OP_Abs: return fabs(x);
	case OP_Sqrt: return sqrt(x);
	case OP_Exp: return exp(x);
	case OP_Log: return log(x);
	case OP_Floor: return floor(x);
	case OP_Ceil: return ceil(x);
	case OP_Add: return x + y;
	case OP_Subtract: return x - y;
	case OP_Multiply: return x * y;
	case OP_Divide: return x / y;
	}
	return divide_floats(op, x, y);
}

INLINE float to_float(Type t, u64 bits) { return bit_cast<float>((u32)nearest(TYPE_FLOAT32, t, bits)); }
INLINE u64 from_float(Type t, float x) { return nearest(t, TYPE_FLOAT32, bit_cast<u32>(x)); }

// Complex arithmetic is done in the widest float, as it is on the CPU.
#if FLOAT64
typedef double Wide;
INLINE Wide to_wide(Type t, u64 bits) { return size_of(t) == 8 ? bit_cast<double>(bits) : (double)to_float(t, bits); }
INLINE u64 from_wide(Type t, Wide x) { return size_of(t) == 8 ? bit_cast<u64>(x) : from_float(t, (float)x); }
#else
typedef float Wide;
INLINE Wide to_wide(Type t, u64 bits) { return to_float(t, bits); }
INLINE u64 from_wide(Type t, Wide x) { return from_float(t, x); }
#endif

#include "complex.h"

// extreme_key orders elements as Minimum or Maximum prefers them. NaNs tie for first, with a key that no float has.
INLINE WideKey extreme_key(int op, Type t, Element e) {
	WideKey k = wide_key(t, e, op == OP_Maximum);
	u64 mask = has_nan(t, e) ? 0 : all_bits(part_of(t));
	k.major &= mask;
	k.minor &= mask;
	return k;
}

// apply returns op of x and y, which are of type t. A unary op ignores y.
INLINE Element apply(int op, Type t, Element x, Element y) {
	if (op == OP_Minimum || op == OP_Maximum) return choose(before(extreme_key(op, t, y), extreme_key(op, t, x)), y, x);
	if (is(t, KIND_COMPLEX)) {
		Type part = part_of(t);
		Complex z = apply_complex(op, complex_of(to_wide(part, x.re), to_wide(part, x.im)),
		                          complex_of(to_wide(part, y.re), to_wide(part, y.im)));
		return element(from_wide(part, z.re), from_wide(part, z.im));
	}
	if (!is(t, KIND_FLOAT)) return element(apply_integer(op, t, extend(t, x.re), extend(t, y.re)) & all_bits(t), 0);
	if (size_of(t) == 8) return element(from_wide(t, apply_float(op, to_wide(t, x.re), to_wide(t, y.re))), 0);
	return element(from_float(t, apply_float(op, to_float(t, x.re), to_float(t, y.re))), 0);
}
