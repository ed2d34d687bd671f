#include "sort.h"

#define TRACKED (MODE(1) != 0) // whether the output needs each key's origin, and not just the key
#define PIVOTED (MODE(2) != 0) // whether to sort by class, around the row's pivot

struct Params {
	Rows out, in;
	i64 rows, descending;
	i64 log_width; // a row is padded to a power of two, up to TILE
	i64 start;     // the rank of each row's first output
	i64 reads_positions, writes_positions;
};

// padded spaces out a tile, so that the lanes of a warp find their own items in different banks.
#define PADDED_TILE (TILE + TILE / (2 * ITEMS))
INLINE u32 padded(u32 slot) { return slot + slot / (2 * ITEMS); }

// load_slot puts a key in the tile. Padding starts last in its row, so a stable sort leaves it last. For rows
// that are evenly spaced it has no branch, so all of a thread's loads can overlap.
INLINE void load_slot(CONSTANT Params& p, Shared<Key> keys, Buffer<const u8> in, Buffer<const u8> pivots, i64 first_row,
                      u32 slot, bool evenly_spaced) {
	u32 n = (u32)p.in.n, i = slot & ((1 << p.log_width) - 1);
	i64 row = lesser(first_row + (slot >> p.log_width), p.rows - 1);
	i64 at = evenly_spaced ? p.in.starts.offset + row * p.in.starts.strides[0] : position(p.in.starts, row);
	Key key = sort_key(load_word(in, at + lesser(i, n - 1) * p.in.stride), p.descending != 0), padding = last_key();
	if (PIVOTED) {
		Key pivot = sort_key(load_word(pivots, row), p.descending != 0);
		key = word(0, class_of(key, pivot, pivot));
	}
	keys[padded(slot)] = i < n ? key : padding;
}

// Items are one thread's keys, and the slots of the tile in which they started.
struct Items {
	Key keys[ITEMS];
	u32 origins[ITEMS];
};

// sort_items sorts each run of width items, by exchanges of neighbors.
INLINE Items sort_items(Items mine, u32 width) {
	for (u32 sweeps = 0; sweeps < width; sweeps += 2) {
		UNROLL for (u32 parity = 0; parity < 2; parity++) {
			UNROLL for (u32 j = 1; j < ITEMS; j++) {
				if (j % 2 == parity || (j & (width - 1)) == 0 || !before(mine.keys[j], mine.keys[j - 1])) continue;
				Key key = mine.keys[j];
				u32 origin = mine.origins[j];
				mine.keys[j] = mine.keys[j - 1], mine.origins[j] = mine.origins[j - 1];
				mine.keys[j - 1] = key, mine.origins[j - 1] = origin;
			}
		}
	}
	return mine;
}

// merge_items returns the items from a slot on, once each pair of sorted runs is merged. Ties go to the left.
INLINE Items merge_items(Shared<Key> keys, Shared<u16> origins, u32 slot, u32 run) {
	u32 first = slot & ~(2 * run - 1), middle = first + run, skipped = slot - first;
	u32 left = first + (skipped > run ? skipped - run : 0), sum = middle + slot; // left + right is sum
	BISECT(u32, left, lesser(slot, middle) - left, i, !before(keys[padded(sum - 1 - i)], keys[padded(i)]));
	u32 right = sum - left;

	Items mine;
	Key a = keys[padded(left)], b = keys[padded(right)];
	UNROLL for (u32 j = 0; j < ITEMS; j++) {
		bool takes_right = left == middle || (right < middle + run && before(b, a));
		u32 taken = takes_right ? right++ : left++;
		mine.keys[j] = takes_right ? b : a;
		mine.origins[j] = TRACKED ? origins[padded(taken)] : 0;
		Key next = keys[padded(taken + 1)];
		a = takes_right ? a : next;
		b = takes_right ? next : b;
	}
	return mine;
}

// Sorts as many rows as fit in a tile, by a merge sort in shared memory.
KERNEL(Buffer<u8> out, Buffer<const u8> in, Buffer<const u32> positions, Buffer<const u8> pivots) {
	SHARED(Key, keys, PADDED_TILE + 1); // a merge looks one past its runs
	SHARED(u16, origins, PADDED_TILE);
	u32 log_width = (u32)p.log_width, width = 1 << log_width, own = thread_id * ITEMS;
	i64 first_row = (i64)block_id * (TILE >> log_width);

	if (p.in.starts.rank == 1) {
		UNROLL for (u32 j = 0; j < ITEMS; j++) load_slot(p, keys, in, pivots, first_row, j * THREADS + thread_id, true);
	} else {
		for (u32 slot = thread_id; slot < TILE; slot += THREADS) load_slot(p, keys, in, pivots, first_row, slot, false);
	}
	barrier();

	Items mine;
	UNROLL for (u32 j = 0; j < ITEMS; j++) mine.keys[j] = keys[padded(own + j)], mine.origins[j] = own + j;
	mine = sort_items(mine, lesser(width, (u32)ITEMS));
	for (u32 run = ITEMS;; run *= 2) {
		UNROLL for (u32 j = 0; j < ITEMS; j++) {
			keys[padded(own + j)] = mine.keys[j];
			if (TRACKED) origins[padded(own + j)] = (u16)mine.origins[j];
		}
		barrier();
		if (run >= width) break;
		mine = merge_items(keys, origins, own, run);
		barrier();
	}

	for (u32 slot = thread_id; slot < TILE; slot += THREADS) {
		i64 row = first_row + (slot >> log_width), i = (slot & (width - 1)) - p.start;
		if (row >= p.rows || i < 0 || i >= p.out.n) continue;
		i64 to = position(p.out, row, i);
		if (!TRACKED) {
			store(TYPE, out, to, unpack(TYPE, sort_key(keys[padded(slot)], p.descending != 0)));
			continue;
		}
		u32 origin = origins[padded(slot)] & (width - 1);
		i64 from = position(p.in, row, origin);
		if (p.writes_positions != 0) view_as<u32>(out)[to] = p.reads_positions != 0 ? positions[from] : origin;
		else store(TYPE, out, to, load(TYPE, in, from));
	}
}
