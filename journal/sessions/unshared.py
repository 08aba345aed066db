"""Parts a session into its shared record, and the details that only this clone keeps."""

import json
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from typing import Any

from journal.errors import JournalError
from journal.evidence import Evidence
from journal.machine.disk import names_in
from journal.repo.copies import copy_path, read_copy
from journal.repo.plan import JOURNAL, Change
from journal.repo.sharing import (
    CUT,
    details_file,
    is_private_quote,
    shared_command,
    shared_paths,
    unshared_twin,
)
from journal.repo.workspace import Workspace
from journal.sessions.model import CommandOutcome, Event, Session, summed_up

# The fields of which a record may hold less than this clone knows.
_TEXTS = ("summary", "task", "progress_file", "progress_diff", "conversation")
_LISTS = ("files", "unattributed", "done", "blockers", "next")


def with_shared_paths(workspace: Workspace, sessions: Sequence[Session]) -> tuple[Session, ...]:
    """Take out the names of ignored files, also from a summary that the journal made up."""
    named = {
        path
        for each in sessions
        for path in (*each.files, *each.unattributed, *dict(each.uncommitted), each.progress_file)
        if path
    }
    hidden = named.difference(shared_paths(workspace, named))
    return tuple(_without(session, hidden) for session in sessions)


def _without(session: Session, hidden: set[str]) -> Session:
    summary = session.summary
    if session.evidence is Evidence.OBSERVED:
        for path in sorted(hidden.intersection(session.files), key=len, reverse=True):
            summary = summary.replace(path, CUT)
    return session._replace(
        summary=summary,
        files=tuple(path for path in session.files if path not in hidden),
        unattributed=tuple(path for path in session.unattributed if path not in hidden),
        uncommitted=tuple(pair for pair in session.uncommitted if pair[0] not in hidden),
        progress_file="" if session.progress_file in hidden else session.progress_file,
    )


def shared_session(workspace: Workspace, session: Session, steps: Container[str]) -> Session:
    """Keep what the allow-list lets through. `steps` are known to be some plan's."""

    def given(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(t for t in texts if not is_private_quote(workspace, t, is_step=t in steps))

    runs = (
        run._replace(command=shared_command(workspace, run.command)) for run in session.commands
    )
    return with_shared_paths(workspace, [session])[0]._replace(
        task="".join(given([session.task])),
        done=given(session.done),
        blockers=given(session.blockers),
        next=given(session.next),
        commands=summed_up(runs),
        progress_diff="",
        conversation="",
        spans=(),
        events=(),
    )


def keeping_details(record: str, whole: Session, shared: Session) -> tuple[Change, ...]:
    """Store each field that differs, with the value that the record has for it."""
    pairs = {key: (getattr(shared, key), getattr(whole, key)) for key in Session._fields}
    differing = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    data = json.dumps(differing).encode() + b"\n"
    return (Change(details_file(record), None, data),) if differing else ()


def _files_of_details(workspace: Workspace) -> set[str]:
    """List them once, since there may be thousands of sessions to ask about."""
    folder = unshared_twin(f"{JOURNAL}/sessions")
    names = workspace.names(folder)
    if workspace.git.common_dir:
        names.extend(names_in(copy_path(workspace.git, folder)))
    return {f"{folder}/{name}" for name in names}


def _details(workspace: Workspace, record: str) -> dict[str, Any]:
    """The copy serves the other worktrees, and outlives a `git clean`."""
    file = details_file(record)
    with suppress(JournalError, ValueError, TypeError, RecursionError):
        if file in workspace.once(_files_of_details):
            data = workspace.read_bytes(file) or read_copy(workspace.git, file)
            return {key: (old, new) for key, (old, new) in dict(json.loads(data or "{}")).items()}
    return {}


def _as_field(key: str, value: Any) -> object:
    if key == "commands":
        return tuple(CommandOutcome(str(text), code, int(times)) for text, code, times in value)
    if key == "spans":
        return tuple((float(start), float(end)) for start, end in value)
    return str(value) if key in _TEXTS else tuple(map(str, value))


def with_details(workspace: Workspace, session: Session) -> Session:
    """Add what this clone kept back. A field that someone has edited in the record stands."""
    fields: dict[str, Any] = {}
    for key, (shared, whole) in _details(workspace, session.file).items():
        with suppress(ValueError, TypeError):
            is_known = key in (*_TEXTS, *_LISTS, "commands", "spans")
            if is_known and getattr(session, key) == _as_field(key, shared):
                fields[key] = _as_field(key, whole)
    return session._replace(**fields)


def _events(details: dict[str, Any]) -> list[Event]:
    with suppress(TypeError, ValueError):
        events = (Event(*row) for row in details.get("events", ((), ()))[1])
        return [event._replace(at=float(event.at), text=str(event.text)) for event in events]
    return []


def events_of(workspace: Workspace, record: str) -> list[Event]:
    """Read what happened in a recorded session. Only the clone in which it ran knows that."""
    return _events(_details(workspace, record))


def words_of_details(workspace: Workspace, record: str) -> str:
    """Give the details as lines to search, without parsing their record."""
    details = _details(workspace, record)
    lines = [event.text for event in _events(details) if event.kind == "ruled out"]
    for _, whole in (details[key] for key in details if key not in ("events", "spans")):
        for item in whole if isinstance(whole, list) else [whole]:
            lines.append(str(item[0] if item and isinstance(item, list) else item))
    return "".join(f"\n{line}" for line in lines)
