"""What the GPU benchmark asks of a library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bench.data import Array
from bench.library import Side


@dataclass(frozen=True)
class Work:
    """An op and its inputs, on the host."""

    op: str  # "search", "upload", "download", "copy", or a name in bench.ops.table
    batch: Array  # a row of values for each call; its other axes are the shape of that call's values
    sequence: Array | None  # of a search
    side: Side
    fresh: bool  # each call gets a new copy of the sequence, or else of its values, about which nothing is cached
    others: Sequence[Array] = ()  # the operands after the values, of an op of the table
    axis: int = 0


def stack(rows: Sequence[Array]) -> Array:
    """Stacks the results of a batch, without copying a lone one, which may be huge."""
    return np.stack(rows) if len(rows) > 1 else rows[0][np.newaxis]


class Library(Protocol):
    """A library that holds the inputs of one cell at a time, on its device."""

    def load(self, work: Work) -> Mapping[str, str]:
        """Uploads the inputs. Returns each method by which it can do the work, under its name as a contestant."""

    def time(self, method: str, rows: Sequence[int]) -> float:
        """Makes a call for each of these rows of the batch, and returns their total seconds.

        A call starts on an idle device, allocates its output, and ends when the host knows that it is done.
        """

    def answers(self, method: str) -> Array:
        """Makes a call for every row, and returns the results, stacked."""

    def unload(self) -> None:
        """Frees the inputs, and gives back what device memory it can."""
