"""The story of one file: what was decided, ruled out, broken and done there."""

from collections.abc import Iterator

from journal.evidence import Evidence
from journal.handoffs.store import read_handoffs
from journal.history.model import SessionFilter
from journal.history.timeline import Timeline
from journal.notes.store import read_notes
from journal.repo.workspace import Workspace
from journal.status.model import Mention
from journal.status.warnings_by_file import file_names, read_warnings, that_name
from journal.stores.failures import all_failures


def _records(workspace: Workspace) -> Iterator[Mention]:
    for failure in all_failures(workspace).records:
        yield Mention(
            "failure",
            f"`{failure.command}`: {failure.headline}",
            failure.id,
            failure.record,
            standing="" if failure.is_open else failure.status_word,
            at=failure.seen[-1] if failure.seen else "",
            names=(
                failure.file or "",
                *file_names(" ".join((failure.error, failure.closed_by, *failure.tried))),
            ),
        )
    for handoff in read_handoffs(workspace).records:
        yield Mention(
            "handoff",
            handoff.description or handoff.topic,
            handoff.topic,
            handoff.file,
            standing="" if handoff.actionable else handoff.standing,
            names=(*handoff.files, *file_names(handoff.body)),
        )
    for note in read_notes(workspace).records:
        yield Mention(
            "note",
            note.description,
            note.id,
            note.file,
            standing="" if note.evidence is Evidence.CLAIMED else note.evidence.value,
            names=(*note.files, *file_names(note.description)),
        )


def _sessions(workspace: Workspace, path: str) -> Iterator[Mention]:
    for session in Timeline(workspace).sessions(SessionFilter(text=path)):
        if path in (*session.files, *session.unattributed):
            text = f"{session.actor}: {session.summary}".removeprefix(": ")
            standing = "" if path in session.files else "unattributed"
            yield Mention("session", text, session.id, session.file, None, standing, session.ended)


def file_story(workspace: Workspace, path: str) -> list[Mention]:
    """List a file's decisions, what is ruled out, its failures, handoffs, notes and sessions."""
    records = that_name(workspace, path, [*read_warnings(workspace), *_records(workspace)])
    return [*records, *_sessions(workspace, path)]
