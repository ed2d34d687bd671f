// How reductions and scans share out rows among threads. The Go type tiling describes it.

#include "formula.h"

#define OP MODE(0)

// Tiling mirrors the Go type tiling.
struct Tiling {
	i64 rows, n, inner;
	i64 team, step;
	i64 span, segments, groups, tiles;
};

// A Place is one thread's part in a tile.
struct Place {
	bool live;  // whether there is such a row
	u32 member; // of the row's team
	u32 count;  // of elements in the segment
	i64 row, outer, column;
	i64 segment, first;
};

INLINE Place place_of(CONSTANT Tiling& t, i64 tile, u32 me) {
	u32 team = (u32)t.team, step = (u32)t.step;
	Place at;
	at.segment = quotient(tile, t.groups);
	at.first = at.segment * t.span;
	at.count = (u32)lesser(t.span, t.n - at.first);
	at.member = me / step & (team - 1);
	at.row = (tile - at.segment * t.groups) * (THREADS / team) + (step == 1 ? me / team : me & (step - 1));
	at.live = at.row < t.rows;
	at.outer = quotient(at.row, t.inner);
	at.column = at.row - at.outer * t.inner;
	return at;
}

// index_of returns the row-major index of element j of a thread's row, in an array whose rows have n.
INLINE i64 index_of(CONSTANT Tiling& t, Place at, i64 n, i64 j) { return (at.outer * n + j) * t.inner + at.column; }

// within returns j, or if that is past a thread's segment, its last element. Reading that as padding, and
// not branching, lets a thread have a whole batch of loads in flight.
INLINE u32 within(Place at, u32 j) { return lesser(j, at.count - 1); }

// input_of returns the index in the input of that element. Only its second term differs within a tile.
INLINE i64 input_of(CONSTANT Tiling& t, Place at, u32 j) { return index_of(t, at, t.n, at.first) + within(at, j) * t.inner; }
