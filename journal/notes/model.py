"""A note: one fact, the files that it rests on, and its own file."""

from typing import NamedTuple

from journal.evidence import Evidence
from journal.handoffs.read import field, first_words
from journal.text.front_matter import split
from journal.text.limits import FORMAT_VERSION
from journal.text.lines import newline_of, split_keeping_ends
from journal.text.plain import one_line
from journal.text.record import Record, render, set_fields


class Note(NamedTuple):
    id: str
    description: str  # one line
    file: str  # relative to the repository, or absolute in an agent's memory folder
    text: str = ""
    files: tuple[str, ...] = ()
    confirmed: str = ""
    evidence: Evidence = Evidence.CLAIMED  # or stale, retracted
    contents: tuple[tuple[str, str], ...] = ()  # each file's hash when it was last confirmed
    changed: tuple[str, ...] = ()  # the files that make it stale
    where: str = ""  # if its file is not in this working tree: such as "on branch hotfix"


def read_note(record: Record) -> Note:
    fields = record.fields
    is_retracted = fields.text("status").lower() == Evidence.RETRACTED
    return Note(
        id=fields.text("id", record.stem),
        description=one_line(fields.text("description")) or first_words(record),
        file=record.file,
        where=record.where,
        text=record.body.strip(),
        files=fields.texts("files"),
        confirmed=fields.text("confirmed") or field(fields, "modified"),
        evidence=Evidence.RETRACTED if is_retracted else Evidence.CLAIMED,
        contents=tuple((row.text("path"), row.text("content")) for row in fields.rows("contents")),
    )


def _confirmation(note: Note) -> dict[str, object]:
    return {
        "files": note.files or None,
        "confirmed": note.confirmed,
        "contents": [{"path": path, "content": id} for path, id in note.contents] or None,
    }


def write_note(note: Note) -> str:
    fields = {"format": FORMAT_VERSION, "id": note.id, "description": note.description}
    return render(fields | _confirmation(note), note.text + "\n")


def confirm_note(text: str, note: Note) -> str:
    return set_fields(text, _confirmation(note))


def reword_note(text: str, note: Note) -> str:
    parts, newline = split(set_fields(text, {"description": note.description})), newline_of(text)
    body = "".join(line.rstrip("\r\n") + newline for line in split_keeping_ends(note.text))
    return parts.opening + parts.header + parts.closing.rstrip("\r\n") + newline + body


def retract_note(text: str, at: str) -> str:
    return set_fields(text, {"status": Evidence.RETRACTED.value, "retracted": at})
