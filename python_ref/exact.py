"""Sums and products in rational arithmetic, rounded once.

A device rounds as it goes, so it gives these bits only where no step rounds or overflows.
Elsewhere it stays within the error of a pairwise fold. The sign of a zero sum is not specified,
nor is a complex product with a part that is not finite.
"""

import cmath
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from python_ref.cast import convert, round_to
from python_ref.dtypes import COMPLEXES, FLOATS, DType, Number, part_type


def total(xs: Sequence[Any], dtype: DType, divisor: int = 1) -> Number:
    """The sum of xs, as an element of dtype. A float or complex one is divided first."""
    if dtype in COMPLEXES:
        parts = [x.real for x in xs], [x.imag for x in xs]
        return complex(*(total(part, part_type(dtype), divisor) for part in parts))
    if dtype not in FLOATS:
        return convert(sum(xs), dtype)
    if divisor == 0:
        return math.nan
    if unbounded := [x for x in xs if not math.isfinite(x)]:
        return float(sum(unbounded))
    return round_to(sum(map(Fraction, xs), Fraction()) / divisor, dtype)


def product(xs: Sequence[Any], dtype: DType) -> Number:
    """The product of xs, as an element of dtype."""
    if dtype in COMPLEXES:
        return _complex_product(xs, part_type(dtype))
    if dtype not in FLOATS:
        return convert(math.prod(xs), dtype)
    # Beside a zero, an infinity or a NaN, only the signs of the other factors matter.
    outline = float(math.prod(math.copysign(1, x) if x and math.isfinite(x) else x for x in xs))
    return round_to(math.prod(map(Fraction, xs)), dtype) if abs(outline) == 1 else outline


def _complex_product(zs: Sequence[complex], part: DType) -> complex:
    if not all(map(cmath.isfinite, zs)):
        return math.prod(zs)
    real, imag = Fraction(1), Fraction(0)
    for z in zs:
        p, q = Fraction(z.real), Fraction(z.imag)
        real, imag = real * p - imag * q, real * q + imag * p
    return complex(round_to(real, part), round_to(imag, part))
