"""Selection by rank. Each op gives a part of what a sort would, or a coarser order."""

import numpy as np

from python_ref import dtypes
from python_ref.broadcast import each
from python_ref.dtypes import Array, Number
from python_ref.errors import ShapeError
from python_ref.gather import take
from python_ref.order import arg_sort, key, sort
from python_ref.views import slice_axis

END = 2**63 - 1


def arg_partition(a: Array, k: int, axis: int, *, descending: bool = False) -> Array:
    """A stable sort by group: before the element of rank k, equal to it, and after it."""

    def group(x: Number, pivot: Number) -> int:
        p, q = key(x, descending), key(pivot, descending)
        return (p > q) - (p < q)

    ordered = sort(a, axis, descending=descending)
    if not -a.shape[axis] <= k < a.shape[axis]:
        raise ShapeError(f"a row of {a.shape[axis]} elements has no rank {k}")
    return arg_sort(each(group, dtypes.INT8, a, np.take(ordered, [k], axis)), axis)


def partition(a: Array, k: int, axis: int, *, descending: bool = False) -> Array:
    return np.take_along_axis(a, arg_partition(a, k, axis, descending=descending), axis)


def arg_partial_sort(a: Array, start: int, stop: int, axis: int, *, descending: bool = False) -> Array:
    positions = arg_sort(a, axis, descending=descending)
    n = a.shape[axis]
    if not 0 <= start <= (n if stop == END else stop) <= n:
        raise ShapeError(f"a row of {n} elements has no ranks [{start}, {stop})")
    return slice_axis(positions, axis, start, stop, 1)


def partial_sort(a: Array, start: int, stop: int, axis: int, *, descending: bool = False) -> Array:
    return np.take_along_axis(a, arg_partial_sort(a, start, stop, axis, descending=descending), axis)


def top_k(a: Array, k: int, axis: int) -> tuple[Array, Array]:
    positions = arg_partial_sort(a, 0, min(k, END - 1), axis, descending=True)
    return np.take_along_axis(a, positions, axis), positions


def nth(a: Array, ranks: Array, axis: int, *, descending: bool = False) -> Array:
    return take(sort(a, axis, descending=descending), ranks, axis)
