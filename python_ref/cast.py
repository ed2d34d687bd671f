"""Conversion between element types."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from python_ref.dtypes import Array, DType, Kind, Number, kind, limits, part_type


def round_to(x: int | float | Fraction, dtype: DType) -> float:
    """Round x once to a float dtype, to nearest even."""
    if x == 0 or not -math.inf < x < math.inf:
        return float(x)
    info, size = np.finfo(dtype), abs(Fraction(x))
    spacing = Fraction(2) ** (max(_exponent(size), info.minexp) - info.nmant)
    magnitude = round(size / spacing) * spacing
    return math.copysign(math.inf if magnitude > float(info.max) else magnitude, -1 if x < 0 else 1)


def _exponent(x: Fraction) -> int:
    """The floor of the logarithm of x in base 2."""
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess if x >= Fraction(2) ** guess else guess - 1


def to_integer(x: int | float, dtype: DType) -> int:
    """An integer wraps. A float truncates and saturates, and NaN gives 0."""
    least, greatest = limits(dtype)
    if isinstance(x, int):
        return (x - least) % (greatest - least + 1) + least
    return 0 if math.isnan(x) else math.trunc(min(max(x, least), greatest))


def convert(x: Number, dtype: DType) -> Number:
    """The element of dtype that x becomes."""
    match kind(dtype):
        case Kind.BOOL:
            return x != 0
        case Kind.INTEGER:
            return to_integer(x.real, dtype)
        case Kind.FLOAT:
            return round_to(x.real, dtype)
        case Kind.COMPLEX:
            return complex(round_to(x.real, part_type(dtype)), round_to(x.imag, part_type(dtype)))


def numbers(a: Array) -> list[Any]:
    """The elements of a in row-major order, as Python numbers of the same value."""
    return list(a.ravel().tolist())


def from_numbers(xs: Iterable[Number], dtype: DType) -> Array:
    """A 1-D array of xs, each converted to dtype."""
    return np.array([convert(x, dtype) for x in xs], dtype)


def as_type(a: Array, dtype: DType) -> Array:
    return a if a.dtype == dtype else from_numbers(numbers(a), dtype).reshape(a.shape)
