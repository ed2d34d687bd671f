"""The one total order, and the sorts that follow it."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from python_ref import dtypes
from python_ref.cast import numbers
from python_ref.dtypes import Array, Number
from python_ref.errors import ArgumentError, ShapeError, numpy_shape_rules

type Key = tuple[bool, bool, int | float, int | float]


def key(x: Number, descending: bool = False) -> Key:
    """A tuple that orders as x does. Python compares an int with a float exactly."""
    if descending:
        x = -x
    real_nan, imag_nan = math.isnan(x.real), math.isnan(x.imag)
    return real_nan, imag_nan, 0 if real_nan else x.real, 0 if imag_nan else x.imag


def keys(a: Array, descending: bool = False) -> list[Key]:
    return [key(x, descending) for x in numbers(a)]


def arg_sort(a: Array, axis: int, *, descending: bool = False) -> Array:
    return lex_sort([a], axis, descending=descending)


def lex_sort(arrays: Sequence[Array], axis: int, *, descending: bool = False) -> Array:
    """The last array decides, the one before it breaks its ties, and so on."""
    if not arrays:
        raise ArgumentError("no keys")
    if len({a.shape for a in arrays}) > 1:
        raise ShapeError("the keys' shapes differ")
    columns = [_axis_last(a, axis) for a in reversed(arrays)]
    out = np.empty(columns[0].shape, dtypes.UINT32)
    for at in np.ndindex(out.shape[:-1]):
        row = list(zip(*(keys(column[at], descending) for column in columns), strict=True))
        out[at] = sorted(range(len(row)), key=row.__getitem__)
    return np.moveaxis(out, -1, axis)


def sort(a: Array, axis: int, *, descending: bool = False) -> Array:
    return np.take_along_axis(a, arg_sort(a, axis, descending=descending), axis)


def is_sorted(a: Array, axis: int, *, descending: bool = False) -> Array:
    rows = _axis_last(a, axis)
    out = np.empty(rows.shape[:-1], dtypes.BOOL)
    for at in np.ndindex(out.shape):
        out[at] = all(x <= y for x, y in itertools.pairwise(keys(rows[at], descending)))
    return out


def _axis_last(a: Array, axis: int) -> Array:
    with numpy_shape_rules():
        return np.moveaxis(a, axis, -1)
