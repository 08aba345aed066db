"""Adding, confirming, correcting and retracting notes."""

import os
from collections.abc import Callable, Sequence

from journal.errors import JournalError, UsageError
from journal.evidence import Evidence
from journal.handoffs.memory_folder import WithMemory
from journal.handoffs.memory_index import Entry, plan_entry
from journal.notes.model import Note, confirm_note, retract_note, reword_note, write_note
from journal.notes.store import NOTES, content_of, read_notes
from journal.repo import local_state
from journal.repo.edits import creating, editing_record
from journal.repo.git.model import DELETED
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.matching import comparable, matches, only, required
from journal.text.moments import now, short_id, stamp
from journal.text.plain import clip, neutralise, one_line, some, strip_ansi
from journal.text.record import slug

_LONGEST_DESCRIPTION = 200


def find_note(workspace: Workspace, words: str) -> Note:
    notes = read_notes(workspace).records
    found = matches(required(words, "id"), notes, lambda note: (note.id, note.description))
    return only(words, found, "note", lambda note: f"{note.id}  {note.description}")


def _worded(note: Note, text: str) -> Note:
    required(text, "note")
    text = neutralise(strip_ansi(text)).strip()
    paragraph = one_line(text.partition("\n\n")[0])
    return note._replace(description=clip(paragraph, _LONGEST_DESCRIPTION), text=text)


def _confirmed(workspace: Workspace, note: Note) -> Note:
    """As of now. It no longer rests on files that are gone."""
    contents = {file: content_of(workspace, file) for file in note.files}
    contents = {file: content for file, content in contents.items() if content != DELETED}
    return note._replace(
        files=tuple(contents), contents=tuple(contents.items()), confirmed=stamp(now())
    )


def plan_note(workspace: Workspace, text: str, files: Sequence[str] = ()) -> Plan:
    """`files` are paths from the repository's root."""
    paths = tuple(workspace.relative(file, workspace.root) for file in files)
    for path in paths:
        if not os.path.isfile(workspace.path(path)):
            raise UsageError(
                f"{path} is not a file, so no note can rest on it. Nothing was written."
            )
    note = _confirmed(workspace, _worded(Note(short_id(now()), "", "", files=paths), text))
    file = f"{NOTES}/{slug(note.description) or 'note'}-{note.id}.md"
    return Plan(f"Noted {note.id}: {note.description}", (creating(file, lambda: write_note(note)),))


def _standing(workspace: Workspace, words: str) -> Note:
    note = find_note(workspace, words)
    if note.evidence is Evidence.RETRACTED:
        raise JournalError(f"The note {note.id} was retracted. Nothing was written.")
    return note


def _editing(workspace: Workspace, note: Note, verb: str, edit: Callable[[str], str]) -> Plan:
    change = editing_record(WithMemory(workspace), note.file, lambda text, _: edit(text))
    return Plan(f"{verb}: {note.description}", (change,))


def _dropped(old: Note, new: Note) -> Plan:
    gone = [file for file in old.files if file not in new.files]
    return Plan("", (), (f"It no longer rests on what is gone: {some(gone)}",) if gone else ())


def plan_confirmation(workspace: Workspace, id: str) -> Plan:
    old = _standing(workspace, id)
    new = _confirmed(workspace, old)
    plan = _editing(workspace, new, "Confirmed", lambda text: confirm_note(text, new))
    return plan.plus(_dropped(old, new))


def _correcting_memory(workspace: Workspace, old: Note, new: Note) -> Plan:
    """Correct the note's line in the index too, and keep the old words, which git does not have."""
    reader, replaced = WithMemory(workspace), [old.description, old.text]

    def reword(entry: Entry | None) -> Entry | None:
        if entry is None:
            return None
        replaced.append(entry.about)
        is_fact = comparable(entry.title) == comparable(old.description)
        return Entry(old.id if is_fact else entry.title, new.description)

    indexing = plan_entry(reader, old.file, reword)
    name = f"corrected/{slug(old.id)}-{short_id(now())}.md"
    words = "\n\n".join(dict.fromkeys(replaced)) + "\n"
    kept = local_state.change(workspace, name, words.encode(errors="replace"))
    return Plan("", (kept,), (f"Its old words are kept in {kept.file}.",)).plus(indexing)


def plan_correction(workspace: Workspace, id: str, text: str) -> Plan:
    """The new words are confirmed as of now."""
    old = _standing(workspace, id)
    new = _confirmed(workspace, _worded(old, text))
    plan = _editing(workspace, new, "Corrected", lambda t: confirm_note(reword_note(t, new), new))
    if os.path.isabs(old.file):
        plan = plan.plus(_correcting_memory(workspace, old, new))
    return plan.plus(_dropped(old, new))


def _retracted(entry: Entry | None) -> Entry | None:
    return entry and entry._replace(about=f"RETRACTED: {entry.about}".rstrip())


def plan_retraction(workspace: Workspace, id: str) -> Plan:
    note = _standing(workspace, id)
    plan = _editing(workspace, note, "Retracted", lambda text: retract_note(text, stamp(now())))
    if os.path.isabs(note.file):
        return plan.plus(plan_entry(WithMemory(workspace), note.file, _retracted))
    return plan
