package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/ordo/internal/atomicfile"
)

// The test runs itself as a second process, which saves over a file and meets a fate part of the way through.
func TestTheOldFileSurvivesAKillAndAFullDisk(t *testing.T) {
	if path := os.Getenv("SAVE_PATH"); path != "" {
		saveAndMeet(t, path, os.Getenv("SAVE_FATE"))
		return
	}
	for fate, killed := range map[string]bool{"kill": true, "full": false} {
		path := filepath.Join(t.TempDir(), "data")
		if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "SAVE_PATH="+path, "SAVE_FATE="+fate)
		output, err := child.CombinedOutput()
		if child.ProcessState == nil || child.ProcessState.Sys().(syscall.WaitStatus).Signaled() != killed || err != nil && !killed {
			t.Fatalf("%s: the process ends with %v:\n%s", fate, err, output)
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != "old" {
			t.Errorf("%s: the file holds %d bytes, with error %v", fate, len(got), err)
		}
	}
}

func saveAndMeet(t *testing.T, path, fate string) {
	const room = 1 << 16
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Write(path, func(w io.Writer) error {
		if _, err := w.Write(make([]byte, room)); err != nil {
			t.Fatal(err)
		}
		if fate == "kill" {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		_, err := w.Write(make([]byte, room))
		return err
	})
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("the error is %v, want one for a file that cannot grow", err)
	}
}
