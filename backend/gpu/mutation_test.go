package gpu_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/ordo/array"
	"example.com/ordo/backend"
	"example.com/ordo/backend/emulator"
	"example.com/ordo/backend/gpu"
	"example.com/ordo/tests/testdevice"
)

// A family is the safeguards of some kernels, and checks of which one fails without any of them.
type family struct {
	checks    func() []check
	mutations []mutation
}

// families is filled in by the files named *_mutation_test.go.
var families = map[string]family{}

// A mutation takes a safeguard out of a kernel, by replacing a snippet that occurs once in its file.
type mutation struct{ name, file, snippet, replacement string }

// withoutBarrier removes the barrier, of a block or of a warp, in a snippet.
func withoutBarrier(name, file, snippet string) mutation {
	return mutation{"barrier " + name, file, snippet, strings.NewReplacer("warp_barrier();", ";", "barrier();", ";").Replace(snippet)}
}

// A check is a computation on an input that has been placed, whose outcome must be the same as on the CPU.
// The result is of Uint32.
type check struct {
	name  string
	input *array.Array
	f     func(x *array.Array) *array.Array
}

// random returns Uint32 elements that depend only on the shape. The first is the greatest possible.
func random(shape ...int) *array.Array {
	data := make([]uint32, backend.Size(shape))
	r := rand.New(rand.NewPCG(1, uint64(len(data))))
	for i := range data {
		data[i] = r.Uint32()
	}
	data[0] = math.MaxUint32
	return array.FromSlice(data, shape...)
}

func TestMutationsMatchTheKernels(t *testing.T) {
	var mutations []mutation
	for _, f := range families {
		mutations = append(mutations, f.mutations...)
	}
	paths, _ := filepath.Glob("kernels/*")
	matched := 0
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(source), "\r\n", "\n")
		barriers := strings.Count(text, "barrier();")
		for _, m := range mutations {
			if m.file == filepath.Base(path) {
				matched++
				barriers -= strings.Count(m.snippet, "barrier();")
				if n := strings.Count(text, m.snippet); n != 1 {
					t.Errorf("%s has %d of the snippet %q", path, n, m.snippet)
				}
			}
		}
		if barriers != 0 {
			t.Errorf("%s has %d barriers with no mutation", path, barriers)
		}
	}
	if matched != len(mutations) {
		t.Errorf("%d mutations name no file", len(mutations)-matched)
	}
}

// A mutant is a driver that mutates what it compiles.
type mutant struct {
	gpu.Driver
	mutation
	t *testing.T
}

func (m mutant) Compile(source string) (gpu.Program, error) {
	p, err := m.Driver.Compile(strings.Replace(source, m.snippet, m.replacement, 1))
	if err != nil {
		m.t.Errorf("the mutant must fail when it runs, and not before: %v", err)
	}
	return p, err
}

// Each mutant costs a compilation, so only each eighth is tried. ORDO_MUTATION_STRIDE=1 tries them all.
func TestEverySafeguardIsNeeded(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a kernel for each mutation")
	}
	stride, _ := strconv.Atoi(os.Getenv("ORDO_MUTATION_STRIDE"))
	stride = cmp.Or(stride, 8)
	drivers := []gpu.Driver{testdevice.Emulator(t).Driver(), testdevice.Emulator(t, emulator.Reversed).Driver()}
	for _, name := range slices.Sorted(maps.Keys(families)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checks := families[name].checks()
			for _, driver := range drivers {
				if err := firstFailure(checks, gpu.NewDevice(driver)); err != nil {
					t.Fatalf("with no mutation: %v", err)
				}
			}
			for group := range slices.Chunk(families[name].mutations, stride) {
				t.Run(group[0].name, func(t *testing.T) {
					t.Parallel()
					for _, driver := range drivers {
						if err := firstFailure(checks, gpu.NewDevice(mutant{driver, group[0], t})); err != nil {
							t.Log(err)
							return
						}
					}
					t.Error("every check passes, in both orders of threads")
				})
			}
		})
	}
}

// firstFailure returns how the first check that fails departs from the CPU.
func firstFailure(checks []check, device array.Device) error {
	for _, c := range checks {
		want, wantErr := array.ToSlice[uint32](c.f(c.input))
		got, err := array.ToSlice[uint32](c.f(c.input.To(device)))
		switch {
		case wantErr != nil && errors.Is(err, backend.ErrIndex):
		case wantErr != nil || err != nil:
			return fmt.Errorf("%s: %w", c.name, cmp.Or(err, errors.New("no error")))
		case !slices.Equal(got, want):
			return fmt.Errorf("%s: wrong result", c.name)
		}
	}
	return nil
}
