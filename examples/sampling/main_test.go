package main

func Example() {
	main()
	// Output: [0.50 0.00 0.10 0.25 0.15]
}
