"""A week of sessions: when you worked, and when the agents did."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta

from journal.evidence import Evidence
from journal.history.model import Week, WeekDay
from journal.history.timeline import Timeline
from journal.sessions.model import Session
from journal.sessions.timekeeping import Span, joined, length, spans_of
from journal.text.moments import epoch
from journal.vendors import VENDORS


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def _on(day: date, spans: Iterable[Span]) -> tuple[Span, ...]:
    start, end = _midnight(day), _midnight(day + timedelta(days=1))
    return joined((max(a, start), min(b, end)) for a, b in spans if a < end and b >= start)


def _is_an_agents(session: Session) -> bool:
    return session.actor in VENDORS or session.actor == "agent" or bool(session.conversation)


def _day(day: date, sessions: Sequence[Session], user: str) -> WeekDay:
    timed = [each for each in sessions if each.seconds is not None]
    agents = _on(day, (span for each in timed if _is_an_agents(each) for span in spans_of(each)))
    own = _on(day, (span for each in timed if each.actor == user for span in spans_of(each)))
    # Of colleagues, and where nothing was timed, the picture only marks that something happened.
    rest = (s for s in sessions if s not in timed or not (_is_an_agents(s) or s.actor == user))
    marks = _on(day, ((epoch(s.ended),) * 2 for s in rest if "T" in s.ended))
    ended = [each for each in sessions if _on(day, [(epoch(each.ended),) * 2])]
    steps = {step for s in ended if s.evidence is not Evidence.INFERRED for step in s.done}
    commits = {commit for each in ended for commit in each.commits}
    begun = (s for s in sessions if _on(day, spans_of(s)))
    latest = next((each.id for each in (*ended, *begun)), "")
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
        return bool(
            ended and monday <= ended.date() and (ended.date() < after or id in timeline.told)
        )

    sessions = list(filter(None, map(timeline.session, filter(is_near, ids))))
    user = timeline.workspace.git.user[0] or "person"
    return Week(tuple(_day(monday + timedelta(days=n), sessions, user) for n in range(7)))
