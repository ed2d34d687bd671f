"""The workloads on a GPU: their sizes, their targets and their inputs."""

import functools
from dataclasses import dataclass

import numpy as np

from bench.data import Array, Dataset
from bench.gpu.library import Work, stack
from bench.library import Side
from bench.ops.inputs import Spec
from bench.ops.table import OPS
from bench.results import Row, Target

# A size is (n, m): a sequence of n elements and m values to search for, or else m rows of n elements.
type Size = tuple[int, int]

M = 1 << 20

# A repeat makes up to MAX_CALLS calls, each on values of its own, as long as they number at most BATCH_VALUES.
# One set of values would stay in the GPU's cache.
MAX_CALLS = 16
BATCH_VALUES = 32 * M
# The reference checks about this many answers of a search or an argsort.
REFERENCE_SAMPLE = 10_000


@dataclass(frozen=True)
class Workload(Row):
    """An op at several sizes."""

    op: str  # as in Work
    sizes: tuple[Size, ...]
    smoke_size: Size  # which the emulator gets through quickly
    fresh: bool = False  # as in Work
    rival: tuple[str, str] | None = None  # the name and the method of Ordo's own that takes the peers' place
    axis: int = -1


_MLX = ((M, M), (M, 4 * M), (M, 16 * M), (16 * M, 4 * M), (16 * M, 16 * M))  # the sizes that MLX published
_LARGE = (*_MLX, (256 * M, 64 * M))
_SMALL = ((128, 128), (1024, 1024), (16384, 256), (262144, 16), (2 * M, 16384), (16 * M, 1024))
_SORTS = ((M, 1), (16 * M, 1), (256 * M, 1), (32, M // 2), (100, 100_000), (1024, 16384))
_STREAM = ((100_000_000, 1),)
_MATRICES = ((10, 1000), (1000, 1000), (100_000, 1000))
_TRANSFERS = ((1024, 1), (M, 1), (64 * M, 1))
_INDEXED = (40_000, 66_000)  # about the least for which Ordo builds an index
_SATURATING = Target(worst=1, bandwidth=0.85)

# Ops that are drawn and checked as their lines in the table of ops say. Their floats may differ between contestants.
FOLDS = ("Sum", "CumSum", "Filter", "Chain", "ChainSum")

WORKLOADS = (
    Workload(
        "once", "SearchSorted, index build included", Target(mean=2, worst=1), "search", _LARGE, _INDEXED, fresh=True
    ),
    Workload("reused", "SearchSorted, sequence reused", Target(mean=3), "search", _LARGE, _INDEXED),
    Workload(
        "small", "SearchSorted, few values", Target(worst=1, one_launch=True), "search", _SMALL, (128, 64), fresh=True
    ),
    Workload(
        "take-where",
        "SearchSorted against a binary search of Take and Where",
        Target(),
        "search",
        _MLX,
        (20, 64),
        fresh=True,
        rival=("Take and Where", "take-where"),
    ),
    Workload("sort", "Sort, m rows of n", Target(worst=1), "Sort", _SORTS, (600, 1)),
    Workload("argsort", "ArgSort, m rows of n", Target(worst=1), "ArgSort", _SORTS, (32, 9)),
    Workload("sum", "Sum", _SATURATING, "Sum", _STREAM, (3000, 1)),
    Workload("sum-0", "Sum of m rows of n, along axis 0", Target(worst=1), "Sum", _MATRICES, (10, 30), axis=0),
    Workload("sum-1", "Sum of m rows of n, along axis 1", Target(worst=1), "Sum", _MATRICES, (10, 30), axis=1),
    Workload("cumsum", "CumSum", _SATURATING, "CumSum", _STREAM, (3000, 1)),
    Workload("filter", "Filter, half of the mask set", _SATURATING, "Filter", _STREAM, (3000, 1)),
    Workload("chain", "Five fused ops", _SATURATING, "Chain", _STREAM, (3000, 1)),
    Workload("chain-sum", "Five fused ops into Sum", _SATURATING, "ChainSum", _STREAM, (3000, 1)),
    Workload("upload", "Upload from pageable memory", Target(), "upload", _TRANSFERS, (1024, 1)),
    Workload("download", "Download to new pageable memory", Target(), "download", _TRANSFERS, (1024, 1), fresh=True),
)


@dataclass(frozen=True)
class Case:
    """A workload at one size, dtype and distribution. It is the source of a cell's inputs."""

    workload: Workload
    dataset: Dataset
    m: int
    side: Side

    @property
    def values(self) -> int:
        """How many values one call has."""
        return self.m if self.workload.op == "search" else self.m * self.dataset.n

    def draw(self, rng: np.random.Generator, max_calls: int) -> Work:
        """Returns the inputs."""
        dataset, op = self.dataset, self.workload.op
        calls = max(1, min(max_calls, BATCH_VALUES // self.values))
        shape = (self.m, dataset.n) if op != "search" and self.m > 1 else (self.values,)
        axis = self.workload.axis % len(shape)
        if op in FOLDS:
            sets = [OPS[op].draw(rng, Spec(shape, axis, dataset.dtype, "random")) for _ in range(calls)]
            return Work(op, stack([operands[0] for operands in sets]), None, self.side, False, sets[0][1:], axis)
        batch = dataset.convert(dataset.draw(rng, calls * self.values)).reshape(calls, *shape)
        sequence = dataset.convert(_sorted_draws(dataset.n, dataset.distribution)) if op == "search" else None
        return Work(op, batch, sequence, self.side, self.workload.fresh, axis=axis)


@functools.cache
def _sorted_draws(n: int, distribution: str) -> Array:
    draws = Dataset(n, "float64", distribution).draw(np.random.default_rng(n), n)
    draws.sort()
    return draws


def plausible(work: Work, batch: Array, answers: Array) -> bool:
    """Checks answers against a reference. A sample will do, since contestants are compared in full."""
    if work.op in FOLDS:
        spec = Spec(batch.shape[1:], work.axis, batch.dtype.name, "random")
        pairs = zip(batch, answers, strict=True)
        return all(OPS[work.op].accepts(spec, [row, *work.others], [np.asarray(got)]) for row, got in pairs)
    step = max(1, batch.size // REFERENCE_SAMPLE)
    if work.sequence is not None:
        return np.array_equal(answers.ravel()[::step], work.sequence.searchsorted(batch.ravel()[::step], work.side))
    if work.op == "Sort":
        return bool((answers[..., :-1] <= answers[..., 1:]).all())
    if work.op == "ArgSort":
        if answers.max() >= batch.shape[-1]:
            return False
        i, j = answers[..., :-1:step], answers[..., 1::step]
        x, y = np.take_along_axis(batch, i, -1), np.take_along_axis(batch, j, -1)
        return bool(((x < y) | ((x == y) & (i < j))).all())
    return np.array_equal(answers, batch)
