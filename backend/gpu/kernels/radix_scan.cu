#include "tally.h"

struct Params {
	i64 spans;
};

// Adds to each count those of its line's earlier spans. A warp takes a digit, and each lane a run of spans.
KERNEL(Buffer<u32> counts) {
	i64 warp = (i64)block_id * WARPS + thread_id / LANES, at = warp / DIGITS * p.spans * DIGITS + warp % DIGITS;
	u32 lane = thread_id % LANES, sum = 0;
	i64 share = (p.spans + LANES - 1) / LANES, first = lane * share, end = lesser(first + share, (i64)p.spans);
	for (i64 span = first; span < end; span++) sum += counts[at + span * DIGITS];
	sum = sum_of_lanes_before<u32>(sum, lane);
	for (i64 span = first; span < end; span++) counts[at + span * DIGITS] = sum += counts[at + span * DIGITS];
}
