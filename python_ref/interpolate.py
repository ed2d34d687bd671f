"""Piecewise linear interpolation, in rational arithmetic."""

import bisect
import math
from fractions import Fraction

import numpy as np

from python_ref.cast import round_to
from python_ref.dtypes import Array
from python_ref.errors import ArgumentError, ShapeError
from python_ref.gather import resized
from python_ref.scalars import Operand, compared
from python_ref.sequences import ascending, blend, float_type, reals, vector


def interp(x: Operand, xp: Array, fp: Array, *, fill: Operand | None = None) -> Array:
    x = compared(x, xp)
    points, knots, levels = reals(x), reals(vector(xp)), reals(vector(fp))
    if len(knots) != len(levels):
        raise ShapeError(f"{len(knots)} knots and {len(levels)} values")
    if ascending(xp).size == 0 or not all(map(math.isfinite, knots)):
        raise ArgumentError("the knots are not one or more finite numbers")
    dtype = float_type(x.dtype, xp.dtype, fp.dtype)
    left, right = (levels[0], levels[-1]) if fill is None else resized(np.empty(0, dtype), 2, 0, fill).tolist()

    def at(point: float) -> float | Fraction:
        if not knots[0] <= point <= knots[-1]:
            return left if point < knots[0] else right if point > knots[-1] else math.nan
        i = bisect.bisect_right(knots, point) - 1
        if point == knots[i]:
            return levels[i]
        start = Fraction(knots[i])
        return blend(levels[i], levels[i + 1], (Fraction(point) - start) / (Fraction(knots[i + 1]) - start))

    return np.array([round_to(at(point), dtype) for point in points], dtype).reshape(x.shape)
