"""Sums over sessions. What was not measured stays unknown, and never counts as zero."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from journal.checks.failures.model import Failure
from journal.evidence import CheckState, Evidence
from journal.history.model import CheckTrend, Day, SessionFilter, Statistics
from journal.history.timeline import OnProgress, Timeline
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.sessions.timekeeping import seconds_by_day, seconds_on_clock
from journal.stores.failures import all_failures
from journal.text.moments import parse_stamp


def _time(sessions: Sequence[Session]) -> tuple[int | None, int]:
    """The seconds on the clock, and how many sessions were not timed."""
    timed = [session for session in sessions if session.seconds is not None]
    return seconds_on_clock(timed) if timed else None, len(sessions) - len(timed)


def _days(sessions: Sequence[Session]) -> tuple[Day, ...]:
    """A session counts on the day of its start, and its time on the days that had it."""
    begun, seconds = defaultdict(list), seconds_by_day(sessions)
    for session in sessions:
        if started := parse_stamp(session.started):
            begun[started.date().isoformat()].append(session)
    return tuple(
        Day(day, len(begun[day]), seconds.get(day), _time(begun[day])[1])
        for day in sorted({*begun, *seconds})
    )


def _trends(sessions: Sequence[Session]) -> Iterable[CheckTrend]:
    by_name = [{check.name: check for check in session.checks} for session in sessions]
    for name in dict.fromkeys(name for checks in by_name for name in checks):
        states = [checks.get(name, CheckState(name)) for checks in by_name]
        yield CheckTrend(name, tuple(state.result for state in states), states[-1].count_text)


def summarise(sessions: Sequence[Session], failures: Iterable[Failure]) -> Statistics:
    """`sessions` come oldest first."""
    known = [session for session in sessions if session.evidence is not Evidence.INFERRED]
    recorded = [session for session in known if session.file]
    rebuilds = tuple(session.rebuild_seconds for session in recorded)
    measured = [seconds for seconds in rebuilds if seconds is not None]
    repeated = (failure for failure in failures if len(failure.seen) > 1)
    return Statistics(
        len(sessions),
        len(sessions) - len(known),
        *_time(sessions),
        days=_days(sessions),
        checks=tuple(_trends(recorded)),
        repeated_failures=tuple(sorted(repeated, key=lambda failure: -len(failure.seen))),
        rebuilds=rebuilds,
        median_rebuild=round(median(measured)) if measured else None,
    )


def read_statistics(workspace: Workspace, on_progress: OnProgress | None = None) -> Statistics:
    timeline = Timeline(workspace)
    sessions = list(timeline.sessions(SessionFilter(), on_progress))
    failures = all_failures(workspace)
    problems = tuple(each.message for each in (*timeline.problems.values(), *failures.problems))
    return summarise(sessions[::-1], failures.records)._replace(problems=problems)
