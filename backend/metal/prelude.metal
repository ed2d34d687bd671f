// The names that package gpu asks of a prelude, in the Metal Shading Language 2.4. Namespace metal stays
// closed, so that the hundreds of names in it cannot clash with a kernel's own.

#include <metal_stdlib>

// Turning fast math off still allows a * b + c to be fused.
#pragma STDC FP_CONTRACT OFF

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;

#define INLINE inline
#define CONSTANT constant
#define SHARED(T, name, n) threadgroup T name[n]
#define UNROLL _Pragma("clang loop unroll(full)")

template <typename T> using Buffer = device T*;
template <typename T> using Shared = threadgroup T*;

// A launch may take several dispatches, each of which runs its blocks from the first on.
struct OrdoGrid {
	u32 first, blocks;
};

// Buffers with no index take the free ones in order, from 2. The limit on threads keeps the compiler from
// using so many registers that a block no longer fits.
#define KERNEL(...)                                          \
	[[max_total_threads_per_threadgroup(256)]]               \
	kernel void ordo_kernel(                                 \
		constant Params& p [[buffer(0)]],                    \
		constant OrdoGrid& ordo_grid [[buffer(1)]],          \
		__VA_ARGS__,                                         \
		u32 thread_id [[thread_index_in_threadgroup]],       \
		u32 ordo_group [[threadgroup_position_in_grid]])
#define block_id (ordo_grid.first + ordo_group)
#define block_count (ordo_grid.blocks)

// This cannot cast const away: Metal orders command buffers by which of their buffers a kernel may write.
template <typename T, typename U> INLINE Buffer<T> view_as(Buffer<U> b) { return reinterpret_cast<Buffer<T>>(b); }

template <typename T, typename U> INLINE T bit_cast(U x) {
	using namespace metal;
	return as_type<T>(x);
}

INLINE void barrier() { metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup); }

INLINE void warp_barrier() { metal::simdgroup_barrier(metal::mem_flags::mem_threadgroup); }

INLINE u32 shuffle(u32 x, u32 lane) { return metal::simd_shuffle(x, u16(lane % 32)); }

INLINE u32 ballot(bool vote) { return u32(metal::simd_vote::vote_t(metal::simd_ballot(vote))); }

INLINE u32 atomic_add(Buffer<u32> array, i64 i, u32 x) {
	return metal::atomic_fetch_add_explicit((Buffer<metal::atomic_uint>)(array + i), x, metal::memory_order_relaxed);
}

INLINE u32 atomic_add(Shared<u32> array, i64 i, u32 x) {
	return metal::atomic_fetch_add_explicit((Shared<metal::atomic_uint>)(array + i), x, metal::memory_order_relaxed);
}

INLINE u32 count_ones(u32 x) { return metal::popcount(x); }

INLINE int leading_zeros(u64 x) {
	u32 high = u32(x >> 32);
	return int(high != 0 ? metal::clz(high) : 32 + metal::clz(u32(x)));
}

using metal::ceil;
using metal::copysign;
using metal::fabs;
using metal::floor;
using metal::precise::atan2;
using metal::precise::cos;
using metal::precise::exp;
using metal::precise::fmod;
using metal::precise::log;
using metal::precise::sin;
using metal::precise::sqrt;

#line 1
