// Elements of a type that is a mode, and so a constant wherever that matters for speed.

// A Type is what gpu.TypeMode returns.
typedef int Type;

INLINE bool is(Type t, int kinds) { return (t & kinds) != 0; }
INLINE int size_of(Type t) { return t >> 8 & 0xff; }
INLINE int fraction_bits(Type t) { return (t >> 16) - 1; }

// part_of returns the type of a complex type's parts, and any other type itself.
INLINE Type part_of(Type t) { return is(t, KIND_COMPLEX) ? (t & ~0xffff) | size_of(t) / 2 << 8 | KIND_FLOAT : t; }

// These take a real type.
INLINE u64 sign_bit(Type t) { return (u64)1 << (8 * size_of(t) - 1); }
INLINE u64 all_bits(Type t) { return sign_bit(t) - 1 + sign_bit(t); }
INLINE u64 infinity(Type t) { return (sign_bit(t) - 1) >> fraction_bits(t) << fraction_bits(t); }
INLINE bool is_nan(Type t, u64 bits) { return is(t, KIND_FLOAT) && (bits & (sign_bit(t) - 1)) > infinity(t); }

// extend returns an integer's value, modulo 2^64.
INLINE u64 extend(Type t, u64 bits) { return is(t, KIND_SIGNED) ? (bits ^ sign_bit(t)) - sign_bit(t) : bits; }

// An Element holds the bits of each part. A real element's im is 0.
struct alignas(16) Element {
	u64 re, im;
};

INLINE Element element(u64 re, u64 im) {
	Element e = {re, im};
	return e;
}

// choose selects part by part, which keeps both elements in registers.
INLINE Element choose(bool first, Element x, Element y) { return element(first ? x.re : y.re, first ? x.im : y.im); }

INLINE bool has_nan(Type t, Element e) { return is_nan(part_of(t), e.re) || is_nan(part_of(t), e.im); }

INLINE Element load(Type t, Buffer<const u8> data, i64 i) {
	switch (size_of(t)) {
	case 1: return element(data[i], 0);
	case 2: return element(view_as<const u16>(data)[i], 0);
	case 4: return element(view_as<const u32>(data)[i], 0);
	case 16: return element(view_as<const Element>(data)[i].re, view_as<const Element>(data)[i].im);
	}
	u64 bits = view_as<const u64>(data)[i];
	return is(t, KIND_COMPLEX) ? element((u32)bits, bits >> 32) : element(bits, 0);
}

INLINE void store(Type t, Buffer<u8> data, i64 i, Element e) {
	switch (size_of(t)) {
	case 1: data[i] = (u8)e.re; break;
	case 2: view_as<u16>(data)[i] = (u16)e.re; break;
	case 4: view_as<u32>(data)[i] = (u32)e.re; break;
	case 8: view_as<u64>(data)[i] = is(t, KIND_COMPLEX) ? e.re | e.im << 32 : e.re; break;
	default: view_as<Element>(data)[i] = e;
	}
}

// in_range reports whether an index, as extend returns it, is in [least, length).
INLINE bool in_range(Type t, u64 index, i64 least, i64 length) {
	return (i64)index >= (is(t, KIND_SIGNED) ? least : 0) && (i64)index < length;
}
