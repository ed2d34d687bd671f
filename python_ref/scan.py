"""Scans. Each entry of a result is the reduction of a prefix."""

from python_ref.dtypes import Array
from python_ref.fold import Fold, each_prefix
from python_ref.scalars import Operand


def cum_sum(
    a: Array, axis: int, *, exclusive: bool = False, reverse: bool = False, init: Operand | None = None
) -> Array:
    return _scan(Fold.ADD, a, axis, exclusive, reverse, init)


def cum_prod(
    a: Array, axis: int, *, exclusive: bool = False, reverse: bool = False, init: Operand | None = None
) -> Array:
    return _scan(Fold.MULTIPLY, a, axis, exclusive, reverse, init)


def cum_min(
    a: Array, axis: int, *, exclusive: bool = False, reverse: bool = False, init: Operand | None = None
) -> Array:
    return _scan(Fold.MINIMUM, a, axis, exclusive, reverse, init)


def cum_max(
    a: Array, axis: int, *, exclusive: bool = False, reverse: bool = False, init: Operand | None = None
) -> Array:
    return _scan(Fold.MAXIMUM, a, axis, exclusive, reverse, init)


def _scan(op: Fold, a: Array, axis: int, exclusive: bool, reverse: bool, init: Operand | None) -> Array:
    return each_prefix(op.along_rows, op.widened(a, init), axis, exclusive, reverse, init)
