package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// widen loads integers of a narrower type.
func (t target) widen(from number, src Mem) Op {
	if from.width == t.width {
		return t.load(src)
	}
	forms := map[[2]int][2]instruction{
		{1, 2}: {VPMOVSXBW, VPMOVZXBW}, {1, 4}: {VPMOVSXBD, VPMOVZXBD}, {1, 8}: {VPMOVSXBQ, VPMOVZXBQ},
		{2, 4}: {VPMOVSXWD, VPMOVZXWD}, {2, 8}: {VPMOVSXWQ, VPMOVZXWQ}, {4, 8}: {VPMOVSXDQ, VPMOVZXDQ},
	}[[2]int{from.width, t.width}]
	if from.kind == signed {
		return t.apply(forms[0], src)
	}
	return t.apply(forms[1], src)
}

// conversion returns the code that loads a vector of one type from another, or nil.
func conversion(to, from number) func(src Mem) Op {
	t, source := target{avx2, to.width}, target{avx2, from.width}
	switch {
	case to.kind == boolean:
		return nil
	case to.kind != float && from.kind != float && to.width >= from.width:
		return func(src Mem) Op { return t.widen(from, src) }
	case to.kind != float && from.kind != float && to.width == 4:
		return func(src Mem) Op { return t.lowHalves(t.load(src), t.load(src.Offset(t.bytes))) }
	case to == number{float, 4} && from == number{float, 8}:
		return func(src Mem) Op { return t.join(func(x, dst Op) { VCVTPD2PSY(x, dst) }, src, src.Offset(t.bytes)) }
	case to == number{float, 4} && from.kind != float && (from.width < 4 || from == number{signed, 4}):
		return func(src Mem) Op { return t.apply(VCVTDQ2PS, t.widen(from, src)) }
	case to == number{float, 8} && from == number{float, 4}:
		return func(src Mem) Op { return t.apply(VCVTPS2PD, src) }
	case to == number{float, 8} && from == number{signed, 4}:
		return func(src Mem) Op { return t.apply(VCVTDQ2PD, src) }
	case to == number{float, 8} && from.kind != float:
		return func(src Mem) Op { return t.doubles(t.widen(from, src), from.kind == signed) }
	case to == number{signed, 4} && from == number{float, 4}:
		return func(src Mem) Op { // the instruction gives the least integer for all that do not fit
			x := t.load(src)
			whole := xor(t, t.apply(VCVTTPS2DQ, x), t.compareFloats(atMost, t.float(1<<31), x))
			return and(t, whole, t.compareFloats(ordered, x, x))
		}
	case to == number{signed, 4} && from == number{float, 8}:
		clamped := func(src Mem) Op {
			x := t.load(src)
			return t.apply(VMINPD, source.float(math.MaxInt32), and(t, x, source.compareFloats(ordered, x, x)))
		}
		return func(src Mem) Op {
			return t.join(func(x, dst Op) { VCVTTPD2DQY(x, dst) }, clamped(src), clamped(src.Offset(t.bytes)))
		}
	}
	return nil
}

// doubles converts 64-bit integers, for which AVX2 has no instruction. Each half becomes the fraction of a power of
// two, which is then taken away again, so that only the last addition rounds.
func (t target) doubles(x Op, isSigned bool) Op {
	offset := 0x1p84
	if isSigned {
		offset += 0x1p63
	}
	low := t.vector()
	VPBLENDD(U8(0b1010_1010), t.float(0x1p52), x, low)
	high := xor(t, t.apply(VPSRLQ, U8(32), x), t.float(offset))
	return t.plus(t.minus(high, t.float(offset+0x1p52)), low)
}

func (tb *table) converts() {
	for _, to := range numbers {
		for _, from := range numbers {
			entry, result, source := fmt.Sprintf("Convert[dtype.%v][dtype.%v]", to, from), to, from
			if from.kind == boolean {
				source.kind = unsigned
			}
			if to.kind == unsigned && from.kind != float {
				result.kind = signed
			}
			if result.kind == signed && from.kind != float && from.width >= to.width {
				source.kind = signed
			}
			switch convert := conversion(result, source); {
			case to == from:
			case to.kind == boolean:
				tb.truth(entry, from)
			case convert != nil:
				tb.add(entry, fmt.Sprint("convert", source, "To", result), func(name string) { convertLoop(name, to, from, convert) })
			}
		}
	}
}

// truth adds the conversion of a type to Bool.
func (tb *table) truth(entry string, from number) {
	if from.kind == unsigned {
		from.kind = signed
	}
	t := target{avx2, from.width}
	tb.add(entry, fmt.Sprint("truth", from), func(name string) {
		mapLoop(name, 1, []int{from.width}, func() func([]Mem, int) Op {
			test, zero := relations[3].test(from), t.zero()
			return func(at []Mem, _ int) Op { return test(t.vectors(at[0]), func(int) Op { return zero }) }
		})
	})
}

// halfConverts adds the conversions between Float32 and the half floats. They treat NaNs as dtype.Convert does.
func (tb *table) halfConverts() {
	t := target{avx2, 4}
	add := func(to, from number, convert func(src Mem) Op) {
		tb.add(fmt.Sprintf("Convert[dtype.%v][dtype.%v]", to, from), fmt.Sprint("convert", from, "To", to), func(name string) {
			convertLoop(name, to, from, convert)
		})
	}
	single, half, brain := number{float, 4}, number{float, 2}, number{"BFloat", 2}
	add(single, half, func(src Mem) Op { return t.apply(VCVTPH2PS, src) })
	add(single, brain, func(src Mem) Op { return t.apply(VPSLLD, U8(16), t.widen(number{unsigned, 2}, src)) })

	quieted := func(src Mem) Op { // a NaN keeps only its sign
		const sign, quiet = 1 << 31, 0x7fc0_0000
		x := t.load(src)
		return t.choose(t.compareFloats(unordered, x, x), or(t, and(t, x, t.bits(sign)), t.bits(quiet)), x)
	}
	add(half, single, func(src Mem) Op {
		const nearestEven = 0
		return t.join(func(x, dst Op) { VCVTPS2PH(U8(nearestEven), x, dst) }, quieted(src), quieted(src.Offset(t.bytes)))
	})
	rounded := func(src Mem) Op {
		x := quieted(src)
		odd := and(t, t.apply(VPSRLD, U8(16), x), t.bits(1))
		return t.apply(VPSRLD, U8(16), t.apply(t.add, t.apply(t.add, x, t.bits(0x7fff)), odd))
	}
	add(brain, single, func(src Mem) Op {
		first, second := rounded(src), rounded(src.Offset(t.bytes))
		return t.apply(VPERMQ, U8(0b11_01_10_00), t.apply(VPACKUSDW, second, first))
	})
}

func convertLoop(name string, to, from number, convert func(src Mem) Op) {
	mapLoop(name, to.width, []int{from.width}, func() func([]Mem, int) Op {
		return func(at []Mem, i int) Op { return convert(at[0].Offset(i * avx2.bytes / to.width * from.width)) }
	})
}
