//go:build !purego

package simd

import (
	"math"

	"example.com/ordo/dtype"
	"example.com/ordo/internal/mem"
)

// The assembly reads these tables.
var (
	// For each mask of the lanes of an AVX2 vector: the doublewords of the lanes that are set, and then the others.
	orders32 [1 << 8][8]uint32
	orders64 [1 << 4][8]uint32

	// A network reads a vector of these from before the middle by as many bytes as it has moved a row's vector back.
	// Padding has the greatest key there, and the least from the middle on. Rotation counts doublewords.
	padding32 [raggedBytes / 4]int32
	padding64 [raggedBytes / 8]int64
	rotation  [raggedBytes / 4]uint32
)

const raggedBytes = 1024

func init() {
	fillOrders(orders32[:], 1)
	fillOrders(orders64[:], 2)
	fillPadding(padding32[:], math.MaxInt32)
	fillPadding(padding64[:], math.MaxInt64)
	for i := range rotation {
		rotation[i] = uint32(i)
	}
}

func fillOrders(orders [][8]uint32, doublewords int) {
	for mask := range orders {
		order := orders[mask][:0]
		for _, wanted := range []int{1, 0} {
			for i := range 8 {
				if mask>>(i/doublewords)&1 == wanted {
					order = append(order, uint32(i))
				}
			}
		}
	}
}

func fillPadding[K dtype.Key](padding []K, greatest K) {
	mem.Fill(padding[:len(padding)/2], greatest)
	mem.Fill(padding[len(padding)/2:], ^greatest)
}
