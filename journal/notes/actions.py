"""Adding, confirming, correcting and retracting notes."""

import os
from collections.abc import Mapping, Sequence

from journal.errors import JournalError, UsageError
from journal.evidence import Evidence
from journal.handoffs.memory_edits import IndexEntry, plan_index_entry, read_index_entry
from journal.handoffs.memory_folder import WithMemory
from journal.notes.model import Note
from journal.notes.store import NOTES, hash_file, read_notes
from journal.repo import local_state
from journal.repo.edits import creating, editing_record
from journal.repo.git.model import DELETED
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.limits import FORMAT_VERSION
from journal.text.matching import comparable, matches, only, required
from journal.text.moments import now, short_id, stamp
from journal.text.plain import clip, neutralise, one_line, some, strip_ansi
from journal.text.record import Record, render, set_body, set_fields, slug

_LONGEST_DESCRIPTION = 200


def _worded(note: Note, text: str) -> Note:
    """Give a note this text, and its first paragraph as the description."""
    required(text, "note")
    text = neutralise(strip_ansi(text)).strip()
    paragraph = one_line(text.partition("\n\n")[0])
    return note._replace(description=clip(paragraph, _LONGEST_DESCRIPTION), text=text)


def _confirmed(workspace: Workspace, note: Note) -> Note:
    """Take a note's files as they are now, and drop those that are gone."""
    contents = {file: hash_file(workspace, file) for file in note.files}
    contents = {file: content for file, content in contents.items() if content != DELETED}
    return note._replace(
        files=tuple(contents), contents=tuple(contents.items()), confirmed=stamp(now())
    )


def _confirmation(note: Note) -> dict[str, object]:
    return {
        "files": note.files or None,
        "confirmed": note.confirmed,
        "contents": [{"path": path, "content": id} for path, id in note.contents] or None,
    }


def plan_note(workspace: Workspace, text: str, files: Sequence[str] = ()) -> Plan:
    """Add a note. `files` are paths from the repository's root."""
    paths = tuple(workspace.relative(file, workspace.root) for file in files)
    for path in paths:
        if not os.path.isfile(workspace.path(path)):
            raise UsageError(
                f"{path} is not a file, so no note can rest on it. Nothing was written."
            )
    note = _confirmed(workspace, _worded(Note(short_id(now()), "", "", files=paths), text))
    file = f"{NOTES}/{slug(note.description) or 'note'}-{note.id}.md"
    fields = {"format": FORMAT_VERSION, "id": note.id, "description": note.description}
    change = creating(file, lambda: render(fields | _confirmation(note), note.text + "\n"))
    return Plan(f"Noted {note.id}: {note.description}", (change,))


def _find_note(workspace: Workspace, words: str) -> Note:
    """Find the one note that an id or some words name, and refuse it if it is retracted."""
    notes = read_notes(workspace).records
    named = matches(required(words, "id"), notes, lambda note: (note.id, note.description))
    note = only(words, named, "note", lambda note: f"{note.id}  {note.description}")
    if note.evidence is Evidence.RETRACTED:
        raise JournalError(f"The note {note.id} was retracted. Nothing was written.")
    return note


def _plan_edit(
    workspace: Workspace, verb: str, old: Note, new: Note, fields: Mapping[str, object]
) -> Plan:
    """Set fields in a note's file, and its text if `new` has another."""

    def edit(text: str, _: Record) -> str:
        text = set_fields(text, fields)
        return text if new.text == old.text else set_body(text, new.text)

    gone = [file for file in old.files if file not in new.files]
    remarks = (f"It no longer rests on what is gone: {some(gone)}",) if gone else ()
    change = editing_record(WithMemory(workspace), old.file, edit)
    return Plan(f"{verb}: {new.description}", (change,), remarks)


def plan_confirmation(workspace: Workspace, id: str) -> Plan:
    old = _find_note(workspace, id)
    new = _confirmed(workspace, old)
    return _plan_edit(workspace, "Confirmed", old, new, _confirmation(new))


def plan_correction(workspace: Workspace, id: str, text: str) -> Plan:
    """Give a note new words, which are confirmed as of now."""
    old = _find_note(workspace, id)
    new = _confirmed(workspace, _worded(old, text))
    fields = {"description": new.description, **_confirmation(new)}
    plan = _plan_edit(workspace, "Corrected", old, new, fields)
    return plan.plus(_correct_memory(workspace, old, new)) if os.path.isabs(old.file) else plan


def _correct_memory(workspace: Workspace, old: Note, new: Note) -> Plan:
    """Correct the note's line in the index too, and keep the old words, which git does not have."""
    reader, replaced, corrected = WithMemory(workspace), [old.description, old.text], None
    if entry := read_index_entry(reader, old.file):
        replaced.append(entry.about)
        is_fact = comparable(entry.title) == comparable(old.description)
        corrected = IndexEntry(old.id if is_fact else entry.title, new.description)
    name = f"corrected/{slug(old.id)}-{short_id(now())}.md"
    words = "\n\n".join(dict.fromkeys(replaced)) + "\n"
    kept = local_state.change(workspace, name, words.encode(errors="replace"))
    plan = Plan("", (kept,), (f"Its old words are kept in {kept.file}.",))
    return plan.plus(plan_index_entry(reader, old.file, entry, corrected))


def plan_retraction(workspace: Workspace, id: str) -> Plan:
    note = _find_note(workspace, id)
    fields = {"status": Evidence.RETRACTED.value, "retracted": stamp(now())}
    plan = _plan_edit(workspace, "Retracted", note, note, fields)
    if not os.path.isabs(note.file):
        return plan
    reader = WithMemory(workspace)
    entry = read_index_entry(reader, note.file)
    retracted = entry and entry._replace(about=f"RETRACTED: {entry.about}".rstrip())
    return plan.plus(plan_index_entry(reader, note.file, entry, retracted))
