// Asof joins trades to quotes: each trade gets the last bid at or before its time, unless that is stale.
package main

import (
	"fmt"
	"log"
	"math"
	"time"

	"example.com/ordo/array"
	"example.com/ordo/dtype"
	"example.com/ordo/ops"
)

func main() {
	// A quote comes every millisecond for a second. Such timestamps are beyond 2^53, so float64 could not tell
	// one nanosecond from the next.
	open := time.Date(2026, time.March, 2, 14, 30, 0, 0, time.UTC).UnixNano()
	quoted := ops.Add(ops.Arange(0, time.Second, time.Millisecond, dtype.Int64), open)
	bids := ops.Arange(100, 350, 0.25, dtype.Float64)

	offsets := []time.Duration{-1, 2*time.Millisecond - 1, 2 * time.Millisecond, time.Second, 2 * time.Second}
	traded := ops.Add(array.FromSlice(offsets), open)

	quote, found := ops.AsOf(quoted, traded, ops.Previous, ops.Tolerance(5*time.Millisecond))
	joined, err := array.ToSlice[float64](ops.Where(found, ops.Take(bids, quote, 0), math.NaN()))
	if err != nil {
		log.Fatal(err)
	}
	for i, bid := range joined {
		fmt.Printf("trade at %v: bid %v\n", offsets[i], bid)
	}
}
