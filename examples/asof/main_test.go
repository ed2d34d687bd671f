package main

func Example() {
	main()
	// Output:
	// trade at -1ns: bid NaN
	// trade at 1.999999ms: bid 100.25
	// trade at 2ms: bid 100.5
	// trade at 1s: bid 349.75
	// trade at 2s: bid NaN
}
