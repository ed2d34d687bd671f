// Sums of a count, of 32 or 64 bits, over the threads before this one.

#define WARPS (THREADS / LANES)

// sum_of_lanes_before returns the sum of x over the earlier lanes of the warp.
template <typename T> INLINE T sum_of_lanes_before(T x, u32 lane) {
	T sum = x;
	UNROLL for (u32 step = 1; step < LANES; step *= 2) {
		u32 from = (lane - step) % LANES;
		T other = sizeof(T) == 8 ? (T)shuffle64(sum, from) : (T)shuffle((u32)sum, from);
		sum += lane >= step ? other : 0;
	}
	return sum - x;
}

// sum_of_threads_before does so for the block. It leaves each warp's total in sums, until the next barrier.
template <typename T> INLINE T sum_of_threads_before(Shared<T> sums, T x, u32 id) {
	T sum = sum_of_lanes_before<T>(x, id % LANES);
	if (id % LANES == LANES - 1) sums[id / LANES] = sum + x;
	barrier();
	UNROLL for (u32 w = 0; w < WARPS; w++) sum += w < id / LANES ? sums[w] : 0;
	return sum;
}
