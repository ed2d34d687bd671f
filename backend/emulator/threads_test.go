package emulator_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"testing"

	"example.com/ordo/backend/emulator"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/tests/testdevice"
)

func inBothOrders(t *testing.T, f func(t *testing.T, d *gpu.Device, reversed bool)) {
	t.Run("forward", func(t *testing.T) { f(t, testdevice.Emulator(t), false) })
	t.Run("reversed", func(t *testing.T) { f(t, testdevice.Emulator(t, emulator.Reversed), true) })
}

// blocks is the size of the launches of mismatch.
const blocks = 3

// mismatch runs a kernel, and describes the first thread whose output is not the wanted one.
func mismatch(d *gpu.Device, kernel string, mode int, want func(block, thread uint64) uint64) error {
	out, err := run(d, kernel, blocks, mode)
	for i := 0; i < len(out) && err == nil; i++ {
		if block, thread := uint64(i/gpu.Threads), uint64(i%gpu.Threads); out[i] != want(block, thread) {
			err = fmt.Errorf("thread %d of block %d gives %#x, want %#x", thread, block, out[i], want(block, thread))
		}
	}
	return err
}

func TestThreadOrder(t *testing.T) {
	const kernel = `
		static u64 ticket;
		KERNEL(Buffer<u64> out) { out[block_id * THREADS + thread_id] = block_count * 10000 + ticket++; }`
	inBothOrders(t, func(t *testing.T, d *gpu.Device, reversed bool) {
		if err := mismatch(d, kernel, 0, func(block, thread uint64) uint64 {
			turn := block*gpu.Threads + thread
			if reversed {
				turn = blocks*gpu.Threads - 1 - turn
			}
			return blocks*10000 + turn
		}); err != nil {
			t.Error(err)
		}
	})
}

// scanKernel sums a prefix of each block. Its mode names a barrier to leave out.
const scanKernel = `
	KERNEL(Buffer<u64> out) {
		SHARED(u64, sums, THREADS);
		u64 sum = block_id + thread_id;
		for (u32 step = 1; step < THREADS; step *= 2) {
			sums[thread_id] = sum;
			if (MODE(0) != 1) barrier();
			if (thread_id >= step) sum += sums[thread_id - step];
			if (MODE(0) != 2) barrier();
		}
		out[block_id * THREADS + thread_id] = sum;
	}`

func prefixSum(block, thread uint64) uint64 { return (thread + 1) * (2*block + thread) / 2 }

func TestBarriers(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *gpu.Device, reversed bool) {
		// Threads read from lower ones, so each order gets away without one of the barriers.
		for mode, right := range []bool{true, !reversed, reversed} {
			if err := mismatch(d, scanKernel, mode, prefixSum); (err == nil) != right {
				t.Errorf("without barrier %d: got %v, and a right result should be %v", mode, err, right)
			}
		}
	})
}

func TestSharedMemoryStartsAsGarbageInEachBlock(t *testing.T) {
	const kernel = `
		KERNEL(Buffer<u64> out) {
			SHARED(u8, bytes, THREADS);
			out[block_id * THREADS + thread_id] = bytes[thread_id] != 0;
			bytes[thread_id] = 0;
		}`
	if err := mismatch(testdevice.Emulator(t), kernel, 0, func(_, _ uint64) uint64 { return 1 }); err != nil {
		t.Error(err)
	}
}

func TestShuffles(t *testing.T) {
	const kernel = `
		KERNEL(Buffer<u64> out) {
			SHARED(u64, totals, THREADS / LANES);
			u32 lane = thread_id % LANES, warp = thread_id / LANES;
			u64 x = thread_id;
			if (MODE(0) == 0) x = shuffle(thread_id, (lane + 5) % LANES);
			if (MODE(0) == 1) x = shuffle64((u64)block_id << 63 | x << 32 | ~thread_id, LANES - 1 - lane);
			if (MODE(0) == 2 && warp % 2 == 1) x = shuffle(thread_id, 0);
			if (MODE(0) == 3) {
				for (u32 step = 1; step < LANES; step *= 2) x += shuffle64(x, lane ^ step);
				if (lane == 7) totals[warp] = x;
				barrier();
				x = 0;
				for (u32 i = 0; i < THREADS / LANES; i++) x += totals[i];
			}
			out[block_id * THREADS + thread_id] = x;
		}`
	const last = gpu.Lanes - 1
	inBothOrders(t, func(t *testing.T, d *gpu.Device, _ bool) {
		for mode, want := range []func(block, thread uint64) uint64{
			func(_, thread uint64) uint64 { return thread&^last | (thread+5)&last },
			func(block, thread uint64) uint64 { return block<<63 | (thread^last)<<32 | uint64(^uint32(thread^last)) },
			func(_, thread uint64) uint64 { return thread &^ (last * (thread / gpu.Lanes % 2)) },
			func(_, _ uint64) uint64 { return gpu.Threads * (gpu.Threads - 1) / 2 },
		} {
			if err := mismatch(d, kernel, mode, want); err != nil {
				t.Errorf("mode %d: %v", mode, err)
			}
		}
	})
}

func TestBallotsAndAtomics(t *testing.T) {
	const kernel = `
		INLINE u32 draw(Shared<u32> tickets, u32 n) { return atomic_add(tickets, 1, n); }

		KERNEL(Buffer<u64> out) {
			SHARED(u32, words, THREADS);
			u32 at = block_id * THREADS + thread_id, x = 0;
			words[thread_id] = 0;
			out[at] = 0;
			barrier();
			if (MODE(0) == 0) x = ballot(thread_id % 3 == 0);
			if (MODE(0) == 1) UNROLL for (u32 i = 0; i < 2; i++) x += count_ones(at << i);
			if (MODE(0) == 2) x = draw(words, 3);
			if (MODE(0) == 3) atomic_add(view_as<u32>(out), 2 * (at & ~1u), thread_id);
			if (MODE(0) >= 4) {
				words[thread_id] = at;
				if (MODE(0) == 4) warp_barrier();
				x = words[thread_id ^ 1];
			}
			out[at] += x;
		}`
	inBothOrders(t, func(t *testing.T, d *gpu.Device, reversed bool) {
		neighbor := func(block, thread uint64) uint64 { return block*gpu.Threads + thread ^ 1 }
		for mode, want := range []func(block, thread uint64) uint64{
			func(_, thread uint64) uint64 { return 0x49249249 << (thread / gpu.Lanes % 3) & math.MaxUint32 },
			func(block, thread uint64) uint64 { return 2 * uint64(bits.OnesCount64(block*gpu.Threads+thread)) },
			func(_, thread uint64) uint64 {
				if reversed {
					thread = gpu.Threads - 1 - thread
				}
				return 3 * thread
			},
			func(_, thread uint64) uint64 { return (1 - thread%2) * (2*thread + 1) },
			neighbor,
		} {
			if err := mismatch(d, kernel, mode, want); err != nil {
				t.Errorf("mode %d: %v", mode, err)
			}
		}
		if mismatch(d, kernel, 5, neighbor) == nil {
			t.Error("a missing warp barrier does no harm")
		}
	})
}

func TestOneKernelFromManyGoroutines(t *testing.T) {
	d := testdevice.Emulator(t)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 5 {
				if err := mismatch(d, scanKernel, 0, prefixSum); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func TestProblemsAreReported(t *testing.T) {
	const kernel = `
		__attribute__((noinline)) static u64 deep(int n) {
			volatile u8 frame[1024];
			for (int i = 0; i < 1024; i++) frame[i] = (u8)n;
			return n == 0 ? 0 : deep(n - 1) + frame[n];
		}

		KERNEL(Buffer<u64> out, Buffer<const u8> odd) {
			SHARED(u32, words, 10);
			bool me = block_id == 1 && thread_id == 40;
			switch (MODE(0)) {
			case 1: if (me) out[p.n] = 0; break;
			case 2: if (me) out[0] = odd[-1]; break;
			case 3: if (me) view_as<u32>(out)[2 * p.n] = 0; break;
			case 4: if (me) words[10] = 0; break;
			case 5: if (me) out[0] = view_as<const u32>(odd)[0]; break;
			case 6: if (!me) barrier(); break;
			case 7:
				if (me) barrier();
				else barrier();
				break;
			case 8: if (!me) shuffle(0, 0); break;
			case 9: shuffle(0, me ? LANES : 0); break;
			case 10: if (me) out[0] = deep(70); break;
			case 11: me ? shuffle(0, 0) : ballot(true); break;
			case 12: if (!me) warp_barrier(); break;
			case 13: if (me) atomic_add(words, -1, 1); break;
			}
			barrier();
			out[block_id * THREADS + thread_id] = 1;
		}`
	const me = "thread 40 of block 1 "
	inBothOrders(t, func(t *testing.T, d *gpu.Device, _ bool) {
		a, err := d.Allocate(16)
		if err != nil {
			t.Fatal(err)
		}
		odd := gpu.Region{Memory: a.Handle, Offset: 1, Bytes: 8}
		for i, want := range []string{
			me + "uses element 512 of buffer 0, which has 512",
			me + "uses element -1 of buffer 1, which has 8",
			me + "uses element 1024 of buffer 0, which has 1024",
			me + "uses element 10 of a shared array of 10",
			me + "views buffer 1, which is not aligned to 4 bytes",
			me + "does not reach the same barrier",
			me + "does not reach the same barrier",
			"a lane skips a shuffle",
			me + "is in a warp in which",
			me + "overflows its stack",
			"a lane skips a shuffle, ballot or warp barrier",
			"a lane skips a shuffle, ballot or warp barrier",
			me + "uses element -1 of a shared array of 10",
		} {
			_, err := run(d, kernel, 2, i+1, odd)
			checkError(t, err, want)
			if out, err := run(d, kernel, 2, 0, odd); err != nil || slices.Contains(out, 0) {
				t.Errorf("the launch after %q misses thread %d, with error %v", want, slices.Index(out, 0), err)
			}
		}
		_, err = run(d, kernel, 2, 0)
		checkError(t, err, "is given 1 buffers, and takes 2")
	})
}

func TestLimitOnSharedMemory(t *testing.T) {
	d := testdevice.Emulator(t)
	kernel := func(bytes int) string {
		return fmt.Sprintf(`KERNEL(Buffer<u64> out) { SHARED(u8, a, 100); SHARED(u8, b, %d); out[0] = a[0] + b[0]; }`, bytes-100)
	}
	for range 2 {
		if _, err := run(d, kernel(gpu.SharedBytes), 2, 0); err != nil {
			t.Error(err)
		}
		_, err := run(d, kernel(gpu.SharedBytes+1), 2, 0)
		checkError(t, err, "declares 32769 bytes of shared memory")
	}
}
