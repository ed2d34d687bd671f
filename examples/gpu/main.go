// Gpu summarizes measurements on a GPU if there is one, and with the same code on the CPU if there is not.
package main

import (
	"fmt"
	"log"

	"example.com/ordo/array"
	"example.com/ordo/backend/cuda"
	"example.com/ordo/backend/metal"
	"example.com/ordo/ops"
)

func main() {
	device := bestDevice()
	log.Println("running on", device)

	// The whole numbers up to 100,000, out of order.
	data := make([]float32, 100_001)
	for i := range data {
		data[i] = float32(int64(i) * 7919 % int64(len(data)))
	}

	// Computation follows data, so this is the only line that names the device.
	x := array.Borrow(data).To(device)
	quartiles := ops.Quantile(x, array.FromSlice([]float64{0, 0.25, 0.5, 0.75, 1}), 0)
	counts := ops.Histogram(x, quartiles)
	if err := array.Eval(quartiles, counts); err != nil {
		log.Fatal(err)
	}
	fmt.Println(quartiles)
	fmt.Println(counts)
}

func bestDevice() array.Device {
	if device, err := cuda.Open(0); err == nil {
		return device
	}
	if device, err := metal.Open(); err == nil {
		return device
	}
	return array.CPU
}
