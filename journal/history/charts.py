"""Statistics drawn in characters, for the command and the app alike."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from journal.history.model import REBUILD_MARK, Statistics
from journal.history.record_text import minutes
from journal.text.moments import clock
from journal.text.plain import clip, counted

Tone = Literal["", "heading", "quiet", "bar", "good", "bad"]
Row = list[tuple[str, Tone]]

_HOUR = 3600
_DAYS = 14
_FAILURES = 5
_RESULTS: dict[str, tuple[str, Tone]] = {"passed": ("✓", "good"), "failed": ("✗", "bad")}
_NOT_RUN: tuple[str, Tone] = ("·", "quiet")
_LEVELS = " ▁▂▃▄▅▆▇█"
_ROWS_TO_MARK = 3


def _bar(share: float, width: int) -> str:
    halves = max(round(share * width * 2), 1)
    return "━" * (halves // 2) + "╸" * (halves % 2)


def _time_by_day(statistics: Statistics, width: int) -> Iterator[Row]:
    days = statistics.days[-_DAYS:]
    longest = max([_HOUR, *(day.seconds or 0 for day in days)])
    is_roomy = width >= 60
    room = min(width - (46 if is_roomy else 19), 60)
    for day in days:
        row: Row = [(f"{date.fromisoformat(day.date):%a %d %b} ", "")]
        count = counted(day.sessions, "session")
        if day.seconds is None:
            yield [*row, (f"unknown  {count}", "quiet")]
            continue
        count += f", {day.untimed} untimed" if day.untimed else ""
        row += [(f"{clock(day.seconds):>7} ", ""), (_bar(day.seconds / longest, room), "bar")]
        yield [*row, (f" {count}" if is_roomy else "", "quiet")]


def _checks(statistics: Statistics, width: int) -> Iterator[Row]:
    names = min(max((len(trend.name) for trend in statistics.checks), default=0), 14)
    for trend in statistics.checks:
        latest = f"  {trend.results[-1]} {trend.latest}".rstrip()
        shown = trend.results[-max(min(width - names - 20, 60), 5) :]
        marks = [_RESULTS.get(result, _NOT_RUN) for result in shown]
        yield [(f"{clip(trend.name, names):<{names}} ", ""), *marks, (latest, "quiet")]


def _failures(statistics: Statistics, width: int) -> Iterator[Row]:
    for failure in statistics.repeated_failures[:_FAILURES]:
        yield [
            (f"{len(failure.seen):>3}× ", ""),
            (f"{failure.status_word:<10}", "bad" if failure.is_open else "quiet"),
            (clip(failure.headline, max(width - 15, 10)), ""),
        ]


def _rebuild_cell(seconds: int | None, row: int) -> tuple[str, Tone]:
    blank = "╌" if row == _ROWS_TO_MARK else " "
    if seconds is None:
        return "?" if row == 0 else blank, "quiet"
    eighths = max(-(-seconds * _ROWS_TO_MARK * 8 // REBUILD_MARK), 1) - row * 8
    if eighths <= 0:
        return blank, "quiet"
    return _LEVELS[min(eighths, 8)], "good" if seconds <= REBUILD_MARK else "bad"


def _rebuilds(statistics: Statistics, width: int) -> Iterator[Row]:
    measured = [seconds for seconds in statistics.rebuilds if seconds is not None]
    if not measured:
        return
    shown = statistics.rebuilds[-max(min((width - 8) // 2, 40), 5) :]
    is_over = any((seconds or 0) > REBUILD_MARK for seconds in shown)
    for row in reversed(range(_ROWS_TO_MARK + 1 + is_over)):
        is_mark = row == _ROWS_TO_MARK
        cells: Row = [("3 min ╌" if is_mark else " " * 7, "quiet")]
        for seconds in shown:
            cells += [_rebuild_cell(seconds, row), ("╌" if is_mark else " ", "quiet")]
        yield cells
    within = sum(seconds <= REBUILD_MARK for seconds in measured)
    unknown = len(statistics.rebuilds) - len(measured)
    yield [
        (f"median {minutes(statistics.median_rebuild)}", ""),
        (f", {within} of {len(measured)} within 3 min", ""),
        (f", {unknown} unknown (?)" if unknown else "", "quiet"),
    ]


_CHARTS = (
    ("Time by day", _time_by_day, "unknown: no session has a date"),
    ("Checks at clock-out, oldest first", _checks, "unknown: no session recorded a check"),
    ("Repeated failures", _failures, "none was seen twice"),
    ("Time from clock-in to the first change", _rebuilds, "unknown: it was never measured"),
)


def draw(statistics: Statistics, width: int) -> list[Row]:
    if not statistics.sessions:
        return [[("No session yet, so nothing has been measured.", "quiet")]]
    inferred = f" ({statistics.inferred} from commits)" if statistics.inferred else ""
    time = "time unknown" if statistics.seconds is None else f"{clock(statistics.seconds)} timed"
    untimed = statistics.seconds is not None and statistics.untimed
    rows: list[Row] = [
        [
            (f"{counted(statistics.sessions, 'session')}{inferred}, {time}", ""),
            (f", {untimed} of unknown length" if untimed else "", "quiet"),
        ]
    ]
    for heading, chart, nothing in _CHARTS:
        rows += [
            [],
            [(heading, "heading")],
            *(list(chart(statistics, width)) or [[(nothing, "quiet")]]),
        ]
    return rows
