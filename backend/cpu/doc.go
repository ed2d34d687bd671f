// Package cpu holds Ordo's CPU kernels.
//
// [SearchSorted], [Index], [Sort] and [ArgSort] work on plain slices, with no graph. The methods of [Context] are
// the kernels on views, for primitives to call. Those read inputs of any layout, write row-major outputs, and
// trust their caller to have checked shapes and types.
//
// Vector code is chosen when the program starts; see [Tier]. Kernels use up to GOMAXPROCS goroutines when
// the work repays them, and their results depend on neither choice, except for the last bit of Exp and Log.
package cpu

import "example.com/ordo/backend/cpu/internal/simd"

// Tier returns the instruction set in use: "avx512", "avx2" or "portable". GODEBUG=cpu.avx512f=off rules
// out the first. GODEBUG=cpu.avx2=off, or the build tag purego, rules out the first two, as does a
// processor without FMA and BMI2.
func Tier() string { return simd.Tiers[0].Name }
