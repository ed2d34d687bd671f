package cpu

import (
	"bytes"
	"errors"
	"sync/atomic"

	"example.com/ordo/backend"
	"example.com/ordo/backend/cpu/internal/simd"
	"example.com/ordo/dtype"
)

func (f *folder) isTruth() bool {
	return f.inner == 1 && f.src.dtype == dtype.Bool && f.op != backend.Multiply
}

// foldTruth folds Bools, which need no tree, and no widening to be counted.
func (f *folder) foldTruth(dst []byte, first, n int, buf []byte) {
	decisive, found := uint8(simd.Bit(f.op != backend.Minimum)), 0
	for lo := first; lo < first+n && (found == 0 || f.op == backend.Add); lo += len(buf) {
		found += bytes.Count(f.src.read(buf, lo, min(lo+len(buf), first+n)), []byte{decisive})
	}
	if f.op == backend.Minimum {
		found = int(simd.Bit(found == 0))
	}
	dtype.ValueOf(found).Convert(f.d).Store(dst)
}

// errDecided stops a fold of Bools whose remaining elements cannot matter.
var errDecided = errors.New("decided")

// verdicts tracks the tiles of a fold of Bools in which every column has met an element that decides it.
type verdicts struct {
	decisive uint8
	decided  []atomic.Bool
	open     atomic.Int64
}

// newVerdicts also fills the folds of the segments with the decisive value, for those that are skipped.
func newVerdicts(partial []byte, op backend.Op, lanes int) *verdicts {
	v := &verdicts{decisive: uint8(simd.Bit(op == backend.Maximum)), decided: make([]atomic.Bool, lanes)}
	v.open.Store(int64(lanes))
	repeat(partial, []byte{v.decisive})
	return v
}

// decide notes the fold of a segment of one lane, and reports whether that decided the last of them.
func (v *verdicts) decide(lane int, folded []byte) bool {
	return bytes.IndexByte(folded, v.decisive^1) < 0 && !v.decided[lane].Swap(true) && v.open.Add(-1) == 0
}
