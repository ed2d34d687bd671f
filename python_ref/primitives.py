"""The built-in primitives by the names that files give them, each a function of its fields and inputs."""

import cmath
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from python_ref import arithmetic, compare, dtypes, gather, logic, masks, order, rank, reduce, scan, scatter, views
from python_ref.broadcast import each
from python_ref.cast import as_type, from_numbers, numbers
from python_ref.dtypes import Array, DType, Number
from python_ref.errors import ArgumentError, numpy_shape_rules
from python_ref.search import Side, search_sorted

type Fields = dict[str, Any]
type Ops = dict[str, Callable[..., Array]]

DTYPES: dict[str, DType] = {dtype.name: dtype for dtype in dtypes.ALL}

OPS: Ops = {
    "Negative": arithmetic.negative,
    "Abs": arithmetic.absolute,
    "Sqrt": arithmetic.sqrt,
    "Exp": arithmetic.exp,
    "Log": arithmetic.log,
    "Floor": arithmetic.floor,
    "Ceil": arithmetic.ceil,
    "BitwiseNot": logic.bitwise_not,
    "Add": arithmetic.add,
    "Subtract": arithmetic.subtract,
    "Multiply": arithmetic.multiply,
    "Divide": arithmetic.divide,
    "FloorDivide": arithmetic.floor_divide,
    "Remainder": arithmetic.remainder,
    "Minimum": compare.minimum,
    "Maximum": compare.maximum,
    "BitwiseAnd": logic.bitwise_and,
    "BitwiseOr": logic.bitwise_or,
    "BitwiseXor": logic.bitwise_xor,
    "LeftShift": logic.left_shift,
    "RightShift": logic.right_shift,
}

_REDUCTIONS: Ops = {
    "Add": reduce.sum_of,
    "Multiply": reduce.prod_of,
    "Minimum": reduce.min_of,
    "Maximum": reduce.max_of,
}
_SCANS: Ops = {"Add": scan.cum_sum, "Multiply": scan.cum_prod, "Minimum": scan.cum_min, "Maximum": scan.cum_max}
_SCATTERS: Ops = {"Add": scatter.scatter_add, "Minimum": scatter.scatter_min, "Maximum": scatter.scatter_max}
_EXTREMES = {"Minimum": reduce.min_with_index, "Maximum": reduce.max_with_index}

_MASK_BITS = 32

_LESS, _EQUAL, _GREATER, _UNORDERED = 1, 2, 4, 8


def _relation(x: Number, y: Number) -> int:
    if cmath.isnan(x) or cmath.isnan(y):
        return _UNORDERED
    p, q = order.key(x), order.key(y)
    return _LESS if p < q else _EQUAL if p == q else _GREATER


def _descending(fields: Fields) -> bool:
    return {"Ascending": False, "Descending": True}[fields["Order"]]


def _ramp(fields: Fields, first: Array, step: Array, last: Array) -> Array:
    n = fields["Len"]
    elements = [last.item() if i == n - 1 else first.item() + i * step.item() for i in range(n)]
    if first.dtype in dtypes.INTEGERS:
        wrapped = from_numbers([x % 2**64 for x in elements], dtypes.UINT64).view(first.dtype)
        return as_type(wrapped, DTYPES[fields["DType"]])
    return from_numbers(elements, DTYPES[fields["DType"]])


def _search(fields: Fields, sequence: Array, values: Array, sorter: Array | None = None) -> Array:
    return search_sorted(sequence, values, Side(fields["Side"].lower()), descending=_descending(fields), sorter=sorter)


def _partition(fields: Fields, a: Array) -> Array:
    op = rank.arg_partition if fields["Positions"] else rank.partition
    return op(a, fields["K"], fields["Axis"], descending=_descending(fields))


def _partial_sort(fields: Fields, a: Array) -> Array:
    op = rank.arg_partial_sort if fields["Positions"] else rank.partial_sort
    return op(a, fields["Start"], fields["Stop"], fields["Axis"], descending=_descending(fields))


def _over(fields: Fields) -> dict[str, Any]:
    """The options of a reduction."""
    over = fields["Over"]
    return {"axis": None if over["All"] else tuple(over["List"] or ()), "keep_dims": over["Keep"]}


def _scan(fields: Fields, a: Array, init: Array | None = None) -> Array:
    return _SCANS[fields["Op"]](a, fields["Axis"], exclusive=fields["Exclusive"], reverse=fields["Reverse"], init=init)


def _pack_mask(_: Fields, mask: Array) -> tuple[Array, Array, Array]:
    """The words, an empty array that has the mask's shape after its first axis, and the count."""
    words = [sum(bit << i for i, bit in enumerate(bits)) for bits in itertools.batched(numbers(mask), _MASK_BITS)]
    return from_numbers(words, dtypes.UINT32), np.empty((0, *mask.shape), dtypes.BOOL), reduce.count(mask)


def _unpacked(words: Array, outline: Array) -> Array:
    shape = outline.shape[1:]
    bits = [word >> i & 1 for word in numbers(words) for i in range(_MASK_BITS)]
    return from_numbers(bits[: math.prod(shape)], dtypes.BOOL).reshape(shape)


def _non_zero(fields: Fields, words: Array, outline: Array, fill: Array) -> Array:
    op = masks.arg_where if fields["Unravel"] else masks.non_zero
    return op(_unpacked(words, outline), size=fields["Size"], fill=fill)


def _filter(fields: Fields, a: Array, words: Array, outline: Array, fill: Array) -> Array:
    mask = _unpacked(words, outline)
    return masks.filter_by(a, mask, axis=fields["Axis"] if mask.ndim == 1 else None, size=fields["Size"], fill=fill)


@numpy_shape_rules()
def _length(fields: Fields, a: Array) -> Array:
    return np.array(a.shape[normalize_axis_index(fields["Axis"], a.ndim)], dtypes.INT64)


def _require(fields: Fields, a: Array, condition: Array) -> Array:
    if not condition:
        raise ArgumentError(fields["Problem"])
    return a


# A primitive with several outputs returns a tuple.
PRIMITIVES: dict[str, Callable[..., Array | tuple[Array, ...]]] = {
    "ArgSort": lambda f, a: order.arg_sort(a, f["Axis"], descending=_descending(f)),
    "AsType": lambda f, a: as_type(a, DTYPES[f["DType"]]),
    "BroadcastTo": lambda f, a: views.broadcast_to(a, *f["Shape"] or ()),
    "Compare": lambda f, a, b: each(lambda x, y: _relation(x, y) & f["Accept"] != 0, dtypes.BOOL, a, b),
    "Concatenate": lambda f, *arrays: gather.concatenate(arrays, f["Axis"]),
    "Elementwise": lambda f, *arrays: OPS[f["Op"]](*arrays),
    "ExpandDims": lambda f, a: views.expand_dims(a, f["Axis"]),
    "Extreme": lambda f, a: _EXTREMES[f["Op"]](a, **_over(f)),
    "Filter": _filter,
    "Flip": lambda f, a: views.flip(a, f["Axis"]),
    "IsSorted": lambda f, a: order.is_sorted(a, f["Axis"], descending=_descending(f)),
    "Length": _length,
    "Mean": lambda f, a: reduce.mean(a, **_over(f)),
    "NonZero": _non_zero,
    "Nth": lambda f, a, ranks: rank.nth(a, ranks, f["Axis"], descending=_descending(f)),
    "PackMask": _pack_mask,
    "PartialSort": _partial_sort,
    "Partition": _partition,
    "Ramp": _ramp,
    "Reduce": lambda f, a, init=None: _REDUCTIONS[f["Op"]](a, **_over(f), init=init),
    "Require": _require,
    "Reshape": lambda f, a: views.reshape(a, *f["Shape"] or ()),
    "Scan": _scan,
    "Scatter": lambda f, a, indices, updates: scatter.scatter(a, indices, updates, f["Axis"]),
    "ScatterFold": lambda f, *arrays: _SCATTERS[f["Op"]](*arrays, f["Axis"]),
    "SearchSorted": _search,
    "Slice": lambda f, a: views.slice_axis(a, f["Axis"], f["Start"], f["Stop"], f["Step"]),
    "Sort": lambda f, a: order.sort(a, f["Axis"], descending=_descending(f)),
    "Squeeze": lambda f, a: views.squeeze(a, *f["Axes"] or ()),
    "Take": lambda f, a, indices: gather.take(a, indices, f["Axis"]),
    "TakeAlongAxis": lambda f, a, indices: gather.take_along_axis(a, indices, f["Axis"]),
    "TakeBounded": lambda f, a, indices, fill=None: gather.take(a, indices, f["Axis"], clamp=not f["Fill"], fill=fill),
    "TopK": lambda f, a: rank.top_k(a, f["K"], f["Axis"]),
    "Transpose": lambda f, a: views.transpose(a, *f["Axes"] or ()),
    "Where": lambda _, condition, x, y: compare.where(condition, x, y),
}
