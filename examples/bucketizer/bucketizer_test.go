package bucketizer_test

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// The quartiles of an exponential distribution with mean 10 are 2.9, 6.9 and 13.9.
func TestFitThenApply(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the go tool")
	}
	file := filepath.Join(t.TempDir(), "buckets.safetensors")
	for _, step := range []struct{ program, want string }{
		{"./fit", "edges: [3 7 14]\n"},
		{"./apply", "array([0, 3, 1, 2, 0], dtype=uint32)\n"},
	} {
		got, err := exec.CommandContext(t.Context(), "go", "run", step.program, file).CombinedOutput()
		if err != nil || string(got) != step.want {
			t.Fatalf("%s gives %q and error %v, want %q", step.program, got, err, step.want)
		}
	}
}
