"""What the ops built on search ask of their arguments, and the arithmetic that they share."""

import math
from fractions import Fraction

from python_ref.cast import numbers
from python_ref.dtypes import FLOAT32, FLOAT64, HALVES, REALS, Array, DType, require
from python_ref.errors import ArgumentError, ShapeError
from python_ref.order import is_sorted


def vector(a: Array) -> Array:
    if a.ndim != 1:
        raise ShapeError(f"an array of shape {a.shape} is not a vector")
    return a


def reals(a: Array) -> list[int | float]:
    require(a.dtype, REALS)
    return numbers(a)


def ascending(a: Array) -> Array:
    if not is_sorted(vector(a), 0):
        raise ArgumentError("the elements do not ascend")
    return a


def float_type(*types: DType) -> DType:
    """The dtype in which fractions of elements of these types are computed."""
    return FLOAT32 if all(t in (*HALVES, FLOAT32) for t in types) else FLOAT64


def blend(x: float, y: float, t: Fraction) -> float | Fraction:
    """The point a fraction t in [0, 1) of the way from x to y. A device is within a few roundings of the larger."""
    if t == 0:
        return x
    if not (math.isfinite(x) and math.isfinite(y)):
        return x + y
    return Fraction(x) + (Fraction(y) - Fraction(x)) * t
