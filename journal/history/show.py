"""Any record, by its id. An id is only ever compared with those that exist: it is no path."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from journal.checks.failures.model import Failure
from journal.checks.failures.store import write_failure
from journal.decisions.model import Decision
from journal.decisions.store import read_decision_files
from journal.errors import JournalError
from journal.handoffs.model import Handoff
from journal.handoffs.store import read_handoffs, revision_changes
from journal.history.model import Shown, StoryLine
from journal.history.record_text import handoff_text, session_text, when
from journal.history.story import in_short, read_story
from journal.history.timeline import Timeline, unmerged_branch
from journal.notes.model import Note
from journal.notes.store import read_notes
from journal.repo.workspace import WithAbsent, Workspace
from journal.stores.failures import all_failures
from journal.text.front_matter import split
from journal.text.lines import split_lines
from journal.text.matching import only, required
from journal.text.plain import counted, fold
from journal.work.store import read_works


class Read(NamedTuple):
    title: str
    file: str
    text: str
    story: tuple[StoryLine, ...] | None = None


class Named(NamedTuple):
    """A record that has been found, and not yet read."""

    kind: str
    id: str
    names: tuple[str, ...]  # that stand for it, whole
    read: Callable[[], Read]


def _stem(file: str) -> str:
    return file.replace("\\", "/").rpartition("/")[2].removesuffix(".md")


def _session(timeline: Timeline, id: str) -> Read:
    session = timeline.session(id)
    if session is None:
        raise JournalError(timeline.why_unread(id))
    story = read_story(timeline, session)
    text = session_text(session, unmerged_branch(timeline.workspace, session), in_short(story))
    return Read(session.summary, session.file, text, tuple(story))


def _handoff(workspace: Workspace, handoff: Handoff) -> Read:
    text = handoff_text(handoff, revision_changes(workspace, handoff))
    return Read(handoff.description, handoff.file, text)


def _note(note: Note) -> Read:
    lines = [note.text or note.description, "", f"{note.evidence.label}"]
    lines[-1] += f", last confirmed {when(note.confirmed)}" if note.confirmed else ""
    lines += [f"rests on {file}" + " (changed)" * (file in note.changed) for file in note.files]
    return Read(note.description, note.file, "\n".join(lines) + "\n")


def _failure(failure: Failure) -> Read:
    title, _, rest = split(write_failure(failure)).body.partition("\n")
    facts = [
        f"{failure.status_word}: {failure.command} (exit {failure.exit_code})",
        failure.place,
        f"seen {counted(len(failure.seen), 'time')}, last {when(''.join(failure.seen[-1:]))}",
        failure.closed_by and f"closed by: {failure.closed_by}",
    ]
    return Read(failure.headline, failure.record, "\n".join([title, *filter(None, facts), rest]))


def _decision(workspace: Workspace, decision: Decision) -> Read:
    lines = split_lines(workspace.read_text(decision.file) or "")
    text = "\n".join(lines[max(decision.line - 1, 0) : decision.end_line or None]).rstrip()
    return Read(decision.title, decision.file, text + "\n")


def _file(workspace: Workspace, title: str, file: str) -> Read:
    return Read(title, file, workspace.read_text(file) or "")


def _sessions(timeline: Timeline, ids: list[str]) -> Iterator[Named]:
    for id in ids:
        told = timeline.told.get(id)
        own = [id, *(record.id for record in told.records)] if told else [id]
        names = (*own, *(each.rpartition("-")[2] for each in own))
        if told:
            names += (told.conversation.id, told.conversation.id[:8])
        yield Named("session", id, names, partial(_session, timeline, id))


def _records(workspace: Workspace) -> Iterator[Named]:
    """The kinds that are cheapest to list come first."""
    for handoff in read_handoffs(workspace).records:
        names: tuple[str, ...] = (handoff.topic, _stem(handoff.file))
        yield Named("handoff", handoff.topic, names, partial(_handoff, workspace, handoff))
    for failure in all_failures(workspace).records:
        # In a handoff, a bare id would be taken for a commit.
        names = (failure.id, f"failure-{failure.id}", _stem(failure.record))
        yield Named("failure", failure.id, names, partial(_failure, failure))
    for note in read_notes(workspace).records:
        yield Named("note", note.id, (note.id, _stem(note.file)), partial(_note, note))
    for decision in read_decision_files(workspace)[1].decisions:
        names = (decision.id, decision.title)
        yield Named("decision", decision.id, names, partial(_decision, workspace, decision))
    for work in read_works(workspace, finished=True).records:
        read = partial(_file, workspace, work.task, work.file)
        yield Named("task", work.id, (work.id, _stem(work.file), work.task), read)
    timeline = Timeline(workspace)
    yield from _sessions(timeline, timeline.in_order(timeline.recorded, timeline.told))
    yield from _sessions(timeline, list(timeline.inferred))


def exists(workspace: Workspace, id: str) -> bool:
    return any(fold(id) in map(fold, record.names) for record in _records(WithAbsent(workspace)))


def find_record(workspace: Workspace, id: str) -> Named:
    """By its whole id, or else by another of its names, or else by a part of its id."""
    wanted = fold(required(id, "id"))
    records = []
    for record in _records(workspace):
        if fold(record.id) == wanted:
            return record
        records.append(record)
    # An open session's id ends as the id of its record does.
    names = {wanted, wanted.rpartition("-")[2] if wanted[:8].isdecimal() else wanted}
    found = [record for record in records if names & set(map(fold, record.names))]
    found = found or [record for record in records if wanted in fold(record.id)]
    return only(id, found, "record", lambda record: f"{record.kind} {record.id}")


def show(workspace: Workspace, id: str) -> Shown:
    workspace = WithAbsent(workspace)
    record = find_record(workspace, id)
    title, file, text, story = record.read()
    where = workspace.where(file)
    return Shown(
        record.kind,
        record.id,
        title,
        file,
        text + f"\nThis record is {where}.\n" * (where not in text),
        where,
        story,
    )
