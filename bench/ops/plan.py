"""Chooses the cells that a run measures."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench.machine import CORES
from bench.ops.contestants import Contestant
from bench.ops.inputs import Spec
from bench.ops.table import OPS
from bench.ops.workloads import Workload

# From LARGE elements up, an op's size takes by default each pattern once, and at least two dtypes. From HUGE up it
# takes one dtype and the first pattern. The dtypes rotate from op to op, and from size to size.
LARGE = 5_000_000
HUGE = 50_000_000
# A smoke run's inputs have at most this shape.
SMOKE_ROWS, SMOKE_N = 30, 3_000
# A sweep runs each op on this dtype if it can, unless it is a sweep of dtypes or a filter names others.
SWEEP_DTYPE = "float32"


@dataclass(frozen=True)
class Case:
    """A subject's op on one kind of input. Workloads that differ only in their rivals share its measurement."""

    subject: Contestant
    op: str
    spec: Spec


@dataclass(frozen=True)
class Filters:
    """What a run is narrowed to. A missing filter lets everything through."""

    ops: Sequence[str] | None
    sizes: Sequence[int] | None  # any, each of which goes to the workloads whose own sizes span it
    axes: Sequence[int] | None
    dtypes: Sequence[str] | None
    patterns: Sequence[str] | None
    layouts: Sequence[str] | None
    exhaustive: bool  # no dtype or pattern is left out to save time
    smoke: bool


def cases(workloads: Sequence[Workload], filters: Filters) -> dict[Case, list[Workload]]:
    """Returns each case, and the workloads that it has a cell in."""
    found: dict[Case, list[Workload]] = {}
    for workload in workloads:
        if workload.subject.cores > len(CORES):
            continue
        for op in _keep(workload.ops, filters.ops):
            for spec in (_swept if workload.sweep else _sampled)(workload, op, filters):
                found.setdefault(Case(workload.subject, op, spec), []).append(workload)
    return found


def _sampled(workload: Workload, op: str, filters: Filters) -> Iterator[Spec]:
    for shape, axis in () if filters.layouts else _shapes(workload, filters):
        yield from (Spec(shape, axis, *variant) for variant in _variants(workload, op, shape, axis, filters))


def _swept(workload: Workload, name: str, filters: Filters) -> Iterator[Spec]:
    """Yields an op's cells in a sweep. A matrix is nearly square, and the op works along its last axis."""
    op = OPS[name]
    sizes = filters.sizes or dict.fromkeys(min(n, SMOKE_N) if filters.smoke else n for n in workload.sizes)
    if workload.dtypes:
        dtypes = _keep(_keep(op.rare, workload.dtypes), filters.dtypes)
    elif filters.dtypes:
        dtypes = _keep([*dict.fromkeys([*op.dtypes, *op.rare])], filters.dtypes)
    else:
        dtypes = [SWEEP_DTYPE if SWEEP_DTYPE in op.dtypes else op.dtypes[0]]
    layouts = _keep(_keep(workload.layouts, ["contiguous", *op.views]), filters.layouts)
    for n, dtype, layout, pattern in itertools.product(
        sizes, dtypes, layouts, _keep(workload.patterns, filters.patterns)
    ):
        matrix = layout in ("transposed", "broadcast") and "transposed" in op.views
        shape = (math.isqrt(n), n // math.isqrt(n)) if matrix else (n,)
        yield from (Spec(shape, axis, dtype, pattern, layout) for axis in _keep([len(shape) - 1], filters.axes))


def _keep[T](own: Sequence[T], wanted: Sequence[T] | None) -> list[T]:
    return [item for item in own if not wanted or item in wanted]


def _shapes(workload: Workload, filters: Filters) -> Iterator[tuple[tuple[int, ...], int]]:
    least, most = min(workload.sizes), max(workload.sizes)
    if filters.sizes:
        sizes = [n for n in filters.sizes if least <= n <= most]
    else:
        sizes = [min(least, SMOKE_N)] if filters.smoke else list(workload.sizes)
    for n in sizes:
        if not workload.rows:
            yield from (((n,), axis) for axis in _keep([0], filters.axes))
        else:
            rows = min(workload.rows(n), SMOKE_ROWS) if filters.smoke else workload.rows(n)
            yield from (((rows, n), axis) for axis in _keep(workload.axes, filters.axes))


def _variants(workload: Workload, op: str, shape: Sequence[int], axis: int, filters: Filters) -> list[tuple[str, str]]:
    """Returns the dtype and the pattern of each cell at one size. A sample leaves out none that a filter names."""
    dtypes = _keep(_keep(OPS[op].dtypes, workload.dtypes), filters.dtypes)
    patterns, size = _keep(workload.patterns, filters.patterns), math.prod(shape)
    whole = filters.exhaustive or (filters.dtypes and filters.patterns) or (size < LARGE and not filters.smoke)
    if whole or not dtypes or not patterns:
        return list(itertools.product(dtypes, patterns))
    count = 1 if size >= HUGE else max(2, len(patterns))
    count = max(count, len(dtypes) if filters.dtypes else 0, len(patterns) if filters.patterns else 0)
    turn = list(OPS).index(op) + size.bit_length() + len(shape) + axis
    return list(dict.fromkeys((dtypes[(turn + i) % len(dtypes)], patterns[i % len(patterns)]) for i in range(count)))
