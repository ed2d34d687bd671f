"""Selection by a mask. With a size, a result has that many entries whatever the mask holds."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from python_ref.cast import from_numbers, numbers
from python_ref.dtypes import UINT32, Array
from python_ref.errors import ShapeError, numpy_shape_rules
from python_ref.gather import resized, take
from python_ref.scalars import Operand


def non_zero(mask: Array, *, size: int | None = None, fill: Operand = 0) -> Array:
    positions = [i for i, x in enumerate(numbers(mask)) if x != 0]
    return _sized(from_numbers(positions, UINT32), 0, size, fill)


def arg_where(mask: Array, *, size: int | None = None, fill: Operand = 0) -> Array:
    rows = [at for at, x in zip(np.ndindex(mask.shape), numbers(mask), strict=True) if x != 0]
    return _sized(np.array(rows, UINT32).reshape(len(rows), mask.ndim), 0, size, fill)


@numpy_shape_rules()
def filter_by(a: Array, mask: Array, *, axis: int | None = None, size: int | None = None, fill: Operand = 0) -> Array:
    if axis is None and mask.shape == a.shape:
        a, mask = a.ravel(), mask.ravel()
    axis = normalize_axis_index(axis or 0, a.ndim)
    if mask.shape != (a.shape[axis],):
        raise ShapeError(f"a mask of shape {mask.shape} does not fit {a.shape}")
    return _sized(take(a, non_zero(mask), axis), axis, size, fill)


def _sized(picked: Array, axis: int, size: int | None, fill: Operand) -> Array:
    return resized(picked, picked.shape[axis] if size is None else size, axis, fill)
