"""The views that a first operand is given as. Ordo's side is in `opworker/layout.go`, under the same names."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bench.data import Array


@dataclass(frozen=True)
class Layout:
    """A way to hold an operand in memory."""

    store: Callable[[Array], Array]  # the operand's elements, in the order of the memory
    view: Callable[[Array, tuple[int, ...]], Array]  # the operand again, from that memory and its shape

    def memory(self, x: Array) -> Array:
        """Returns the row-major array that the operand is a view of."""
        return np.ascontiguousarray(self.store(x))

    def arrange(self, x: Array) -> Array:
        """Returns x in this layout. Only a broadcast changes its elements."""
        return self.view(self.memory(x), x.shape)


LAYOUTS = {
    "contiguous": Layout(lambda x: x, lambda memory, _: memory),
    "transposed": Layout(lambda x: x.T, lambda memory, _: memory.T),
    "strided": Layout(lambda x: x.repeat(2, 0), lambda memory, _: memory[::2]),
    "reversed": Layout(lambda x: x[::-1], lambda memory, _: memory[::-1]),
    "broadcast": Layout(lambda x: x[:1], np.broadcast_to),
}
VIEWS = tuple(LAYOUTS)[1:]
# Those that a vector has.
VECTOR_VIEWS = VIEWS[1:]
