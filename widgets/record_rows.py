"""Handoffs, notes and failures: a line each in their lists, and in full."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from journal.checks.failures.model import Failure
from journal.evidence import Evidence
from journal.handoffs.model import Handoff, Reference, RevisionChange
from journal.history.model import Link
from journal.history.record_text import when
from journal.notes.model import Note
from journal.sessions.model import Session
from journal.status.model import Mention
from journal.text.lines import split_lines
from journal.text.moments import age
from journal.text.plain import counted, some
from journal.text.stated_status import IN_PROGRESS, RESOLVED
from widgets.links import bullet_rows, caption_row, caution_rows, change_rows, fact_rows, link_row
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.session_rows import session_link
from widgets.text_rows import inline, markdown_rows, output_rows
from widgets.tones import Span, evidence_span


def _standing(handoff: Handoff) -> Span:
    if handoff.status == RESOLVED:
        return "✓", "dim"
    if handoff.stale:
        return Evidence.STALE.glyph, "warn"
    return ("◐", "accent") if handoff.status == IN_PROGRESS else ("○", "")


def handoff_line(handoff: Handoff) -> Row:
    glyph, tones = _standing(handoff)
    spans = (
        (handoff.topic, "bold" if handoff.actionable else "dim"),
        (f"  {handoff.description}", "dim"),
    )
    word = "resolved" if handoff.status == RESOLVED else handoff.standing.partition(",")[0]
    word = f"on {handoff.other_branch[:16]}" if handoff.other_branch else word
    return Row(spans, ((f"{glyph} ", tones),), ((f" {word}", tones),), handoff.topic, handoff, 1)


def _revision_line(change: RevisionChange, number: int) -> Row:
    marks = [line[:1] for line in split_lines(change.diff)]
    counts = ((f"  +{marks.count('+')}", "good"), (f" -{marks.count('-')}", "bad"))
    spans = ((change.revision.reason, ""), *(counts if marks else ()))
    prefix = ((f"{when(change.revision.at)[5:]:<12}", "dim"),)
    return link_row(spans, Link("revision", change.topic, number), prefix)


def _reference_line(reference: Reference) -> Row:
    line = reference.target_line
    text = f"{reference.target}:{line}" if line > 1 else reference.target
    return link_row(((text, "code"),), Link(reference.kind, reference.target, line))


def handoff_rows(
    handoff: Handoff,
    changes: Sequence[RevisionChange],
    references: Sequence[Reference],
    warnings: Sequence[str],
) -> list[Row]:
    glyph, tones = _standing(handoff)
    standing = Row(((f"{glyph} {handoff.standing}", tones), (f" · {handoff.file}", "dim")))
    links = [*{row.key: row for row in map(_reference_line, references)}.values()]
    if handoff.commit:
        links.insert(
            0,
            link_row(
                (("resolved in ", ""), (handoff.commit, "code")), Link("commit", handoff.commit)
            ),
        )
    return trimmed(
        [
            caption_row(handoff.description or handoff.topic),
            standing,
            *caution_rows([f"Stale: {handoff.stale}."] if handoff.stale else []),
            *caution_rows(warnings),
            BLANK,
            *section("Revisions", [_revision_line(each, n) for n, each in enumerate(changes)]),
            *markdown_rows(handoff.body.strip()),
            BLANK,
            *section("References", links),
        ]
    )


def revision_rows(change: RevisionChange, session: Session | None, current: datetime) -> list[Row]:
    nothing = "Its text stayed as it was." if change.file else "No earlier text was kept."
    return trimmed(
        [
            caption_row(change.revision.reason),
            text_row(f"{when(change.revision.at)} · {age(change.revision.at, current)}", "dim"),
            BLANK,
            *section("What changed", change_rows(change.diff) or [text_row(nothing, "dim")]),
            *section("Session", [session_link(session, current.date())] if session else []),
            link_row((("The handoff as it is now", ""),), Link("handoff", change.topic)),
        ]
    )


def note_line(note: Note) -> Row:
    tones = evidence_span(note.evidence)[1]
    spans = inline(note.description, "dim" if note.evidence is Evidence.RETRACTED else "")
    glyph, word = (f"{note.evidence.glyph} ", tones), (f" {note.evidence}", tones)
    return Row(spans, (glyph,), (word,), note.id, note, 1)


def note_rows(note: Note, current: datetime) -> list[Row]:
    confirmed = f", confirmed {age(note.confirmed, current)}" if note.confirmed else ""
    files = [
        link_row(
            ((file, "code"), ("  changed" if file in note.changed else "", "warn")),
            Link("file", file, 1),
        )
        for file in note.files
    ]
    stale = f"{some(note.changed)} changed since. Confirm, correct or retract it."
    return [
        caption_row(note.description),
        Row((evidence_span(note.evidence), (confirmed, "dim"))),
        *caution_rows([stale] if note.changed else []),
        BLANK,
        *([*markdown_rows(note.text), BLANK] if note.text != note.description else []),
        *section("Rests on", files),
        *fact_rows([("id", note.id), ("file", note.file)]),
    ]


def _failure_look(failure: Failure) -> Span:
    return ("✗ ", "bad") if failure.is_open else ("⊘ " if failure.dismissed else "✓ ", "dim")


def failure_line(failure: Failure) -> Row:
    glyph, tones = _failure_look(failure)
    spans = ((failure.headline, "" if failure.is_open else "dim"),)
    suffix = ((f" {len(failure.seen)}×", "dim"), (f" {failure.status_word}", tones))
    return Row(spans, ((glyph, tones),), suffix, failure.id, failure, 1)


def failure_rows(failure: Failure, sessions: Sequence[Session], current: datetime) -> list[Row]:
    glyph, tones = _failure_look(failure)
    last = age("".join(failure.seen[-1:]), current)
    seen = f" · seen {counted(len(failure.seen), 'time')}, last {last}"
    place = Link("file", failure.file or "", failure.line or 1)
    closing = "Last time" if failure.is_open else failure.status_word.capitalize()
    return trimmed(
        [
            caption_row(failure.headline),
            Row(((glyph + failure.status_word, tones), (seen, "dim"))),
            Row(((failure.command, "code"), (f"  exit {failure.exit_code}", "dim"))),
            BLANK,
            *section("Sessions", [session_link(each, current.date()) for each in sessions]),
            *section("Error", output_rows(split_lines(failure.error))),
            *section(
                "Where", [link_row(((failure.place, "code"),), place)] if failure.file else []
            ),
            *section("Tried without success", bullet_rows(failure.tried)),
            *section(closing, bullet_rows(filter(None, [failure.closed_by]))),
            *fact_rows([("id", failure.id)]),
        ]
    )


def _mention_row(mention: Mention, current: datetime) -> Row:
    aside = ", ".join(filter(None, (mention.standing, mention.at and age(mention.at, current))))
    is_record = mention.id and mention.kind != "dead end"
    link = (
        Link("record", mention.id) if is_record else Link("file", mention.file, mention.line or 1)
    )
    spans = (*inline(mention.text), (aside and f"  {aside}", "dim"))
    return link_row(spans, link, (("· ", "dim"),))._replace(key=mention)


def story_rows(story: Sequence[Mention], current: datetime) -> list[Row]:
    rows = [
        row
        for kind, mentions in groupby(story, lambda mention: mention.kind)
        for row in section(f"{kind.capitalize()}s", [_mention_row(m, current) for m in mentions])
    ]
    return trimmed(rows) or [text_row("Nothing in the journal names this file.", "dim")]
