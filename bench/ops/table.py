"""The peers' side of each op. Ordo's is in `internal/catalog/catalog.go`, under the same name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bench.ops.inputs import (
    across,
    edges,
    full,
    indices,
    knots,
    levels,
    mask,
    members,
    patterned,
    signs,
    small,
    stray_indices,
    values,
)
from bench.ops.op import FLOATS, Call, Form, Op, any_ties, close, partitioned, partitioning, sampled, stable

BOOL = ("bool",)
Q = 0.9  # the quantile that is timed
SERIES = patterned("sorted"), patterned("sorted")


def _half(n: int) -> int:
    return n // 2


def _tenth(n: int) -> int:
    return max(1, n // 10)


def _few(n: int) -> int:
    return min(100, _tenth(n))


def _least(c: Call) -> Any:
    at = c.x.argpartition(c.k - 1)[: c.k]
    return at[c.x[at].argsort()]


def _greatest(c: Call) -> Any:
    at = c.x.argpartition(-c.k)[-c.k :]
    at = at[c.x[at].argsort()[::-1]]
    return c.x[at], at


def _with_value(find: Callable[[Any], Any]) -> Form:
    return lambda c: (c.x[at := find(c.x)], at)


def _scatter(update: Callable[[Any, Any, Any], object]) -> Form:
    def form(c: Call) -> Any:
        out = c.x.copy()
        update(out, c.y, c.z)
        return out

    return form


def _previous(c: Call) -> Any:
    reached = c.x.searchsorted(c.y, "right")
    return np.maximum(reached - 1, 0), reached > 0


def _nearest(c: Call) -> Any:
    before, after = _previous(c)[0], np.minimum(c.x.searchsorted(c.y, "right"), len(c.x) - 1)
    return np.where(c.y - c.x[before] > c.x[after] - c.y, after, before), np.full(len(c.y), True)


def _merge(direction: str) -> Form:
    def form(c: Call) -> Any:
        at = c.xp.merge_asof(c.y[["key"]], c.x, on="key", direction=direction)["position"].to_numpy()
        return np.fmax(at, 0), at >= 0

    return form


def _chain(c: Call) -> Any:
    return (abs(c.x - c.y) * 3 + c.x) * c.y


def _steps(c: Call) -> Any:
    total = x = c.x
    for _ in range(c.k):
        total = total + x
    return total


# NumPy's ufuncs and methods skip the dispatch in its functions, which shows on short inputs.
OPS = {
    "Sort": Op(lambda c: c.xp.sort(c.x, c.axis), branches=True, torch=lambda c: c.x.sort(c.axis).values),
    "ArgSort": Op(
        lambda c: c.x.argsort(axis=c.axis, stable=True),
        check=stable,
        branches=True,
        mlx=lambda c: c.xp.argsort(c.x, c.axis),
    ),
    "UnstableArgSort": Op(lambda c: c.x.argsort(c.axis), check=any_ties),  # only a rival
    "LexSort": Op(lambda c: np.lexsort((c.x, c.y), c.axis), values, patterned("few-valued"), branches=True),
    "IsSorted": Op(lambda c: (c.x[:-1] <= c.x[1:]).all(), patterned("sorted")),
    "Partition": Op(lambda c: np.partition(c.x, c.k, c.axis), check=partitioned, k=_half, branches=True, torch=None),
    "ArgPartition": Op(lambda c: c.x.argpartition(c.k, c.axis), check=partitioning, k=_half, branches=True, torch=None),
    "TopK": Op(_greatest, check=any_ties, k=_few, branches=True, torch=lambda c: c.x.topk(c.k)),
    "PartialSort": Op(lambda c: np.sort(np.partition(c.x, c.k - 1)[: c.k]), k=_tenth, branches=True),
    "ArgPartialSort": Op(_least, check=any_ties, k=_tenth, branches=True),
    "Nth": Op(lambda c: np.partition(c.x, c.k)[c.k], k=_half, branches=True),
    # Reductions
    "Sum": Op(lambda c: c.x.sum(c.axis), small, check=close, numpy=lambda c: np.add.reduce(c.x, c.axis)),
    "Prod": Op(lambda c: np.multiply.reduce(c.x, c.axis), signs),
    "Mean": Op(lambda c: c.x.mean(c.axis), small, check=close),
    "Min": Op(lambda c: np.minimum.reduce(c.x, c.axis), torch=lambda c: c.x.amin(c.axis)),
    "Max": Op(lambda c: np.maximum.reduce(c.x, c.axis), torch=lambda c: c.x.amax(c.axis)),
    "ArgMin": Op(lambda c: c.x.argmin(c.axis)),
    "ArgMax": Op(lambda c: c.x.argmax(c.axis)),
    "MinWithIndex": Op(_with_value(np.ndarray.argmin)),
    "MaxWithIndex": Op(_with_value(np.ndarray.argmax)),
    "Any": Op(lambda c: np.logical_or.reduce(c.x, c.axis), full(False), dtypes=BOOL),
    "All": Op(lambda c: np.logical_and.reduce(c.x, c.axis), full(True), dtypes=BOOL),
    "Count": Op(lambda c: np.count_nonzero(c.x), mask, dtypes=BOOL),
    "Reduce": Op(lambda c: np.maximum.reduce(c.x, c.axis)),
    # Scans
    "CumSum": Op(lambda c: c.x.cumsum(c.axis), small, check=close),
    "CumProd": Op(lambda c: c.x.cumprod(c.axis), signs),
    "CumMin": Op(lambda c: np.minimum.accumulate(c.x, c.axis)),
    "CumMax": Op(lambda c: np.maximum.accumulate(c.x, c.axis)),
    "Scan": Op(lambda c: np.maximum.accumulate(c.x, c.axis)),
    # Selection, gathers and scatters
    "Filter": Op(lambda c: c.x[c.y], values, mask, branches=True, jax=None),
    "NonZero": Op(lambda c: c.x.nonzero(), mask, dtypes=BOOL, branches=True),
    "ArgWhere": Op(lambda c: np.argwhere(c.x), mask, dtypes=BOOL, branches=True),
    "TakeClamp": Op(lambda c: c.x.take(c.y, mode="clip"), values, stray_indices, branches=True),
    "TakeFill": Op(
        lambda c: c.x.take(c.y, mode="clip") * ((c.y >= 0) & (c.y < len(c.x))), values, stray_indices, branches=True
    ),
    "Scatter": Op(_scatter(np.ndarray.__setitem__), values, indices, values),
    "ScatterAdd": Op(_scatter(np.add.at), small, indices, small, check=close),
    "ScatterMin": Op(_scatter(np.minimum.at), values, indices, values, branches=True),
    "ScatterMax": Op(_scatter(np.maximum.at), values, indices, values, branches=True),
    # Ops built on search and sort
    "Digitize": Op(lambda c: np.digitize(c.x, c.y), values, knots, branches=True),
    "Histogram": Op(lambda c: np.histogram(c.x, c.y)[0], values, edges, branches=True),
    "EvenHistogram": Op(lambda c: np.histogram(c.x, c.k), dtypes=FLOATS, k=lambda _: 256),
    "Bincount": Op(lambda c: np.bincount(c.x), small, dtypes=("int64", "int32")),
    "Interp": Op(lambda c: np.interp(c.x, c.y, c.z), values, knots, levels, check=close, dtypes=FLOATS, branches=True),
    "IsIn": Op(lambda c: np.isin(c.x, c.y), small, members, branches=True),
    "Unique": Op(lambda c: np.unique(c.x), branches=True),
    "UniqueAll": Op(lambda c: np.unique(c.x, True, True, True), branches=True),
    "Quantile": Op(lambda c: np.quantile(c.x, Q, c.axis), check=close, branches=True),
    "gonum.Quantile": Op(lambda c: np.quantile(c.x, Q, method="inverted_cdf")),  # only a rival, which has no linear
    "Median": Op(lambda c: np.median(c.x, c.axis), branches=True),
    "AsOf": Op(_previous, *SERIES, branches=True, pandas=_merge("backward")),
    "AsOfNearest": Op(_nearest, *SERIES, branches=True, pandas=_merge("nearest")),
    # Elementwise ops
    "Add": Op(lambda c: c.x + c.y, small, small),
    "AddAlong": Op(lambda c: c.x + c.y, values, across),
    "Multiply": Op(lambda c: c.x * 3, small),
    "Less": Op(lambda c: c.x < c.y, small, small),
    "Where": Op(lambda c: c.xp.where(c.z, c.x, c.y), small, small, mask, branches=True),
    "Sqrt": Op(lambda c: c.xp.sqrt(c.x), small, check=close, dtypes=FLOATS),
    "Exp": Op(lambda c: c.xp.exp(c.x), small, check=close, dtypes=FLOATS),
    "AsFloat32": Op(
        lambda c: c.x.astype(np.float32), dtypes=("int64", "float64", "int32"), torch=lambda c: c.x.float()
    ),
    "AsInt32": Op(lambda c: c.x.astype(np.int32), dtypes=FLOATS, torch=lambda c: c.x.int()),
    # Graphs
    "Chain": Op(_chain, small, small, check=close),
    "ChainSum": Op(lambda c: _chain(c).sum(), small, small, check=close),
    "Nodes": Op(_steps, small, check=close, k=lambda _: 100, per_step=True),
    "LongChain": Op(_steps, small, check=sampled, k=lambda _: 1_000, per_step=True),
}
