"""Ops that make an array from numbers."""

import math

from python_ref import dtypes
from python_ref.cast import from_numbers, round_to
from python_ref.dtypes import Array, DType, require
from python_ref.errors import ArgumentError, ShapeError
from python_ref.scalars import Scalar, fits, fitted
from python_ref.views import broadcast_to


def zeros(dtype: DType, *shape: int) -> Array:
    return full(0, dtype, *shape)


def full(value: Scalar, dtype: DType, *shape: int) -> Array:
    return broadcast_to(fitted(value, dtype), *shape)


def arange(start: float, stop: float, step: float, dtype: DType) -> Array:
    require(dtype, (*dtypes.INTEGERS, *dtypes.FLOATS))
    bounds = start, stop, step
    if step == 0 or not all(map(math.isfinite, bounds)):
        raise ArgumentError(f"no range runs from {start} to {stop} by {step}")
    if dtype in dtypes.INTEGERS and any(x != int(x) for x in bounds):
        raise ArgumentError(f"{dtype} needs whole numbers, not {bounds}")

    elements: list[float]
    if dtype in dtypes.INTEGERS or all(isinstance(x, int) for x in bounds):
        elements = list(range(int(start), int(stop), int(step)))
    else:
        start, stop, step = map(float, bounds)
        elements = [start + i * step for i in range(math.ceil((stop - start) / step))]
    if not all(fits(x, dtype) for x in elements):
        raise ArgumentError(f"the range from {start} to {stop} does not fit {dtype}")
    return from_numbers(elements, dtype)


def linspace(start: float, stop: float, n: int, dtype: DType) -> Array:
    require(dtype, dtypes.FLOATS)
    if n < 0:
        raise ShapeError(f"a length of {n}")
    if not all(math.isfinite(round_to(x, dtype)) for x in (start, stop)):
        raise ArgumentError(f"the range from {start} to {stop} is not finite in {dtype}")
    if n <= 1:
        return from_numbers([start] * n, dtype)
    step = (stop - start) / (n - 1)
    if start != stop and abs(step) < 2.0**-1022 and dtype == dtypes.FLOAT64:  # where a rounded step could pass stop
        return linspace(start * 2.0**200, stop * 2.0**200, n, dtype) / 2.0**200
    return from_numbers([*(start + i * step for i in range(n - 1)), stop], dtype)
