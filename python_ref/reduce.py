"""Reductions. With no axis they fold every axis."""

import numpy as np

from python_ref import dtypes, exact
from python_ref.cast import as_type
from python_ref.dtypes import Array, Kind, kind
from python_ref.fold import Axes, Fold, each_row, not_empty, rows_of, with_init
from python_ref.scalars import Operand


def sum_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None) -> Array:
    return _reduce(Fold.ADD, a, axis, keep_dims, init)


def prod_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None) -> Array:
    return _reduce(Fold.MULTIPLY, a, axis, keep_dims, init)


def min_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None) -> Array:
    return _reduce(Fold.MINIMUM, a, axis, keep_dims, init)


def max_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None) -> Array:
    return _reduce(Fold.MAXIMUM, a, axis, keep_dims, init)


def count(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None) -> Array:
    return _reduce(Fold.ADD, _truth(a), axis, keep_dims, init)


def any_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand = False) -> Array:
    return _reduce(Fold.MAXIMUM, _truth(a), axis, keep_dims, _truth(init))


def all_of(a: Array, *, axis: Axes = None, keep_dims: bool = False, init: Operand = True) -> Array:
    return _reduce(Fold.MINIMUM, _truth(a), axis, keep_dims, _truth(init))


def mean(a: Array, *, axis: Axes = None, keep_dims: bool = False) -> Array:
    dtype = a.dtype if kind(a.dtype) >= Kind.FLOAT else dtypes.FLOAT64
    return each_row(lambda xs: exact.total(xs, dtype, len(xs)), dtype, rows_of(a, axis, keep_dims))


def arg_min(a: Array, *, axis: Axes = None, keep_dims: bool = False) -> Array:
    return each_row(Fold.MINIMUM.position, dtypes.UINT32, not_empty(rows_of(a, axis, keep_dims)))


def arg_max(a: Array, *, axis: Axes = None, keep_dims: bool = False) -> Array:
    return each_row(Fold.MAXIMUM.position, dtypes.UINT32, not_empty(rows_of(a, axis, keep_dims)))


def min_with_index(a: Array, *, axis: Axes = None, keep_dims: bool = False) -> tuple[Array, Array]:
    return min_of(a, axis=axis, keep_dims=keep_dims), arg_min(a, axis=axis, keep_dims=keep_dims)


def max_with_index(a: Array, *, axis: Axes = None, keep_dims: bool = False) -> tuple[Array, Array]:
    return max_of(a, axis=axis, keep_dims=keep_dims), arg_max(a, axis=axis, keep_dims=keep_dims)


def _reduce(op: Fold, a: Array, axis: Axes, keep_dims: bool, init: Operand | None) -> Array:
    rows = with_init(rows_of(op.widened(a, init), axis, keep_dims), init)
    return op.along_rows(not_empty(rows) if op.chooses else rows)


def _truth(x: Operand) -> Array:
    return as_type(np.asarray(x), dtypes.BOOL)
