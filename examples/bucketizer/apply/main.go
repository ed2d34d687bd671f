// Apply puts latencies in buckets, with the function that the program fit saved to the file that its argument
// names. It knows nothing of how they were chosen.
package main

import (
	"fmt"
	"log"
	"os"

	"example.com/ordo/array"
	"example.com/ordo/export"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: apply file")
	}
	bucketize, err := export.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	out, err := bucketize.Call(array.FromSlice([]float32{0.5, 250, 5, 10, 2}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out[0])
}
