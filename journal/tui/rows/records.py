"""Sessions, handoffs, notes, failures and decisions in full, with rows that lead to one another."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import groupby

from journal.checks.failures.model import Failure
from journal.decisions.model import Decision
from journal.evidence import Evidence
from journal.handoffs.model import Handoff, Reference, RevisionChange
from journal.history.model import Link, StoryLine, when
from journal.history.record_text import session_facts
from journal.notes.model import Note
from journal.sessions.model import Session
from journal.status.model import Mention, Status
from journal.text.lines import split_lines
from journal.text.moments import age, at_epoch, epoch, id_moment, now
from journal.text.plain import clip, counted, one_line, some
from journal.text.stated_status import IN_PROGRESS, RESOLVED
from journal.tui.rows.markdown import markdown_page
from journal.tui.rows.text import change_rows, inline
from journal.tui.rows.work import line_counts
from widgets.rows import BLANK, Row, section, shortened, text_row, trimmed
from widgets.selections import Selected
from widgets.tones import Span, Spans

_STORY_LABELS: dict[str, Span] = {
    "asked": ("asked", "accent"),
    "took up": ("took up", "accent"),
    "failed": ("✗ failed", "bad"),
    "passed": ("✓ passed", "good"),
    "ruled out": ("ruled out", "warn"),
    "decided": ("decided", "accent"),
    "ticked": ("☑ ticked", "good"),
    "stopped": ("stopped", "bad"),
}
_EVIDENCE_TONES = {
    Evidence.VERIFIED: "good",
    Evidence.OBSERVED: "accent",
    Evidence.STALE: "warn",
    Evidence.CONTRADICTED: "bad",
}
_LONGEST_STORY_LINE = 400


class LinkSelected(Selected[Link]):
    """A row that leads to another record."""


class StoryLineSelected(Selected[StoryLine]):
    """One thing that happened in a session."""


def _link_row(spans: Spans, link: Link, prefix: Spans = ()) -> Row:
    return Row((*spans, (" ›", "accent")), prefix, key=link, message=LinkSelected(link))


def _file_link(file: str, line: int | None = None, remark: str = "") -> Row:
    spans = ((f"{file}:{line}" if line and line > 1 else file, "code"), (remark, "warn"))
    return _link_row(spans, Link("file", file, line or 1))


def _caption(text: str) -> Row:
    """Give a title that takes the cursor, so that reading starts there and not at a link."""
    return Row(inline(text, "bold"), key="title")


def _fact_rows(facts: Iterable[tuple[str, str]]) -> list[Row]:
    return [Row(((value, ""),), ((f"{label:<9} ", "dim"),)) for label, value in facts if value]


def _bullet_rows(texts: Iterable[str], mark: str = "·", tones: str = "dim") -> list[Row]:
    return [Row(inline(text), ((f"{mark} ", tones),)) for text in texts if text]


def caution_rows(*texts: str) -> list[Row]:
    return [Row(((text, "warn"),), (("⚠ ", "warn"),)) for text in texts if text]


def day_words(moment: datetime | None, today: date) -> str:
    if moment is None:
        return "Undated"
    if near := {0: "Today", 1: "Yesterday"}.get((today - moment.date()).days):
        return near
    return f"{moment:%a %d %b}" if moment.year == today.year else moment.date().isoformat()


def _session_links(*sessions: Session | None) -> list[Row]:
    rows = []
    for session in filter(None, sessions):
        day = (f"{day_words(id_moment(session.id), now().date()):<11}", "dim")
        rows.append(_link_row(inline(session.summary), Link("session", session.id), (day,)))
    return rows


def _story_row(number: int, line: StoryLine, time: str) -> Row:
    (label, tones), text = _STORY_LABELS.get(line.kind, (line.kind, "dim")), line.text
    if line.kind == "committed":
        (label, _, text), tones = text.partition(" "), "code"
    text = clip(one_line(text), _LONGEST_STORY_LINE)
    words = ((text, "code"),) if line.kind in ("failed", "passed") else inline(text)
    spans = (*words, (line.note and f"  {line.note}", "dim"))
    prefix = ((f"{time:<6}", "faint"), (f"{label:<10}", tones))
    return Row(spans, prefix, (), ("story", number), StoryLineSelected(line), 2)


def story_rows(story: Sequence[StoryLine]) -> list[Row]:
    """List what happened. A time is shown once, and a day where the story goes on in another."""
    rows, before = list[Row](), None
    for number, line in enumerate(story):
        if before and before.at and at_epoch(before.at).date() != at_epoch(line.at).date():
            rows.append(text_row(f"{at_epoch(line.at):%a %d %b}", "heading"))
            before = None
        is_same_time = before and before.time == line.time
        rows.append(_story_row(number, line, "" if is_same_time else line.time))
        before = line
    return rows


def session_rows(
    session: Session, status: Status, story: Sequence[StoryLine], unmerged: str
) -> list[Row]:
    """Show a session's summary, its story, and then what it left behind."""
    facts = dict(session_facts(session, unmerged))
    head = [facts.pop(label) for label in ("when", "who", "branch") if label in facts]
    start, end = epoch(session.started), epoch(session.ended)
    revisions = [
        _link_row(((f"{each.topic}: ", "code"), (reason, "")), Link("revision", each.topic, number))
        for each in status.handoffs
        for number, (at, reason) in enumerate(each.revisions)
        if start and start <= epoch(at) <= end
    ]
    headlines = {failure.id: failure.headline for failure in status.failures}
    failures = [
        _link_row(((headlines[id], ""),), Link("failure", id), (("✗ ", "bad"),))
        if id in headlines
        else text_row(f"✗ {id}, which was not kept", "dim")
        for id in session.failures
        if not any(line.link and line.link.id == id for line in story)
    ]
    file = session.progress_file or status.lead.file
    rows = [
        _caption(session.summary or "(no summary)"),
        text_row(" · ".join(filter(None, (*head, session.origin))), "dim"),
    ]
    rows = trimmed([*rows, BLANK, *story_rows(story)])
    rows += [BLANK, *section("Handoffs", revisions), *section("Failures", failures)]
    rows += section("Known issues", _bullet_rows(session.blockers, "!", "warn"))
    rows += section("Next", _bullet_rows(session.next, "→"))
    rows += section(f"Changes to {file}", change_rows(split_lines(session.progress_diff)))
    rows += section("Files", list(map(_file_link, session.files)))
    return trimmed(rows + section("Session", _fact_rows(facts.items())))


def handoff_mark(handoff: Handoff) -> Span:
    if handoff.status == RESOLVED:
        return "✓ ", "dim"
    if handoff.stale:
        return f"{Evidence.STALE.glyph} ", "warn"
    return ("◐ ", "accent") if handoff.status == IN_PROGRESS else ("○ ", "")


def _revision_link(number: int, change: RevisionChange) -> Row:
    marks = [line[:1] for line in split_lines(change.diff)]
    spans = ((f"{change.revision.reason} ", ""), *line_counts(marks.count("+"), marks.count("-")))
    prefix = ((f"{when(change.revision.at)[5:]:<12}", "dim"),)
    return _link_row(spans, Link("revision", change.topic, number), prefix)


def handoff_rows(
    handoff: Handoff,
    changes: Sequence[RevisionChange],
    references: Sequence[Reference],
    warnings: Sequence[str],
    width: int,
) -> list[Row]:
    links = (
        {Link("commit", handoff.commit): f"resolved in {handoff.commit}"} if handoff.commit else {}
    )
    for kind, target, line in ((each.kind, each.target, each.target_line) for each in references):
        links[Link(kind, target, line)] = f"{target}:{line}" if line > 1 else target
    mark, tones = handoff_mark(handoff)
    rows = [
        _caption(handoff.description or handoff.topic),
        Row(((mark + handoff.standing, tones), (f" · {handoff.file}", "dim"))),
        *caution_rows(handoff.stale and f"Stale: {handoff.stale}.", *warnings),
        BLANK,
        *section("Revisions", [_revision_link(*numbered) for numbered in enumerate(changes)]),
        *markdown_page("", handoff.body.strip()).rows(width),
        BLANK,
        *section("References", [_link_row(((text, "code"),), to) for to, text in links.items()]),
    ]
    return trimmed(rows)


def revision_rows(change: RevisionChange, session: Session | None) -> list[Row]:
    absence = "Its text stayed as it was." if change.file else "No earlier text was kept."
    return [
        _caption(change.revision.reason),
        text_row(f"{when(change.revision.at)} · {age(change.revision.at, now())}", "dim"),
        BLANK,
        *section(
            "What changed", change_rows(split_lines(change.diff)) or [text_row(absence, "dim")]
        ),
        *section("Session", _session_links(session)),
        _link_row((("The handoff as it is now", ""),), Link("handoff", change.topic)),
    ]


def evidence_span(evidence: Evidence) -> Span:
    return evidence.label, _EVIDENCE_TONES.get(evidence, "dim")


def note_rows(note: Note, width: int) -> list[Row]:
    confirmed = note.confirmed and f", confirmed {age(note.confirmed, now())}"
    files = [
        _file_link(file, 1, "  changed" if file in note.changed else "") for file in note.files
    ]
    stale = f"{some(note.changed)} changed since. Confirm, correct or retract it."
    text = (
        [] if note.text == note.description else [*markdown_page("", note.text).rows(width), BLANK]
    )
    return [
        _caption(note.description),
        Row((evidence_span(note.evidence), (confirmed, "dim"))),
        *caution_rows(stale if note.changed else ""),
        BLANK,
        *text,
        *section("Rests on", files),
        *_fact_rows([("id", note.id), ("file", note.file)]),
    ]


def failure_mark(failure: Failure) -> Span:
    return ("✗ ", "bad") if failure.is_open else ("⊘ " if failure.dismissed else "✓ ", "dim")


def failure_rows(failure: Failure, sessions: Sequence[Session] = ()) -> list[Row]:
    mark, tones = failure_mark(failure)
    last = age("".join(failure.seen[-1:]), now())
    seen = f" · seen {counted(len(failure.seen), 'time')}, last {last}"
    closing = "Last time" if failure.is_open else failure.status_word.capitalize()
    return [
        _caption(failure.headline),
        Row(((mark + failure.status_word, tones), (seen, "dim"))),
        Row(((failure.command, "code"), (f"  exit {failure.exit_code}", "dim"))),
        BLANK,
        *section("Sessions", _session_links(*sessions)),
        *section("Error", [text_row(shortened(line)) for line in split_lines(failure.error)]),
        *section("Where", [_file_link(failure.file, failure.line)] if failure.file else []),
        *section("Tried without success", _bullet_rows(failure.tried)),
        *section(closing, _bullet_rows([failure.closed_by])),
        *_fact_rows([("id", failure.id)]),
    ]


def decision_rows(decision: Decision, entry: Sequence[Row], session: Session | None) -> list[Row]:
    return [
        _caption(" · ".join(filter(None, (decision.title, decision.status)))),
        BLANK,
        *section(
            "Decided in", [*_session_links(session), _file_link(decision.file, decision.line)]
        ),
        *entry,
    ]


def _mention_row(mention: Mention) -> Row:
    aside = ", ".join(filter(None, (mention.standing, mention.at and age(mention.at, now()))))
    link = Link("file", mention.file, mention.line or 1)
    if mention.id and mention.kind != "dead end":
        link = Link("record", mention.id)
    spans = (*inline(mention.text), (aside and f"  {aside}", "dim"))
    return _link_row(spans, link, (("· ", "dim"),))._replace(key=mention)


def mention_rows(mentions: Sequence[Mention]) -> list[Row]:
    """List what the journal says of a file, by kind."""
    rows = []
    for kind, group in groupby(mentions, lambda mention: mention.kind):
        heading = "Ruled out" if kind == "dead end" else f"{kind.capitalize()}s"
        rows += section(heading, list(map(_mention_row, group)))
    return trimmed(rows) or [text_row("Nothing in the journal names this file.", "dim")]
