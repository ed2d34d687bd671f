//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func vectorTiers() []*Tier {
	x := &cpu.X86
	switch {
	case !x.HasAVX2:
		return nil
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL:
		return []*Tier{&avx512, &avx2}
	default:
		return []*Tier{&avx2}
	}
}

var avx2 = Tier{
	"avx2",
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
	[...]any{portableSort[int8](), portableSort[int16](), portableSort[int32](), portableSort[int64]()},
	new(Stream), portableMasks, portableSums[float32](), portableSums[float64](),
}

var avx512 = Tier{
	"avx512",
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
	[...]any{portableSort[int8](), portableSort[int16](), portableSort[int32](), portableSort[int64]()},
	new(Stream), portableMasks, portableSums[float32](), portableSums[float64](),
}
