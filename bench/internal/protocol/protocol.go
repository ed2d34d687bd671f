// Package protocol is how a worker talks to its Python driver. Requests and replies are lines of JSON on
// standard input and output, and arrays pass as raw bytes through a file that the worker inherits.
package protocol

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"unsafe"
)

// Elem is the set of types that the benchmarks draw.
type Elem interface {
	int32 | int64 | float32 | float64
}

// Serve sends a greeting, and then replies to each request until its input ends or handle fails.
func Serve[Request, Reply any](greeting Reply, handle func(Request) (Reply, error)) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for reply := greeting; ; {
		if err := out.Encode(reply); err != nil {
			return err
		}
		var request Request
		err := in.Decode(&request)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if reply, err = handle(request); err != nil {
			return err
		}
	}
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}
