// The emulator's prelude: the kernel dialect, over the checks and fibers of fibers.h.

template <typename T> struct Buffer {
	T* data;
	i64 n;
	int id; // which argument it is

	T& operator[](i64 i) const {
		if ((u64)i >= (u64)n) emulator::fail(emulator::BufferBounds, id, i, n);
		return data[i];
	}
	operator Buffer<const T>() const { return {data, n, id}; }
};

template <typename T, typename From> Buffer<T> view_as(Buffer<From> b) {
	if ((u64)b.data % alignof(T) != 0 && b.n > 0) emulator::fail(emulator::Misaligned, b.id, alignof(T), 0);
	return {reinterpret_cast<T*>(b.data), b.n * (i64)sizeof(From) / (i64)sizeof(T), b.id};
}

template <typename T> struct Shared {
	T* data;
	i64 n;

	T& operator[](i64 i) const {
		if ((u64)i >= (u64)n) emulator::fail(emulator::SharedBounds, 0, i, n);
		return data[i];
	}
};

namespace emulator {

template <typename T, i64 N> struct SharedArray : Shared<T> {
	T elements[N];

	SharedArray() : Shared<T>{elements, N} { share(elements, sizeof elements); }
};

}

#define KERNEL(...) static void entry(const Params& p, u32 thread_id, u32 block_id, u32 block_count, __VA_ARGS__)
#define INLINE static inline
#define CONSTANT const
#define SHARED(T, name, n) static emulator::SharedArray<T, (n)> name
#define UNROLL
#define MODE(i) (emulator::launch->modes[i])
#define barrier() emulator::wait(emulator::AtBarrier, __LINE__)

INLINE void warp_barrier() { emulator::wait(emulator::AtWarpBarrier, 0); }
INLINE u32 shuffle(u32 x, u32 lane) { return emulator::exchange(emulator::AtShuffle, x, lane); }
INLINE u32 ballot(bool vote) { return emulator::exchange(emulator::AtBallot, vote, 0); }
INLINE u32 atomic_add(Buffer<u32> array, i64 i, u32 x) { return (array[i] += x) - x; }
INLINE u32 atomic_add(Shared<u32> array, i64 i, u32 x) { return (array[i] += x) - x; }
INLINE u32 count_ones(u32 x) { return __builtin_popcount(x); }
INLINE int leading_zeros(u64 x) { return __builtin_clzll(x); }

template <typename T, typename From> INLINE T bit_cast(From x) {
	static_assert(sizeof(T) == sizeof(From), "bit_cast keeps the size");
	T out;
	__builtin_memcpy(&out, &x, sizeof out);
	return out;
}

#define UNARY(name) \
	INLINE float name(float x) { return __builtin_##name##f(x); } \
	INLINE double name(double x) { return __builtin_##name(x); }
#define BINARY(name) \
	INLINE float name(float x, float y) { return __builtin_##name##f(x, y); } \
	INLINE double name(double x, double y) { return __builtin_##name(x, y); }
// A namespace keeps these from standing in for the C library's functions, which they call.
namespace math {
UNARY(sqrt) UNARY(exp) UNARY(log) UNARY(sin) UNARY(cos) UNARY(floor) UNARY(ceil) UNARY(fabs)
BINARY(atan2) BINARY(fmod) BINARY(copysign)
}
using namespace math;
#undef UNARY
#undef BINARY

namespace emulator {

template <typename T> Buffer<T> bind(Buffer<T>*, int id) {
	return view_as<T>(Buffer<u8>{launch->buffers[id].data, launch->buffers[id].bytes, id});
}

// Call exists for its braces, within which arguments are evaluated in order.
struct Call {
	template <typename F, typename... Args> Call(F f, const Args&... args) { f(args...); }
};

template <typename P, typename... Buffers> void start(void (*kernel)(const P&, u32, u32, u32, Buffers...)) {
	if (sizeof...(Buffers) != launch->buffer_count) fail(BufferCount, 0, launch->buffer_count, sizeof...(Buffers));
	int id = 0;
	Call{kernel, *(const P*)launch->params, (u32)launch->thread, (u32)launch->block, (u32)launch->blocks,
	     bind((Buffers*)nullptr, id++)...};
}

}
