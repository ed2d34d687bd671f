"""A Go worker as a child process.

Requests and replies are lines of JSON. Arrays pass through a file in memory that the child inherits.
"""

import ctypes
import functools
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bench.data import Array


class WorkerError(Exception):
    """A Go worker could not be built or started, or stopped."""


@functools.cache
def _build_directory() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ordo-bench-")


@functools.cache
def build(package: str) -> Path:
    """Builds the worker in a folder of bench/, and returns the program, which lasts as long as this process."""
    program = Path(_build_directory().name, package)
    try:
        subprocess.run(["go", "build", "-o", program, f"./{package}"], cwd=Path(__file__).parent, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise WorkerError(f"cannot build the Go worker: {error}") from error
    return program


@functools.cache
def _exchange() -> int:
    # Builds of Python for old C libraries, conda's among them, lack os.memfd_create.
    return int(ctypes.CDLL(None).memfd_create(b"ordo-bench", 0))


def _bytes(data: Array) -> memoryview:
    return data.reshape(-1).view(np.uint8).data


def write(data: Array, offset: int = 0) -> None:
    """Stores a row-major array in the file that every worker shares."""
    remaining = _bytes(data)
    while remaining:
        done = os.pwrite(_exchange(), remaining, offset)
        remaining, offset = remaining[done:], offset + done


def read(out: Array, offset: int = 0) -> Array:
    """Fills a row-major array from that file, and returns it."""
    remaining = _bytes(out)
    while remaining:
        done = os.preadv(_exchange(), [remaining], offset)
        if not done:
            raise WorkerError("the Go worker wrote too few answers")
        remaining, offset = remaining[done:], offset + done
    return out


def write_all(arrays: Iterable[Array], offset: int = 0) -> list[dict[str, Any]]:
    """Stores arrays end to end, and returns their descriptions for a worker."""
    specs = []
    for data in arrays:
        write(data, offset)
        offset += data.nbytes
        specs.append({"DType": data.dtype.name, "Shape": data.shape})
    return specs


def read_all(specs: Iterable[Mapping[str, Any]]) -> list[Array]:
    """Returns the arrays that a worker has stored end to end, and described."""
    arrays: list[Array] = []
    for spec in specs:
        arrays.append(read(np.empty(spec["Shape"] or (), spec["DType"]), sum(data.nbytes for data in arrays)))
    return arrays


class Process:
    """A running worker, with the garbage collector at its defaults."""

    def __init__(self, program: Path, flags: Sequence[str], settings: Mapping[str, str]) -> None:
        env = {name: value for name, value in os.environ.items() if name not in ("GOGC", "GOMEMLIMIT")} | dict(settings)
        command = [str(program.absolute()), f"-fd={_exchange()}", *flags]
        try:
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[_exchange()], env=env, text=True
            )
        except OSError as error:
            raise WorkerError(f"cannot start the Go worker: {error}") from error
        self.greeting = self._reply()

    @property
    def stopped(self) -> bool:
        """Whether the worker has exited, as it does after any error."""
        return self._child.poll() is not None

    def peak_bytes(self) -> int:
        """Returns the most resident memory that the worker has had."""
        status = Path(f"/proc/{self._child.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024

    def request(self, **fields: object) -> dict[str, Any]:
        """Sends a request, and returns the reply."""
        print(json.dumps(fields), file=self._child.stdin, flush=True)
        return self._reply()

    def close(self) -> None:
        """Ends the worker's input, and waits for it to exit."""
        self._child.communicate()

    def _reply(self) -> dict[str, Any]:
        assert self._child.stdout is not None
        line = self._child.stdout.readline()
        if not line:
            raise WorkerError(f"the Go worker stopped with status {self._child.wait()}")
        return dict(json.loads(line))
