// The names that package gpu asks of a driver, in CUDA C++.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;

#define INLINE __device__ __forceinline__
#define CONSTANT const
#define SHARED(T, name, n) __shared__ T name[n]
#define UNROLL _Pragma("unroll")

template <class T> using Buffer = T*;
template <class T> using Shared = T*;

template <class T, class From> INLINE Buffer<T> view_as(Buffer<From> buffer) { return (T*)buffer; }

INLINE void barrier() { __syncthreads(); }
INLINE void warp_barrier() { __syncwarp(); }
INLINE u32 shuffle(u32 x, u32 lane) { return __shfl_sync(0xffffffffu, x, lane); }
INLINE u32 ballot(bool vote) { return __ballot_sync(0xffffffffu, vote); }
INLINE u32 atomic_add(u32* array, i64 i, u32 x) { return atomicAdd(array + i, x); }
INLINE u32 count_ones(u32 x) { return __popc(x); }
INLINE int leading_zeros(u64 x) { return __clzll(x); }

template <class T, class From> INLINE T bit_cast(From x) {
	static_assert(sizeof(T) == sizeof(From), "bit_cast between types of different sizes");
	T y;
	memcpy(&y, &x, sizeof y);
	return y;
}

// Without __grid_constant__, each thread may copy p to local memory, because its address is taken.
#if __CUDA_ARCH__ >= 700
#define ORDO_IN_PLACE __grid_constant__
#else
#define ORDO_IN_PLACE
#endif

namespace ordo {

// An Address converts to a Buffer of any type.
struct Address {
	void* value;
	template <class T> INLINE operator Buffer<T>() const { return (T*)value; }
};

// The addresses for a function of N buffers.
template <class F> struct Addresses;
template <class... B> struct Addresses<void(B...)> {
	static constexpr int N = sizeof...(B);
	Address at[N];
};

// Spread<N>::call passes the first N addresses to the kernel's body, as separate arguments.
template <int N> struct Spread {
	template <class P, class... A> static INLINE void call(const P& p, const Address* at, A... rest) {
		Spread<N - 1>::call(p, at, at[N - 1], rest...);
	}
};
template <> struct Spread<0> {
	template <class P, class... A> static INLINE void call(const P& p, const Address*, A... all) {
		ordo_body(p, threadIdx.x, blockIdx.x, gridDim.x, all...);
	}
};

} // namespace ordo

// A launch's bytes are its Params and then the address of each buffer, with no padding. The body is a
// function of its own so that thread_id and its kin are ordinary names, which other functions may reuse.
#define ORDO_BODY(...) \
	INLINE void ordo_body(const Params& p, const u32 thread_id, const u32 block_id, const u32 block_count, __VA_ARGS__)
#define KERNEL(...) \
	static_assert(sizeof(Params) % 8 == 0, "Params must be made of 64-bit fields"); \
	ORDO_BODY(__VA_ARGS__); \
	extern "C" __global__ void __launch_bounds__(THREADS) \
	ordo_kernel(const ORDO_IN_PLACE Params p, const ordo::Addresses<void(__VA_ARGS__)> buffers) { \
		ordo::Spread<decltype(buffers)::N>::call(p, buffers.at); \
	} \
	ORDO_BODY(__VA_ARGS__)
