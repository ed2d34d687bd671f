"""Membership and distinct elements. Two elements are the same if their keys in the ordering are."""

import numpy as np

from python_ref.dtypes import BOOL, INT64, UINT32, Array
from python_ref.gather import resized
from python_ref.order import keys
from python_ref.scalars import Operand, compared


def is_in(x: Operand, members: Array) -> Array:
    x, known = compared(x, members), set(keys(members))
    return np.array([key in known for key in keys(x)], BOOL).reshape(x.shape)


def unique(a: Array, *, size: int | None = None, fill: Operand = 0) -> Array:
    return unique_all(a, size=size, fill=fill)[0]


def unique_all(a: Array, *, size: int | None = None, fill: Operand = 0) -> tuple[Array, Array, Array, Array]:
    """The values, their counts, their first positions, and the inverse."""
    elements = keys(a)
    distinct = sorted(set(elements))
    firsts = np.array([elements.index(key) for key in distinct], UINT32)
    counts = np.array([elements.count(key) for key in distinct], INT64)
    inverse = np.array([distinct.index(key) for key in elements], UINT32).reshape(a.shape)
    n = len(distinct) if size is None else size
    return resized(a.ravel()[firsts], n, 0, fill), resized(counts, n, 0, 0), resized(firsts, n, 0, 0), inverse
