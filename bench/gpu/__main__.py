"""Times Ordo beside PyTorch, CuPy and JAX on the first NVIDIA GPU that CUDA_VISIBLE_DEVICES shows.

Progress goes to standard error, and a Markdown summary to standard output. A cell whose answers disagree, or that
runs out of memory, is reported and left out, and the run then fails at its end. A missed target is no failure.
It needs Linux, Python 3.12, NumPy and the peers, and Go unless it is given a worker.
"""

import argparse
import contextlib
import gc
import os
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import numpy as np

from bench import flags, machine, process, report
from bench.data import DISTRIBUTIONS, DTYPES, Dataset
from bench.gpu import cell, tables
from bench.gpu.ordo import Ordo
from bench.gpu.peers import PEERS, Peer
from bench.gpu.workloads import MAX_CALLS, WORKLOADS, Case, Size
from bench.measure import Effort

# One of each width, and of each kind.
DEFAULT_DTYPES = ("float32", "int64")
# The settings that say where Ordo, CuPy and the CUDA driver keep compiled kernels.
KERNEL_CACHES = ("ORDO_CACHE", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH")


def _size(text: str) -> Size:
    n, comma, m = text.partition(",")
    return flags.count(n), flags.count(m) if comma else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.gpu", description=__doc__)
    cells = parser.add_argument_group("cells")
    cells.add_argument("--workload", nargs="+", choices=[workload.name for workload in WORKLOADS])
    cells.add_argument(
        "--dtype", nargs="+", choices=DTYPES, default=DEFAULT_DTYPES, help=f"(default: {' '.join(DEFAULT_DTYPES)})"
    )
    cells.add_argument(
        "--size",
        nargs="+",
        type=_size,
        metavar="N[,M]",
        help="any sizes, such as 16Mi,4Mi: a sequence of N and M values, or else M rows of N",
    )
    cells.add_argument("--max-n", type=flags.count, help="leave out sizes with a larger N, for a small GPU")
    cells.add_argument(
        "--distribution", choices=DISTRIBUTIONS, default="uniform", help="of a search or a sort (default: uniform)"
    )
    cells.add_argument("--side", choices=["left", "right"], default="left", help="(default: left)")
    parser.add_argument("--peer", nargs="+", choices=PEERS, help="(default: all)")
    parser.add_argument("--repeats", type=flags.count, default=5, help="the least for each cell (default: 5)")
    parser.add_argument("--worker", type=Path, metavar="FILE", help="a build of bench/gpuworker (default: build it)")
    parser.add_argument("--json", type=flags.output, metavar="FILE", help="write every cell's timings, as they come")
    parser.add_argument(
        "--smoke",
        action="store_true",
        help="check every workload's answers without a GPU: Ordo on the emulator, and PyTorch and JAX on the CPU",
    )
    return parser


def _cases(args: argparse.Namespace) -> list[Case]:
    return [
        Case(workload, Dataset(n, dtype, args.distribution), m, args.side)
        for workload in WORKLOADS
        if not args.workload or workload.name in args.workload
        for n, m in args.size or ([workload.smoke_size] if args.smoke else workload.sizes)
        if n <= (args.max_n or n)
        for dtype in args.dtype
    ]


def _open_peer(name: str, args: argparse.Namespace) -> Peer:
    try:
        return PEERS[name]("cpu" if args.smoke else "cuda")
    except (ImportError, RuntimeError, AssertionError) as error:  # the last is PyTorch's, if built without CUDA
        sys.exit(f"bench.gpu: cannot use {name}, which --peer can leave out: {error}")


def _cards() -> str:
    query = ["nvidia-smi", "--query-gpu=name,memory.total,driver_version", "--format=csv,noheader"]
    try:
        return "; ".join(dict.fromkeys(subprocess.check_output(query, text=True).splitlines()))
    except (OSError, subprocess.CalledProcessError):
        return "unknown, without nvidia-smi"


def _run(args: argparse.Namespace, cases: list[Case], ordo: Ordo) -> None:
    names = args.peer or [name for name in PEERS if not (args.smoke and name == "cupy")]
    peers = [_open_peer(name, args) for name in dict.fromkeys(names)]
    setup = {
        "Card, memory and driver": _cards(),
        **ordo.describe(),
        "CPU": machine.cpu_name(),
        **{peer.name: peer.version for peer in peers},
        "Inputs": f"{args.distribution}, {args.side} side",
    }
    print(*(f"{name}: {value}" for name, value in setup.items()), sep="\n", file=sys.stderr)
    gc.freeze()  # so that Python's collector does not walk the imported modules during a peer's call

    effort, calls = (Effort(repeats=1, seconds=0), 2) if args.smoke else (Effort(args.repeats), MAX_CALLS)
    rng, start = np.random.default_rng(0), time.monotonic()
    cells: list[cell.GpuCell] = []
    for i, case in enumerate(cases, 1):
        try:
            cells.append(cell.run(case, case.draw(rng, calls), ordo, peers, effort))
            line = tables.progress(cells[-1])
        except Exception:  # each peer has errors of its own
            where = f"{case.workload.name} n={case.dataset.n:,} m={case.m:,} {case.dataset.dtype}"
            line = f"{where} failed:\n{traceback.format_exc()}"
        print(f"[{i:3}/{len(cases)} {time.monotonic() - start:3.0f} s] {line}", file=sys.stderr)
        if args.json:
            args.json.write_text(report.as_json(setup, cells))

    print(tables.markdown(setup, WORKLOADS, cells))
    if args.smoke:
        print("\nThis was a smoke run, whose timings mean nothing.")
    if failed := len(cases) - len(cells):
        print(f"\n**{failed} of {len(cases)} cells failed, and are left out.**")
        sys.exit(f"bench.gpu: {failed} of {len(cases)} cells failed")


def main() -> None:
    """Runs the benchmark."""
    parser = _parser()
    args = parser.parse_args()
    cases = _cases(args)
    if not cases:
        parser.error("no cell matches the filters")
    if args.smoke and "cupy" in (args.peer or ()):
        parser.error("CuPy needs a GPU, so it cannot take part in --smoke")

    with tempfile.TemporaryDirectory(prefix="ordo-kernels-") as empty:
        if not args.smoke:
            os.environ.update({name: os.path.join(empty, name) for name in KERNEL_CACHES})
        program = args.worker or process.build("gpuworker")
        with contextlib.closing(Ordo(program, "emulator" if args.smoke else "cuda")) as ordo:
            _run(args, cases, ordo)


if __name__ == "__main__":
    try:
        main()
    except process.WorkerError as error:
        sys.exit(f"bench.gpu: {error}")
