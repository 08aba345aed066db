"""What looking back gives: filters, search hits, shown records and statistics."""

from datetime import date
from typing import NamedTuple

from journal.checks.failures.model import Failure
from journal.text.moments import at_epoch, parse_stamp
from journal.text.plain import clip, one_line

_LONGEST_LINE = 400
REBUILD_MARK = 180  # seconds from clock-in to the first work


class SessionFilter(NamedTuple):
    since: date | None = None
    until: date | None = None
    branch: str = ""
    actor: str = ""
    text: str = ""


class Hit(NamedTuple):
    kind: str  # session, handoff, revision, note, task, failure, decision, progress or archive
    id: str  # what `journal show` takes; empty for a line of the progress file or its archive
    title: str
    file: str  # empty for what has no file, such as a session from commits
    line: int
    snippet: str
    where: str = ""  # if its file is not in this working tree


class Link(NamedTuple):
    """Where a row leads."""

    kind: str  # a kind of record, "record" for any, or: commit, file, why, revision
    id: str  # an id, a hash or a path; for a revision, its handoff's topic
    number: int = 0  # a file's line, or a revision's place in its history


class StoryLine(NamedTuple):
    """One thing that happened in a session."""

    at: float  # 0 where it is not known
    kind: str  # asked, took up, edited, ran, failed, passed, ruled out, decided, ticked, ...
    text: str
    note: str = ""  # how it came out, in a few words
    detail: str = ""  # to read in full
    link: Link | None = None

    @property
    def time(self) -> str:
        return f"{at_epoch(self.at):%H:%M}" if self.at else ""

    @property
    def words(self) -> str:
        return f"{self.text}: {self.note}" if self.note else self.text

    @property
    def short(self) -> str:
        return clip(one_line(self.words), _LONGEST_LINE)


class Shown(NamedTuple):
    """A record of any kind, as text to read."""

    kind: str
    id: str
    title: str
    file: str
    text: str
    where: str = ""
    story: tuple[StoryLine, ...] | None = None  # of a session


class Day(NamedTuple):
    date: str
    sessions: int
    seconds: int | None  # None: none of its sessions was timed
    untimed: int


class WeekDay(NamedTuple):
    day: date
    own: tuple[tuple[float, float], ...]  # the times in which the user was clocked in
    agents: tuple[tuple[float, float], ...]
    marks: tuple[tuple[float, float], ...]  # the ends of all other sessions
    seconds: int  # of the user and the agents together
    steps: int
    commits: int
    latest: str  # the id of its last session


class Week(NamedTuple):
    days: tuple[WeekDay, ...]  # from Monday


class CheckTrend(NamedTuple):
    """A check's results at clock-out, oldest first."""

    name: str
    results: tuple[str, ...]
    latest: str  # such as "42/43", where the output gave a count


class Statistics(NamedTuple):
    sessions: int = 0
    inferred: int = 0
    seconds: int | None = None
    untimed: int = 0
    days: tuple[Day, ...] = ()  # oldest first
    checks: tuple[CheckTrend, ...] = ()
    repeated_failures: tuple[Failure, ...] = ()
    rebuilds: tuple[int | None, ...] = ()  # seconds, for each recorded session, oldest first
    median_rebuild: int | None = None
    problems: tuple[str, ...] = ()


def when(at: str) -> str:
    """Give a stored time in local time, to the minute. A bare date stays one."""
    moment = parse_stamp(at)
    if moment is None:
        return at or "unknown time"
    return f"{moment:%Y-%m-%d %H:%M}" if len(at) > len("2026-01-01") else at


def minutes(seconds: int | None) -> str:
    if seconds is None:
        return "unknown"
    return f"{seconds // 60} min {seconds % 60:02} s" if seconds >= 60 else f"{seconds} s"
