package cuda

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/ordo/backend"
)

func TestChoose(t *testing.T) {
	archs := []int32{75, 80, 86, 90}
	for _, c := range []struct {
		target target
		nvrtc  version
		want   string
	}{
		{target{86, 12040}, 12040, "sm_86"},
		{target{86, 12000}, 12090, "sm_86"},
		{target{86, 13000}, 11080, "sm_86"},
		{target{89, 12090}, 12090, "compute_86"},
		{target{120, 13000}, 12040, "compute_90"},
		{target{89, 12040}, 12090, "NVRTC 12.9 is too new for a driver of CUDA 12.4"},
		{target{86, 12090}, 13000, "NVRTC 13.0 is too new for a driver of CUDA 12.9"},
		{target{70, 13000}, 13000, "NVRTC 13.0 is too new for a GPU of compute capability 7.0"},
		{target{86, 12000}, 11070, "NVRTC 11.7 is older than 11.8"},
	} {
		f, arch, err := c.target.choose(c.nvrtc, archs)
		got := fmt.Sprintf("%s_%d", f, arch)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("NVRTC %v for %v: got %s, want %s", c.nvrtc, c.target, got, c.want)
		}
	}
}

// everyName uses each name that a prelude defines.
const everyName = `
#define THREADS 256
template <class A, class B> struct Same { static const bool value = false; };
template <class A> struct Same<A, A> { static const bool value = true; };

static_assert(sizeof(u8) == 1 && sizeof(u16) == 2 && sizeof(u32) == 4 && sizeof(u64) == 8, "");
static_assert(sizeof(i8) == 1 && sizeof(i16) == 2 && sizeof(i32) == 4 && sizeof(i64) == 8, "");
static_assert((u8)-1 > 0 && (u16)-1 > 0 && (u32)-1 > 0 && (u64)-1 > 0, "");
static_assert((i8)-1 < 0 && (i16)-1 < 0 && (i32)-1 < 0 && (i64)-1 < 0, "");

#define KEEPS(call) static_assert(Same<decltype(call), T>::value, #call); x = call;
template <class T> INLINE T math(T x, T y) {
	KEEPS(sqrt(x)) KEEPS(exp(x)) KEEPS(log(x)) KEEPS(sin(x)) KEEPS(cos(x)) KEEPS(atan2(x, y)) KEEPS(fmod(x, y))
	KEEPS(floor(x)) KEEPS(ceil(x)) KEEPS(fabs(x)) KEEPS(copysign(x, y))
	return x;
}

struct Params { i64 n; };
INLINE i64 offset(CONSTANT Params& p, u32 thread_id, u32 block_id) { return p.n + thread_id + block_id; }

KERNEL(Buffer<u8> out, Buffer<const u8> in, Buffer<Same<int, int>> unused) {
	SHARED(u32, tile, THREADS);
	tile[thread_id] = bit_cast<u32>(math(view_as<const float>(in)[offset(p, thread_id, block_id)], 2.f));
	barrier();
	Shared<u32> alias = tile;
	UNROLL for (int i = 0; i < 2; i++) atomic_add(view_as<u32>(out), i, atomic_add(alias, i, count_ones(ballot(tile[i] > 0))));
	warp_barrier();
	u64 x = shuffle(tile[block_count], 3);
	view_as<u64>(out)[thread_id] = leading_zeros(x) + bit_cast<u64>(math(bit_cast<double>(x), (double)bit_cast<float>((u32)x)));
}
`

func TestPreludeDefinesEveryName(t *testing.T) {
	archs, err := compilerFor(t, knownArch).nv.archs()
	must(t, err)
	for _, arch := range []int32{archs[0], archs[len(archs)-1]} {
		image, err := compilerFor(t, arch).compile(everyName)
		must(t, err)
		if !bytes.HasPrefix(image, []byte("\x7fELF")) {
			t.Errorf("the code for %d is not a cubin", arch)
		}
	}
}

func TestGeneratedCode(t *testing.T) {
	image, err := compilerFor(t, futureArch).compile(`
#define THREADS 256
struct Params { i64 at[64]; };
KERNEL(Buffer<float> out, Buffer<const u16> a, Buffer<const float> b) {
	out[p.at[thread_id]] = (a[block_id] * b[0] + b[1]) / sqrt(b[block_count]);
}`)
	must(t, err)
	for _, c := range []struct {
		why, pattern string
		want         bool
	}{
		{"the parameters are Params and then the addresses", `\.entry ordo_kernel\(\s+\.param \.align 8 \.b8 \w+\[512\],\s+\.param \.align 8 \.b8 \w+\[24\]\s+\)`, true},
		{"the launch bounds are set", `\.maxntid 256\b`, true},
		{"no access is through a generic address", `\b(ld|st)\.[ufb]\d`, false},
		{"stores are to global memory", `st\.global\.`, true},
		{"a product is rounded on its own", `mul\.rn\.f32`, true},
		{"nothing is fused, flushed or approximate", `fma\.|\.ftz|\.approx`, false},
		{"Params is not copied to each thread", `\.local`, false},
		{"everything is inlined", `\.func|\bcall`, false},
	} {
		if regexp.MustCompile(c.pattern).Match(image) != c.want {
			t.Errorf("it is not so that %s:\n%s", c.why, image)
		}
	}
}

func TestCompileErrorHasTheLog(t *testing.T) {
	d, _ := openMock(t, knownArch)
	_, err := d.Compile("\n\nint x = undeclared;")
	wantError(t, err, backend.ErrDevice, "kernel(3)", "undeclared")
}

func TestImagesAreCached(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("ORDO_CACHE", cache)
	compilations := 0
	image := func(arch int32, source string, wantCompilations int) []byte {
		t.Helper()
		c := compilerFor(t, arch)
		compile := c.nv.CompileProgram
		c.nv.CompileProgram = func(program handle, count int32, options **byte) nvrtcResult {
			compilations++
			return compile(program, count, options)
		}
		data, err := c.image(source)
		if must(t, err); compilations != wantCompilations {
			t.Fatalf("%d compilations, want %d", compilations, wantCompilations)
		}
		return data
	}
	first := image(90, twoBuffers, 1)
	if !bytes.Equal(image(90, twoBuffers, 1), first) {
		t.Error("the cached image differs")
	}
	entries, err := os.ReadDir(cache)
	must(t, err)
	must(t, os.Truncate(filepath.Join(cache, entries[0].Name()), 100))
	image(90, twoBuffers, 2)
	image(90, twoBuffers, 2)
	image(80, twoBuffers, 3)
	image(90, strings.Replace(twoBuffers, "+", "-", 1), 4)
}
