//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func vectorTiers() []*Tier {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return nil
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL:
		return []*Tier{&avx512, &avx2}
	default:
		return []*Tier{&avx2}
	}
}

var avx2 = Tier{
	"avx2", stream, vectorMasks,
	Search[int8]{
		encodeInts8AVX2, encodeFloats8AVX2, masks8AVX2, bounds8AVX2,
		nil, nil, lookupAMD64,
		root8AVX2, node8AVX2, leaf8AVX2, placeAVX2, prefetch8,
	},
	Search[int16]{
		encodeInts16AVX2, encodeFloats16AVX2, masks16AVX2, bounds16AVX2,
		nil, nil, lookupAMD64,
		root16AVX2, node16AVX2, leaf16AVX2, placeAVX2, prefetch16,
	},
	Search[int32]{
		encodeInts32AVX2, encodeFloats32AVX2, masks32AVX2, bounds32AVX2,
		bucketInts32AVX2, bucketFloats32AVX2, lookupAMD64,
		root32AVX2, node32AVX2, leaf32AVX2, placeAVX2, prefetch32,
	},
	Search[int64]{
		encodeInts64AVX2, encodeFloats64AVX2, masks64AVX2, bounds64AVX2,
		bucketInts64AVX2, bucketFloats64AVX2, lookupAMD64,
		root64AVX2, node64AVX2, leaf64AVX2, placeAVX2, prefetch64,
	},
	[...]any{&sort8, &sort16, &sort32AVX2, &sort64AVX2},
	sums32, sums64,
}

var avx512 = Tier{
	"avx512", stream, vectorMasks,
	Search[int8]{
		encodeInts8AVX512, encodeFloats8AVX512, masks8AVX512, bounds8AVX512,
		nil, nil, lookupAMD64,
		root8AVX512, node8AVX512, leaf8AVX512, placeAVX512, prefetch8,
	},
	Search[int16]{
		encodeInts16AVX512, encodeFloats16AVX512, masks16AVX512, bounds16AVX512,
		nil, nil, lookupAMD64,
		root16AVX512, node16AVX512, leaf16AVX512, placeAVX512, prefetch16,
	},
	Search[int32]{
		encodeInts32AVX512, encodeFloats32AVX512, masks32AVX512, bounds32AVX512,
		bucketInts32AVX512, bucketFloats32AVX512, lookupAMD64,
		root32AVX512, node32AVX512, leaf32AVX512, placeAVX512, prefetch32,
	},
	Search[int64]{
		encodeInts64AVX512, encodeFloats64AVX512, masks64AVX512, bounds64AVX512,
		bucketInts64AVX512, bucketFloats64AVX512, lookupAMD64,
		root64AVX512, node64AVX512, leaf64AVX512, placeAVX512, prefetch64,
	},
	[...]any{&sort8, &sort16, &sort32AVX512, &sort64AVX512},
	sums32, sums64,
}

// Memory bounds these loops, so both tiers share them.
var (
	stream      = vectorStream()
	vectorMasks = Masks{pack8AVX2, positions32AVX2, pick32AVX2, pick64AVX2}
	sums32      = Sums[float32]{sumRow32AVX2, sumColumns32AVX2}
	sums64      = Sums[float64]{sumRow64AVX2, sumColumns64AVX2}
)

var (
	sort8  = Sort[int8]{recode8AVX2, encodeRaw8AVX2, anyLess8AVX2, within8AVX2, Sieve[int8], Deal[int8], split[int8], networks[int8]{}, 0}
	sort16 = Sort[int16]{recode16AVX2, encodeRaw16AVX2, anyLess16AVX2, within16AVX2, Sieve[int16], Deal[int16], split[int16], networks[int16]{}, 0}

	sort32AVX2 = Sort[int32]{recode32AVX2, encodeRaw32AVX2, anyLess32AVX2, within32AVX2, sieve32AVX2, deal32AVX2, split32AVX2, networks[int32]{
		3: network32x8AVX2, network32x16AVX2, network32x32AVX2, network32x64AVX2, network32x128AVX2, network32x256AVX2,
	}, 256}
	sort64AVX2 = Sort[int64]{recode64AVX2, encodeRaw64AVX2, anyLess64AVX2, within64AVX2, sieve64AVX2, deal64AVX2, split64AVX2, networks[int64]{
		3: network64x8AVX2, network64x16AVX2, network64x32AVX2, network64x64AVX2, network64x128AVX2,
	}, 128}
	sort32AVX512 = Sort[int32]{recode32AVX2, encodeRaw32AVX2, anyLess32AVX2, within32AVX2, sieve32AVX2, deal32AVX2, split32AVX512, networks[int32]{
		3: network32x8AVX2, network32x16AVX2, network32x32AVX512, network32x64AVX512, network32x128AVX512, network32x256AVX512,
	}, 256}
	sort64AVX512 = Sort[int64]{recode64AVX2, encodeRaw64AVX2, anyLess64AVX2, within64AVX2, sieve64AVX2, deal64AVX2, split64AVX512, networks[int64]{
		3: network64x8AVX2, network64x16AVX512, network64x32AVX512, network64x64AVX512, network64x128AVX512,
	}, 128}
)
