"""Times one subject against its rivals: one at a time, interleaved, and with their answers compared."""

import math
import statistics
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from bench.data import Array
from bench.library import Run

type Runner = Callable[[Array], Run]
# A timer runs the contestant that it is given the name of, and returns nanoseconds per value.
type Timer = Callable[[str], float]

# A trial screens the rivals on at most this many values, since the slowest would otherwise fill the whole run.
TRIAL_VALUES = 100_000
# A repeat makes enough calls, up to MAX_CALLS, to last this long for the fastest contestant. Otherwise a short
# call would mostly measure the switch from the previous contestant.
REPEAT_SECONDS = 500e-6
MAX_CALLS = 40
# A quick cell gains little from more repeats than this.
MAX_REPEATS = 15


@dataclass(frozen=True)
class Effort:
    """The least number of repeats for a cell, and the time within which it may start more."""

    repeats: int
    seconds: float = 0.12
    patience: float = math.inf  # a contestant whose call lasts this many seconds is timed only once
    drop_factor: float = 2  # a rival sits out while its best figure is this many times the fastest rival's median

    @property
    def cursory(self) -> bool:
        """Whether only the answers matter, as in a smoke run."""
        return not self.seconds


class WrongAnswerError(Exception):
    """The contestants disagree with each other, or with the reference."""


class Inputs(Protocol):
    """The source of a cell's inputs."""

    def draw(self, calls: int) -> Array:
        """Returns fresh inputs, one row for each call."""

    def plausible(self, batch: Array, answers: Array) -> bool:
        """Checks answers against a reference. A sample will do, since contestants are compared in full."""


@dataclass
class Timing:
    """One contestant's figures in one cell, in nanoseconds per value."""

    trial: float = math.inf
    repeats: list[float] = field(default_factory=list)

    @property
    def ns(self) -> float:
        """The median of the repeats, or the trial's figure for a rival that made none."""
        return statistics.median(self.repeats) if self.repeats else self.trial


def measure(runners: Mapping[str, Runner], subject: str, inputs: Inputs, effort: Effort) -> dict[str, Timing]:
    """Returns each runner's timing, on the same fresh inputs for each repeat. Every answer is checked."""
    timings = {name: Timing() for name in runners}
    batch = inputs.draw(2)
    count = batch.shape[1]
    start = max(0, count - TRIAL_VALUES) // 2
    for row in batch:
        trial = Round(inputs.plausible, row[np.newaxis, start : start + TRIAL_VALUES])
        for name, timing in timings.items():
            timing.trial = min(timing.trial, trial.time(name, runners[name]))

    fastest = min(timing.trial for timing in timings.values())
    calls = min(MAX_CALLS, math.ceil(REPEAT_SECONDS * 1e9 / (fastest * count)))

    def start_repeat() -> Timer:
        current = Round(inputs.plausible, inputs.draw(calls))
        return lambda name: current.time(name, runners[name])

    interleave(timings, subject, effort, start_repeat)
    return timings


def interleave(
    timings: Mapping[str, Timing],
    subject: str,
    effort: Effort,
    start_repeat: Callable[[], Timer],
    fields: Sequence[Collection[str]] = (),
) -> None:
    """Adds repeats to timings that have had their trial. The contestants take turns, in alternating order.

    A rival takes part while it could be the fastest in one of its fields. By default, all are in one.
    """
    fields = fields or [timings.keys() - {subject}]

    def in_contention(rival: str, among: Collection[str]) -> bool:
        medians = [timings[name].ns for name in among if timings[name].repeats]
        best = min(timings[rival].repeats, default=timings[rival].trial)
        return rival in among and best <= effort.drop_factor * min(medians, default=math.inf)

    order = sorted(timings, key=lambda name: timings[name].trial)
    deadline = time.monotonic() + effort.seconds
    for done in range(max(effort.repeats, MAX_REPEATS)):
        if done >= effort.repeats and time.monotonic() > deadline:
            break
        timer = start_repeat()
        for name in order:
            if name == subject or any(in_contention(name, among) for among in fields):
                timings[name].repeats.append(timer(name))
        order.reverse()


class Round:
    """One batch, which every contestant must answer alike."""

    def __init__(self, plausible: Callable[[Array, Array], bool], batch: Array) -> None:
        self._plausible = plausible
        self._batch = batch
        self._first: tuple[str, Array] | None = None

    def time(self, name: str, runner: Runner) -> float:
        """Runs a contestant and checks its answers. Returns nanoseconds per value."""
        run = runner(self._batch)
        self.check(name, run.answers)
        return run.seconds * 1e9 / self._batch.size

    def check(self, name: str, answers: Array) -> None:
        """Holds the first contestant's answers to the reference, and every other's to the first's."""
        if self._first is None:
            if not self._plausible(self._batch, answers):
                raise WrongAnswerError(f"{name} disagrees with the reference")
            self._first = name, answers
        elif not np.array_equal(answers, self._first[1]):
            first, expected = self._first
            at = np.flatnonzero(answers != expected)[0]
            raise WrongAnswerError(
                f"for {self._batch.flat[at]}, {name} gives {answers.flat[at]} and {first} gives {expected.flat[at]}"
            )
