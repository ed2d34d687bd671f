"""The bin of each element, and the totals of bins."""

import bisect
import math
from collections.abc import Sequence

import numpy as np

from python_ref.cast import from_numbers, numbers
from python_ref.create import linspace
from python_ref.dtypes import BOOL, INT64, INTEGERS, UINT32, Array, require
from python_ref.errors import ArgumentError
from python_ref.order import is_sorted, keys
from python_ref.reduce import sum_of
from python_ref.scalars import Operand
from python_ref.search import Side, search_sorted
from python_ref.sequences import ascending, float_type, reals, vector
from python_ref.views import broadcast_to


def digitize(x: Operand, edges: Array, side: Side) -> Array:
    if is_sorted(vector(edges), 0):
        return search_sorted(edges, x, side)
    return np.asarray(len(edges) - search_sorted(ascending(edges[::-1]), x, side), UINT32)


def histogram(x: Array, edges: Array, *, weights: Array | None = None) -> Array:
    bounds = keys(ascending(edges))
    if len(bounds) < 2 or any(e != e for e in numbers(edges)):
        raise ArgumentError("the edges are not two or more numbers")
    bins = [bisect.bisect_right(bounds, key) - 1 - (key == bounds[-1]) for key in keys(x)]
    return _totals(bins, len(bounds) - 1, x, weights)


def even_histogram(
    x: Array, bins: int, *, span: tuple[float, float] | None = None, weights: Array | None = None
) -> tuple[Array, Array]:
    """Without a span, a device's inner edges are within a few roundings of these."""
    xs, dtype = reals(x), float_type(x.dtype)
    if span is None and not all(map(math.isfinite, xs)):
        raise ArgumentError("x is not finite")
    lo, hi = span or (_outward(min(xs, default=0), -1), _outward(max(xs, default=1), 1))
    if bins < 1 or lo > hi:
        raise ArgumentError(f"{bins} bins from {lo} to {hi}")
    margin = 0.5 if lo == hi else 0
    edges = linspace(lo - margin, hi + margin, bins + 1, dtype)
    return histogram(x, edges, weights=weights), edges


def bincount(x: Array, *, size: int | None = None, weights: Array | None = None) -> Array:
    require(x.dtype, (BOOL, *INTEGERS))
    bins = numbers(x)
    if min(bins, default=0) < 0 or (size or 0) < 0:
        raise ArgumentError("an element or the size is negative")
    return _totals(bins, max(bins, default=-1) + 1 if size is None else size, x, weights)


def _outward(end: float, sign: int) -> float:
    """A float at or beyond an end."""
    near = float(end)
    inward = near > end if sign < 0 else near < end
    return near + sign * math.ldexp(abs(near), -52) if inward else near


def _totals(bins: Sequence[int], count: int, x: Array, weights: Array | None) -> Array:
    each = broadcast_to(np.ones((), INT64) if weights is None else weights, *x.shape).ravel()
    sums = (sum_of(each[[i for i, b in enumerate(bins) if b == wanted]]).item() for wanted in range(count))
    return from_numbers(sums, sum_of(each).dtype)
