"""What the next session should know of records that are not in this working tree."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from journal.errors import JournalError
from journal.evidence import Evidence
from journal.notes.store import NOTES, read_note
from journal.progress.store import parse_progress
from journal.repo.conventions import fits
from journal.repo.locations import USUAL_PROGRESS
from journal.repo.records import read_records
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.finished import SESSIONS, read_session
from journal.status.model import RecordElsewhere
from journal.text.moments import epoch
from journal.text.record import Record
from journal.work.store import WORK, read_work

T = TypeVar("T")

_MOST_SESSIONS = 20


def _step_in(workspace: Workspace, file: str) -> Iterator[RecordElsewhere]:
    with suppress(JournalError):
        text = workspace.decode(workspace.read_absent(file) or b"").text
        for step in parse_progress(workspace, text).steps()[:1]:
            yield RecordElsewhere("next step", "", step.text, file, workspace.absent[file].where)


def records_elsewhere(workspace: Workspace) -> tuple[RecordElsewhere, ...]:
    """List what is not in this working tree: a plan's next step, and then the latest first."""
    workspace = WithAbsent(workspace, to_hand_on=True)
    if not workspace.absent:
        return ()

    def read(
        folder: str, reader_of_one: Callable[[Record], T], most: int | None = None
    ) -> tuple[T, ...]:
        files = (file for file in workspace.absent if file.rpartition("/")[0] == folder)
        return read_records(workspace, sorted(files, reverse=True)[:most], reader_of_one).records

    found = [
        RecordElsewhere("session", each.id, each.summary, each.file, each.where, each.ended)
        for each in read(SESSIONS, read_session, _MOST_SESSIONS)
    ]
    found += [
        RecordElsewhere("task", each.id, each.task, each.file, each.where, each.updated)
        for each in read(WORK, read_work)
        if each.status != "done"
    ]
    found += [
        RecordElsewhere("note", each.id, each.description, each.file, each.where, each.confirmed)
        for each in read(NOTES, read_note)
        if each.evidence is not Evidence.RETRACTED
    ]
    found.sort(key=lambda each: epoch(each.at), reverse=True)
    plans = (file for file in workspace.absent if fits(file.rpartition("/")[2], USUAL_PROGRESS))
    return (*(step for file in plans for step in _step_in(workspace, file)), *found)
