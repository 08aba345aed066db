"""How long a session has lasted, without the nights that it was left open."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from journal.sessions.model import Session
from journal.text.moments import at_epoch, epoch

_HOUR = 3600
_DAY_STARTS_AT = 4 * _HOUR  # so that working past midnight is no night off
_WORK_STARTS_AT = 9 * _HOUR

Span = tuple[float, float]


class TimeOnClock(NamedTuple):
    seconds: float
    last_active: float
    nights: int
    asleep: bool  # nothing has happened since the last night began
    spans: tuple[Span, ...]

    @property
    def days(self) -> tuple[tuple[str, int], ...]:
        """Give the seconds of each local day."""
        return tuple((day, round(n)) for day, n in _split_at_midnight(self.spans).items())


def _is_night(start: float, end: float) -> bool:
    """Tell whether a pause is a night: twelve hours, or four that span 4 in the morning."""
    if end - start < 4 * _HOUR:
        return False
    if end - start >= 12 * _HOUR:
        return True
    return at_epoch(start - _DAY_STARTS_AT).date() != at_epoch(end - _DAY_STARTS_AT).date()


def time_on_clock(started: float, activity: Iterable[float], current: float) -> TimeOnClock:
    """Measure a session from its start until `current`, without its nights."""
    moments = sorted([started, *(at for at in activity if started < at <= current)])
    gaps = zip(moments, [*moments[1:], max(current, started)], strict=True)
    waking = [(start, end) for start, end in gaps if not _is_night(start, end)]
    total, nights = sum(end - start for start, end in waking), len(moments) - len(waking)
    return TimeOnClock(total, moments[-1], nights, _is_night(moments[-1], current), joined(waking))


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Join the spans that touch or overlap, so that no time counts twice."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return tuple(result)


def length(spans: Iterable[Span]) -> int:
    """Sum some spans, in seconds. Time that overlaps counts once."""
    return round(sum(end - start for start, end in joined(spans)))


def _split_at_midnight(spans: Iterable[Span]) -> dict[str, float]:
    days: dict[str, float] = defaultdict(float)
    for start, end in spans:
        while start < end:
            day = at_epoch(start).date()
            midnight = datetime.combine(day + timedelta(days=1), datetime.min.time()).timestamp()
            days[day.isoformat()] += min(end, midnight) - start
            start = max(midnight, start + 1)
    return days


def spans_of(session: Session) -> tuple[Span, ...]:
    """Give the times in which a session was on the clock.

    A record from another clone says only how long that was on each day. Its first day is then
    taken to begin at its start, its last one to finish at its end, and any other to begin at nine.
    """
    start, end = epoch(session.started), epoch(session.ended)
    if session.spans or session.seconds is None or not start:
        return session.spans
    spans = []
    for day, seconds in session.days or [("", session.seconds)]:
        midnight, seconds = epoch(day), min(max(seconds, 0), 366 * 24 * _HOUR)
        if midnight <= start:
            begins = start
        elif end < midnight + 24 * _HOUR:
            begins = max(end - seconds, midnight)
        else:
            begins = midnight + min(_WORK_STARTS_AT, max(24 * _HOUR - seconds, 0))
        spans.append((begins, begins + seconds))
    return tuple(spans)


def seconds_by_day(sessions: Iterable[Session]) -> dict[str, int]:
    """Give the seconds on the clock for each day on which one of these sessions was timed."""
    spans = joined(span for session in sessions for span in spans_of(session))
    begun = {at_epoch(start).date().isoformat(): 0 for start, _ in spans}
    return begun | {day: round(seconds) for day, seconds in _split_at_midnight(spans).items()}
