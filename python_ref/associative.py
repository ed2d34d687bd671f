"""Folds with a user's operator. It is associative, so these go from left to right where Ordo builds a tree."""

from collections.abc import Callable

import numpy as np

from python_ref.dtypes import Array, require
from python_ref.errors import ArgumentError, ShapeError
from python_ref.fold import Axes, each_prefix, not_empty, rows_of, with_init
from python_ref.scalars import Operand

type Combiner = Callable[[Array, Array], Array]


def reduce_with(
    a: Array, f: Combiner, *, axis: Axes = None, keep_dims: bool = False, init: Operand | None = None
) -> Array:
    rows = not_empty(with_init(rows_of(a, axis, keep_dims), init))
    element = rows_of(a, axis).shape[:-1]
    return _fold(f, rows.reshape(*element, rows.shape[-1])).reshape(rows.shape[:-1])


def scan_with(
    a: Array, f: Combiner, axis: int, *, exclusive: bool = False, reverse: bool = False, init: Operand | None = None
) -> Array:
    if exclusive and init is None:
        raise ArgumentError("an exclusive scan needs an initial value")
    return each_prefix(lambda rows: _fold(f, rows), a, axis, exclusive, reverse, init)


def _fold(f: Combiner, rows: Array) -> Array:
    """Fold along the last axis. The first axis of f's operands runs over pairs, of which there is one."""
    result, *rest = np.moveaxis(rows, -1, 0)[:, None]
    for y in rest:
        result = f(result, y)
        require(result.dtype, (y.dtype,))
        if result.shape != y.shape:
            raise ShapeError(f"the operator turns {y.shape} into {result.shape}")
    return np.asarray(result[0])
