"""GPU cells as progress lines and Markdown."""

from collections.abc import Iterable, Mapping, Sequence

from bench import report
from bench.gpu.cell import GpuCell
from bench.results import Row


def progress(cell: GpuCell) -> str:
    """Returns one line about a cell."""
    own, rival = cell.microseconds(cell.subject), cell.microseconds(cell.rival)
    line = f"{cell.workload:10} {cell.label:37} {cell.ratio:6.2f}x {own:11,.1f} us, {cell.rival} {rival:,.1f} us"
    return ", ".join([line, *report.costs(cell)])


def markdown(setup: Mapping[str, str], rows: Sequence[Row], cells: Sequence[GpuCell]) -> str:
    """Returns the summary: each workload beside its target, every cell's times, and then the first calls."""
    sections = [
        report.outline(setup, rows, cells, _times),
        "Times are microseconds of wall time for one warm, synchronized call, in each library's fastest form. "
        "Launches are Ordo's, for each call.",
        "## First calls",
        _first_calls(rows, cells),
        "Each is the longest first call among a workload's cells, in milliseconds. It includes whatever the library "
        "had yet to compile or load, in a run that starts with empty kernel caches.",
    ]
    return "\n\n".join(sections)


def _library(contestant: str) -> str:
    return contestant.partition(" (")[0]


def _libraries(cells: Iterable[GpuCell]) -> list[str]:
    return list(dict.fromkeys(_library(name) for cell in cells for name in cell.timings))


def _times(cells: Sequence[GpuCell]) -> str:
    libraries = _libraries(cells)

    def line(cell: GpuCell) -> list[str]:
        times = (min(cell.microseconds(name) for name in cell.timings if _library(name) == own) for own in libraries)
        ratio = ", ".join([f"{cell.ratio:.2f}x", *report.costs(cell)])
        figures = [*(f"{time:,.1f}" for time in times), ratio, f"{cell.launches:.3g}"]
        return [f"{cell.n:,}", f"{cell.m:,}", cell.dtype, *figures]

    return report.table(["n", "m", "dtype", *libraries, "Ratio", "Launches"], map(line, cells))


def _first_calls(rows: Sequence[Row], cells: Sequence[GpuCell]) -> str:
    def entry(row: Row, library: str) -> str:
        calls = (call for cell in cells if cell.workload == row.name for call in cell.first_call_seconds.items())
        seconds = [seconds for name, seconds in calls if _library(name) == library]
        return f"{max(seconds) * 1e3:,.1f}" if seconds else ""

    libraries, ran = _libraries(cells), {cell.workload for cell in cells}
    body = ([row.title, *(entry(row, library) for library in libraries)] for row in rows if row.name in ran)
    return report.table(["Work", *libraries], body)
