"""The kinds of operand that the table names."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from bench.data import DTYPES, Array, Dataset

PATTERNS = ("random", "sorted", "reversed", "nearly-sorted", "few-valued")

# Few-valued data has this many distinct values.
FEW_VALUES = 16
# In nearly sorted data, this share of the elements are random.
STRAY_SHARE = 0.01
# Small integers are below this.
SMALL_LIMIT = 1_000
# Slight integers are below this, and so can shift any type.
SLIGHT_LIMIT = 8
# Half floats lie within this of zero, so that their differences are finite.
HALF_LIMIT = 30_000
# The length of a vector of edges or knots, or of a set.
TABLE_SIZE = 256


@dataclass(frozen=True)
class Spec:
    """A cell's first operand, and the axis that the op works along."""

    shape: tuple[int, ...]
    axis: int
    dtype: str
    pattern: str
    layout: str = "contiguous"

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def length(self) -> int:
        """The length of the axis."""
        return self.shape[self.axis]


type Draw = Callable[[Generator, Spec], Array]


def _uniform(rng: Generator, count: int, dtype: str) -> Array:
    if dtype in DTYPES:
        dataset = Dataset(count, dtype, "uniform")
        return dataset.convert(dataset.draw(rng, count))
    match np.dtype(dtype).kind:
        case "b":
            return rng.integers(0, 2, count, np.bool)
        case "f":
            return rng.uniform(-HALF_LIMIT, HALF_LIMIT, count).astype(dtype)
        case "c":
            return _uniform(rng, 2 * count, np.finfo(dtype).dtype.name).view(dtype)
    return np.frombuffer(bytearray(rng.bytes(count * np.dtype(dtype).itemsize)), dtype)


def values(rng: Generator, spec: Spec) -> Array:
    """Numbers of either sign from a wide range, in the cell's pattern along its axis."""

    def uniform(count: int) -> Array:
        return _uniform(rng, count, spec.dtype)

    if spec.pattern == "few-valued":
        return np.asarray(uniform(FEW_VALUES)[rng.integers(0, FEW_VALUES, spec.shape, np.uint8)])
    x = uniform(spec.size).reshape(spec.shape)
    if spec.pattern != "random":
        x.sort(spec.axis)
    if spec.pattern == "nearly-sorted":
        strays = math.ceil(spec.size * STRAY_SHARE)
        x.put(rng.integers(0, spec.size, strays), uniform(strays))
    return np.flip(x, spec.axis).copy() if spec.pattern == "reversed" else x


def patterned(pattern: str) -> Draw:
    """Values in one pattern, whatever the cell's is."""
    return lambda rng, spec: values(rng, replace(spec, pattern=pattern))


def across(rng: Generator, spec: Spec) -> Array:
    """Values that broadcast along the axis."""
    return values(rng, replace(spec, shape=(*spec.shape[: spec.axis], 1, *spec.shape[spec.axis + 1 :])))


def small(rng: Generator, spec: Spec) -> Array:
    """Small integers, or floats below 1. None is negative, so sums do not cancel and can be checked closely."""
    dtype = np.dtype(spec.dtype)
    match dtype.kind:
        case "b":
            return mask(rng, spec)
        case "f":
            return rng.random(spec.shape, np.promote_types(dtype, np.float32)).astype(dtype, copy=False)
        case "c":
            return rng.random((*spec.shape, 2), np.finfo(dtype).dtype).view(dtype)[..., 0]
    return rng.integers(0, min(SMALL_LIMIT, np.iinfo(dtype).max), spec.shape, dtype)


def slight(rng: Generator, spec: Spec) -> Array:
    """Small numbers whose exponentials are finite. No integer is zero."""
    dtype = np.dtype(spec.dtype)
    return rng.integers(1, SLIGHT_LIMIT, spec.shape, dtype) if dtype.kind in "iu" else small(rng, spec)


def divisors(rng: Generator, spec: Spec) -> Array:
    """Small numbers, none of which is near zero."""
    return slight(rng, spec) + np.ones((), spec.dtype)


def binnable(rng: Generator, spec: Spec) -> Array:
    """Values whose range NumPy can split. It widens an empty one by only 1, so equal values must be small."""
    return (small if spec.size == 1 else values)(rng, spec)


def line(draw: Draw, length: int = 0) -> Draw:
    """A vector whatever the cell's shape is, by default as long as its axis."""
    return lambda rng, spec: draw(rng, replace(spec, shape=(length or spec.length,), axis=0))


def knots(rng: Generator, spec: Spec) -> Array:
    """A short vector of values that ascend, at uneven steps."""
    return values(rng, replace(spec, shape=(TABLE_SIZE,), axis=0, pattern="sorted"))


def edges(rng: Generator, spec: Spec) -> Array:
    """Knots whose ends enclose every value, as gonum requires."""
    x = knots(rng, spec)
    limits = np.finfo(x.dtype) if x.dtype.kind == "f" else np.iinfo(x.dtype)
    x[[0, -1]] = limits.min, limits.max
    return x


def levels(rng: Generator, spec: Spec) -> Array:
    """A small number for each knot. None is near zero, so results can be checked closely."""
    return members(rng, spec) + 1


def members(rng: Generator, spec: Spec) -> Array:
    """A short vector of small numbers, in no order."""
    return small(rng, replace(spec, shape=(TABLE_SIZE,)))


def mask(rng: Generator, spec: Spec) -> Array:
    """Bools, of which a random half are set."""
    return rng.integers(0, 2, spec.shape, np.bool)


def flags(rng: Generator, spec: Spec) -> Array:
    """A mask in the cell's dtype."""
    return mask(rng, spec).astype(spec.dtype, copy=False)


def signs(rng: Generator, spec: Spec) -> Array:
    """Ones of either sign, whose products neither overflow nor vanish."""
    return np.where(mask(rng, spec), 1, -1).astype(spec.dtype)


def full(value: bool) -> Draw:
    """One bool throughout, which gives a search for the other no early end."""
    return lambda _, spec: np.full(spec.shape, value, spec.dtype)


def indices(rng: Generator, spec: Spec) -> Array:
    """Random positions along the axis."""
    return rng.integers(0, spec.length, spec.shape)


def stray_indices(rng: Generator, spec: Spec) -> Array:
    """Random positions, of which a fifth lie beyond an end of the axis."""
    margin = spec.length // 8
    return rng.integers(-margin, spec.length + margin, spec.shape)
