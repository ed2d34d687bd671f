"""A cell's figures, and the targets that they are held to."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from bench.measure import Timing


@dataclass(frozen=True)
class Cell:
    """The outcome of one workload on one dataset."""

    workload: str
    n: int
    dtype: str  # "int32", or "int32/float64" where the values differ from the sequence
    distribution: str
    side: str
    subject: str
    timings: dict[str, Timing]
    allocations: float | None = None  # the subject's heap objects per value, where they are counted
    launches: float | None = None  # the subject's kernels per call, on a GPU
    bandwidth: float | None = None  # the subject's share of the measured memory bandwidth, where that is a target
    memory: float | None = None  # its extra memory, over its inputs and outputs together, where that is a target

    @property
    def contested(self) -> bool:
        """Whether the subject has a rival, and so a ratio."""
        return len(self.timings) > 1

    @property
    def rival(self) -> str:
        """The fastest of the others that ran at full size."""
        rivals = (name for name, timing in self.timings.items() if name != self.subject and timing.repeats)
        return min(rivals, key=lambda name: self.timings[name].ns)

    @property
    def ratio(self) -> float:
        """How many times faster the subject is than its fastest rival."""
        return self.timings[self.rival].ns / self.timings[self.subject].ns

    @property
    def label(self) -> str:
        """What sets the cell apart within its workload."""
        return f"n={self.n:,} {self.dtype} {self.distribution} {self.side}"

    @property
    def series(self) -> str:
        """The cell's line in its workload's table, which has a column for each n."""
        return self.dtype


def mean_ratio(cells: Sequence[Cell]) -> float:
    """Returns the geometric mean of the cells' ratios."""
    return statistics.geometric_mean(cell.ratio for cell in cells)


def mean_ns(cells: Sequence[Cell], contestant: str) -> float:
    """Returns the geometric mean of a contestant's nanoseconds per value."""
    return statistics.geometric_mean(cell.timings[contestant].ns for cell in cells)


@dataclass(frozen=True)
class Target:
    """Floors on a workload's ratios, and ceilings on its costs. A zero asks for nothing."""

    mean: float = 0
    worst: float = 0
    no_allocation: bool = False
    one_launch: bool = False
    bandwidth: float = 0  # a cell with this share of the memory bandwidth need not reach the worst ratio
    ns: float = 0
    memory: float = 0

    def missed(self, cell: Cell) -> bool:
        """Reports whether a cell falls short of what is asked of each."""
        saturated = 0 < self.bandwidth <= (cell.bandwidth or 0)
        return (
            (self.worst > 0 and cell.ratio < self.worst and not saturated)
            or (self.no_allocation and bool(cell.allocations))
            or (self.one_launch and cell.launches != 1)
            or 0 < self.ns <= cell.timings[cell.subject].ns
            or 0 < self.memory < (cell.memory or 0)
        )

    def met(self, cells: Sequence[Cell]) -> bool:
        """Reports whether the cells reach every floor."""
        return not any(map(self.missed, cells)) and (not self.mean or mean_ratio(cells) >= self.mean)

    def __str__(self) -> str:
        parts = {
            f"mean {self.mean:g}x": self.mean,
            f"no cell under {self.worst:g}x": self.worst,
            f"unless at {self.bandwidth:.0%} of memory bandwidth": self.bandwidth,
            f"under {self.ns:g} ns": self.ns,
            f"extra memory at most {self.memory:g}x the input and output": self.memory,
            "no allocation": self.no_allocation,
            "one launch": self.one_launch,
        }
        return ", ".join(text for text, asked in parts.items() if asked)


@dataclass(frozen=True)
class Row:
    """A row of the summary."""

    name: str
    title: str
    target: Target
    # A sweep has too many cells for a table, so its worst are listed. It runs only when it is named.
    sweep: bool = field(default=False, kw_only=True)
