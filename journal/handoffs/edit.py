"""Writes and edits handoffs. Status and history change where the file already keeps them."""

import re
from collections.abc import Mapping
from datetime import datetime

from journal.handoffs.model import Handoff, Revision, RevisionChange
from journal.handoffs.read import HistoryLine, history_lines, read_handoff
from journal.text.front_matter import key_of, split
from journal.text.limits import FORMAT_VERSION
from journal.text.lines import (
    LineChange,
    apply_changes,
    insert_after,
    newline_of,
    split_keeping_ends,
)
from journal.text.moments import stamp
from journal.text.record import Record, block_section, render, set_fields
from journal.text.stated_status import RESOLVED, status_line


def _ended(body: str) -> str:
    return body if body.endswith(("\n", "\r")) else body + "\n"


def grounds(handoff: Handoff) -> dict[str, object]:
    """What the handoff rests on."""
    return {key: getattr(handoff, key) or None for key in ("branch", "head", "files")}


def write_handoff(handoff: Handoff) -> str:
    fields = {
        "format": FORMAT_VERSION,
        "topic": handoff.topic,
        "description": handoff.description,
        "status": handoff.status,
        **grounds(handoff),
        "links": handoff.links or None,
        "revisions": [revision._asdict() for revision in handoff.revisions],
    }
    return render(fields, _ended(handoff.body))


def is_own(record: Record) -> bool:
    return bool(record.fields.text("format"))


def _changing_body(text: str, *changes: LineChange) -> str:
    above = split(text).body_line - 1
    return apply_changes(text, [LineChange(above + a, above + b, new) for a, b, new in changes])


def _below_title(body: str, lines: list[str]) -> LineChange:
    rows = split_keeping_ends(body)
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
    stated = record.fields.text("status")
    line = None if stated and is_own(record) else status_line(record.body)
    suffix = f" ({commit})" if commit else ""
    if line:
        old = split_keeping_ends(record.body)[line.row].rstrip("\r\n")
        new = old[: line.start] + _cased_like(old[line.start : line.end], status) + suffix
        rest = old[line.end :]
        if line.status == RESOLVED and line.commit:
            rest = re.sub(rf" \(`?{line.commit}`?\)| in `?{line.commit}`?", "", rest, count=1)
        text = _changing_body(text, LineChange(line.row + 1, line.row + 1, [new + rest]))
    if stated or (not line and record.fields.values):
        fields: dict[str, object] = {"status": _cased_like(stated, status)}
        if commit or read_handoff(record).status == RESOLVED:
            fields["commit"] = commit or None
        return set_fields(text, fields)
    if line:
        return text
    return _changing_body(text, _below_title(record.body, [f"**Status:** {status}{suffix}"]))


def _appending_row(text: str, record: Record, key: str, row: Mapping[str, object]) -> str:
    """The rows that are there keep their bytes, if they stand one below the other."""
    parts = split(text)
    lines = split_keeping_ends(parts.header)
    start = next((n for n, line in enumerate(lines) if key_of(line) == key), len(lines))
    end = next((n for n in range(start + 1, len(lines)) if key_of(lines[n])), len(lines))
    rows = [line for line in lines[start + 1 : end] if line.lstrip().startswith("- ")]
    if not rows:
        return set_fields(text, {key: [*(old.values for old in record.fields.rows(key)), row]})
    written = split_keeping_ends(split(render({key: [row]}, "")).header)[1].strip()
    lines.insert(end, rows[0][: rows[0].index("-")] + written + newline_of(text))
    return parts.opening + "".join(lines) + parts.closing + parts.body


def _line_like(example: HistoryLine, at: str, reason: str) -> str:
    parts = example.parts
    lead = parts.string[: parts.start("at")]
    if label := parts["label"]:
        word = _cased_like(label, "REVISED") if label.isascii() else "수정"
        lead = lead.replace(label, word)
    gap = parts["gap"] if parts["reason"] else " ("
    return f"{lead}{at}{gap}{reason}" + (")" if "(" in gap else "")


def revision_time(record: Record, moment: datetime) -> str:
    """As precise as the file's own times."""
    if is_own(record) or record.fields.rows("revisions"):
        return stamp(moment)
    history = history_lines(record.body)
    gap = " " if history and " " in history[-1].revision.at else "T"
    return f"{moment:%Y-%m-%d}{gap}{moment:%H:%M}"


def add_revision(text: str, record: Record, revision: Revision) -> str:
    if is_own(record) or record.fields.rows("revisions"):
        return _appending_row(text, record, "revisions", revision._asdict())
    body = split(text).body
    plain = f"- Revised: {revision.at} ({revision.reason})"
    if history := history_lines(body):
        change = insert_after(history[-1].row + 1, [_line_like(history[-1], *revision)])
    elif status := status_line(body):
        change = insert_after(status.row + 1, [plain])
    else:
        change = _below_title(body, [plain])
    return _changing_body(text, change)


def _with_history(body: str, old: str) -> str:
    """A new text never drops the status and the history that the old one held."""
    rows = [row.rstrip("\r\n") for row in split_keeping_ends(old)]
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


def set_body(text: str, record: Record, body: str) -> str:
    """Lines that stay keep their own ends."""
    parts, newline = split(text), newline_of(text)
    body = body if is_own(record) else _with_history(body, parts.body)
    old = {row.rstrip("\r\n"): row for row in split_keeping_ends(parts.body) if row[-1] in "\r\n"}
    rows = (row.rstrip("\r\n") for row in split_keeping_ends(body))
    closing = parts.closing + (newline if parts.closing.endswith(("-", ".")) else "")
    return parts.opening + parts.header + closing + "".join(old.get(r, r + newline) for r in rows)


def write_change(change: RevisionChange) -> str:
    fields = {"format": FORMAT_VERSION, "topic": change.topic, "at": change.revision.at}
    body = f"# {change.revision.reason}\n" + block_section("Change", change.diff, "diff")
    return render(fields, body)
