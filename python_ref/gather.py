"""Ops that copy elements into a new arrangement."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from python_ref.broadcast import each
from python_ref.cast import numbers
from python_ref.dtypes import INT64, INTEGERS, Array, require
from python_ref.errors import ArgumentError, OutOfRangeError, ShapeError, numpy_shape_rules
from python_ref.scalars import Operand, fitted, promoted


def check_indices(indices: Array, valid: range) -> Array:
    """The indices in NumPy's index type. Each must be valid, whether or not it is ever used."""
    require(indices.dtype, INTEGERS)
    for i in numbers(indices):
        if i not in valid:
            raise OutOfRangeError(f"{i} is outside [{valid.start}, {valid.stop})")
    return indices.astype(np.intp)


@numpy_shape_rules()
def take(a: Array, indices: Array, axis: int, *, clamp: bool = False, fill: Operand | None = None) -> Array:
    n = a.shape[normalize_axis_index(axis, a.ndim)]
    require(indices.dtype, INTEGERS)
    if clamp and fill is not None:
        raise ArgumentError("clamp and fill exclude each other")
    if clamp and n == 0 and indices.size > 0:
        raise ShapeError("there is no element to clamp to")

    if clamp:
        indices = each(lambda i: min(max(i, 0), n - 1), INT64, indices)
    elif fill is not None:
        a, indices = resized(a, n + 1, axis, fill), each(lambda i: i if 0 <= i < n else n, INT64, indices)
    else:
        indices = check_indices(indices, range(-n, n))
    return np.asarray(np.take(a, indices, axis))


def resized(a: Array, size: int, axis: int, fill: Operand) -> Array:
    """The first size entries of a along an axis, and fill for any that it lacks."""
    if size < 0:
        raise ArgumentError(f"a size of {size}")
    value = fill if isinstance(fill, np.ndarray) else fitted(fill, a.dtype)
    require(value.dtype, (a.dtype,))
    if value.ndim != 0:
        raise ShapeError(f"a fill value of shape {value.shape}")
    entries = np.moveaxis(a, axis, 0)
    padding = np.broadcast_to(value, (size, *entries.shape[1:]))
    return np.moveaxis(np.concatenate([entries, padding])[:size], 0, axis)


@numpy_shape_rules()
def take_along_axis(a: Array, indices: Array, axis: int) -> Array:
    n = a.shape[normalize_axis_index(axis, a.ndim)]
    return np.take_along_axis(a, check_indices(indices, range(-n, n)), axis)


@numpy_shape_rules()
def concatenate(arrays: Sequence[Array], axis: int) -> Array:
    return np.concatenate(_joined(arrays), axis)


@numpy_shape_rules()
def stack(arrays: Sequence[Array], axis: int) -> Array:
    return np.stack(_joined(arrays), axis)


def _joined(arrays: Sequence[Array]) -> list[Array]:
    if not arrays:
        raise ArgumentError("no arrays to join")
    return promoted(*arrays)
