"""Notes: the journal's, and those in Claude Code's memory folder."""

from functools import cache

from journal.errors import JournalError
from journal.evidence import Evidence
from journal.handoffs.memory_folder import WithMemory, memory_files
from journal.machine.disk import kind_of, new_hash
from journal.machine.stamps import settled_stamp
from journal.notes.model import Note, read_note
from journal.repo.git.model import DELETED
from journal.repo.model import Listing
from journal.repo.plan import JOURNAL
from journal.repo.records import read_records, record_files
from journal.repo.workspace import Workspace
from journal.text.moments import epoch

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


def content_of(workspace: Workspace, file: str) -> str:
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
    """The stale ones first and the retracted last, and otherwise the latest first."""
    current = cache(lambda file: content_of(workspace, file))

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
