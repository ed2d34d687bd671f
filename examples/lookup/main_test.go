package main

func Example() {
	main()
	// Output: [12 -1 999999 -1]
}
