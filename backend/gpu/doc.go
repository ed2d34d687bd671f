// Package gpu holds Ordo's GPU kernels and their launch logic, written once over a small [Driver].
//
// The methods of [Context] that share names with those of cpu.Context have the same contracts. They queue
// their work and return; only a read waits for it.
//
// # Writing a kernel
//
// A [Kernel] is source in the C++14 subset that CUDA and Metal share: no lambdas, recursion, virtual
// functions, library headers, or references other than CONSTANT ones. It defines a struct Params, of
// 64-bit fields that mirror a Go struct, and one entry point:
//
//	struct Params { i64 n; };
//
//	KERNEL(Buffer<float> out, Buffer<const float> in) {
//		EACH(i, p.n) out[i] = 2 * in[i];
//	}
//
// A driver's prelude defines these names, and nothing else differs between devices:
//
//	u8 u16 u32 u64 i8 i16 i32 i64     the integer types
//	KERNEL(buffers...)                the entry point's header; p is its CONSTANT Params&
//	thread_id block_id block_count    u32 values, visible only in the entry point
//	INLINE                            what every other function is declared with
//	CONSTANT                          the qualifier of a reference to p or a part of it
//	Buffer<T>                         device memory, which is passed by value and indexed with []
//	view_as<T>(buffer)                a buffer with another element type; const only if T is
//	SHARED(T, name, n)                declares an array for the block, in the entry point's top scope
//	Shared<T>                         the type as which a function takes such an array
//	barrier()                         waits for the whole block, and orders its use of shared memory
//	warp_barrier()                    the same, for this warp alone
//	shuffle(u32 x, u32 lane)          the x of a lane of this warp, all of whose lanes must call it
//	ballot(bool vote)                 a u32 whose bit i is the vote of lane i; all lanes must call it
//	atomic_add(array, i, u32 x)       adds to array[i], of a Buffer<u32> or Shared<u32>; returns the old value
//	bit_cast<T>(x)                    between float and u32, and between double and u64
//	leading_zeros(u64 x)              an int, for an x that is not 0
//	count_ones(u32 x)                 a u32
//	UNROLL                            goes before a loop of a constant length, to keep its arrays in registers
//	sqrt exp log sin cos atan2 fmod floor ceil fabs copysign    on float, and on double if there is one
//
// This package adds THREADS and LANES, FLOAT64 (1 or 0), the loop EACH, and the other helpers of
// kernels/common.h. A shuffle, a ballot and an atomic_add do not order other uses of memory.
//
// Metal asks a little more: a float literal needs its suffix f, there is no long long and no pointer, and
// its keywords, such as half, thread, device, constant, kernel and vertex, are not free as names. A buffer
// that a kernel writes must not overlap another of its buffers.
package gpu
