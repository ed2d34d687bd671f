"""Ordo, which runs in a child process built from `gpuworker/`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bench import process
from bench.data import Array
from bench.gpu.library import Work, stack


class Ordo:
    """A Library whose methods are the ops, and "take-where". If its worker stops, the next cell starts another."""

    def __init__(self, program: Path, device: str) -> None:
        self._program, self._device = program, device
        self._process = self._start()
        self.launches: dict[str, float] = {}  # for each method, the kernels per call when it was last timed

    def describe(self) -> dict[str, str]:
        """Returns the name of the device, and Go's version."""
        greeting = self._process.greeting
        return {"Device": greeting["Device"], "Go": greeting["Go"].removeprefix("go")}

    def load(self, work: Work) -> Mapping[str, str]:
        """Implements Library.load."""
        if self._process.stopped:
            self._process = self._start()
        self._calls = len(work.batch)
        process.write(work.batch)
        self._process.request(
            Action="load",
            DType=work.batch.dtype.name,
            Calls=len(work.batch),
            Shape=work.batch.shape[1:],
            Shared=process.write_all(work.others if work.sequence is None else [work.sequence], work.batch.nbytes),
            Axis=work.axis,
            Right=work.side == "right",
            Fresh=work.fresh,
        )
        return {"Ordo": work.op}

    def time(self, method: str, rows: Sequence[int]) -> float:
        """Implements Library.time."""
        reply = self._process.request(Action="time", Method=method, Rows=list(rows))
        self.launches[method] = reply["Launches"] / len(rows)
        return float(reply["Seconds"])

    def answers(self, method: str) -> Array:
        """Implements Library.answers."""
        reply = self._process.request(Action="answers", Method=method, Rows=list(range(self._calls)))
        return stack(process.read_all(reply["Results"]))

    def unload(self) -> None:
        """Implements Library.unload."""
        if not self._process.stopped:
            self._process.request(Action="unload")

    def close(self) -> None:
        """Stops the worker."""
        self._process.close()

    def _start(self) -> process.Process:
        return process.Process(self._program, [f"-device={self._device}"], {})
