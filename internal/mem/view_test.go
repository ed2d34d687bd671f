package mem

import "testing"

func TestFillAndRepeatCoverExactlyTheirSlice(t *testing.T) {
	for _, n := range []int{0, 1, 3, 31, 32, 33, 100, 1024, 1025, 5000} {
		all := make([]int64, n+1)
		check := func(name string, want func(i int) int64) {
			for i, x := range all[:n] {
				if x != want(i) || all[n] != 0 {
					t.Fatalf("%s of %d leaves %d at %d, and %d past the end", name, n, x, i, all[n])
				}
			}
		}
		Fill(all[:n], 7)
		check("Fill", func(int) int64 { return 7 })
		Repeat(all[:n], copy(all[:n], []int64{0, 1, 2}))
		check("Repeat", func(i int) int64 { return int64(i % 3) })
	}
}

func TestOverlapCountsBytes(t *testing.T) {
	words := make([]uint32, 4)
	middle, bytes := words[1:3], As[byte](words)
	for lo := range len(bytes) {
		for hi := lo; hi <= len(bytes); hi++ {
			want := max(lo, 4) < min(hi, 12)
			if Overlap(middle, bytes[lo:hi]) != want || Overlap(bytes[lo:hi], middle) != want {
				t.Errorf("Overlap of bytes 4 to 12 with %d to %d is not %t", lo, hi, want)
			}
		}
	}
}
