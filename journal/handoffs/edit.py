"""Writes and edits handoffs. Status and history change where the file already keeps them."""

import re
from datetime import datetime

from journal.handoffs.model import Handoff, Revision, RevisionChange
from journal.handoffs.read import HistoryLine, history_lines, read_handoff
from journal.text.front_matter import split
from journal.text.limits import FORMAT_VERSION
from journal.text.lines import (
    LineChange,
    apply_changes,
    insert_after,
    split_lines,
)
from journal.text.moments import stamp
from journal.text.record import Record, append_row, block_section, render, set_fields
from journal.text.stated_status import RESOLVED, status_line


def grounding_fields(handoff: Handoff) -> dict[str, object]:
    """Give the fields that say what a handoff rests on: its branch, commit and files."""
    return {key: getattr(handoff, key) or None for key in ("branch", "head", "files")}


def write_handoff(handoff: Handoff) -> str:
    fields = {
        "format": FORMAT_VERSION,
        "topic": handoff.topic,
        "description": handoff.description,
        "status": handoff.status,
        **grounding_fields(handoff),
        "links": handoff.links or None,
        "revisions": [revision._asdict() for revision in handoff.revisions],
    }
    is_ended = handoff.body.endswith(("\n", "\r"))
    return render(fields, handoff.body if is_ended else handoff.body + "\n")


def is_own(record: Record) -> bool:
    """Tell whether the journal wrote this handoff, and so keeps its history in the front matter."""
    return bool(record.fields.text("format"))


def _change_body(text: str, change: LineChange) -> str:
    """Apply a change whose lines count from the start of the body."""
    above = split(text).body_line - 1
    line, end_line, lines = change
    return apply_changes(text, [LineChange(above + line, above + end_line, lines)])


def _below_title(body: str, lines: list[str]) -> LineChange:
    rows = split_lines(body)
    first = next((number for number, row in enumerate(rows) if row.strip()), 0)
    if not rows or not rows[first].startswith("# "):
        return insert_after(0, [*lines, ""])
    is_tight = bool("".join(rows[first + 1 : first + 2]).strip())
    return insert_after(first + 1, ["", *lines, ""] if is_tight else ["", *lines])


def _cased_like(example: str, status: str) -> str:
    if example.islower():
        return status.lower()
    return status if example == example.upper() else status.capitalize()


def set_status(text: str, record: Record, status: str, commit: str = "") -> str:
    """Write the status wherever the handoff states one, or else below its title."""
    stated = record.fields.text("status")
    line = None if stated and is_own(record) else status_line(record.body)
    suffix = f" ({commit})" if commit else ""
    if line:
        old = split_lines(record.body)[line.row]
        new = old[: line.start] + _cased_like(old[line.start : line.end], status) + suffix
        rest = old[line.end :]
        if line.status == RESOLVED and line.commit:
            rest = re.sub(rf" \(`?{line.commit}`?\)| in `?{line.commit}`?", "", rest, count=1)
        text = _change_body(text, LineChange(line.row + 1, line.row + 1, [new + rest]))
    if stated or (not line and record.fields.values):
        fields: dict[str, object] = {"status": _cased_like(stated, status)}
        if commit or read_handoff(record).status == RESOLVED:
            fields["commit"] = commit or None
        return set_fields(text, fields)
    if line:
        return text
    return _change_body(text, _below_title(record.body, [f"**Status:** {status}{suffix}"]))


def _history_line_like(example: HistoryLine, at: str, reason: str) -> str:
    parts = example.parts
    lead = parts.string[: parts.start("at")]
    if label := parts["label"]:
        word = _cased_like(label, "REVISED") if label.isascii() else "수정"
        lead = lead.replace(label, word)
    gap = parts["gap"] if parts["reason"] else " ("
    return f"{lead}{at}{gap}{reason}" + (")" if "(" in gap else "")


def revision_time(record: Record, moment: datetime) -> str:
    """Write a moment as precisely as the file's own times are."""
    if is_own(record) or record.fields.rows("revisions"):
        return stamp(moment)
    history = history_lines(record.body)
    gap = " " if history and " " in history[-1].revision.at else "T"
    return f"{moment:%Y-%m-%d}{gap}{moment:%H:%M}"


def add_revision(text: str, record: Record, revision: Revision) -> str:
    """Add a revision to the front matter's list, or as a line of the history in the text."""
    if is_own(record) or record.fields.rows("revisions"):
        return append_row(text, record.fields, "revisions", revision._asdict())
    body = split(text).body
    plain = f"- Revised: {revision.at} ({revision.reason})"
    if history := history_lines(body):
        change = insert_after(history[-1].row + 1, [_history_line_like(history[-1], *revision)])
    elif status := status_line(body):
        change = insert_after(status.row + 1, [plain])
    else:
        change = _below_title(body, [plain])
    return _change_body(text, change)


def with_history(body: str, old: str) -> str:
    """Add to a new text the status and the lines of history that only the old one has."""
    rows = split_lines(old)
    status, history = status_line(old), history_lines(body)
    kept = {line.revision for line in history}
    lost = [line for line in history_lines(old) if line.revision not in kept]
    lines = [
        rows[line.row] if line.parts["label"] else "- Revised: {} ({})".format(*line.revision)
        for line in lost
    ]
    if history and lines:
        body, lines = apply_changes(body, [insert_after(history[-1].row + 1, lines)]), []
    if status and not status_line(body):
        line = rows[status.row]
        lines.insert(0, line if status_line(line) else f"**Status:** {line.strip()}")
    return apply_changes(body, [_below_title(body, lines)]) if lines else body


def write_change(change: RevisionChange) -> str:
    fields = {"format": FORMAT_VERSION, "topic": change.topic, "at": change.revision.at}
    body = f"# {change.revision.reason}\n" + block_section("Change", change.diff, "diff")
    return render(fields, body)
