"""The as-of match."""

import bisect
import math
from enum import Enum
from fractions import Fraction

import numpy as np

from python_ref.cast import round_to
from python_ref.dtypes import BOOL, FLOATS, UINT32, Array
from python_ref.errors import ArgumentError, ShapeError
from python_ref.scalars import Operand, compared
from python_ref.sequences import ascending, float_type, reals


class Direction(Enum):
    """Which element a value is matched to."""

    PREVIOUS = "previous"
    NEXT = "next"
    NEAREST = "nearest"


def as_of(
    sequence: Array, values: Operand, direction: Direction, *, tolerance: Operand = math.inf
) -> tuple[Array, Array]:
    """The position of a value that is not found is some position in range. This gives the one that Ordo does."""
    values = compared(values, sequence)
    elements = [x for x in reals(ascending(sequence)) if not math.isnan(x)]
    rounded, dtype = sequence.dtype in FLOATS or values.dtype in FLOATS, float_type(sequence.dtype, values.dtype)
    limit = compared(tolerance, np.empty(0, dtype)) if rounded else np.asarray(tolerance)
    if limit.ndim != 0:
        raise ShapeError(f"a tolerance of shape {limit.shape}")
    if not reals(limit)[0] >= 0:
        raise ArgumentError(f"a tolerance of {limit}")

    def distance(i: int, v: float) -> float:
        x = elements[i]
        if x == v or not rounded or math.isinf(x) or math.isinf(v):
            return 0 if x == v else abs(x - v)
        return round_to(abs(Fraction(x) - Fraction(v)), dtype)

    def match(v: float) -> tuple[int, bool]:
        last = max(len(elements) - 1, 0)
        if math.isnan(v):
            return last, False
        previous, following = bisect.bisect_right(elements, v) - 1, bisect.bisect_left(elements, v)
        choices = {Direction.PREVIOUS: [previous], Direction.NEXT: [following]}.get(direction, [previous, following])
        if present := [i for i in choices if 0 <= i < len(elements)]:
            best = min(present, key=lambda i: (distance(i, v), math.isinf(elements[i]) and math.isfinite(v)))
            return best, distance(best, v) <= limit.item()
        return last if direction is Direction.NEXT else 0, False

    matches = [match(v) for v in reals(values)]
    indices, found = np.array([i for i, _ in matches], UINT32), np.array([ok for _, ok in matches], BOOL)
    return indices.reshape(values.shape), found.reshape(values.shape)
