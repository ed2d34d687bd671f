package mem

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// ErrRefused reports an allocation that the system will not back.
var ErrRefused = errors.New("out of memory")

const (
	// uninitializedMin is the size from which skipping the runtime's zeroing repays the detour.
	uninitializedMin = 2 << 10

	// probeMin is the size from which Alloc spends two system calls to learn whether an allocation
	// can succeed. The runtime has no way to report a failure but to end the process.
	probeMin = 64 << 20

	// limit is below the largest allocation that the runtime accepts on any 64-bit platform.
	limit = 1 << 40
)

// Alloc returns n bytes of garbage-collected memory with unspecified contents, aligned for any number.
func Alloc(n int) ([]byte, error) {
	if n < uninitializedMin {
		return As[byte](make([]uint64, (n+7)/8))[:n], nil
	}
	if n >= probeMin && (int64(n) >= limit || !available(n)) {
		return nil, fmt.Errorf("%w: %d bytes", ErrRefused, n)
	}
	b := uninitialized(n)
	adviseHugePages(b)
	return b, nil
}

// uninitialized is make([]byte, n) without the zeroing, which would be a serial pass over memory that a
// parallel kernel is about to overwrite. A Builder is the one public way to ask the runtime for that.
// The string does not outlive this function, so nothing sees it change.
func uninitialized(n int) []byte {
	var b strings.Builder
	b.Grow(n)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), n)
}
