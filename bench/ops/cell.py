"""Measures one case, and gives each of its workloads a cell."""

import contextlib
import math
import time
import timeit
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.measure import Effort, Timer, Timing, WrongAnswerError, interleave
from bench.ops.contestants import Contestant, Go, Library, Operands
from bench.ops.layouts import VIEWS
from bench.ops.plan import LARGE, Case
from bench.ops.table import OPS
from bench.ops.workloads import Workload
from bench.process import WorkerError
from bench.results import Cell

# A repeat makes enough calls to last this long for the fastest contestant.
REPEAT_SECONDS = 1e-3
# A warm-up lasts this long at the least, which lets Go's heap complete a few collections.
WARM_SECONDS = 8e-3
# A peer whose first call lasts this long needs no other warm-up before its repeats.
SLOW_SECONDS = 0.05
# Page faults are a small part of a call that lasts this long, so a peer's first may be its only one.
LONG_SECONDS = 1.0
# Up to this many elements, a branch predictor could learn an input, and so each call has a fresh one. It also bounds
# the elements of a repeat, to keep them in the cache.
LEARNABLE = 200_000
# Up to this many elements the peers' answers are checked too, which shows that they do the same work. On longer
# inputs some of their sums drift.
PEER_CHECK = 10_000
# From SCREEN_FROM elements up, a screened workload first times its rivals on about SCREEN_SIZE, and leaves out those
# that take SCREEN_FACTOR times as long as the fastest.
SCREEN_FROM, SCREEN_SIZE, SCREEN_FACTOR = 1_000_000, 200_000, 1.5


@dataclass(frozen=True, kw_only=True)
class OpCell(Cell):
    """The outcome of one case in one workload. Its distribution is the pattern."""

    op: str
    shape: tuple[int, ...]
    axis: int
    layout: str

    @property
    def label(self) -> str:
        """Implements Cell.label."""
        shape = "x".join(f"{n:,}" for n in self.shape)
        kind = self.layout if self.layout in VIEWS else self.distribution
        return f"{self.op} {shape}{self._along} {self.dtype} {kind}"

    @property
    def series(self) -> str:
        """Implements Cell.series."""
        return f"{self.op}{self._along} {self.dtype}"

    @property
    def _along(self) -> str:
        return f" axis {self.axis}" if len(self.shape) > 1 else ""


def run(
    plan: Mapping[Case, Sequence[Workload]], effort: Callable[[Workload], Effort], failures: list[str]
) -> Iterator[Cell]:
    """Measures each case in turn. One with a wrong answer or an error is added to the failures, and has no cells."""
    for case, workloads in plan.items():
        try:
            # Each case starts from one seed, so its inputs do not depend on the filters.
            with np.errstate(all="ignore"):  # narrow types overflow
                cells = _cells(case, workloads, effort(workloads[0]), np.random.default_rng(0))
            yield from cells
        except (
            WrongAnswerError,
            WorkerError,
            TypeError,
            ValueError,
            IndexError,
        ) as error:  # the last are NumPy's refusals
            failures.append(f"{workloads[0].name} {_blank(case, workloads[0]).label}: {error}")


def _blank(case: Case, workload: Workload) -> OpCell:
    spec = case.spec
    where = (workload.name, spec.shape[-1], spec.dtype, spec.pattern, "")
    return OpCell(*where, case.subject.name, {}, op=case.op, shape=spec.shape, axis=spec.axis, layout=spec.layout)


def _cells(case: Case, workloads: Sequence[Workload], effort: Effort, rng: np.random.Generator) -> list[Cell]:
    fields = [_rivals(case, workload, rng) for workload in workloads]
    names = [[rival.name for rival in field] for field in fields]
    with contextlib.ExitStack() as stack:
        contest = _Contest(case, [case.subject, *(rival for field in fields for rival in field)], rng, stack)
        memory, output_bytes = contest.check(peers=case.spec.size <= PEER_CHECK and not workloads[0].sweep)
        timings = contest.time(effort, names)

    own, cells = case.subject.name, list[Cell]()
    for workload, rivals in zip(workloads, names, strict=True):
        cell = replace(_blank(case, workload), timings={name: timings[name] for name in (own, *rivals)})
        if workload.target.memory:
            cell = replace(cell, memory=memory)
        if workload.target.bandwidth and case.spec.size >= LARGE:
            seconds = timings[own].ns * contest.units / 1e9
            cell = replace(cell, bandwidth=_transfer_seconds(contest.operands, output_bytes) / seconds)
        cells.append(cell)
    return cells


def _rivals(case: Case, workload: Workload, rng: np.random.Generator) -> list[Contestant]:
    rivals, spec = [rival for rival in workload.rivals if rival.can_run(case.op)], case.spec
    if not workload.screened or spec.size < SCREEN_FROM:
        return rivals
    shape = (max(1, spec.shape[0] * SCREEN_SIZE // spec.size), *spec.shape[1:])
    with contextlib.ExitStack() as stack:
        libraries = _Contest(replace(case, spec=replace(spec, shape=shape)), rivals, rng, stack).libraries
        seconds = {rival: min(libraries[rival].time(1) for _ in range(2)) for rival in rivals}
    return [rival for rival in rivals if seconds[rival] <= SCREEN_FACTOR * min(seconds.values())]


class _Contest:
    """Some contestants, each with the same operands loaded."""

    def __init__(
        self, case: Case, contestants: Sequence[Contestant], rng: np.random.Generator, stack: contextlib.ExitStack
    ) -> None:
        self._case, self._op, self._rng = case, OPS[case.op], rng
        self._first_seconds: dict[Contestant, float] = {}
        self.operands, self.units = self._op.draw(rng, case.spec), self._op.units(case.spec)
        self.libraries: dict[Contestant, Library] = {}
        for contestant in dict.fromkeys(contestants):
            library = contestant.open(case.op, case.spec, self._op.k(case.spec))
            stack.callback(library.close)
            library.load([self.operands])
            self.libraries[contestant] = library

    def check(self, *, peers: bool) -> tuple[float, int]:
        """Makes each contestant's first call. Returns the subject's extra memory, and the bytes of its results."""
        case, subject = self._case, self.libraries[self._case.subject]
        assert isinstance(subject, Go)
        loaded, output_bytes = subject.peak_bytes(), 0
        for contestant, library in self.libraries.items():
            self._first_seconds[contestant] = library.time(1)
            if peers or not contestant.peer:
                answers = library.answers()
                if not contestant.op(case.op).accepts(case.spec, self.operands, answers):
                    raise WrongAnswerError(f"{contestant.name} disagrees with the reference")
                output_bytes = output_bytes or sum(answer.nbytes for answer in answers)
                del answers
        extra = max(0, subject.peak_bytes() - loaded - output_bytes)
        return extra / (sum(x.nbytes for x in self.operands) + output_bytes), output_bytes

    def time(self, effort: Effort, fields: Sequence[Sequence[str]]) -> dict[str, Timing]:
        """Returns each contestant's timing, after `check`."""
        spec, libraries = self._case.spec, {contestant.name: own for contestant, own in self.libraries.items()}
        seconds = {contestant.name: self._trial(contestant, effort) for contestant in self.libraries}
        timings = {name: Timing(trial=trial * 1e9 / self.units) for name, trial in seconds.items()}
        fresh = self._op.branches and spec.size <= LEARNABLE
        calls = 1 if effort.cursory else math.ceil(REPEAT_SECONDS / min(seconds.values()))
        calls = min(calls, LEARNABLE // spec.size) if fresh else calls

        def start_repeat() -> Timer:
            sets = [self._op.draw(self._rng, spec) for _ in range(calls if fresh else 0)]

            def timer(name: str) -> float:
                if fresh:
                    libraries[name].load(sets)
                return libraries[name].time(calls) * 1e9 / (calls * self.units)

            return timer

        # A subject with no rival is run only for its memory.
        repeated = {name: timings[name] for name in timings if seconds[name] < effort.patience and len(timings) > 1}
        for name in timings.keys() - repeated:
            timings[name].repeats.append(timings[name].trial)
        if repeated:
            fields = [[name for name in field if name in repeated] for field in fields]
            interleave(repeated, self._case.subject.name, effort, start_repeat, fields)
        return timings

    def _trial(self, contestant: Contestant, effort: Effort) -> float:
        """Warms a contestant up, and returns the seconds of a call. Go's first has to grow the heap."""
        library, seconds = self.libraries[contestant], self._first_seconds[contestant]
        enough = SLOW_SECONDS <= seconds < effort.patience or seconds >= LONG_SECONDS
        if effort.cursory or len(self.libraries) == 1 or (contestant.peer and enough):
            return seconds
        warm = min(WARM_SECONDS, effort.seconds) if contestant.peer else WARM_SECONDS
        calls, deadline = 1, time.monotonic() + warm
        while calls == 1 or time.monotonic() < deadline:
            seconds = library.time(calls) / calls
            calls *= 2
        return seconds


def _transfer_seconds(operands: Operands, output_bytes: int) -> float:
    """Returns the least time in which one core reads the operands, and writes an output into memory that is ready."""
    first, *others = (x.reshape(-1).view(np.uint8) for x in operands)
    out = np.ones(output_bytes, np.uint8)
    copied = min(len(first), len(out))

    def transfer() -> None:
        out[:copied] = first[:copied]
        out[copied:] = 0
        for unread in (first[copied:], *others):
            unread.max(initial=0)

    return min(timeit.repeat(transfer, number=1, repeat=3))
