"""Notes: the journal's, and those in Claude Code's memory folder."""

from functools import cache

from journal.errors import JournalError
from journal.evidence import Evidence
from journal.handoffs.memory_folder import WithMemory, memory_files
from journal.handoffs.read import first_words, memory_field
from journal.machine.disk import kind_of, new_hash
from journal.machine.stamps import settled_stamp
from journal.notes.model import Note
from journal.repo.git.model import DELETED
from journal.repo.model import Listing
from journal.repo.plan import JOURNAL
from journal.repo.records import read_records, record_files
from journal.repo.workspace import Workspace
from journal.text.moments import epoch
from journal.text.plain import one_line
from journal.text.record import Record

NOTES = f"{JOURNAL}/notes"
_ORDER = (Evidence.STALE, Evidence.CLAIMED, Evidence.RETRACTED)


def note_files(workspace: Workspace) -> list[str]:
    return record_files(workspace, NOTES) + memory_files(workspace, handoffs=False)


def _hash_of(path: str) -> str:
    state = new_hash(len(DELETED) // 2)
    with open(path, "rb") as content:
        while block := content.read(1 << 20) + content.readline(1 << 20):
            state.update(block.replace(b"\r\n", b"\n"))
    return state.hexdigest()


def hash_file(workspace: Workspace, file: str) -> str:
    """Hash a file, to the same value in every clone, whichever line ends it checks out."""
    try:
        path = workspace.path(file)
        if kind_of(path) != "file":
            return DELETED
        if stamp := settled_stamp(path):
            return workspace.cache.recall(file, (stamp,), lambda: _hash_of(path), "noted files")
        return _hash_of(path)
    except (OSError, JournalError):
        return DELETED


def read_notes(workspace: Workspace) -> Listing[Note]:
    """Read every note: the stale first and the retracted last, and otherwise the latest first."""
    current = cache(lambda file: hash_file(workspace, file))

    def judged(note: Note) -> Note:
        if note.evidence is Evidence.RETRACTED or note.where:
            return note
        known = dict(note.contents)
        changed = tuple(
            file
            for file in note.files
            if (current(file) != known[file] if file in known else not workspace.exists(file))
        )
        return note._replace(evidence=Evidence.STALE, changed=changed) if changed else note

    listing = read_records(WithMemory(workspace), note_files(workspace), read_note, skip_empty=True)
    notes = map(judged, listing.records)
    ordered = sorted(notes, key=lambda note: (_ORDER.index(note.evidence), -epoch(note.confirmed)))
    return Listing(tuple(ordered), listing.problems)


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
        confirmed=fields.text("confirmed") or memory_field(fields, "modified"),
        evidence=Evidence.RETRACTED if is_retracted else Evidence.CLAIMED,
        contents=tuple((row.text("path"), row.text("content")) for row in fields.rows("contents")),
    )
