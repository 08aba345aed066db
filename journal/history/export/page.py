"""What an export says: a summary for a stand-up or a pull request, and then each session."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from journal.decisions.model import Decision
from journal.evidence import Evidence
from journal.history.model import SessionFilter
from journal.progress.model import Progress
from journal.sessions.model import Session
from journal.sessions.timekeeping import seconds_by_day
from journal.text.moments import clock, parse_stamp
from journal.text.plain import counted, some

_LEGEND = (
    "Commits and files are as git saw them. "
    "The rest is its authors' word, and was not checked for this report."
)
_MOST_NAMED = 12


class PageBlock(NamedTuple):
    kind: Literal["heading", "subheading", "paragraph", "bullet"]
    text: str  # one line, in which only `code` has a meaning


class Page(NamedTuple):
    title: str
    blocks: tuple[PageBlock, ...]
    sessions: int
    problems: tuple[str, ...] = ()  # files that could not be read


def page_title(name: str, since: date | None, until: date | None) -> str:
    if since and until:
        return f"Journal of {name}, {since}" + ("" if since == until else f" to {until}")
    span = f", since {since}" if since else f", until {until}" if until else ""
    return f"Journal of {name}{span}"


def _section(heading: str, texts: Iterable[str]) -> Iterator[PageBlock]:
    if bullets := [PageBlock("bullet", text) for text in dict.fromkeys(texts)]:
        yield from (PageBlock("heading", heading), *bullets)


def _with_origin(text: str, session: Session) -> str:
    return f"{text} ({session.origin})" if session.origin else text


def _decision_words(decision: Decision) -> str:
    parts = [
        decision.title + ("" if decision.in_force else f" ({decision.status})"),
        decision.why and f"why: {decision.why}",
        *(f"rejected: {text}" for text in decision.rejected),
        *(f"must: {text}" for text in decision.constraints),
    ]
    return "; ".join(filter(None, parts))


def _in_code(names: Sequence[str]) -> str:
    return some([f"`{name}`" for name in names], _MOST_NAMED)


def _session(session: Session) -> Iterator[PageBlock]:
    ended = parse_stamp(session.ended or session.started)
    is_inferred = session.evidence is Evidence.INFERRED
    when = ended.strftime("%Y-%m-%d" if is_inferred else "%Y-%m-%d %H:%M") if ended else "Undated"
    yield PageBlock("subheading", " · ".join(filter(None, (when, session.actor, session.branch))))
    yield PageBlock("paragraph", _with_origin(session.summary, session))
    checks = (" ".join(filter(None, (c.name, c.result, c.count_text))) for c in session.checks)
    facts = {
        "Task": session.task,
        "Commits": _in_code(session.commits),
        "Files": _in_code(session.files),
        "Checks at the time": "; ".join(checks),
        "Blockers": "; ".join(session.blockers),
        "Next": "; ".join(session.next),
    }
    yield from (PageBlock("bullet", f"{label}: {text}") for label, text in facts.items() if text)


def _totals(sessions: Sequence[Session], since: date | None, until: date | None) -> str:
    if not sessions:
        return "No sessions."
    actors = list(dict.fromkeys(filter(None, (session.actor for session in sessions))))
    first, last = str(since or date.min), str(until or date.max)
    days = seconds_by_day(sessions).items()
    seconds = sum(spent for day, spent in days if first <= day <= last)
    by = f" by {some(actors, _MOST_NAMED)}" if actors else ""
    time = f", {clock(seconds)} on the clock" if seconds >= 60 else ""
    return f"{counted(len(sessions), 'session')}{by}{time}."


def page_blocks(
    sessions: Sequence[Session],
    decisions: Sequence[Decision],
    progress: Progress,
    wanted: SessionFilter,
) -> Iterator[PageBlock]:
    """`sessions` come oldest first."""
    yield PageBlock("paragraph", _totals(sessions, wanted.since, wanted.until))
    yield from _section("Done", (_with_origin(text, s) for s in sessions for text in s.done))
    yield from _section("Decisions", map(_decision_words, decisions))
    yield from _section("In progress now", (item.text for item in progress.doing))
    yield from _section("Known issues now", (item.text for item in progress.blockers))
    yield from _section("Next steps now", (item.text for item in progress.next))
    if sessions:
        yield PageBlock("heading", "Sessions")
    for session in sessions:
        yield from _session(session)
    yield PageBlock("paragraph", _LEGEND)
