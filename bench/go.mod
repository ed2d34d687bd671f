module example.com/ordo/bench

go 1.26.0

require (
	example.com/ordo v0.0.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace example.com/ordo => ../
