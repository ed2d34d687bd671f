"""Cells as progress lines, Markdown and JSON."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict

from bench.results import Cell, Row, mean_ns, mean_ratio

# The summary lists at most this many of a workload's cells that fall short of its target.
MAX_SHORTFALLS = 12
# It lists this many of a sweep's cells.
MAX_RANKED = 40


def progress(cell: Cell) -> str:
    """Returns one line about a cell."""
    return f"{cell.workload:16} {cell.label:50} {_figures(cell)}"


def _figures(cell: Cell) -> str:
    own = f"{cell.timings[cell.subject].ns:8.3f} ns"
    parts = [f"{cell.ratio:6.2f}x {own}, {cell.rival} {cell.timings[cell.rival].ns:.3f} ns" if cell.contested else own]
    if cell.allocations is not None:
        parts.append(f"{cell.allocations:g} allocations")
    return ", ".join(parts + costs(cell))


def costs(cell: Cell) -> list[str]:
    """Returns a phrase for a cell's share of the memory bandwidth, and one for its memory, where it has them."""
    phrases = {"{:.0%} of bandwidth": cell.bandwidth, "extra memory {:.2f}x": cell.memory}
    return [phrase.format(figure) for phrase, figure in phrases.items() if figure is not None]


def markdown(setup: Mapping[str, str], rows: Sequence[Row], cells: Sequence[Cell]) -> str:
    """Returns the summary: each workload beside its target, and then its ratios by n and dtype."""
    key = "Each entry is the mean ratio over distributions, patterns and sides, then Ordo's mean ns per value."
    summary = outline(setup, rows, cells, _ratios)
    return summary if all(row.sweep for row in rows) else f"{summary}\n\n{key}"


def outline[C: Cell](
    setup: Mapping[str, str], rows: Sequence[Row], cells: Sequence[C], details: Callable[[Sequence[C]], str]
) -> str:
    """Returns the setup, each workload beside its target, and then a section with the details of its cells."""
    groups = [(row, own) for row in rows if (own := [cell for cell in cells if cell.workload == row.name])]
    head = ["Work", "Cells", "Mean", "Worst cell", "Target", "Cells short", "Met"]
    sections = [
        "# Benchmark",
        "\n".join(f"- {name}: {value}" for name, value in setup.items()),
        "A ratio is the median time of a cell's fastest rival over Ordo's. Means are geometric.",
        table(head, (_summary(*group) for group in groups)),
    ]
    for row, own in groups:
        sections += [f"## {row.title}", *(_ranking(row, own) if row.sweep else [details(own), *_shortfalls(row, own)])]
    return "\n\n".join(sections)


def as_json(setup: Mapping[str, str], cells: Sequence[Cell]) -> str:
    """Returns every cell with all of its timings, which are in nanoseconds per value."""
    records = []
    for cell in cells:
        timings = {name: {"ns": timing.ns, **asdict(timing)} for name, timing in cell.timings.items()}
        contest = {"rival": cell.rival, "ratio": cell.ratio} if cell.contested else {}
        records.append(asdict(cell) | {"timings": timings} | contest)
    return json.dumps({"setup": setup, "cells": records}, indent=1) + "\n"


def _summary(row: Row, cells: Sequence[Cell]) -> list[str]:
    if cells[0].contested:
        worst = min(cells, key=lambda cell: cell.ratio)
        mean, figure = f"{mean_ratio(cells):.2f}x", f"{worst.ratio:.2f}x"
    else:
        worst = max(cells, key=lambda cell: cell.memory or 0)
        mean, figure = "", ", ".join(costs(worst))
    if counts := [cell.allocations for cell in cells if cell.allocations is not None]:
        mean += f", at most {max(counts):g} allocations"
    if row.target.ns:
        mean += f", at most {max(cell.timings[cell.subject].ns for cell in cells):.0f} ns"
    target, short = str(row.target), sum(map(row.target.missed, cells))
    verdict = [str(short), "yes" if row.target.met(cells) else "**no**"] if target else ["", ""]
    return [row.title, str(len(cells)), mean, f"{figure} ({worst.label})", target, *verdict]


def _shortfalls(row: Row, cells: Sequence[Cell]) -> list[str]:
    short = sorted(filter(row.target.missed, cells), key=lambda cell: cell.ratio if cell.contested else 0)
    lines = [f"- {cell.label}: {' '.join(_figures(cell).split())}" for cell in short[:MAX_SHORTFALLS]]
    return [f"Short of the target, worst first ({len(lines)} of {len(short)}):", "\n".join(lines)] if short else []


def _ranking(row: Row, cells: Sequence[Cell]) -> list[str]:
    def line(cell: Cell) -> list[str]:
        times = (f"{cell.timings[name].ns:.3f}" for name in (cell.subject, cell.rival))
        return [cell.label, f"{cell.ratio:.2f}x", *times]

    short, worst = sum(map(row.target.missed, cells)), sorted(cells, key=lambda cell: cell.ratio)[:MAX_RANKED]
    return [
        f"Mean {mean_ratio(cells):.2f}x, with {short} of {len(cells)} cells under {row.target.worst:g}x. Worst first:",
        table(["Cell", "Ratio", "Ordo, ns per value", f"{cells[0].rival}, ns per value"], map(line, worst)),
    ]


def _ratios(cells: Sequence[Cell]) -> str:
    def entry(n: int, series: str) -> str:
        own = [cell for cell in cells if (cell.n, cell.series) == (n, series)]
        if not own:
            return ""
        figures = [f"{mean_ratio(own):.2f}x"] if own[0].contested else costs(own[0])
        return ", ".join([*figures, f"{mean_ns(own, own[0].subject):.3f} ns"])

    sizes = sorted({cell.n for cell in cells})
    lines = sorted({cell.series for cell in cells})
    return table(["", *(f"n = {n:,}" for n in sizes)], ([line, *(entry(n, line) for n in sizes)] for line in lines))


def table(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """Returns a Markdown table."""
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *body])
