// Lookup finds keys in a table that is mapped from a file, and so reads only the pages that the search touches.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/format/safetensors"
	"example.com/ordo/ops"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "lookup")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Windows keeps a file that is mapped

	// The table maps each of the first million squares to its root.
	path, roots := filepath.Join(dir, "roots.safetensors"), ops.Arange(0, 1_000_000, 1, dtype.Int64)
	if err := safetensors.Save(path, map[string]*array.Array{"key": ops.Multiply(roots, roots), "root": roots}, nil); err != nil {
		return err
	}
	table, _, err := safetensors.Map(path)
	if err != nil {
		return err
	}

	// A key above the last has no row, which Clamp allows for.
	wanted := array.FromSlice([]int64{144, 145, 999_998_000_001, 1 << 50})
	rows := ops.SearchSorted(table["key"], wanted, ops.Left)
	found := ops.Equal(ops.Take(table["key"], rows, 0, ops.Clamp), wanted)
	answers, err := array.ToSlice[int64](ops.Where(found, ops.Take(table["root"], rows, 0, ops.Clamp), -1))
	if err != nil {
		return err
	}
	fmt.Println(answers)
	return nil
}
