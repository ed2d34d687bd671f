#include "formula.h"
#include "search.h"

#define VALUE_TYPE MODE(3)

struct Params {
	i64 total, m; // values in all, and for each row
	i64 right;
	i64 top; // how many keys a block holds in shared memory, or 0
	i64 tiles, tile_values, tiles_per_row;
	Index index;
	Rows rows, sorter;
	Formula values;
};

enum { TOP_KEYS = TOP_BYTES / sizeof(Key) };

// padded spreads the probes of a bisection, which are a power of two apart, over the memory banks.
INLINE u32 padded(u32 i) { return i + i / LANES; }

// A Target is the search for a key, on one side, that has the same answer as the search for a value.
struct Target {
	Key key;
	bool right;
};

// side_for returns the side on which to search for a neighbor, by its relation to the value.
INLINE bool side_for(int relation, bool right) {
	return relation == REL_LESS ? !DESCENDING : relation == REL_GREATER ? DESCENDING : right;
}

// locate maps a value into the sequence's type. One that the type cannot hold has the rank of the element
// before it on the right, and of the one after it on the left.
INLINE Target locate(Element v, bool right) {
	Target t = {key_of(TYPE, v, DESCENDING), right};
	if (VALUE_TYPE == TYPE) return t;

	Type from = part_of(VALUE_TYPE), to = part_of(TYPE);
	Element e = element(nearest(to, from, v.re), is(TYPE, KIND_COMPLEX) ? nearest(to, from, v.im) : 0);
	int re = relate_parts(to, e.re, from, v.re), im = relate_parts(to, e.im, from, v.im);
	bool rounded = re == REL_LESS || re == REL_GREATER;
	if (is(TYPE, KIND_COMPLEX) && rounded && im != REL_UNORDERED) {
		e.im = infinity(to) | (re == REL_LESS ? 0 : sign_bit(to)); // the last neighbor with that real part
	}
	t.key = key_of(TYPE, e, DESCENDING);
	t.right = side_for(rounded ? re : im, right);

	// A real sequence's NaNs count as (NaN, 0). They follow (number, NaN) and precede (NaN, NaN).
	if (!is(TYPE, KIND_COMPLEX) && (re == REL_UNORDERED || im == REL_UNORDERED)) {
		t.key = last_key();
		t.right = !is(TYPE, KIND_FLOAT) || (re == REL_UNORDERED && (im == REL_UNORDERED || t.right));
	}
	return t;
}

// A block takes a tile of values at a time. With a top, a tile lies within one row, and the top holds the
// last level of the index, or if there is none, evenly spaced keys of that row. A value bisects the top,
// reads one node of each other level, and bisects the window of the sequence that is left.
KERNEL(Buffer<u32> out, Buffer<const u8> data, Buffer<const u8> sorter, Buffer<const Node> index, FORMULA_BUFFERS) {
	SHARED(Key, top, TOP_KEYS + TOP_KEYS / LANES);
	i64 loaded = -1; // the row that the top is of

	for (i64 tile = block_id; tile < p.tiles; tile += block_count) {
		i64 row = 0, first = tile * p.tile_values, end = p.total;
		if (p.top > 0) {
			row = quotient(tile, p.tiles_per_row);
			first = row * p.m + (tile - row * p.tiles_per_row) * p.tile_values;
			end = (row + 1) * p.m;
		}
		end = lesser(end, first + p.tile_values);
		Row r = row_of(p.rows, p.sorter, row);

		if (p.top > 0 && row != loaded) {
			barrier();
			for (u32 j = thread_id; j < p.top; j += THREADS) {
				if (p.index.levels > 0) {
					top[padded(j)] = view_as<const Key>(index)[p.index.starts[p.index.levels - 1] * FANOUT + j];
				} else {
					top[padded(j)] = key_at(data, sorter, r, (j + 1) * p.index.span - 1);
				}
			}
			barrier();
			loaded = row;
		}

		for (i64 i = first + thread_id; i < end; i += THREADS) {
			if (p.top == 0) r = row_of(p.rows, p.sorter, quotient(i, p.m));
			Target t = locate(evaluate(p.values, FORMULA_INPUTS, i), p.right != 0);
			Key threshold = t.right ? successor(t.key) : t.key;
			if (before(threshold, t.key)) { // it has wrapped, since nothing comes after the value
				out[i] = (u32)r.n;
				continue;
			}

			u32 rank = 0;
			BISECT(u32, rank, (u32)p.top, j, before(top[padded(j)], threshold));
			for (int depth = (int)p.index.levels - 2; depth >= 0; depth--) {
				Node node = index[p.index.starts[depth] + rank];
				rank *= FANOUT;
				for (int k = 0; k < FANOUT - 1; k++) rank += before(node.keys[k], threshold) ? 1 : 0;
			}
			rank = (u32)(rank * p.index.span);
			BISECT(u32, rank, (u32)lesser(p.index.span - 1, r.n - rank), j, before(key_at(data, sorter, r, j), threshold));
			out[i] = rank;
		}
	}
}
