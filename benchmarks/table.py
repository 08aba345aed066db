"""The results, as a Markdown table."""

import os
import platform
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

_NOT_MEASURED = "not measured"
_HEAD = ("Measure", "Journal", "Compared with", "Ratio", "Target", "Result")


class Row(NamedTuple):
    measure: str
    ours: float | None
    other_name: str
    other: float | None
    most: float  # the highest ratio that meets the target
    unit: str = "ms"


def _figure(value: float | None, unit: str) -> str:
    if value is None:
        return _NOT_MEASURED
    return f"{value:.{2 if abs(value) < 1 else 1 if abs(value) < 100 else 0}f} {unit}"


def _cells(row: Row) -> tuple[str, ...]:
    ratio = result = _NOT_MEASURED
    if row.ours is not None and row.other is not None:
        room = row.most * row.other - row.ours
        ratio = f"{row.ours / row.other:.2f}"
        result = f"{'met' if room >= 0 else '**missed**'} by {_figure(abs(room), row.unit)}"
    other = f"{row.other_name}: {_figure(row.other, row.unit)}"
    return row.measure, _figure(row.ours, row.unit), other, ratio, f"≤ {row.most:g}", result


def table(rows: Iterable[Row]) -> str:
    lines = (_HEAD, ("---", "--:", "---", "--:", "--:", "---"), *map(_cells, rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _processor() -> str:
    try:
        with open("/proc/cpuinfo") as facts:
            return next(line for line in facts if "model name" in line).partition(":")[2].strip()
    except (OSError, StopIteration):
        return platform.processor() or platform.machine()


def machine() -> str:
    git = subprocess.check_output(["git", "--version"], text=True).split()[2]
    return (
        f"Measured on {os.cpu_count()} cores of {_processor()}, {platform.system()}, "
        f"Python {platform.python_version()}, git {git}."
    )
