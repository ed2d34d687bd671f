package metal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/ordo/backend/gpu"
	"example.com/ordo/tests/kernels"
)

// clangFlags have clang read a source as C++ for OpenCL, in testdata/metal_stdlib's terms. The generic
// address space stays on, so that structs can be copied to and from buffers. A pointer that is left in it
// shows in the syntax tree.
var clangFlags = strings.Fields(`-x cl -cl-std=clc++2021 -cl-no-stdinc -target spir64 -I testdata
	-Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64,-__opencl_c_pipes,-__opencl_c_device_enqueue,-__opencl_c_program_scope_global_variables
	-Werror -Wunknown-pragmas -Wpre-c++17-compat -fno-color-diagnostics -`)

// notMetal tells, from a line of a syntax tree, what clang allows and Metal 2.4 does not.
func notMetal(line string) string {
	switch {
	case strings.Contains(line, "-LambdaExpr "):
		return "a lambda"
	case strings.Contains(line, "long long"):
		return "long long"
	case strings.Contains(line, "-public '"), strings.Contains(line, "-private '"), strings.Contains(line, "-protected '"):
		return "a derived class"
	case strings.Contains(line, "__generic "):
		// The implicit members of every struct take generic references, but those have no names.
		if m := genericDeclaration.FindStringSubmatch(line); m != nil && m[1] != "used" && m[1] != "referenced" {
			return "a pointer or reference with no address space"
		}
	}
	return ""
}

var genericDeclaration = regexp.MustCompile(`(?:Var|Field|Function)Decl [^']* (\w+) '[^']*__generic `)

func needClang(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs clang")
	}
	if _, err := exec.LookPath("clang"); err != nil {
		if os.Getenv("ORDO_REQUIRE_TOOLS") == "1" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

// clang returns clang's output for a source. Its error includes the diagnostics.
func clang(t *testing.T, source string, flags ...string) (string, error) {
	var diagnostics strings.Builder
	cmd := exec.CommandContext(t.Context(), "clang", slices.Concat(flags, clangFlags)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &diagnostics
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, &diagnostics)
	}
	return string(output), err
}

// checkDialect returns an error if the source of a kernel, after the prelude, is not Metal.
func checkDialect(t *testing.T, source string) error {
	tree, err := clang(t, prelude+source, "-fsyntax-only", "-Xclang", "-ast-dump")
	if err != nil && !excusable(err.Error()) {
		return err
	}
	for line := range strings.Lines(tree) {
		if what := notMetal(line); what != "" {
			return errors.New(what + ": " + line)
		}
	}
	return nil
}

// excusable reports whether there are errors, and each is about a ?: between a temporary struct and a
// local one. OpenCL puts those in different address spaces, and Metal does not.
func excusable(diagnostics string) bool {
	excused := 0
	for _, m := range operandTypes.FindAllStringSubmatch(strings.ReplaceAll(diagnostics, "__private ", ""), -1) {
		if m[1] == m[2] {
			excused++
		}
	}
	return excused > 0 && excused == strings.Count(diagnostics, "error: ")
}

var operandTypes = regexp.MustCompile(`error: incompatible operand types \((?:'\w+' \(aka )?'(\w+)'\)? and (?:'\w+' \(aka )?'(\w+)'`)

func TestEveryKernelIsMetal(t *testing.T) {
	needClang(t)
	sources, err := kernels.Sources(gpu.Capabilities{})
	if err != nil {
		t.Fatal(err)
	}
	// A mode may stand only where a variable could, so its value has no bearing on whether a source is
	// valid. A few variants of each are enough.
	const variants = 3
	modeValue := regexp.MustCompile(`(?m)^#define MODE_\w+.*$`)
	forms := map[string][]string{unstageSource: {unstageSource}}
	for _, source := range sources {
		form := modeValue.ReplaceAllString(source, "")
		forms[form] = append(forms[form], source)
	}
	if len(forms) < 20 {
		t.Fatalf("only %d kernels are listed", len(forms))
	}
	for _, alike := range forms {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			for group := range slices.Chunk(alike, (len(alike)+variants-1)/variants) {
				if err := checkDialect(t, group[0]); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestThePreludeStopsFusing(t *testing.T) {
	needClang(t)
	const source = "float f(float a, float b) { return a * b + a; }"
	for before, want := range map[string]bool{"": true, prelude: false} {
		code, err := clang(t, before+source, "-S", "-emit-llvm", "-o", "-")
		if fused := strings.Contains(code, "fmuladd"); err != nil || fused != want {
			t.Errorf("after %d bytes of prelude, fused is %v and the error is %v", len(before), fused, err)
		}
	}
}

// sampleKernel uses every name of the prelude. A test plants text at its two comments.
const sampleKernel = `
struct Pair { i64 a, b; };
struct Params { Pair pair; };
INLINE i64 first(CONSTANT Pair& pair) { return pair.a; }
INLINE Pair same(Pair pair) { return pair; }
INLINE u32 head(Buffer<const u32> b) { return b[0]; }
INLINE u32 bump(Shared<u32> s) { return atomic_add(s, 1, count_ones(ballot(s[0] > 0))); }
// outside
KERNEL(Buffer<float> out, Buffer<const u32> in, Buffer<Pair> pairs) {
	SHARED(u32, tile, 256);
	tile[thread_id] = shuffle(head(in), thread_id ^ 1) + block_id + block_count;
	barrier();
	UNROLL for (int i = 0; i < 2; i++) atomic_add(view_as<u32>(out), i, bump(tile));
	warp_barrier();
	float x = bit_cast<float>(tile[0]);
	x = sqrt(x) + exp(x) + log(x) + sin(x) + cos(x) + atan2(x, x) + fmod(x, x);
	out[first(p.pair)] = floor(x) + ceil(x) + fabs(x) + copysign(x, x);
	view_as<u8>(out)[0] = (u8)((u16)leading_zeros((u64)in[1]) + (i8)1 + (i16)2 + (i32)3);
	Pair local = pairs[0];
	pairs[1] = x > 0 ? same(local) : local;
	// inside
}
`

func TestDialectCheckRejectsPlantedErrors(t *testing.T) {
	needClang(t)
	if err := checkDialect(t, sampleKernel); err != nil {
		t.Fatalf("with nothing planted: %v", err)
	}
	for _, test := range []struct{ name, outside, inside, want string }{
		{name: "shared memory as a buffer", inside: "head(tile);", want: "no matching function"},
		{name: "a buffer as shared memory", inside: "bump(view_as<u32>(out));", want: "no matching function"},
		{name: "a local as a constant", inside: "first(local);", want: "no matching function"},
		{name: "a cast between address spaces", inside: "(Buffer<u32>)tile;", want: "address spaces"},
		{name: "a bare pointer", outside: "INLINE u32 f(const u32* x) { return *x; }", want: "no address space"},
		{name: "a bare reference", inside: "Pair& alias = local;", want: "no address space"},
		{name: "a write to a parameter", inside: "p.pair.a = 0;", want: "not assignable"},
		{name: "const cast away", inside: "view_as<u8>(in)[0] = 0;", want: "casts away"},
		{name: "a global variable", outside: "int counter = 0;", want: "program scope"},
		{name: "shared memory in a helper", outside: "INLINE void f() { SHARED(u32, a, 1); }", want: "non-kernel function"},
		{name: "thread_id in a helper", outside: "INLINE u32 f() { return thread_id; }", want: "undeclared identifier"},
		{name: "block_id in a helper", outside: "INLINE u32 f() { return block_id; }", want: "undeclared identifier"},
		{name: "double", outside: "template <typename T> INLINE T f(T x) { return (double)x; }", want: "poisoned"},
		{name: "a double literal", inside: "x *= 0.1;", want: "double precision"},
		{name: "long long", inside: "unsigned long long n = 0;", want: "long long"},
		{name: "a long long literal", inside: "pairs[0].a = 1LL << 40;", want: "long long"},
		{name: "a choice of two types", inside: "x > 0 ? Params() : local;", want: "Params' and"},
		{name: "a lambda", inside: "auto f = [](int a) { return a; };", want: "a lambda"},
		{name: "a derived class", outside: "struct Triple : Pair { i64 c; };", want: "derived"},
		{name: "goto", inside: "goto end; end:;", want: "poisoned"},
		{name: "C++17", inside: "if constexpr (true) x = 0;", want: "before C++17"},
		{name: "a bit_cast that widens", inside: "bit_cast<u64>(x);", want: "different sizes"},
		{name: "a CUDA function", inside: "x = fminf(x, x);", want: "undeclared identifier"},
		{name: "the word half", inside: "int half = 0;", want: "cannot combine"},
		{name: "the word device", inside: "int device = 0;", want: "expected"},
		{name: "the word constant", inside: "int constant = 0;", want: "expected"},
		{name: "the word kernel", inside: "int kernel = 0;", want: "expected"},
		{name: "the word threadgroup", inside: "int threadgroup = 0;", want: "expected"},
		{name: "the word thread", inside: "int thread = 0;", want: "poisoned"},
		{name: "the word vertex", inside: "int vertex = 0;", want: "poisoned"},
		{name: "the type name complex", outside: "INLINE void complex() {}", want: "redefinition"},
		{name: "the type name float16", outside: "typedef u16 float16;", want: "redefinition"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			source := strings.NewReplacer("// outside", test.outside, "// inside", test.inside).Replace(sampleKernel)
			if err := checkDialect(t, source); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("the error is %v, want one with %q", err, test.want)
			}
		})
	}
}
