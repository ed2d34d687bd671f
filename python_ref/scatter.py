"""Scatters. Each element is folded with its updates, which come after it in row-major order."""

from collections.abc import Callable

import numpy as np

from python_ref.cast import from_numbers, numbers
from python_ref.dtypes import Array, DType, Number
from python_ref.fold import Fold
from python_ref.gather import take
from python_ref.scalars import Operand, promoted
from python_ref.views import broadcast_to


def scatter(a: Array, indices: Array, updates: Operand, axis: int) -> Array:
    return _scatter(lambda xs, _: xs[-1], a, indices, updates, axis)


def scatter_add(a: Array, indices: Array, updates: Operand, axis: int) -> Array:
    return _scatter(Fold.ADD, a, indices, updates, axis)


def scatter_min(a: Array, indices: Array, updates: Operand, axis: int) -> Array:
    return _scatter(Fold.MINIMUM, a, indices, updates, axis)


def scatter_max(a: Array, indices: Array, updates: Operand, axis: int) -> Array:
    return _scatter(Fold.MAXIMUM, a, indices, updates, axis)


def _scatter(
    fold: Callable[[list[Number], DType], Number], a: Array, indices: Array, updates: Operand, axis: int
) -> Array:
    a, updates = promoted(a, updates)
    targets = take(np.arange(a.size).reshape(a.shape), indices, axis)
    runs = [[x] for x in numbers(a)]
    for target, x in zip(numbers(targets), numbers(broadcast_to(updates, *targets.shape)), strict=True):
        runs[target].append(x)
    return from_numbers((fold(xs, a.dtype) if len(xs) > 1 else xs[0] for xs in runs), a.dtype).reshape(a.shape)
