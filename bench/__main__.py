"""Times Ordo beside NumPy, JAX, PyTorch, MLX, pandas and Go libraries, and prints each figure beside its target.

Progress goes to standard error, and a Markdown summary to standard output. The run fails if any answers disagree,
but not if a target is missed. It needs Linux, Go and the packages in bench/requirements.txt.
"""

import argparse
import gc
import itertools
import math
import sys
import time
from dataclasses import replace

import numpy as np

from bench import flags, goworker, machine, peers, report, search
from bench.data import DISTRIBUTIONS, DTYPES, SIZES
from bench.measure import Effort, WrongAnswerError
from bench.ops import cell as op_cell
from bench.ops import plan as op_plan
from bench.ops.inputs import PATTERNS
from bench.ops.layouts import VIEWS
from bench.ops.op import RARE
from bench.ops.workloads import WORKLOADS as OP_WORKLOADS
from bench.process import WorkerError
from bench.results import Row

# A smoke run divides the number of values that are searched for by this.
SMOKE_DIVISOR = 100
SMOKE_EFFORT = Effort(repeats=1, seconds=0)
SEARCH_EFFORT = Effort(repeats=3)
OP_EFFORT = Effort(repeats=3, seconds=0.03, patience=op_cell.LONG_SECONDS, drop_factor=4)
# A sweep has up to a thousand cells, so a call of some length is timed only once, after its warm-up.
SWEEP_EFFORT = Effort(repeats=3, seconds=1e-3, patience=0.02)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    cells = parser.add_argument_group("cells", "Each filter takes one or more values.")
    cells.add_argument("--suite", choices=["search", "ops"], help="SearchSorted, or every other op (default: both)")
    cells.add_argument(
        "--workload",
        nargs="+",
        choices=[row.name for row in (*search.WORKLOADS, *OP_WORKLOADS)],
        help="(default: all but the sweeps)",
    )
    cells.add_argument("--dtype", nargs="+", choices=[*DTYPES, *RARE], help="of the sequence, or the first operand")
    cells.add_argument(
        "--n",
        nargs="+",
        type=flags.count,
        help=f"any lengths, such as 70k, of the sequence (default: {SIZES}), or of the last axis in the workloads "
        "whose own lengths span them, or any sizes for a sweep",
    )
    sampled = " and ".join(workload.name for workload in search.WORKLOADS if workload.sampled)
    cells.add_argument(
        "--exhaustive",
        action="store_true",
        help=f"run, and do not sample, the distributions for {sampled} and from n = {search.LONG_SEQUENCE:,} up, and "
        f"the other ops' dtypes and patterns from {op_plan.LARGE:,} elements up",
    )
    searches = parser.add_argument_group("search", "Each of these implies --suite search.")
    searches.add_argument("--distribution", nargs="+", choices=DISTRIBUTIONS)
    searches.add_argument("--side", nargs="+", choices=["left", "right"], help="(default: left)")
    searches.add_argument("--plot", type=flags.output, metavar="FILE", help="draw the random workload, as .svg or .png")
    ops = parser.add_argument_group("ops", "Each of these implies --suite ops.")
    ops.add_argument("--op", nargs="+", choices=dict.fromkeys(op for row in OP_WORKLOADS for op in row.ops))
    ops.add_argument("--pattern", nargs="+", choices=PATTERNS)
    ops.add_argument("--layout", nargs="+", choices=VIEWS, help="of the first operand, in sweep-layouts")
    ops.add_argument("--axis", nargs="+", type=int, choices=[0, 1])
    parser.add_argument(
        "--repeats", type=flags.count, help="the least for each cell (default: 3, or 1 for a slow call)"
    )
    parser.add_argument("--smoke", action="store_true", help="check every workload's answers, on small inputs")
    parser.add_argument("--json", type=flags.output, metavar="FILE", help="write every cell's timings")
    return parser


def _chosen[R: Row](args: argparse.Namespace, suite: str, workloads: tuple[R, ...]) -> list[R]:
    implied = {
        "search": args.distribution or args.side or args.plot,
        "ops": args.op or args.pattern or args.axis or args.layout,
    }
    if any(other != suite and (other == args.suite or given) for other, given in implied.items()):
        return []
    return [
        workload for workload in workloads if (workload.name in args.workload if args.workload else not workload.sweep)
    ]


def _effort(args: argparse.Namespace, default: Effort) -> Effort:
    if args.smoke:
        return SMOKE_EFFORT
    return replace(default, repeats=args.repeats, patience=math.inf) if args.repeats else default


def _search_plan(args: argparse.Namespace) -> search.Plan:
    workloads = _chosen(args, "search", search.WORKLOADS)
    dtypes, effort = [dtype for dtype in args.dtype or DTYPES if dtype in DTYPES], _effort(args, SEARCH_EFFORT)
    if args.smoke:
        return search.Plan(
            workloads=[replace(workload, count=workload.count // SMOKE_DIVISOR) for workload in workloads],
            sizes=args.n or (300, 1_000_000),
            dtypes=dtypes,
            distributions=args.distribution or ("uniform", "duplicates"),
            sides=args.side or ("left", "right"),
            effort=effort,
            exhaustive=True,
        )
    return search.Plan(
        workloads=workloads,
        sizes=args.n or SIZES,
        dtypes=dtypes,
        distributions=args.distribution or DISTRIBUTIONS,
        sides=args.side or ("left",),
        effort=effort,
        exhaustive=args.exhaustive or bool(args.distribution),
    )


def main() -> None:
    """Runs the benchmark."""
    parser = _parser()
    args = parser.parse_args()
    plan, op_workloads = _search_plan(args), _chosen(args, "ops", OP_WORKLOADS)
    filters = op_plan.Filters(
        args.op, args.n, args.axis, args.dtype, args.pattern, args.layout, args.exhaustive, args.smoke
    )
    cases = op_plan.cases(op_workloads, filters)
    names = [workload.name for dataset in plan.datasets() for workload, _, _ in plan.cells(dataset)]
    names += [workload.name for workloads in cases.values() for workload in workloads]
    if not names:
        parser.error("no cell matches the filters")
    if args.plot and (args.plot.suffix not in (".svg", ".png") or "random" not in names):
        parser.error("--plot needs a .svg or .png file, and the random workload")
    rows = [*plan.workloads, *op_workloads]
    if skipped := [row.name for row in rows if row.name not in names and (not args.op or args.workload)]:
        print(f"no cells for {', '.join(skipped)} with these filters and cores", file=sys.stderr)

    setup = {"CPU": machine.cpu_name(), **goworker.describe(), **peers.versions()}
    machine.pin()
    gc.freeze()  # so that Python's collector does not walk the imported modules during a peer's call

    cells, failures = [], list[str]()
    start = time.monotonic()
    searches, others = (
        search.run(plan, np.random.default_rng(0)),
        op_cell.run(cases, lambda workload: _effort(args, SWEEP_EFFORT if workload.sweep else OP_EFFORT), failures),
    )
    for cell in itertools.chain(searches, others):
        cells.append(cell)
        elapsed = time.monotonic() - start
        print(f"[{len(cells):4}/{len(names)} {elapsed:3.0f} s] {report.progress(cell)}", file=sys.stderr)

    if not args.smoke:
        print(report.markdown(setup, rows, cells))
    elif not failures:
        print(f"All answers agree in {len(cells)} cells. A smoke run's timings mean nothing.")
    if args.json:
        args.json.write_text(report.as_json(setup, cells))
    if args.plot:
        from bench import plot  # Matplotlib is slow to import

        plot.save(args.plot, setup, cells)
    if failures:
        sys.exit("\n".join(["bench: these cells failed, and are left out:", *failures]))


if __name__ == "__main__":
    try:
        main()
    except (WrongAnswerError, WorkerError) as error:
        sys.exit(f"bench: {error}")
