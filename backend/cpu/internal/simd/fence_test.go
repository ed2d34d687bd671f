package simd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/ordo/internal/guard"
)

// onEachTier runs a test for every tier, and for each edge that a guard page can be at.
func onEachTier(t *testing.T, test func(t *testing.T, tier *Tier, edge guard.Edge)) {
	for _, tier := range Tiers {
		for _, edge := range guard.Edges {
			t.Run(fmt.Sprintf("%s/edge=%d", tier.Name, edge), func(t *testing.T) { test(t, tier, edge) })
		}
	}
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// A fence holds one slice after another against the same guard page, which spares each its system calls.
type fence[T any] struct {
	room []T
	edge guard.Edge
}

func newFence[T any](t *testing.T, longest int, edge guard.Edge) fence[T] {
	return fence[T]{guard.Copy(t, make([]T, longest), edge), edge}
}

// take returns n elements, with whatever they last held.
func (f fence[T]) take(n int) []T {
	if f.edge == guard.End {
		return f.room[len(f.room)-n:]
	}
	return slices.Clip(f.room[:n])
}

// hold returns a copy of s.
func (f fence[T]) hold(s []T) []T { return append(f.take(len(s))[:0], s...) }
