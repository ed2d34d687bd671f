package gpu

import (
	"embed"
	"fmt"
	"math/bits"
	"strings"

	"example.com/ordo/backend"
	"example.com/ordo/dtype"
)

// A Kernel is the source of one entry point, as the package documentation describes it.
//
// It may #include this package's headers by name, each of which is read once: "element.h" loads and stores
// any type, "exact.h" converts and compares across types, "order.h" has the ordering, and "formula.h" reads
// a view that may be a formula.
//
// MODE(i) is the i'th of a [Call]'s modes. Hardware gets a program for each set of modes, in which they
// are constants, but a kernel may use them only where a variable could stand.
type Kernel string

// TypeMode returns the mode that the headers know as the Type of d.
func TypeMode(d dtype.DType) int { return d.Precision()<<16 | d.Size()<<8 | int(d.Kind()) }

//go:embed kernels
var files embed.FS

// builtIn returns the kernel in the named file.
func builtIn(name string) Kernel { return Kernel(fmt.Sprintf("#include %q\n", name)) }

// An orderedKernel has a form for each width of key.
type orderedKernel map[int]Kernel

func builtInOrdered(name string) orderedKernel {
	forms := orderedKernel{}
	for _, bytes := range []int{4, 8, 16} {
		forms[bytes] = Kernel(fmt.Sprintf("#define KEY_BYTES %d\n", bytes)) + builtIn(name)
	}
	return forms
}

func (k orderedKernel) of(d dtype.DType) Kernel { return k[keyBytes(d)] }

func keyBytes(d dtype.DType) int {
	if d.Is(dtype.Complex) {
		return 16
	}
	return max(d.Size(), 4)
}

// source returns the text that a driver compiles for a variant.
func (v variant) source(caps Capabilities) string {
	var b strings.Builder
	define := func(name string, value any) { fmt.Fprintf(&b, "#define %s %d\n", name, value) }
	define("THREADS", Threads)
	define("LANES", Lanes)
	define("FLOAT64", flag(caps.Float64))
	define("MAX_RANK", backend.MaxRank)
	define("MAX_INPUTS", backend.MaxInputs)
	define("MAX_TERMS", backend.MaxTerms)
	define("MAX_STRIDES", maxStrides)
	define("FOLD_BATCH", foldBatch)
	define("FOLD_LEVELS", bits.Len(maxBatches))
	define("MAX_LEVELS", maxLevels)
	define("SECTOR_BYTES", sectorBytes)
	define("TOP_BYTES", topBytes)
	define("TILE_BYTES", tileBytes)
	define("DIGIT_BITS", digitBits)
	define("FEW_SPANS", fewSpans)
	define("BY_CLASS", byClass)
	define("BY_PREFIX", byPrefix)
	define("TYPE_FLOAT32", TypeMode(dtype.Float32))
	for i, kind := range []string{"BOOLEAN", "UNSIGNED", "SIGNED", "FLOAT", "COMPLEX"} {
		define("KIND_"+kind, dtype.Boolean<<i)
	}
	for i, relation := range []string{"LESS", "EQUAL", "GREATER", "UNORDERED"} {
		define("REL_"+relation, dtype.Less<<i)
	}
	for op := backend.Op(1); op < backend.NumOps; op++ {
		define("OP_"+op.String(), op)
	}
	if !caps.RuntimeModes {
		b.WriteString("#define MODE(i) MODE_##i\n")
		for i, mode := range v.modes[:slotModes] {
			define(fmt.Sprint("MODE_", i), mode)
		}
	}
	fmt.Fprintln(&b, "#define MODE_INPUTS(X)", v.slotList(0, backend.MaxInputs, caps))
	fmt.Fprintln(&b, "#define MODE_TERMS(X)", v.slotList(backend.MaxInputs, backend.MaxInputs+backend.MaxTerms, caps))

	expand(&b, string(builtIn("common.h")+v.kernel), map[string]bool{})
	fmt.Fprintf(&b, "static_assert(sizeof(Params) == %d, \"Params differs from its Go struct\");\n", v.paramBytes)
	return b.String()
}

// expand writes text, with this package's files in place of the lines that first include them.
func expand(b *strings.Builder, text string, seen map[string]bool) {
	for line := range strings.Lines(text) {
		name, include := strings.CutPrefix(strings.TrimSpace(line), "#include ")
		if include {
			if file, err := files.ReadFile("kernels/" + strings.Trim(name, `"`)); err == nil {
				if !seen[name] {
					seen[name] = true
					expand(b, string(file), seen)
				}
				continue
			}
		}
		b.WriteString(strings.TrimRight(line, "\r\n") + "\n")
	}
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
