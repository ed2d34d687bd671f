package cpu_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"example.com/ordo/backend/cpu"
)

func TestTier(t *testing.T) {
	allowed := []string{"avx512", "avx2", "portable"}
	if want, ok := os.LookupEnv("ORDO_WANT_TIER"); ok {
		allowed = []string{want}
	}
	if got := cpu.Tier(); !slices.Contains(allowed, got) {
		t.Errorf("Tier() = %q, want one of %q", got, allowed)
	}
}

// TestTierFollowsGODEBUG runs TestTier again, since a process chooses its tier as it starts.
func TestTierFollowsGODEBUG(t *testing.T) {
	if runtime.GOARCH != "amd64" || cpu.Tier() == "portable" {
		t.Skip("there is no vector tier to rule out")
	}
	for feature, want := range map[string]string{"avx512f": "avx2", "avx2": "portable", "fma": "portable", "bmi2": "portable"} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestTier$")
		cmd.Env = append(os.Environ(), "GODEBUG=cpu."+feature+"=off", "ORDO_WANT_TIER="+want, "GORACE=atexit_sleep_ms=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("without %s: %v\n%s", feature, err, out)
		}
	}
}
