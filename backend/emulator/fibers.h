// Runs the blocks of a launch one after another, and the threads of a block as fibers. A thread runs until
// it has to wait, and a warp as far as it can before the next one starts. That is a schedule which a GPU
// may choose, and the one that is hardest on a kernel with a barrier missing.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;

namespace emulator {

// Problem and Launch mirror the Go types problem and launch.
enum Problem { None, BufferBounds, SharedBounds, Misaligned, BufferCount, TooMuchShared, BadBarrier, BadShuffle, StackOverflow };

struct Launch {
	const void* params;
	const struct { u8* data; i64 bytes; }* buffers;
	const i32* modes;
	i64 buffer_count, blocks, reversed, flush_subnormals;
	i64 block, thread;         // that is running
	i64 problem, details[3];
};

// From AtShuffle on, a thread waits only for its warp.
enum State { Unstarted, Finished, AtBarrier, AtShuffle, AtBallot, AtWarpBarrier };

struct Fiber {
	void* saved; // its stack pointer
	int stack, state;
	int line;    // of the barrier that it waits at
	u32 offered, lane, received;
};

enum { StackBytes = 64 << 10, Poison = 0xa5 };

static Launch* launch;
static void (*body)();
static void* scheduler;
static Fiber fibers[EMULATED_THREADS];

// Threads that never wait all use one stack in turn, which keeps it in the cache.
alignas(16) static u8 stacks[EMULATED_THREADS][StackBytes];
static int free_stacks[EMULATED_THREADS], free_count;

static struct { void* data; u64 bytes; } shared[64];
static u64 shared_count, shared_bytes;

// swap saves the registers that a callee must preserve on this stack, stores its pointer in *from, and
// resumes the stack to.
void swap(void** from, void* to) asm("emulator_swap") __attribute__((visibility("hidden")));

#if defined(__x86_64__)
asm(".text\nemulator_swap:\n"
    "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
    "mov %rsp, (%rdi)\nmov %rsi, %rsp\n"
    "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\npop %rax\njmp *%rax\n");
enum { FrameWords = 8, ResumeWord = 6 };

static u64 float_control() { return __builtin_ia32_stmxcsr(); }
static void set_float_control(u64 bits) { __builtin_ia32_ldmxcsr(bits); }
enum { FlushSubnormals = 0x8040 };
#elif defined(__aarch64__)
asm(".text\n.p2align 2\nemulator_swap:\nsub sp, sp, 160\n"
    "stp x19, x20, [sp]\nstp x21, x22, [sp, 16]\nstp x23, x24, [sp, 32]\nstp x25, x26, [sp, 48]\n"
    "stp x27, x28, [sp, 64]\nstp x29, x30, [sp, 80]\n"
    "stp d8, d9, [sp, 96]\nstp d10, d11, [sp, 112]\nstp d12, d13, [sp, 128]\nstp d14, d15, [sp, 144]\n"
    "mov x9, sp\nstr x9, [x0]\nmov sp, x1\n"
    "ldp x19, x20, [sp]\nldp x21, x22, [sp, 16]\nldp x23, x24, [sp, 32]\nldp x25, x26, [sp, 48]\n"
    "ldp x27, x28, [sp, 64]\nldp x29, x30, [sp, 80]\n"
    "ldp d8, d9, [sp, 96]\nldp d10, d11, [sp, 112]\nldp d12, d13, [sp, 128]\nldp d14, d15, [sp, 144]\n"
    "add sp, sp, 160\nret\n");
enum { FrameWords = 20, ResumeWord = 11 };

static u64 float_control() {
	u64 bits;
	asm volatile("mrs %0, fpcr" : "=r"(bits));
	return bits;
}
static void set_float_control(u64 bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
enum { FlushSubnormals = 1 << 24 };
#endif

static void wait(State state, int line) {
	Fiber& f = fibers[launch->thread];
	f.state = state;
	f.line = line;
	swap(&f.saved, scheduler);
}

// fail ends the launch from within a thread.
[[noreturn]] static void fail(Problem problem, i64 a, i64 b, i64 c) {
	launch->problem = problem;
	launch->details[0] = a, launch->details[1] = b, launch->details[2] = c;
	wait(Finished, 0);
	__builtin_unreachable();
}

inline void share(void* data, u64 bytes) {
	if (shared_count == sizeof shared / sizeof shared[0] || shared_bytes + bytes > EMULATED_SHARED_BYTES) {
		fail(TooMuchShared, 0, shared_bytes + bytes, EMULATED_SHARED_BYTES);
	}
	shared[shared_count++] = {data, bytes};
	shared_bytes += bytes;
	__builtin_memset(data, Poison, bytes);
}

inline u32 exchange(State state, u32 x, u32 lane) {
	if (lane >= EMULATED_LANES) fail(BadShuffle, 0, 0, 0);
	Fiber& f = fibers[launch->thread];
	f.offered = x, f.lane = lane;
	wait(state, 0);
	return f.received;
}

static void fiber_main() {
	body();
	wait(Finished, 0);
}

// nth returns which of n things runs i'th.
static i64 nth(i64 i, i64 n) { return launch->reversed ? n - 1 - i : i; }

static void resume(int thread) {
	Fiber& f = fibers[thread];
	if (f.state == Unstarted) {
		f.stack = free_stacks[--free_count];
		void** frame = (void**)(stacks[f.stack] + StackBytes) - FrameWords;
		frame[ResumeWord] = (void*)fiber_main;
		f.saved = frame;
	}
	launch->thread = thread;
	u64* canary = (u64*)stacks[f.stack];
	*canary = Poison;
	swap(&scheduler, f.saved);
	if (*canary != Poison) launch->problem = StackOverflow;
	if (f.state == Finished) free_stacks[free_count++] = f.stack;
}

// run_warp returns when every lane is finished or at a barrier.
static void run_warp(int first) {
	for (Fiber* warp = fibers + first;;) {
		int waiting = 0;
		for (int i = 0; i < EMULATED_LANES && !launch->problem; i++) {
			int lane = nth(i, EMULATED_LANES);
			resume(first + lane);
			waiting += warp[lane].state >= AtShuffle;
		}
		if (waiting == 0 || launch->problem) return;
		u32 votes = 0;
		for (int lane = 0; lane < EMULATED_LANES; lane++) {
			if (warp[lane].state != warp[0].state) launch->problem = BadShuffle;
			votes |= warp[lane].offered << lane;
		}
		for (int lane = 0; lane < EMULATED_LANES; lane++) {
			warp[lane].received = warp[lane].state == AtBallot ? votes : warp[warp[lane].lane].offered;
		}
	}
}

static void run_block() {
	for (u64 i = 0; i < shared_count; i++) __builtin_memset(shared[i].data, Poison, shared[i].bytes);
	for (free_count = 0; free_count < EMULATED_THREADS; free_count++) {
		free_stacks[free_count] = free_count;
		fibers[free_count].state = Unstarted;
	}
	const int warps = EMULATED_THREADS / EMULATED_LANES;
	while (!launch->problem && fibers[0].state != Finished) {
		for (int i = 0; i < warps && !launch->problem; i++) run_warp(nth(i, warps) * EMULATED_LANES);
		for (int thread = 1; thread < EMULATED_THREADS && !launch->problem; thread++) {
			if (fibers[thread].state != fibers[0].state || fibers[thread].line != fibers[0].line) {
				launch->problem = BadBarrier;
				launch->thread = thread;
			}
		}
	}
}

static void run(Launch* l, void (*thread_body)()) {
	launch = l, body = thread_body;
	u64 control = float_control();
	if (l->flush_subnormals) set_float_control(control | FlushSubnormals);
	for (i64 i = 0; i < l->blocks && !l->problem; i++) {
		l->block = nth(i, l->blocks);
		run_block();
	}
	set_float_control(control);
}

}
