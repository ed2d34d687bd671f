"""The peers' side of each op. Ordo's is in `internal/catalog/catalog.go`, under the same name."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bench.ops.inputs import (
    across,
    binnable,
    divisors,
    edges,
    flags,
    full,
    indices,
    knots,
    levels,
    line,
    mask,
    members,
    patterned,
    signs,
    slight,
    small,
    stray_indices,
    values,
)
from bench.ops.layouts import VECTOR_VIEWS
from bench.ops.op import (
    BITS,
    FLOATS,
    HALF,
    INTEGERS,
    NOT_BOOL,
    ORDINARY,
    REAL,
    WHOLE,
    Call,
    Form,
    Op,
    any_ties,
    close,
    partitioned,
    partitioning,
    rounded,
    sampled,
    stable,
)

BOOL = ("bool",)
Q = 0.9  # the quantile that is timed
SEQUENCE_SIZE = 5_003  # of the sequence that SearchSorted looks in; the search suite varies it
SERIES = patterned("sorted"), patterned("sorted")


def _whole(n: int) -> int:
    return n


def _half(n: int) -> int:
    return n // 2


def _tenth(n: int) -> int:
    return max(1, n // 10)


def _few(n: int) -> int:
    return min(100, _tenth(n))


def _pick(x: Any, at: Any) -> Any:
    return x[at] if x.ndim == 1 else np.take_along_axis(x, at, -1)


def _least(c: Call) -> Any:
    at = c.x.argpartition(c.k - 1)[..., : c.k]
    return _pick(at, _pick(c.x, at).argsort())


def _greatest(c: Call) -> Any:
    at = c.x.argpartition(-c.k)[..., -c.k :]
    at = _pick(at, _pick(c.x, at).argsort()[..., ::-1])
    return _pick(c.x, at), at


def _with_value(find: Callable[[Any, int], Any]) -> Form:
    def form(c: Call) -> Any:
        at = find(c.x, c.axis)
        return c.x[at] if c.x.ndim == 1 else c.x[np.arange(len(at)), at], at

    return form


def _square(c: Call) -> Any:
    return c.x[: c.k * c.k].reshape(c.k, c.k)


def _filled(c: Call) -> Any:
    return c.x.take(c.y, c.axis, mode="clip") * ((c.y >= 0) & (c.y < c.x.shape[c.axis]))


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
    "IsSorted": Op(lambda c: (c.x[..., :-1] <= c.x[..., 1:]).all(c.axis), patterned("sorted")),
    "Partition": Op(lambda c: np.partition(c.x, c.k, c.axis), check=partitioned, k=_half, branches=True, torch=None),
    "ArgPartition": Op(lambda c: c.x.argpartition(c.k, c.axis), check=partitioning, k=_half, branches=True, torch=None),
    "TopK": Op(_greatest, check=any_ties, k=_few, branches=True, torch=lambda c: c.x.topk(c.k)),
    "PartialSort": Op(lambda c: np.sort(np.partition(c.x, c.k - 1)[..., : c.k]), k=_tenth, branches=True),
    "ArgPartialSort": Op(_least, check=any_ties, k=_tenth, branches=True),
    "Nth": Op(lambda c: np.partition(c.x, c.k)[..., c.k], k=_half, branches=True),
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
    "Count": Op(lambda c: np.count_nonzero(c.x, c.axis if c.x.ndim > 1 else None), flags, dtypes=BOOL),
    "Reduce": Op(lambda c: np.maximum.reduce(c.x, c.axis)),
    # Scans
    "CumSum": Op(lambda c: c.x.cumsum(c.axis), small, check=close),
    "CumProd": Op(lambda c: c.x.cumprod(c.axis), signs),
    "CumMin": Op(lambda c: np.minimum.accumulate(c.x, c.axis)),
    "CumMax": Op(lambda c: np.maximum.accumulate(c.x, c.axis)),
    "Scan": Op(lambda c: np.maximum.accumulate(c.x, c.axis)),
    # Selection, gathers and scatters
    "Filter": Op(lambda c: c.x[c.y], values, mask, branches=True, jax=None),
    "NonZero": Op(lambda c: np.flatnonzero(c.x) if c.x.ndim > 1 else c.x.nonzero(), flags, dtypes=BOOL, branches=True),
    "ArgWhere": Op(lambda c: np.argwhere(c.x), flags, dtypes=BOOL, branches=True),
    "Take": Op(lambda c: c.x.take(c.y, c.axis), values, line(indices)),
    "TakeAlongAxis": Op(lambda c: np.take_along_axis(c.x, c.y, c.axis), values, indices),
    "TakeClamp": Op(lambda c: c.x.take(c.y, c.axis, mode="clip"), values, line(stray_indices), branches=True),
    "TakeFill": Op(_filled, values, line(stray_indices), branches=True),
    "Scatter": Op(_scatter(np.ndarray.__setitem__), values, indices, values, views=VECTOR_VIEWS),
    "ScatterAdd": Op(_scatter(np.add.at), small, indices, small, check=close, views=VECTOR_VIEWS),
    "ScatterMin": Op(_scatter(np.minimum.at), values, indices, values, branches=True, views=VECTOR_VIEWS),
    "ScatterMax": Op(_scatter(np.maximum.at), values, indices, values, branches=True, views=VECTOR_VIEWS),
    # Ops built on search and sort
    "SearchSorted": Op(
        lambda c: c.y.searchsorted(c.x), values, line(patterned("sorted"), SEQUENCE_SIZE), branches=True
    ),
    "Digitize": Op(lambda c: np.digitize(c.x, c.y), values, knots, branches=True, rare=REAL),
    "Histogram": Op(lambda c: np.histogram(c.x, c.y)[0], values, edges, branches=True, rare=ORDINARY),
    # NumPy may round the last edge to below the greatest uint64, where Ordo steps it outward.
    "EvenHistogram": Op(lambda c: np.histogram(c.x, c.k), binnable, dtypes=FLOATS, k=lambda _: 256, rare=WHOLE[:-1]),
    "Bincount": Op(lambda c: np.bincount(c.x), small, dtypes=("int64", "int32"), rare=BITS, views=VECTOR_VIEWS),
    "Interp": Op(
        lambda c: np.interp(c.x, c.y, c.z),
        values,
        knots,
        levels,
        check=close,
        dtypes=FLOATS,
        branches=True,
        rare=ORDINARY,
    ),
    "IsIn": Op(lambda c: np.isin(c.x, c.y), small, members, branches=True),
    "Unique": Op(lambda c: np.unique(c.x), branches=True),
    "UniqueAll": Op(lambda c: np.unique(c.x, True, True, True), branches=True),
    "Quantile": Op(lambda c: np.quantile(c.x, Q, c.axis), check=rounded, branches=True, rare=ORDINARY),
    "gonum.Quantile": Op(lambda c: np.quantile(c.x, Q, method="inverted_cdf")),  # only a rival, which has no linear
    "Median": Op(lambda c: np.median(c.x, c.axis), check=rounded, branches=True, rare=REAL),
    "AsOf": Op(_previous, *SERIES, branches=True, pandas=_merge("backward"), rare=REAL, views=VECTOR_VIEWS),
    "AsOfNearest": Op(_nearest, *SERIES, branches=True, pandas=_merge("nearest"), rare=ORDINARY, views=VECTOR_VIEWS),
    # Elementwise ops
    "Add": Op(lambda c: c.x + c.y, small, small),
    "AddAlong": Op(lambda c: c.x + c.y, values, across),
    "Multiply": Op(lambda c: c.x * 3, small),
    "Less": Op(lambda c: c.x < c.y, small, small),
    "Where": Op(lambda c: c.xp.where(c.z, c.x, c.y), small, small, mask, branches=True),
    "Sqrt": Op(lambda c: c.xp.sqrt(c.x), small, check=rounded, dtypes=FLOATS),
    "Exp": Op(lambda c: c.xp.exp(c.x), slight, check=rounded, dtypes=FLOATS),
    "Subtract": Op(lambda c: c.x - c.y, small, small, rare=NOT_BOOL),
    "Divide": Op(lambda c: c.x / c.y, small, divisors, check=rounded),
    "FloorDivide": Op(lambda c: c.x // c.y, small, divisors, rare=ORDINARY),
    "Remainder": Op(lambda c: c.x % c.y, small, divisors, rare=ORDINARY),
    "Minimum": Op(lambda c: np.minimum(c.x, c.y), values, values),
    "Maximum": Op(lambda c: np.maximum(c.x, c.y), values, values),
    "Clip": Op(lambda c: c.x.clip(0, 100)),
    "Negative": Op(lambda c: -c.x, rare=NOT_BOOL),
    "Abs": Op(lambda c: abs(c.x), check=close),
    "Log": Op(lambda c: np.log(c.x), slight, check=rounded, dtypes=FLOATS),
    "Floor": Op(lambda c: np.floor(c.x), dtypes=FLOATS, rare=REAL),
    "Ceil": Op(lambda c: np.ceil(c.x), dtypes=FLOATS, rare=REAL),
    "LessEqual": Op(lambda c: c.x <= c.y, small, small),
    "Greater": Op(lambda c: c.x > c.y, small, small),
    "GreaterEqual": Op(lambda c: c.x >= c.y, small, small),
    "Equal": Op(lambda c: c.x == c.y, small, small),
    "NotEqual": Op(lambda c: c.x != c.y, small, small),
    "IsNaN": Op(lambda c: np.isnan(c.x), dtypes=FLOATS),
    "LogicalAnd": Op(lambda c: np.logical_and(c.x, c.y), flags, flags, dtypes=BOOL),
    "LogicalOr": Op(lambda c: np.logical_or(c.x, c.y), flags, flags, dtypes=BOOL),
    "LogicalXor": Op(lambda c: np.logical_xor(c.x, c.y), flags, flags, dtypes=BOOL),
    "LogicalNot": Op(lambda c: np.logical_not(c.x), flags, dtypes=BOOL),
    "BitwiseAnd": Op(lambda c: c.x & c.y, values, values, dtypes=INTEGERS, rare=BITS),
    "BitwiseOr": Op(lambda c: c.x | c.y, values, values, dtypes=INTEGERS, rare=BITS),
    "BitwiseXor": Op(lambda c: c.x ^ c.y, values, values, dtypes=INTEGERS, rare=BITS),
    "BitwiseNot": Op(lambda c: ~c.x, dtypes=INTEGERS, rare=BITS),
    "LeftShift": Op(lambda c: c.x << c.y, values, slight, dtypes=INTEGERS, rare=WHOLE),
    "RightShift": Op(lambda c: c.x >> c.y, values, slight, dtypes=INTEGERS, rare=WHOLE),
    "AsFloat32": Op(
        lambda c: c.x.astype(np.float32), rare=REAL, dtypes=("int64", "float64", "int32"), torch=lambda c: c.x.float()
    ),
    "AsInt32": Op(lambda c: c.x.astype(np.int32), rare=REAL, dtypes=FLOATS, torch=lambda c: c.x.int()),
    # Shapes. A view is timed with the copy that reads it.
    "Concatenate": Op(lambda c: np.concatenate((c.x, c.y), c.axis), values, values),
    "Stack": Op(lambda c: np.stack((c.x, c.y), c.axis), values, values),
    "Reshape": Op(lambda c: _square(c)[::-1].flatten(), k=math.isqrt, views=VECTOR_VIEWS),
    "Transpose": Op(lambda c: _square(c).T.copy(), k=math.isqrt, views=VECTOR_VIEWS),
    "Slice": Op(lambda c: c.x[..., ::3].copy()),
    "Flip": Op(lambda c: c.x[..., ::-1].copy()),
    "BroadcastTo": Op(lambda c: np.broadcast_to(c.x, (2, *c.x.shape)).copy()),
    "ExpandDims": Op(lambda c: c.x[np.newaxis].copy()),
    "Squeeze": Op(lambda c: c.x.squeeze().copy()),
    # Creation, for which the operand gives only the dtype
    "Zeros": Op(lambda c: np.zeros(c.k, c.x.dtype), k=_whole, views=()),
    "Full": Op(lambda c: np.full(c.k, 1, c.x.dtype), k=_whole, views=()),
    "Arange": Op(lambda c: np.arange(c.k, dtype=c.x.dtype), k=_whole, rare=("uint32", "uint64"), views=()),
    "Linspace": Op(
        lambda c: np.linspace(1, 2, c.k, dtype=c.x.dtype), check=close, dtypes=FLOATS, rare=HALF, k=_whole, views=()
    ),
    # Graphs
    "Chain": Op(_chain, small, small, check=close, rare=NOT_BOOL),
    "ChainSum": Op(lambda c: _chain(c).sum(), small, small, check=close, rare=NOT_BOOL),
    "Nodes": Op(_steps, small, check=close, k=lambda _: 100, per_step=True),
    "LongChain": Op(_steps, small, check=sampled, k=lambda _: 1_000, per_step=True),
}
