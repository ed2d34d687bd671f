"""Quantiles. The position q*(n-1) is rounded to float64, as in NumPy, and the rest is exact."""

import math
from collections.abc import Callable
from enum import Enum
from fractions import Fraction

import numpy as np

from python_ref.cast import round_to
from python_ref.dtypes import FLOAT64, FLOATS, REALS, Array, require
from python_ref.errors import ArgumentError, numpy_shape_rules
from python_ref.scalars import Operand
from python_ref.sequences import blend, reals


class Method(Enum):
    """What a quantile is at a position between two ranks."""

    LINEAR = "linear"
    MIDPOINT = "midpoint"
    LOWER = "lower"
    HIGHER = "higher"
    NEAREST = "nearest"


_RANKS: dict[Method, Callable[[float], int]] = {
    Method.LOWER: math.floor,
    Method.HIGHER: math.ceil,
    Method.NEAREST: round,
}


def quantile(a: Array, q: Operand, axis: int, *, method: Method = Method.LINEAR, keep_dims: bool = False) -> Array:
    require(a.dtype, REALS)
    with numpy_shape_rules():
        rows = np.moveaxis(a, axis, -1)
    q, n = np.asarray(q), rows.shape[-1]
    if not all(0 <= share <= 1 for share in reals(q)) or n == 0:
        raise ArgumentError(f"quantiles {q} of {n} elements")
    dtype = a.dtype if method in _RANKS or a.dtype in FLOATS else FLOAT64

    def of_row(row: list[float], position: float) -> float:
        if any(map(math.isnan, row)):
            return math.nan
        if method in _RANKS:
            return sorted(row)[_RANKS[method](position)]
        t = Fraction(position % 1) if method is Method.LINEAR else Fraction(position % 1 > 0, 2)
        return round_to(blend(sorted(row)[math.floor(position)], sorted(row)[math.ceil(position)], t), dtype)

    results = [of_row(reals(row), float(share) * (n - 1)) for share in reals(q) for row in rows.reshape(-1, n)]
    out = np.array(results, dtype).reshape(q.shape + rows.shape[:-1])
    return np.expand_dims(out, q.ndim + axis % a.ndim) if keep_dims else out


def median(a: Array, axis: int, *, method: Method = Method.MIDPOINT, keep_dims: bool = False) -> Array:
    return quantile(a, 0.5, axis, method=method, keep_dims=keep_dims)
