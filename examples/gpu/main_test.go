package main

func Example() {
	main()
	// Output:
	// array([0, 25000, 50000, 75000, 100000], dtype=float32)
	// array([25000, 25000, 25000, 25001], dtype=int64)
}
