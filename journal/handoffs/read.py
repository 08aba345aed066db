"""Reads a handoff: the journal's own, or one that keeps its status and history in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from journal.handoffs.model import Handoff, Reference, Revision, RevisionChange
from journal.text.fences import prose_lines
from journal.text.outline.syntax import split_marker
from journal.text.plain import clip, one_line
from journal.text.record import Fields, Record
from journal.text.references import named_paths
from journal.text.stated_status import (
    HEAD_LINES,
    LABELLED,
    PLANNED,
    RESOLVED,
    STALE,
    commit_in,
    stated_status,
    status_line,
)

_HISTORY_LABEL = "captured|created|written|revised|revision(?: ?\\d+)?|updated|작성|수정"
_TIME = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_WIKI_LINK = r"\[\[([^\W_][\w.-]*)(?:\|[^\]]*)?\]\]"
_HANDOFF_LINK = r"\]\((?:[^()\s:]*/)?(handoff-[^()\s/]+)\.md(?:#[^()\s]*)?\)"
_RECORD_LINK = r"\]\((?:\.\.|[^()\s:]*\.journal)/(?:sessions|notes|work|failures)/([^()\s]+)\.md\)"


class HistoryLine(NamedTuple):
    row: int  # in the body, from 0
    revision: Revision
    parts: re.Match[str]


def history_lines(body: str) -> list[HistoryLine]:
    """Find lines such as `- Revised: 2026-05-04T18:02 (why)`, and dated bullets of a history."""
    history = []
    in_history = False
    for index, line in prose_lines(body):
        if line.startswith(("#", "**")) and "20" not in line:
            in_history = any(word in line.lower() for word in ("revision", "수정 이력", "개정"))
        if "20" not in line or (index >= HEAD_LINES and not in_history):
            continue
        marker, text_start = split_marker(line)
        if marker[:1].isdigit():
            continue
        lead = LABELLED.format(f"(?P<label>{_HISTORY_LABEL})")
        is_entry = in_history and marker and not marker.startswith("#")
        lead = f"(?:{lead})?" if is_entry else lead
        pattern = rf"{lead}(?P<at>{_TIME})(?P<gap>[\s:—–,-]*\(?)(?P<reason>.*)"
        if parts := re.compile(pattern, re.IGNORECASE).fullmatch(line.rstrip(), text_start):
            reason = parts["reason"].removesuffix(")" if "(" in parts["gap"] else "")
            revision = Revision(parts["at"], reason or (parts["label"] or "").lower())
            history.append(HistoryLine(index, revision, parts))
    return history


def memory_field(fields: Fields, key: str) -> str:
    """Read a key that Claude Code may have nested under `metadata`."""
    return fields.text(key) or next((row.text(key) for row in fields.rows("metadata")), "")


def first_words(record: Record) -> str:
    """Make up for a missing description with the title, the next action or the first line."""
    if record.title:
        return record.title
    lines = [one_line(line).strip("#*->_ ") for _, line in prose_lines(record.body)]
    lines.sort(key=lambda line: not line.lower().startswith("next"))
    return clip(next(filter(None, lines), ""), 160)


def topic_of(file: str) -> str:
    folder, _, name = file.replace("\\", "/").lower().rpartition("/")
    stem = name.removesuffix(".md")
    if stem.startswith("handoff-") or "handoffs" in folder.split("/")[-2:]:
        return stem.removeprefix("handoff-")
    return f"{folder.lstrip('.')}-{stem}" if folder else stem


def read_handoff(record: Record) -> Handoff:
    fields = record.fields
    stated = memory_field(fields, "status")
    if status_word := stated_status(stated) if stated else None:
        status, commit = status_word[0], fields.text("commit") or commit_in(stated)
    elif line := status_line(record.body):
        status, commit = line.status, line.commit
    else:
        status, commit = PLANNED, None
    revisions = [Revision(row.text("at"), row.text("reason")) for row in fields.rows("revisions")]
    revisions = revisions or [line.revision for line in history_lines(record.body)]
    return Handoff(
        topic=topic_of(record.file),
        file=record.file,
        description=one_line(fields.text("description")) or first_words(record),
        status=PLANNED if status == STALE else status,
        commit=commit if status == RESOLVED else None,
        revisions=tuple(revisions),
        body=record.body,
        body_line=record.body_line,
        stale="its own status says so" if status == STALE else "",
        links=fields.texts("links"),
        files=fields.texts("files"),
        branch=fields.text("branch"),
        head=fields.text("head"),
    )


def linked_records(handoff: Handoff) -> Iterator[Reference]:
    """Yield the records that a handoff links to, in its front matter and in its prose."""
    yield from (Reference("record", target, 1) for target in handoff.links)
    if "[[" not in handoff.body and ".md" not in handoff.body:
        return
    for row, line in prose_lines(handoff.body):
        prose = re.sub(r"`[^`]*`", "", line)
        for link in re.finditer(f"{_WIKI_LINK}|{_HANDOFF_LINK}|{_RECORD_LINK}", prose):
            target = link[link.lastindex or 0]
            if not target.isdecimal():  # A footnote, as in [[1]].
                yield Reference("record", target, handoff.body_line + row)


def named_files(handoff: Handoff) -> Iterator[Reference]:
    """Yield the paths that a handoff names, each with the line that it points at."""
    for row, line in prose_lines(handoff.body):
        for path in named_paths(line[:2000]):
            place = re.search(rf"{re.escape(path)}(?::|#L)(\d{{1,9}})", line)
            yield Reference("file", path, handoff.body_line + row, int(place[1]) if place else 1)


def read_change(record: Record) -> RevisionChange:
    revision = Revision(record.fields.text("at"), record.title)
    return RevisionChange(
        record.fields.text("topic"), revision, record.block("Change"), record.file
    )
