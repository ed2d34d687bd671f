"""The workloads of every op but SearchSorted: their sizes, their rivals and their targets."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bench.ops.contestants import Contestant
from bench.ops.inputs import PATTERNS
from bench.ops.layouts import VIEWS
from bench.ops.op import FLOATS, RARE
from bench.ops.table import OPS
from bench.results import Row, Target

K, M = 1_000, 1_000_000

# A call of a sort on plain slices takes rows with at least this many elements in all.
SLICE_VALUES = 20_000
# The size of a sweep, to which nothing is tuned.
SWEEP_SIZE = 903_731


@dataclass(frozen=True)
class Workload(Row):
    """Some ops at several sizes, and those who run them."""

    ops: Sequence[str]
    sizes: Sequence[int]  # each n, which is the length of the last axis
    rivals: Sequence[Contestant]
    subject: Contestant = Contestant("Ordo")  # noqa: RUF009
    rows: Callable[[int], int] | None = None  # the length of a first axis, for each n
    axes: Sequence[int] = (1,)  # which the op works along, if there are two
    patterns: Sequence[str] = ("random",)
    dtypes: Sequence[str] = ()  # or else all of each op's, or in a sweep one of them
    layouts: Sequence[str] = ("contiguous",)
    screened: bool = False  # a smaller size decides which rivals run on a large input


NUMPY, TORCH = Contestant("NumPy", "numpy"), Contestant("PyTorch", "torch")
JAX, MLX = Contestant("JAX", "jax"), Contestant("MLX", "mlx")
UNSTABLE = Contestant("NumPy, unstable", "numpy", "Unstable")
PANDAS, GONUM = Contestant("pandas", "pandas"), Contestant("gonum", prefix="gonum.")
PEERS, EAGER = (NUMPY, TORCH, JAX, MLX), (NUMPY, TORCH)

_SORTS = (K, 10 * K, 100 * K, M, 10 * M, 50 * M)
_VECTORS = (K, 10 * K, 100 * K, M, 10 * M, 100 * M)
_LENGTHS = (2, 3, 5, 8, 13, 24, 50, 128, 300, 2 * K, 100 * K)
_REDUCTIONS = ("Sum", "Max", "ArgMax")
_ELEMENTWISE = ("Add", "Multiply", "Less", "Where", "Sqrt", "Exp", "AsFloat32", "AsInt32")
_RANKS = ("Partition", "ArgPartition", "TopK")
_CHAINS = ("Chain", "ChainSum")
_LEVEL = Target(worst=1, bandwidth=0.9)


def _matrices(workload: Workload, ops: Sequence[str] = ()) -> Workload:
    """Returns a workload's twin on 1000x10, 1000x1000 and 1000x100000, along each axis."""
    name, title = f"{workload.name}-2d", f"{workload.title}, 1,000 rows of n"
    shapes = replace(workload, sizes=(10, K, 100 * K), rows=lambda _: K, axes=(0, 1))
    return replace(shapes, name=name, title=title, ops=ops or workload.ops)


def _slices(name: str, title: str, *, portable: bool) -> Workload:
    return Workload(
        name,
        title,
        Target(worst=1),
        ["Sort"],
        _LENGTHS,
        [Contestant("slices.Sort", prefix="slices.")],
        Contestant("cpu.Sort", prefix="cpu.", portable=portable),
        rows=lambda n: math.ceil(SLICE_VALUES / n),
        patterns=PATTERNS,
    )


_ORDER = (
    Workload("sort", "Sort against NumPy", Target(mean=1.3, worst=0.9), ["Sort"], _SORTS, [NUMPY], patterns=PATTERNS),
    Workload("argsort", "ArgSort against NumPy's unstable default", Target(worst=2), ["ArgSort"], _SORTS, [UNSTABLE]),
    Workload(
        "argsort-stable", "ArgSort against stable peers", Target(worst=4), ["ArgSort"], _SORTS, PEERS, screened=True
    ),
    Workload(
        "argsort-patterns",
        "ArgSort of patterns, against both of NumPy's",
        Target(),
        ["ArgSort"],
        _SORTS,
        [UNSTABLE, NUMPY],
        patterns=PATTERNS[1:],
        screened=True,
    ),
    Workload(
        "partition", "Partition, ArgPartition and TopK", Target(worst=1.3), _RANKS, _SORTS, EAGER, patterns=PATTERNS
    ),
    Workload(
        "rows",
        "Sort and ArgSort of 100k rows of n",
        Target(worst=2),
        ["Sort", "ArgSort"],
        (8, 13, 32, 50, 100, 256),
        [*PEERS, UNSTABLE],
        rows=lambda _: 100 * K,
        screened=True,
    ),
    Workload(
        "sort-two-cores",
        "Sort and ArgSort, two cores against one",
        Target(worst=1.7),
        ["Sort", "ArgSort"],
        [10 * M],
        [Contestant("Ordo")],
        Contestant("Ordo, two cores", cores=2),
    ),
    _slices("slices", "`cpu.Sort` against `slices.Sort`", portable=False),
    _slices("slices-portable", "`cpu.Sort` on the portable tier, against `slices.Sort`", portable=True),
    Workload(
        "sort-memory", "Memory of sorts and selections", Target(memory=2), ["Sort", "ArgSort", *_RANKS], [10 * M], []
    ),
)

_REDUCE = Workload("reduce", "Sum, Max and ArgMax", _LEVEL, _REDUCTIONS, _VECTORS, EAGER)
_APPLY = Workload("elementwise", "One elementwise op", _LEVEL, _ELEMENTWISE, _VECTORS, EAGER)
_CUMSUM = Workload("cumsum", "CumSum against NumPy", Target(worst=2), ["CumSum"], _VECTORS, [NUMPY], dtypes=FLOATS)
_CUMSUM_TORCH = replace(
    _CUMSUM, name="cumsum-torch", title="CumSum against PyTorch", target=Target(worst=1), rivals=[TORCH]
)

_FOLDS = (
    _REDUCE,
    _matrices(_REDUCE),
    _APPLY,
    _matrices(_APPLY, ["AddAlong"]),
    Workload(
        "short", "One op on 1k elements, against NumPy", Target(worst=2), _REDUCTIONS + _ELEMENTWISE, [K], [NUMPY]
    ),
    _CUMSUM,
    _matrices(_CUMSUM),
    _CUMSUM_TORCH,
    _matrices(_CUMSUM_TORCH),
    Workload("filter", "Filter, half of the mask set", Target(worst=5), ["Filter"], _VECTORS, [NUMPY]),
    Workload("nonzero", "NonZero, half of the mask set", Target(worst=2), ["NonZero"], _VECTORS, [NUMPY]),
    Workload("chain", "Five ops, alone and into Sum, against NumPy", Target(worst=2), _CHAINS, [10 * M], [NUMPY]),
    Workload("chain-jax", "Five ops, alone and into Sum, against JAX", Target(worst=1), _CHAINS, [10 * M], [JAX]),
    Workload("nodes", "One node on one element, beside MLX", Target(ns=250), ["Nodes"], [1], [MLX]),
    # With its input and its output, that is four arrays.
    Workload("chain-memory", "Memory of 1,000 ops", Target(memory=1), ["LongChain"], [10 * M], [], dtypes=["float32"]),
)

_ENDS = (10 * K, 10 * M)
_LOOKUPS = ("Digitize", "Histogram", "Interp")
_SUMMARIES = ("EvenHistogram", "Bincount", "IsIn", "Unique", "UniqueAll", "Quantile", "Median")

_APPLIED = (
    Workload(
        "bins", "Digitize, Histogram and Interp, with 256 uneven edges", Target(worst=5), _LOOKUPS, _ENDS, [NUMPY]
    ),
    Workload("summaries", "Counts, sets and quantiles", Target(worst=2), _SUMMARIES, _ENDS, [NUMPY]),
    Workload("asof", "AsOf of n times to n, against pandas", Target(worst=2), ["AsOf", "AsOfNearest"], _ENDS, [PANDAS]),
    Workload(
        "gonum",
        "Histogram and Quantile against gonum's `stat`, with its sort",
        Target(worst=1),
        ["Histogram", "Quantile"],
        _ENDS,
        [GONUM],
        dtypes=["float64"],
    ),
)

_TARGETED = (*_ORDER, *_FOLDS, *_APPLIED)
_NAMED = {
    contestant.prefix + op
    for workload in _TARGETED
    for op in workload.ops
    for contestant in (workload.subject, *workload.rivals)
}

# The other lines of the table are only rivals, or repeat Add.
_SWEPT = [op for op in OPS if op not in ("UnstableArgSort", "gonum.Quantile", "Nodes", "LongChain")]
_SWEEP = Workload("", "", Target(worst=1), _SWEPT, [SWEEP_SIZE], [NUMPY], sweep=True)
_SWEEPS = (
    replace(_SWEEP, name="sweep-layouts", title="Every op on views", layouts=VIEWS),
    replace(_SWEEP, name="sweep-dtypes", title="Every op on the rarer dtypes", dtypes=RARE),
    replace(_SWEEP, name="sweep-sizes", title="Every op at each size", sizes=(1, 100, 10 * K, 10 * M)),
    replace(
        _SWEEP, name="sweep-portable", title="Every op on the portable tier", subject=Contestant("Ordo", portable=True)
    ),
)

WORKLOADS = (
    *_TARGETED,
    Workload(
        "other", "Every other op, against NumPy", Target(), [op for op in OPS if op not in _NAMED], (K, M), [NUMPY]
    ),
    *_SWEEPS,
)
