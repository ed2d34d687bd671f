"""Measures one case, with its inputs on the device throughout."""

import contextlib
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bench.gpu.library import Library, Work
from bench.gpu.ordo import Ordo
from bench.gpu.workloads import FOLDS, Case, plausible
from bench.measure import Effort, Round, Timing, WrongAnswerError, interleave
from bench.results import Cell

SUBJECT = "Ordo"
# A reused sequence is searched for n values before timing starts, which pays for its index, or in this many batches.
MAX_WARM_UPS = 100
# The copy bandwidth is the best of this many tries by each peer.
COPY_TRIES = 5


@dataclass(frozen=True, kw_only=True)
class GpuCell(Cell):
    """The outcome of one case."""

    m: int
    values: int  # in each call
    first_call_seconds: dict[str, float]  # with whatever each contestant had yet to compile or load

    @property
    def label(self) -> str:
        """Implements Cell.label."""
        return f"n={self.n:,} m={self.m:,} {self.dtype}"

    def microseconds(self, contestant: str) -> float:
        """Returns the time of one call."""
        return self.timings[contestant].ns * self.values / 1e3


def run(case: Case, work: Work, ordo: Ordo, peers: Sequence[Library], effort: Effort) -> GpuCell:
    """Loads the work into each library, checks their answers and times them."""
    workload, dataset = case.workload, case.dataset
    contestants: dict[str, tuple[Library, str]] = {}
    with contextlib.ExitStack() as loaded:
        for library in [ordo] if workload.rival else [ordo, *peers]:
            loaded.callback(library.unload)
            contestants |= {name: (library, method) for name, method in library.load(work).items()}
        if workload.rival:
            contestants[workload.rival[0]] = ordo, workload.rival[1]
        first_calls = {name: library.time(method, [0]) for name, (library, method) in contestants.items()}
        timings, output_bytes = _measure(work, contestants, effort)
    bandwidth = None
    if workload.target.bandwidth:
        moved = sum(operand.nbytes for operand in (work.batch[0], *work.others)) + output_bytes
        bandwidth = moved * 1e9 / (timings[SUBJECT].ns * case.values) / max(_copy_rate(work, peer) for peer in peers)
    return GpuCell(
        workload.name,
        dataset.n,
        dataset.dtype,
        dataset.distribution,
        case.side,
        SUBJECT,
        timings,
        launches=ordo.launches[work.op],
        bandwidth=bandwidth,
        m=case.m,
        values=case.values,
        first_call_seconds=first_calls,
    )


def _copy_rate(work: Work, peer: Library) -> float:
    """Returns the bytes per second, read and written, of a peer's copy of one row within the device."""
    try:
        (method,) = peer.load(replace(work, op="copy", others=())).values()
        return float(2 * work.batch[0].nbytes / min(peer.time(method, [0]) for _ in range(COPY_TRIES)))
    finally:
        peer.unload()


def _measure(
    work: Work, contestants: Mapping[str, tuple[Library, str]], effort: Effort
) -> tuple[dict[str, Timing], int]:
    """Returns the timings, and the bytes of one of Ordo's results."""
    rows = range(len(work.batch))
    reused = 0 if work.sequence is None or work.fresh else len(work.sequence)
    warm_ups = min(MAX_WARM_UPS, math.ceil(reused / work.batch.size))

    def timer(name: str) -> float:
        library, method = contestants[name]
        library.time(method, rows[-1:])  # takes the GPU over from the last contestant, which may be another process
        return library.time(method, rows) * 1e9 / work.batch.size

    answers, output_bytes = Round(functools.partial(plausible, work), work.batch), 0
    for name, (library, method) in contestants.items():
        for _ in range(warm_ups):
            library.time(method, rows)
        got = library.answers(method)
        output_bytes = output_bytes or got.nbytes // len(rows)
        if work.op not in FOLDS:
            answers.check(name, got)
        elif not plausible(work, work.batch, got):
            raise WrongAnswerError(f"{name} disagrees with the reference")

    # The checks leave the GPU idle, so the trials come after them all.
    timings = {name: Timing(trial=min(timer(name) for _ in range(min(2, effort.repeats)))) for name in contestants}
    interleave(timings, SUBJECT, effort, lambda: timer)
    return timings, output_bytes
