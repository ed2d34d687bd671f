"""Ordo and Go's standard library, which run in a child process built from `worker/`."""

import os
import subprocess
from collections.abc import Sequence
from typing import Any

import numpy as np

from bench import process
from bench.data import Array
from bench.library import Call, Run
from bench.machine import CORES

_PORTABLE = "cpu.avx512f=off,cpu.avx2=off"


def describe() -> dict[str, str]:
    """Builds the worker, and returns Go's version and the tier that Ordo chooses."""
    version, tier = subprocess.check_output([process.build("worker"), "-describe"], text=True).splitlines()
    return {"Tier": tier, "Go": version.removeprefix("go")}


def start(package: str, flags: Sequence[str], *, cores: int, portable: bool) -> process.Process:
    """Starts a worker on some of the cores, and on Ordo's best tier or its portable one."""
    settings = {"GOMAXPROCS": str(cores)} | ({"GODEBUG": _PORTABLE} if portable else {})
    program = process.build(package)
    # A child inherits the affinity of the thread that starts it.
    own_cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CORES[:cores])
    try:
        worker = process.Process(program, flags, settings)
    finally:
        os.sched_setaffinity(0, own_cores)
    tier = worker.greeting["Tier"]
    if portable and tier != "portable":
        worker.close()
        raise process.WorkerError(f"GODEBUG={_PORTABLE} left Ordo on the {tier} tier")
    return worker


class GoWorker:
    """A fresh Go process with one sequence on its heap, and the garbage collector at its defaults."""

    def __init__(self, sequence: Array, *, cores: int = 1, portable: bool = False) -> None:
        process.write(sequence)
        flags = [f"-dtype={sequence.dtype}", f"-n={len(sequence)}"]
        self._process = start("worker", flags, cores=cores, portable=portable)

    def run(self, call: Call, batch: Array) -> Run:
        """Implements Library.run."""
        seconds = self._request("time", call, batch)["Seconds"]
        return Run(seconds, process.read(np.empty(batch.shape, np.uint32), batch.nbytes))

    def warm_up(self, call: Call, batch: Array, calls: int) -> None:
        """Repeats one call, untimed, at least this many times, to bring the heap and any index to a steady state."""
        self._request("warm", call, batch[:1], Calls=calls)

    def allocations(self, call: Call, batch: Array) -> int:
        """Returns how many heap objects one call allocates."""
        return int(self._request("allocations", call, batch[:1])["Allocations"])

    def close(self) -> None:
        """Implements Library.close."""
        self._process.close()

    def _request(self, action: str, call: Call, batch: Array, **overrides: int) -> dict[str, Any]:
        right = call.side == "right"
        if right and call.method == "binary-search":
            # slices.BinarySearch has only a left side. The right side of a value is the left side of the next.
            batch = batch + 1 if batch.dtype.kind == "i" else np.nextafter(batch, np.inf)
        process.write(batch)
        calls, count = batch.shape
        request = {"Action": action, "Method": call.method, "Right": right, "DType": batch.dtype.name}
        request |= {"Calls": calls, "Count": count, **overrides}
        return self._process.request(**request)
