package cpu

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// The most units in the last place by which the vector loops of Exp and Log may be off.
const (
	expUlps = 1.0
	logUlps = 1.0
)

func skipWithoutVectors(t *testing.T) {
	if Tier() == "portable" {
		t.Skip("the portable tier has no vector loops")
	}
}

func applyTo[T float](op backend.Op, x []T) []T {
	y := make([]T, len(x))
	apply(op, dtype.Of[T](), mem.As[byte](y), mem.As[byte](x), mem.As[byte](x))
	return y
}

// around returns the numbers whose bits are nearest to those of each center.
func around[T float, Bits int32 | int64](reach Bits, centers ...T) []T {
	var all []Bits
	for _, center := range mem.As[Bits](centers) {
		for i := -reach; i <= reach; i++ {
			all = append(all, center+i)
		}
	}
	return mem.As[T](all)
}

// checkUlps fails if any error, which off gives in units in the last place, passes a bound.
func checkUlps[T float](t *testing.T, op backend.Op, x []T, bound float64, off func(x, y T) float64) {
	t.Helper()
	worst, at := 0.0, T(0)
	for i, y := range applyTo(op, x) {
		if ulps := math.Abs(off(x[i], y)); !(ulps <= worst) && !math.IsNaN(worst) {
			worst, at = ulps, x[i]
		}
	}
	if t.Logf("%v of %T is off by up to %.3f ulp, at %x, in %d samples", op, at, worst, at, len(x)); !(worst <= bound) {
		t.Errorf("that passes the bound of %v", bound)
	}
}

func TestExpAndLogOfFloat32(t *testing.T) {
	skipWithoutVectors(t)
	stride := uint64(2039) // a prime, so that the last bits vary
	if testing.Short() {
		stride = 32749
	}
	x := around[float32, int32](2000, 0, 1, 0x1p-126, math.Sqrt2/2, math.Sqrt2, math.Ln2/2, -math.Ln2/2,
		128*math.Ln2, -126*math.Ln2, -149*math.Ln2, -150*math.Ln2, 89, -104, float32(math.Inf(1)), float32(math.Inf(-1)))
	for bits := uint64(0); bits < 1<<32; bits += stride {
		x = append(x, math.Float32frombits(uint32(bits)))
	}
	against := func(exact func(float64) float64) func(x, y float32) float64 {
		return func(x, y float32) float64 {
			want := exact(float64(x))
			if float32(want) == y && math.IsInf(float64(y), 0) || math.IsNaN(want) && math.IsNaN(float64(y)) {
				return 0
			}
			_, exponent := math.Frexp(max(math.Abs(want), 0x1p-126))
			return math.Ldexp(float64(y)-want, 24-exponent)
		}
	}
	checkUlps(t, backend.Exp, x, expUlps, against(math.Exp))
	checkUlps(t, backend.Log, x, logUlps, against(math.Log))
}

func precise(x float64) *big.Float { return new(big.Float).SetPrec(192).SetFloat64(x) }

// preciseExp squares its way up from a small argument, at which a few terms of the series are enough.
func preciseExp(x float64) *big.Float {
	const halvings, terms = 24, 10
	small, sum, one := precise(x), precise(1), precise(1)
	small.SetMantExp(small, -halvings)
	for i := int64(terms); i > 0; i-- {
		sum.Mul(sum, small).Quo(sum, new(big.Float).SetInt64(i)).Add(sum, one)
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// preciseLog takes a step of Newton's method, which doubles the digits of a good guess.
func preciseLog(x float64) *big.Float {
	guess := log(x)
	y := preciseExp(-guess)
	return y.Mul(y, precise(x)).Sub(y, precise(1)).Add(y, precise(guess))
}

func TestExpAndLogOfFloat64(t *testing.T) {
	skipWithoutVectors(t)
	samples := 8000
	if testing.Short() {
		samples = 1000
	}
	exps := around[float64, int64](40, math.Ln2/2, -math.Ln2/2, 1024*math.Ln2, -1022*math.Ln2, -1074*math.Ln2, -1075*math.Ln2, 710, -746)
	logs := around[float64, int64](40, 41*math.SmallestNonzeroFloat64, 0x1p-1022, math.Sqrt2/2, 1, math.Sqrt2, 0x1p1023)
	rng := rand.New(rand.NewPCG(1, 2))
	for range samples {
		exps = append(exps, 1456*rng.Float64()-746, math.Ldexp(rng.NormFloat64(), 4-rng.IntN(60)), (float64(rng.IntN(200))-99.5+rng.NormFloat64()/50)*math.Ln2)
		logs = append(logs, math.Ldexp(1+rng.Float64(), rng.IntN(2098)-1074), 1+math.Ldexp(rng.Float64()-0.5, -rng.IntN(50)), 0.5+1.5*rng.Float64())
	}
	against := func(exact func(float64) *big.Float) func(x, y float64) float64 {
		return func(x, y float64) float64 {
			want := exact(x)
			if rounded, _ := want.Float64(); rounded == y && (y == 0 || math.IsInf(y, 0)) {
				return 0
			}
			exponent := max(want.MantExp(nil), -1021)
			ulps, _ := want.SetMantExp(want.Sub(want, precise(y)), 53-exponent).Float64()
			return ulps
		}
	}
	checkUlps(t, backend.Exp, exps, expUlps, against(preciseExp))
	checkUlps(t, backend.Log, logs, logUlps, against(preciseLog))
}

func TestExpAndLogOfSpecialValues(t *testing.T) {
	testSpecialValues[float32](t, math.MaxFloat32)
	testSpecialValues[float64](t, math.MaxFloat64)
}

func testSpecialValues[T float](t *testing.T, huge T) {
	inf, nan, negativeZero := T(math.Inf(1)), T(math.NaN()), T(math.Copysign(0, -1))
	for op, cases := range map[backend.Op][][2]T{
		backend.Exp: {{0, 1}, {negativeZero, 1}, {inf, inf}, {-inf, 0}, {huge, inf}, {-huge, 0}, {nan, nan}, {-nan, nan}},
		backend.Log: {{0, -inf}, {negativeZero, -inf}, {1, 0}, {inf, inf}, {-inf, nan}, {-1, nan}, {-1 / huge, nan}, {nan, nan}, {-nan, nan}},
	} {
		for _, c := range cases {
			x, want := c[0], float64(c[1])
			for i, y := range applyTo(op, slices.Repeat([]T{x}, 35)) {
				if got := float64(y); math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Fatalf("%v of %T %v is %v at place %d, want %v", op, x, x, got, i, want)
				}
			}
		}
	}
}
