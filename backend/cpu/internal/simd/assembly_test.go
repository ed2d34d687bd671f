package simd

import (
	"embed"
	"regexp"
	"strings"
	"testing"
)

//go:embed *.s
var files embed.FS

// The generator hands out the upper vector registers when it runs short, and the assembler then encodes
// an AVX-512 instruction without complaint, which only a machine without AVX-512 would reject.
func TestAVX2UsesNoAVX512Registers(t *testing.T) {
	register, checked := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`), 0
	var assembly []byte
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		assembly = append(assembly, text...)
	}
	for function := range strings.SplitSeq(string(assembly), "\nTEXT ") {
		if name, _, _ := strings.Cut(function, "("); strings.HasSuffix(name, "AVX2") {
			checked++
			if found := register.FindString(function); found != "" {
				t.Errorf("%s uses %s", name, found)
			}
		}
	}
	if checked == 0 {
		t.Error("found no AVX2 function")
	}
}
