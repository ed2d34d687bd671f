"""The rules that reductions, scans and scatters share."""

import cmath
import math
from collections.abc import Callable, Sequence
from enum import Enum

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from python_ref import dtypes, exact
from python_ref.cast import as_type, convert, from_numbers, numbers
from python_ref.dtypes import Array, DType, Kind, Number, kind, limits
from python_ref.errors import ShapeError, numpy_shape_rules
from python_ref.order import key
from python_ref.scalars import Operand, promoted
from python_ref.views import broadcast_to

type Axes = tuple[int, ...] | None


class Fold(Enum):
    """A built-in operator, by the name that files give it."""

    ADD = "Add"
    MULTIPLY = "Multiply"
    MINIMUM = "Minimum"
    MAXIMUM = "Maximum"

    @property
    def chooses(self) -> bool:
        """Whether the result is one of the elements."""
        return self in (Fold.MINIMUM, Fold.MAXIMUM)

    def __call__(self, xs: Sequence[Number], dtype: DType) -> Number:
        """The element of dtype that xs fold to. With none, it is one that would change nothing."""
        if not self.chooses:
            return exact.total(xs, dtype) if self is Fold.ADD else exact.product(xs, dtype)
        if xs:
            return xs[self.position(xs)]
        if kind(dtype) <= Kind.INTEGER:
            return limits(dtype)[self is Fold.MINIMUM]
        end = math.inf if self is Fold.MINIMUM else -math.inf
        return convert(complex(end, end), dtype)

    def along_rows(self, rows: Array) -> Array:
        return each_row(lambda xs: self(xs, rows.dtype), rows.dtype, rows)

    def position(self, xs: Sequence[Number]) -> int:
        """Where the first NaN is, or else the first extreme."""
        nans = (i for i, x in enumerate(xs) if cmath.isnan(x))
        return next(nans, min(range(len(xs)), key=lambda i: key(xs[i], descending=self is Fold.MAXIMUM)))

    def widened(self, a: Array, init: Operand | None) -> Array:
        """The elements, promoted with an array init. For a sum or a product, integers then become 64 bits wide."""
        if isinstance(init, np.ndarray):
            a = promoted(a, init)[0]
        if self.chooses or kind(a.dtype) > Kind.INTEGER:
            return a
        return as_type(a, dtypes.UINT64 if a.dtype in dtypes.UNSIGNED else dtypes.INT64)


@numpy_shape_rules()
def rows_of(a: Array, axes: Axes, keep_dims: bool = False) -> Array:
    """An array of the shape of a reduction's result, with a last axis for the elements that each entry folds."""
    folded = range(a.ndim) if axes is None else sorted(normalize_axis_tuple(axes, a.ndim))
    kept = [axis for axis in range(a.ndim) if axis not in folded]
    shape = [n if axis in kept else 1 for axis, n in enumerate(a.shape) if keep_dims or axis in kept]
    return a.transpose([*kept, *folded]).reshape(*shape, math.prod(a.shape[axis] for axis in folded))


def with_init(rows: Array, init: Operand | None) -> Array:
    """The rows, each with its initial value before its first element."""
    if init is None:
        return rows
    rows, first = promoted(rows, init)
    return np.concatenate([broadcast_to(first, *rows.shape[:-1])[..., None], rows], -1)


def not_empty(rows: Array) -> Array:
    if rows.shape[-1] == 0:
        raise ShapeError("the reduced axes have no elements")
    return rows


def each_row(rule: Callable[[list[Number]], Number], dtype: DType, rows: Array) -> Array:
    """Apply rule to each row along the last axis, and convert each result to dtype."""
    shape = rows.shape[:-1]
    return from_numbers((rule(numbers(rows[at])) for at in np.ndindex(shape)), dtype).reshape(shape)


def each_prefix(
    fold: Callable[[Array], Array], a: Array, axis: int, exclusive: bool, reverse: bool, init: Operand | None
) -> Array:
    """A scan, from a function that folds rows along their last axis."""
    step = -1 if reverse else 1
    rows = with_init(rows_of(a, (axis,))[..., ::step], init)
    shortest = (init is not None) + (not exclusive)
    out = np.empty((*rows.shape[:-1], a.shape[axis]), rows.dtype)
    for i in range(a.shape[axis]):
        out[..., i] = fold(rows[..., : shortest + i])
    return np.moveaxis(out[..., ::step], -1, axis)
