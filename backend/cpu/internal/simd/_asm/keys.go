package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops in this file compute on keys. They implement fields of simd.Search, which state their contracts.

// streamAhead is how many bytes ahead the encoders ask for values. They read them in bursts, which the
// hardware's own prefetcher does not run ahead of.
const streamAhead = 4096

// stream prefetches for a later block what a loop is about to use of n values. The first loop over a block
// is the one that meets the caller's results, and may meet the caller's values.
func (t target) stream(pos, keys Mem, i reg.Register, n int) {
	for offset := 0; offset < n*t.width; offset += lineBytes {
		PREFETCHT1(t.key(keys, i).Offset(streamAhead + offset))
	}
	for offset := 0; offset < n*4; offset += lineBytes {
		PREFETCHT1(pos.Idx(i, 4).Offset(streamAhead + offset))
	}
}

func (t target) maxKey() reg.VecVirtual { return t.constant(1<<(8*t.width-1) - 1) }

// encode emits the loop that sets keys to f of values.
func (t target) encode(f func(value Op) Op) {
	keys, values := slice("keys"), slice("values")
	each("line", "values", lineBytes/t.width, func(i reg.Register) {
		PREFETCHT1(t.key(values, i).Offset(streamAhead))
		for offset := 0; offset < lineBytes; offset += t.bytes {
			t.move(f(t.load(t.key(values, i).Offset(offset))), t.key(keys, i).Offset(offset))
		}
	})
	leave()
}

func (t target) encodeInts() {
	t.function("encodeInts", "func(keys, values []K, flip, right K)")
	flip, right, maxKey := t.parameter("flip"), t.parameter("right"), t.maxKey()
	t.encode(func(value Op) Op {
		key := t.apply(t.xor, value, flip)
		return t.apply(t.add, t.where(t.less(key, maxKey), right), key)
	})
}

func (t target) encodeFloats() {
	t.function("encodeFloats", "func(keys, values []K, flip, inf, right K)")
	flip, inf, right, zero, maxKey := t.parameter("flip"), t.parameter("inf"), t.parameter("right"), t.zero(), t.maxKey()
	offZero := t.apply(t.sub, t.constant(1), t.apply(t.add, right, right))
	t.encode(func(value Op) Op {
		key := t.apply(t.xor, t.apply(t.xor, value, flip), t.where(t.less(value, zero), maxKey))
		t.add(right, key, key)
		t.replace(t.equal(key, zero), offZero, key)
		t.replace(t.less(inf, t.apply(t.and, value, maxKey)), maxKey, key)
		return key
	})
}

func (t target) masks() {
	t.function("masks", "func(masks, keys []K, flip, magnitude K)")
	masks, keys := slice("masks"), slice("keys")
	flip, magnitude, zero := t.parameter("flip"), t.parameter("magnitude"), t.zero()
	each("vector", "keys", t.lanes(), func(i reg.Register) {
		negative := t.less(t.apply(t.xor, t.key(keys, i), flip), zero)
		t.move(t.apply(t.xor, t.where(negative, magnitude), flip), t.key(masks, i))
	})
	leave()
}

func (t target) bounds() {
	t.function("bounds", "func(keys []K) (lo, hi K)")
	keys := slice("keys")
	lo, hi := t.load(keys), t.load(keys)
	extremes := func(x, y, least, greatest Op) {
		if t.isa == avx2 && t.width == 8 {
			t.replace(t.less(x, least), x, least)
			t.replace(t.less(greatest, y), y, greatest)
			return
		}
		pick(t.width, VPMINSB, VPMINSW, VPMINSD, VPMINSQ)(x, least, least)
		pick(t.width, VPMAXSB, VPMAXSW, VPMAXSD, VPMAXSQ)(y, greatest, greatest)
	}
	each("group", "keys", groupBytes/t.width, func(i reg.Register) { // a group's own extremes wait for no other's
		least, greatest := t.load(t.key(keys, i)), t.load(t.key(keys, i))
		for offset := t.bytes; offset < groupBytes; offset += t.bytes {
			x := t.load(t.key(keys, i).Offset(offset))
			extremes(x, x, least, greatest)
		}
		extremes(least, greatest, lo, hi)
	})

	spill := AllocLocal(t.bytes)
	widen := pick(t.width, MOVBQSX, MOVWQSX, MOVLQSX, MOVQ)
	fold := func(v Op, better func(src, dst Op), result string) {
		t.move(v, spill)
		best, x := GP64(), GP64()
		widen(spill, best)
		for lane := 1; lane < t.lanes(); lane++ {
			widen(spill.Offset(lane*t.width), x)
			CMPQ(x, best)
			better(x, best)
		}
		Store(t.scalar(best), Return(result))
	}
	fold(lo, CMOVQLT, "lo")
	fold(hi, CMOVQGT, "hi")
	leave()
}

// A distances turns as many vectors of clamped keys as make one of float32 into distances from the center.
type distances func(keys []Op) Op

func (t target) bucket(name string, prepare func(lo Op) distances) {
	t.function(name, "func(pos []uint32, keys []K, lo, hi, center K, narrow uint32, gain float32, base, shift, last uint32)")
	pos, keys := slice("pos"), slice("keys")
	lo, hi := t.parameter("lo"), t.parameter("hi")
	measure := prepare(lo)

	d := target{t.isa, 4}
	address, err := Param("gain").Resolve() // a load into a register would mix in an SSE instruction
	if err != nil {
		panic(err)
	}
	gain := d.vector()
	VBROADCASTSS(address.Addr, gain)
	base, shift, last := d.parameter("base"), d.parameter("shift"), d.parameter("last")
	one, magnitude := d.constant(int64(math.Float32bits(1))), d.maxKey()
	// The chain for one vector is long, so two take turns, which keeps more of the processor's units busy.
	turns := 8 / t.width // wide keys start as two already
	each("vectors", "keys", turns*d.lanes(), func(i reg.Register) {
		t.stream(pos, keys, i, turns*d.lanes())
		var distance, u [2]Op
		for turn := range turns {
			var clamped []Op
			for v := range t.width / 4 {
				clamped = append(clamped, t.clamp(t.key(keys, i).Offset((turn*t.width/4+v)*t.bytes), lo, hi))
			}
			distance[turn] = measure(clamped)
		}
		for _, step := range []func(turn int){
			func(v int) { u[v] = d.apply(d.and, distance[v], magnitude) },
			func(v int) { VMULPS(gain, u[v], u[v]) },
			func(v int) { VPSRAD(U8(31), distance[v], distance[v]) },
			func(v int) { VADDPS(one, u[v], u[v]) },
			func(v int) { d.sub(one, u[v], u[v]) },
			func(v int) { d.xor(distance[v], u[v], u[v]) },
			func(v int) { d.sub(base, u[v], u[v]) },
			func(v int) { VPSRLVD(shift, u[v], u[v]) },
			func(v int) { VPMINUD(last, u[v], u[v]) },
			func(v int) { d.move(u[v], pos.Idx(i, 4).Offset(v*t.bytes)) },
		} {
			for turn := range turns {
				step(turn)
			}
		}
	})
	leave()
}

func (t target) intDistances(lo Op) distances {
	count, center := GP64(), GP64()
	Load(Param("narrow"), count.As32())
	Load(Param("center"), t.scalar(center))
	narrow, middle := t.spread(count), target{t.isa, 4}.spread(center)
	return func(keys []Op) Op {
		for v, key := range keys {
			keys[v] = t.apply(pick(t.width, nil, nil, VPSRLVD, VPSRLVQ), narrow, t.apply(t.sub, lo, key))
		}
		if t.width == 8 {
			keys[0] = t.lowHalves(keys[0], keys[1])
		}
		return t.apply(VCVTDQ2PS, t.apply(VPSUBD, middle, keys[0]))
	}
}

func (t target) floatDistances(Op) distances {
	float := func(key Op, zero, magnitude Op) Op { return t.apply(t.xor, t.where(t.less(key, zero), magnitude), key) }
	zero, magnitude := t.zero(), t.maxKey()
	center := float(t.parameter("center"), zero, magnitude)
	return func(keys []Op) Op {
		for v, key := range keys {
			keys[v] = t.apply(pick(t.width, nil, nil, VSUBPS, VSUBPD), center, float(key, zero, magnitude))
		}
		if t.width == 4 {
			return keys[0]
		}
		narrow := VCVTPD2PSY
		if t.isa == avx512 {
			narrow = VCVTPD2PS
		}
		return t.join(func(src, dst Op) { narrow(src, dst) }, keys[0], keys[1])
	}
}
