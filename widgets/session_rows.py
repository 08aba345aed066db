"""The timeline of sessions, and one session in full."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import overload

from rich.cells import set_cell_size

from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.history.model import Link, StoryLine
from journal.history.record_text import session_facts
from journal.sessions.model import Session
from journal.status.model import Status
from journal.text.moments import clock, epoch, id_moment
from journal.text.plain import clip
from journal.vendors import VENDORS
from widgets.links import bullet_rows, caption_row, change_rows, fact_rows, link_row
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.story_rows import story_rows
from widgets.text_rows import inline
from widgets.tones import Spans, safe


def day_words(moment: datetime | None, today: date) -> str:
    if moment is None:
        return "Undated"
    if near := {0: "Today", 1: "Yesterday"}.get((today - moment.date()).days):
        return near
    return f"{moment:%a %d %b}" if moment.year == today.year else moment.date().isoformat()


def _marks(session: Session, is_roomy: bool) -> Spans:
    if session.evidence is Evidence.INFERRED:
        origin = "from commits" if session.commits else "from the log"
        return ((f" {origin if is_roomy else session.evidence.glyph}", "faint"),)
    results = {check.result for check in session.checks}
    checks = (" ✗", "bad") if "failed" in results else ("", "")
    time = f"{'' if session.seconds is None else clock(session.seconds):>6}"
    return checks, (time if is_roomy else "", "dim")


class TimelineRows(Sequence[Row]):
    """A session is read when its row comes into view. Its day and time need no reading."""

    def __init__(
        self,
        ids: Sequence[str],
        read: Callable[[str], Session | None],
        end_of: Callable[[str], datetime | None],
        today: date,
        width: int,
    ) -> None:
        self._end_of = end_of
        self._ids, self._read, self._today, self._width = ids, read, today, width

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        id = self._ids[at]
        session = self._read(id)
        if session is None:
            return Row(((f"⚠ {id} cannot be read", "warn"),), self._when(at, True), (), id, id)
        spans = inline(session.summary or "(no summary)")
        prefix = self._when(at, "T" in session.ended)
        who = set_cell_size(clip(safe(session.actor).partition(" ")[0], 8), 9)
        if self._width >= 60:
            prefix += ((who, "code" if session.actor in VENDORS else "dim"),)
        elif session.actor in VENDORS:
            prefix += (("▒ ", "code"),)
        return Row(spans, prefix, _marks(session, self._width >= 56), id, id)

    def _when(self, at: int, has_time: bool) -> Spans:
        moment = self._end_of(self._ids[at])
        day = day_words(moment, self._today)
        is_first = not at or day != day_words(self._end_of(self._ids[at - 1]), self._today)
        if self._width < 50:
            short = f"{moment:%m-%d}" if moment else "  ·  "
            return ((f"{short} ", "heading") if is_first else ("    │ ", "faint"),)
        time = f"{moment:%H:%M} " if moment and has_time else " " * 6
        return (f"{day:<11}", "heading") if is_first else (f"{'│':<11}", "faint"), (time, "dim")


def _revision_rows(session: Session, handoffs: Sequence[Handoff]) -> list[Row]:
    start, end = epoch(session.started), epoch(session.ended)
    return [
        link_row(((f"{each.topic}: ", "code"), (reason, "")), Link("revision", each.topic, number))
        for each in handoffs
        for number, (at, reason) in enumerate(each.revisions)
        if start and start <= epoch(at) <= end
    ]


def _failure_rows(ids: Sequence[str], status: Status) -> list[Row]:
    known = {failure.id: failure for failure in status.failures}
    return [
        link_row(((known[id].headline, ""),), Link("failure", id), (("✗ ", "bad"),))
        if id in known
        else text_row(f"✗ {id}, which was not kept", "dim")
        for id in ids
    ]


def session_rows(
    session: Session, status: Status, story: Sequence[StoryLine] = (), unmerged: str = ""
) -> list[Row]:
    """Show its summary, its story, and then what it left behind."""
    facts = dict(session_facts(session, unmerged))
    head = [facts.pop(label) for label in ("when", "who", "branch") if label in facts]
    if session.evidence is Evidence.INFERRED:
        head.append("from commits" if session.commits else "from the progress file")
    linked = {line.link.id for line in story if line.link}
    failures = [id for id in session.failures if id not in linked]
    files = [link_row(((file, ""),), Link("file", file, 1)) for file in session.files]
    return trimmed(
        [
            caption_row(session.summary or "(no summary)"),
            text_row(" · ".join(head), "dim"),
            BLANK,
            *story_rows(story),
            *([BLANK] if story else []),
            *section("Handoffs", _revision_rows(session, status.handoffs)),
            *section("Failures", _failure_rows(failures, status)),
            *section("Blockers", bullet_rows(session.blockers, "!", "warn")),
            *section("Next", bullet_rows(session.next, "→")),
            *section(
                f"Changes to {session.progress_file or status.lead.file}",
                change_rows(session.progress_diff),
            ),
            *section("Files", files),
            *section("Session", fact_rows(facts.items())),
        ]
    )


def session_link(session: Session, today: date) -> Row:
    day = f"{day_words(id_moment(session.id), today):<11}"
    return link_row(inline(session.summary), Link("session", session.id), ((day, "dim"),))
