"""What the table says of an op, and the checks of its answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.data import Array
from bench.ops.inputs import Draw, Spec, values
from bench.ops.layouts import LAYOUTS, VIEWS

# The dtypes in an order in which neighbours differ in kind, since a sample takes neighbours.
NUMBERS = ("float32", "int64", "float64", "int32")
FLOATS = ("float32", "float64")
INTEGERS = ("int32", "int64")

# The other dtypes that NumPy has, and the subsets of them that ops take.
WHOLE = ("int8", "int16", "uint8", "uint16", "uint32", "uint64")
HALF = ("float16",)
BITS, ORDINARY = ("bool", *WHOLE), (*WHOLE, *HALF)
REAL, NOT_BOOL = ("bool", *ORDINARY), (*ORDINARY, "complex64", "complex128")
RARE = ("bool", *NOT_BOOL)

# The relative error that a float result may have, by the bytes of a real part. The peers' running sums need this much.
TOLERANCE = {2: 4e-3, 4: 1e-4, 8: 1e-10}
# Long results are compared in pieces of this many elements, to bound the temporaries.
PIECE = 1 << 18


@dataclass(frozen=True, slots=True)
class Call:
    """An op's arguments, in one library's arrays."""

    xp: Any  # the library's NumPy-like module
    axis: int
    k: int  # a rank or a count
    x: Any
    y: Any = None
    z: Any = None


# A form makes the call, and returns an array or a tuple of them.
type Form = Callable[[Call], Any]
# A check is given NumPy's form and arguments, and reports whether a contestant's results are right.
type Check = Callable[[Form, Call, Sequence[Array]], bool]


def results(returned: Any) -> list[Array]:
    """Returns what a form returned, as NumPy's arrays."""
    return [np.asarray(result) for result in (returned if isinstance(returned, tuple) else [returned])]


def exact(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Holds results to NumPy's."""
    return all(np.array_equal(*pair) for pair in zip(got, results(form(c)), strict=True))


def close(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Holds floats to within rounding of NumPy's result in float64, and integers to the same."""
    return _near_in_float64(form, c, got, "fc")


def rounded(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Is `close` for an op that makes floats of integers, where NumPy would choose their width otherwise."""
    return _near_in_float64(form, c, got, "biufc")


def _near_in_float64(form: Form, c: Call, got: Sequence[Array], kinds: str) -> bool:
    operands = (x for x in (c.x, c.y, c.z) if x is not None)
    wide = (
        x.astype(np.promote_types(x.dtype, np.float64), copy=False) if x.dtype.kind in kinds else x for x in operands
    )
    return all(_near(*pair) for pair in zip(got, results(form(Call(np, c.axis, c.k, *wide))), strict=True))


def _near(got: Array, want: Array) -> bool:
    if got.shape != want.shape or got.dtype.kind not in "fc":
        return np.array_equal(got, want)
    got, want, limits = got.ravel(), want.ravel(), np.finfo(got.dtype)

    def within(x: Array, y: Array) -> bool:
        return bool((abs(x - y) <= TOLERANCE[limits.bits // 8] * abs(y) + limits.smallest_subnormal).all())

    def near(x: Array, y: Array) -> bool:
        """Admits an overflow of a narrow type too."""
        return within(x, y) or within(x.clip(limits.min, limits.max), y.clip(limits.min, limits.max))

    return all(near(got[start : start + PIECE], want[start : start + PIECE]) for start in range(0, got.size, PIECE))


def sampled(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Checks a sample of the results of a slow elementwise op on a vector."""
    step = 1 + len(c.x) * c.k // (PIECE * 100)
    return got[0].shape == c.x.shape and close(form, Call(np, c.axis, c.k, c.x[::step]), [got[0][::step]])


def _picked(c: Call, positions: Array) -> Array | None:
    """Returns the elements at some positions along the axis, or None if any is out of range."""
    valid = positions.min() >= 0 and positions.max() < c.x.shape[c.axis]
    return np.take_along_axis(c.x, positions, c.axis) if valid else None


def stable(_: Form, c: Call, got: Sequence[Array]) -> bool:
    """Checks that the pairs of an element and its position ascend strictly, as only the stable result's do."""
    if got[0].shape != c.x.shape or (picked := _picked(c, got[0])) is None:
        return False
    x, i = np.moveaxis(picked, c.axis, -1), np.moveaxis(got[0], c.axis, -1)
    return bool(((x[..., :-1] < x[..., 1:]) | ((x[..., :-1] == x[..., 1:]) & (i[..., :-1] < i[..., 1:]))).all())


def any_ties(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Checks that the last result's positions pick the elements that NumPy's do, and any other result holds them."""
    picked, want = _picked(c, got[-1]), np.take_along_axis(c.x, results(form(c))[-1], c.axis)
    distinct = np.diff(np.sort(got[-1], c.axis), axis=c.axis).all()
    return picked is not None and bool(distinct) and all(np.array_equal(x, want) for x in (picked, *got[:-1]))


def partitioned(_: Form, c: Call, got: Sequence[Array]) -> bool:
    """Checks that no element is on the wrong side of the kth, and by a sum of their bits that none has changed."""
    if got[0].shape != c.x.shape:
        return False
    before, kth, after = np.split(got[0], [c.k, c.k + 1], c.axis)
    given, kept = (x.real.view(f"u{x.real.itemsize}").sum(c.axis) for x in (c.x, got[0]))
    return bool((before <= kth).all() and (kth <= after).all()) and np.array_equal(given, kept)


def partitioning(form: Form, c: Call, got: Sequence[Array]) -> bool:
    """Checks that positions pick a partition."""
    picked = _picked(c, got[0])
    return picked is not None and partitioned(form, c, [picked])


class Op:
    """A line of the table."""

    def __init__(
        self,
        form: Form,
        *inputs: Draw,
        check: Check = exact,
        dtypes: Sequence[str] = NUMBERS,
        rare: Sequence[str] = RARE,
        views: Sequence[str] = VIEWS,
        k: Callable[[int], int] = lambda _: 0,
        branches: bool = False,
        per_step: bool = False,
        **own: Form | None,
    ) -> None:
        """Describes an op.

        The form serves every peer, but for those named in `own`, which have another or none. There is an input for
        each operand, and by default one of `values`. k is a function of the length of the axis. If some contestant
        `branches` on the data, a short input is never used twice. `per_step` divides the times by k.
        Only the sweeps run the `rare` dtypes, and the `views` of the first operand.
        """
        self._form, self._own = form, own
        self._inputs, self._check, self._k = inputs or (values,), check, k
        self.dtypes, self.branches, self._per_step = dtypes, branches, per_step
        self.rare, self.views = rare, views

    def form(self, peer: str) -> Form | None:
        """Returns a peer's form, if it has one."""
        return self._own.get(peer, self._form)

    def draw(self, rng: np.random.Generator, spec: Spec) -> list[Array]:
        """Returns fresh operands."""
        first, *others = (draw(rng, spec) for draw in self._inputs)
        return [LAYOUTS[spec.layout].arrange(first), *others]

    def k(self, spec: Spec) -> int:
        """Returns the rank or the count that the op is called with."""
        return self._k(spec.length)

    def units(self, spec: Spec) -> int:
        """Returns what the time of a call is divided by."""
        return spec.size * (self.k(spec) if self._per_step else 1)

    def accepts(self, spec: Spec, operands: Sequence[Array], got: Sequence[Array]) -> bool:
        """Reports whether these are the results for the operands."""
        return self._check(self.form("numpy") or self._form, Call(np, spec.axis, self.k(spec), *operands), got)
