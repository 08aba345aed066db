"""Any record by its id, and what lies behind a link or a search hit.

An id is only ever compared with those that exist: it is no path.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from journal.checks.failures.model import Failure
from journal.decisions.model import Decision
from journal.decisions.store import read_decision_files
from journal.errors import FormatError, JournalError
from journal.handoffs.memory_folder import WithMemory
from journal.handoffs.model import Handoff
from journal.handoffs.store import read_handoffs, revision_changes
from journal.history.model import Hit, Link, Shown
from journal.history.record_text import failure_text, handoff_text, note_text, session_text
from journal.history.story import in_short, read_story
from journal.history.timeline import Timeline, unmerged_branch
from journal.notes.model import Note
from journal.notes.store import read_notes
from journal.repo.git.files import listed_files
from journal.repo.git.history import read_commit
from journal.repo.git.model import CommitDetail
from journal.repo.workspace import WithAbsent, Workspace
from journal.stores.failures import all_failures
from journal.text.front_matter import split
from journal.text.lines import split_lines
from journal.text.matching import only, required
from journal.text.plain import fold
from journal.work.model import WorkState
from journal.work.store import read_works

_LINES_AROUND = 12


class _Listed(NamedTuple):
    """A record that has been found, and not yet read."""

    kind: str
    id: str
    names: tuple[str, ...]  # that stand for it, whole
    record: Handoff | Failure | Note | Decision | WorkState | Timeline  # for a session, the last


def _stem(file: str) -> str:
    return file.replace("\\", "/").rpartition("/")[2].removesuffix(".md")


def _sessions(timeline: Timeline, ids: Iterable[str]) -> Iterator[_Listed]:
    for id in ids:
        row = timeline.conversations.get(id)
        own = [id, *(record.id for record in row.records)] if row else [id]
        names = (*own, *(whole.rpartition("-")[2] for whole in own))
        if row:
            names += (row.conversation.id, row.conversation.id[:8])
        yield _Listed("session", id, names, timeline)


def _every_record(workspace: Workspace) -> Iterator[_Listed]:
    """Yield every record, beginning with the kinds that are cheapest to list."""
    for handoff in read_handoffs(workspace).records:
        yield _Listed("handoff", handoff.topic, (handoff.topic, _stem(handoff.file)), handoff)
    for failure in all_failures(workspace).records:
        # In a handoff, a bare id would be taken for a commit.
        names = (failure.id, f"failure-{failure.id}", _stem(failure.record))
        yield _Listed("failure", failure.id, names, failure)
    for note in read_notes(workspace).records:
        yield _Listed("note", note.id, (note.id, _stem(note.file)), note)
    for decision in read_decision_files(workspace)[1].decisions:
        yield _Listed("decision", decision.id, (decision.id, decision.title), decision)
    for work in read_works(workspace, finished=True).records:
        yield _Listed("task", work.id, (work.id, _stem(work.file), work.task), work)
    timeline = Timeline(workspace)
    yield from _sessions(timeline, timeline.in_order(timeline.recorded, timeline.conversations))
    yield from _sessions(timeline, timeline.inferred)


def exists(workspace: Workspace, id: str) -> bool:
    """Tell whether any record has this name."""
    return any(
        fold(id) in map(fold, record.names) for record in _every_record(WithAbsent(workspace))
    )


def _find_record(workspace: Workspace, id: str) -> _Listed:
    """Find a record by its whole id, or else by another of its names, or by a part of its id."""
    wanted = fold(required(id, "id"))
    records = []
    for record in _every_record(workspace):
        if fold(record.id) == wanted:
            return record
        records.append(record)
    # An open session's id ends as the id of its record does.
    names = {wanted, wanted.rpartition("-")[2] if wanted[:8].isdecimal() else wanted}
    matching = [record for record in records if names & set(map(fold, record.names))]
    matching = matching or [record for record in records if wanted in fold(record.id)]
    return only(id, matching, "record", lambda record: f"{record.kind} {record.id}")


def _read(workspace: Workspace, listed: _Listed) -> Shown:
    shown = partial(Shown, listed.kind, listed.id)
    match record := listed.record:
        case Handoff():
            text = handoff_text(record, revision_changes(workspace, record))
            return shown(record.description, record.file, text)
        case Failure():
            return shown(record.headline, record.record, failure_text(record))
        case Note():
            return shown(record.description, record.file, note_text(record))
        case Decision():
            lines = split_lines(workspace.read_text(record.file) or "")
            text = "\n".join(lines[max(record.line - 1, 0) : record.end_line or None]).rstrip()
            return shown(record.title, record.file, text + "\n")
        case WorkState():
            return shown(record.task, record.file, workspace.read_text(record.file) or "")
        case Timeline():
            if not (session := record.session(listed.id)):
                raise JournalError(record.why_unread(listed.id))
            story = read_story(record, session)
            text = session_text(session, unmerged_branch(workspace, session), in_short(story))
            return shown(session.summary, session.file, text, story=tuple(story))


def show(workspace: Workspace, id: str) -> Shown:
    """Read the record that an id names, also one that is not in this working tree."""
    workspace = WithAbsent(workspace)
    shown = _read(workspace, _find_record(workspace, id))
    where = workspace.where(shown.file)
    remark = "" if where in shown.text else f"\nThis record is {where}.\n"
    return shown._replace(text=shown.text + remark, where=where)


def commit_detail(workspace: Workspace, commit: str) -> CommitDetail:
    """Read a commit's message and diff, or say why this clone does not have it."""
    workspace.git.require("A commit's diff")
    if detail := read_commit(workspace.git, commit):
        return detail
    cause = (
        "this is a shallow clone" if workspace.git.is_shallow else "a rebase or a squash ends one"
    )
    raise JournalError(f"Commit {commit} is not in this repository: {cause}.")


def read_named_file(workspace: Workspace, name: str) -> tuple[str, str]:
    """Give the path and the text of a file that a record names, perhaps without its folders."""
    reader, file = WithMemory(WithAbsent(workspace)), name
    if not workspace.exists(name):
        tracked = listed_files(workspace.git)
        file = next((path for path in tracked if path.endswith(f"/{name}")), name)
    text = reader.read_text(file)
    if text is None:
        raise JournalError(f"{name} does not exist.")
    return file, text


def hit_text(workspace: Workspace, hit: Hit) -> str:
    """Read the record that was hit, or else the lines around the hit."""
    try:
        if hit.id and hit.kind not in ("revision", "task"):
            return show(workspace, hit.id).text
        text = read_named_file(workspace, hit.file)[1]
        if hit.id:
            return split(text).body
    except (FormatError, JournalError) as error:
        return str(error)
    return "\n".join(split_lines(text)[max(hit.line - _LINES_AROUND, 0) : hit.line + _LINES_AROUND])


def hit_link(workspace: Workspace, hit: Hit) -> Link:
    """Make the link that leads to a hit."""
    if hit.kind == "revision":
        handoffs = [
            handoff for handoff in read_handoffs(workspace).records if handoff.topic == hit.id
        ]
        kept = [
            change.file for handoff in handoffs for change in revision_changes(workspace, handoff)
        ]
        if hit.file in kept:
            return Link("revision", hit.id, kept.index(hit.file))
    elif hit.id:
        return Link(hit.kind, hit.id)
    return Link("file", hit.file, hit.line)
