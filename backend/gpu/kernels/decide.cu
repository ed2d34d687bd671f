#include "fold.h"

// The element that settles a row, whatever its others are.
#define DECISIVE (OP == OP_Maximum ? 1 : 0)

struct Params {
	Tiling tiling;
	Formula formula;
};

// Each element of out starts as the row's Init. A thread gives up on a row once it sees that any thread has
// settled it. Seeing that late costs only time, and all that write to an element write the same.
KERNEL(Buffer<u8> out, FORMULA_BUFFERS) {
	for (i64 tile = block_id; tile < p.tiling.tiles; tile += block_count) {
		Place at = place_of(p.tiling, tile, thread_id);
		for (u32 j = at.member; at.live && j < at.count && out[at.row] != DECISIVE;) {
			bool settled = false;
			UNROLL for (int k = 0; k < FOLD_BATCH; k++, j += (u32)p.tiling.team) {
				settled |= evaluate(p.formula, FORMULA_INPUTS, input_of(p.tiling, at, j)).re == DECISIVE;
			}
			if (settled) out[at.row] = DECISIVE;
		}
	}
}
