"""Sums over sessions: the statistics with their charts in characters, and the week.

What was not measured stays unknown, and never counts as zero.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from statistics import median
from typing import Literal

from journal.evidence import CheckState
from journal.history.model import (
    REBUILD_MARK,
    CheckTrend,
    Day,
    SessionFilter,
    Statistics,
    Week,
    WeekDay,
    minutes,
)
from journal.history.timeline import OnProgress, Timeline
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.sessions.timekeeping import Span, joined, length, seconds_by_day, spans_of
from journal.stores.failures import all_failures
from journal.text.moments import clock, epoch, parse_stamp
from journal.text.plain import clip, counted
from journal.vendors import VENDORS

Tone = Literal["", "heading", "quiet", "bar", "good", "bad"]
Row = list[tuple[str, Tone]]
_HOUR = 3600
_DAYS = 14
_FAILURES = 5
_RESULTS: dict[str, tuple[str, Tone]] = {"passed": ("✓", "good"), "failed": ("✗", "bad")}
_NOT_RUN: tuple[str, Tone] = ("·", "quiet")
_LEVELS = " ▁▂▃▄▅▆▇█"
_ROWS_TO_MARK = 3


def _days(sessions: Sequence[Session]) -> tuple[Day, ...]:
    """Sum up each day.

    A session counts on the day of its start, and its time on those that had it.
    """
    begun, seconds = defaultdict(list), seconds_by_day(sessions)
    for session in sessions:
        if started := parse_stamp(session.started):
            begun[started.date().isoformat()].append(session)
    return tuple(
        Day(day, len(begun[day]), seconds.get(day), sum(s.seconds is None for s in begun[day]))
        for day in sorted({*begun, *seconds})
    )


def _trends(sessions: Sequence[Session]) -> Iterable[CheckTrend]:
    by_name = [{check.name: check for check in session.checks} for session in sessions]
    for name in dict.fromkeys(name for checks in by_name for name in checks):
        states = [checks.get(name, CheckState(name)) for checks in by_name]
        yield CheckTrend(name, tuple(state.result for state in states), states[-1].count_text)


def read_statistics(workspace: Workspace, on_progress: OnProgress | None = None) -> Statistics:
    timeline, failures = Timeline(workspace), all_failures(workspace)
    sessions = list(timeline.sessions(SessionFilter(), on_progress))[::-1]
    timed = [session for session in sessions if session.seconds is not None]
    recorded = [session for session in sessions if session.file and not session.origin]
    rebuilds = tuple(session.rebuild_seconds for session in recorded)
    measured = [seconds for seconds in rebuilds if seconds is not None]
    repeated = (failure for failure in failures.records if len(failure.seen) > 1)
    return Statistics(
        sessions=len(sessions),
        inferred=sum(bool(session.origin) for session in sessions),
        seconds=length(span for session in timed for span in spans_of(session)) if timed else None,
        untimed=len(sessions) - len(timed),
        days=_days(sessions),
        checks=tuple(_trends(recorded)),
        repeated_failures=tuple(sorted(repeated, key=lambda failure: -len(failure.seen))),
        rebuilds=rebuilds,
        median_rebuild=round(median(measured)) if measured else None,
        problems=tuple(p.message for p in (*timeline.problems.values(), *failures.problems)),
    )


def _bar(share: float, width: int) -> str:
    halves = max(round(share * width * 2), 1)
    return "━" * (halves // 2) + ("╸" if halves % 2 else "")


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
    """Draw one cell of a session's column, in a row that counts from the bottom."""
    blank = "╌" if row == _ROWS_TO_MARK else " "
    if seconds is None:
        return "?" if row == 0 else blank, "quiet"
    eighths = max(-(-seconds * _ROWS_TO_MARK * 8 // REBUILD_MARK), 1) - row * 8
    if eighths <= 0:
        return blank, "quiet"
    return _LEVELS[min(eighths, 8)], "good" if seconds <= REBUILD_MARK else "bad"


def _rebuilds(statistics: Statistics, width: int) -> Iterator[Row]:
    """Draw the time from each clock-in to the first change, against the mark."""
    measured = [seconds for seconds in statistics.rebuilds if seconds is not None]
    if not measured:
        return
    shown = statistics.rebuilds[-max(min((width - 8) // 2, 40), 5) :]
    is_over = any((seconds or 0) > REBUILD_MARK for seconds in shown)
    for row in reversed(range(_ROWS_TO_MARK + (2 if is_over else 1))):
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
    """Draw all charts, as rows of texts with their tones."""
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


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def _parts_on(day: date, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Cut spans down to their parts on one day."""
    start, end = _midnight(day), _midnight(day + timedelta(days=1))
    return joined((max(a, start), min(b, end)) for a, b in spans if a < end and b >= start)


def _is_an_agents(session: Session) -> bool:
    return session.actor in VENDORS or session.actor == "agent" or bool(session.conversation)


def _week_day(day: date, sessions: Sequence[Session], user: str) -> WeekDay:
    timed = [s for s in sessions if s.seconds is not None]
    agents = _parts_on(day, (span for s in timed if _is_an_agents(s) for span in spans_of(s)))
    own = _parts_on(day, (span for s in timed if s.actor == user for span in spans_of(s)))
    # Of colleagues, and where nothing was timed, the picture only marks that something happened.
    rest = (s for s in sessions if s not in timed or not (_is_an_agents(s) or s.actor == user))
    marks = _parts_on(day, ((epoch(s.ended),) * 2 for s in rest if "T" in s.ended))
    ended = [s for s in sessions if _parts_on(day, [(epoch(s.ended),) * 2])]
    steps = {step for s in ended if not s.origin for step in s.done}
    commits = {commit for s in ended for commit in s.commits}
    begun = (s for s in sessions if _parts_on(day, spans_of(s)))
    latest = next((s.id for s in (*ended, *begun)), "")
    seconds = length((*own, *agents))
    return WeekDay(day, own, agents, marks, seconds, len(steps), len(commits), latest)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def read_week(timeline: Timeline, ids: Sequence[str], day: date) -> Week:
    """Sum up the week of a day, from those of these sessions that ended in it or the day after."""
    monday = monday_of(day)
    after = monday + timedelta(days=8)

    def is_near(id: str) -> bool:
        ended = timeline.end_of(id)
        if ended is None or ended.date() < monday:
            return False
        return ended.date() < after or id in timeline.conversations  # It may have been resumed.

    sessions = list(filter(None, map(timeline.session, filter(is_near, ids))))
    user = timeline.workspace.git.user[0] or "person"
    return Week(tuple(_week_day(monday + timedelta(days=n), sessions, user) for n in range(7)))
