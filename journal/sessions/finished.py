"""Finished sessions: their records, in the order in which they ended, and this clone's details.

The details are what a shared record may not hold. Their file has, for each field that differs,
the record's value and the whole one.
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse, takewhile
from typing import Any, NamedTuple

from journal.errors import FormatError, JournalError, Problem
from journal.evidence import CheckState, Evidence, Result
from journal.machine.disk import names_in
from journal.repo.copies import copy_path, read_copy
from journal.repo.git.branches import belongs_here
from journal.repo.local_state import typed
from journal.repo.model import Listing
from journal.repo.plan import JOURNAL
from journal.repo.records import is_record_name, read_records
from journal.repo.sharing import (
    CUT,
    details_file,
    shared_paths,
    unshared_twin,
)
from journal.repo.workspace import Workspace
from journal.sessions.model import CommandOutcome, Session
from journal.text.limits import FORMAT_VERSION
from journal.text.moments import is_dated_ahead, new_id, parse_stamp
from journal.text.plain import one_line
from journal.text.record import Fields, Record, block_section, list_section, render

SESSIONS = f"{JOURNAL}/sessions"
_LOOK_BACK = 40
_FOLLOWERS_READ = 4
_NAMED_BY_ID = r"\d{8}T.*\.md\Z"
_UNREADABLE = "~"  # the place of a record that cannot be read, which sorts before all others
_RESULTS: dict[str, Result] = {"passed": "passed", "failed": "failed"}
# A file can say how its summary came about, but never that it is verified.
_ORIGINS = {level.value: level for level in (Evidence.OBSERVED, Evidence.INFERRED)}


class LastSession(NamedTuple):
    session: Session | None = None
    problem: Problem | None = None  # of a newer record, which could not be read


def session_file(session_id: str) -> str:
    return f"{SESSIONS}/{session_id}.md"


def read_sessions(
    workspace: Workspace, ids: Iterable[str], *, in_bulk: bool = False
) -> Listing[Session]:
    """Read some records. Only `in_bulk` do they share one file of the cache, which is large."""
    return read_records(workspace, map(session_file, ids), read_session, together=in_bulk)


def _list_details(workspace: Workspace) -> set[str]:
    folder = unshared_twin(SESSIONS)
    names = workspace.names(folder)
    if workspace.git.common_dir:
        names.extend(names_in(copy_path(workspace.git, folder)))
    return {name.removesuffix(".json") for name in names}


def ids_with_details(workspace: Workspace) -> set[str]:
    """Name the sessions of which this clone knows more than their records."""
    return workspace.once(_list_details)


def _read_details(workspace: Workspace, record: str) -> dict[str, tuple[Any, Any]]:
    """Read the shared and the whole value of each field, as JSON has them, or give none.

    The copy in git's folder serves the other worktrees, and outlives a `git clean`.
    """
    with suppress(JournalError, ValueError, TypeError, RecursionError):
        if record.rpartition("/")[2].removesuffix(".md") in ids_with_details(workspace):
            file = details_file(record)
            data = workspace.read_bytes(file) or read_copy(workspace.git, file) or b"{}"
            return {key: (shared, whole) for key, (shared, whole) in dict(json.loads(data)).items()}
    return {}


def with_details(workspace: Workspace, session: Session, *, events: bool = False) -> Session:
    """Add what this clone kept back. A field that someone has edited in the record stands.

    Its `events` are many, so they come only if they are asked for.
    """
    for key, (shared, whole) in _read_details(workspace, session.file).items():
        with suppress(KeyError, ValueError, TypeError):
            kind = Session.__annotations__[key]
            if (events or key != "events") and getattr(session, key) == typed(kind, shared):
                session = session._replace(**{key: typed(kind, whole)})
    return session


def words_of_details(workspace: Workspace, session_id: str) -> str:
    """Give a session's details as lines to search, without parsing its record."""
    lines = []
    for key, (_, whole) in _read_details(workspace, session_file(session_id)).items():
        with suppress(LookupError, TypeError):
            if key == "events":
                lines += [event[2] for event in whole if event[1] == "ruled out"]
            elif key == "commands":
                lines += [run[0] for run in whole]
            elif key != "spans":
                lines += whole if isinstance(whole, list) else [whole]
    return "".join(f"\n{line}" for line in lines)


def with_shared_paths(workspace: Workspace, sessions: Sequence[Session]) -> tuple[Session, ...]:
    """Take out the names of ignored files, also from a summary that the journal made up."""
    named = {
        path
        for session in sessions
        for path in (
            *session.files,
            *session.unattributed,
            *dict(session.uncommitted),
            session.progress_file,
        )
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


def _place_in_time(workspace: Workspace, name: str) -> str:
    """Make an id that sorts by time, for a record whose file somebody has renamed."""
    for session in read_sessions(workspace, [name]).records:
        moment = parse_stamp(session.ended) or parse_stamp(session.started)
        return new_id(moment, name) if moment else ""
    return _UNREADABLE


def _is_ahead(place: str) -> bool:
    return place != _UNREADABLE and is_dated_ahead(place)


def _newest_first(workspace: Workspace, most: int | None = None) -> dict[str, str]:
    """Give each record's place in time by its name, without opening those named by their id.

    A record that a fast clock dated too late goes below those that are known to have followed it.
    While its time has not come, that is at least the newest of the others.
    """
    files = workspace.names(SESSIONS)
    renamed = set(filterfalse(re.compile(_NAMED_BY_ID).match, files))
    places = {file[:-3]: file[:-3] for file in sorted(set(files) - renamed, reverse=True)[:most]}
    for file in sorted(filter(is_record_name, renamed), reverse=True):
        places[file[:-3]] = _place_in_time(workspace, file[:-3])
    names = sorted(places, key=places.__getitem__, reverse=True)[:most]
    readable = (name for name in names if places[name] != _UNREADABLE)
    if ahead := list(takewhile(lambda name: _is_ahead(places[name]), readable)):
        others = [name for name in names if name not in ahead]
        names = [*others[:1], *ahead, *others[1:]]
    for session in read_sessions(workspace, names[:_FOLLOWERS_READ]).records:
        end = next(n for n, name in enumerate(names, 1) if session_file(name) == session.file)
        names[:end] = sorted(names[:end], key=session.after.__contains__)
    return {name: places[name] for name in names}


def dated_ahead(workspace: Workspace) -> tuple[str, ...]:
    """Name the sessions whose time is still to come, so that a clock must have been wrong."""
    places = _newest_first(workspace, _LOOK_BACK)
    return tuple(name for name in places if _is_ahead(places[name]))


def session_ids(workspace: Workspace) -> list[str]:
    """Name all recorded sessions, the newest first."""
    return list(_newest_first(workspace))


def last_session(workspace: Workspace) -> LastSession:
    """Find the newest on this branch or its ancestors. One that changed nothing hides no other."""
    problem = idle = None
    for session_id in _newest_first(workspace, _LOOK_BACK):
        listing = read_sessions(workspace, [session_id])
        problem = problem or next(iter(listing.problems), None)
        for session in listing.records:
            if belongs_here(workspace.git, session.branch, session.head, session.file):
                session = with_details(workspace, session)
                if not session.has_changed_nothing:
                    return LastSession(session, problem)
                idle = idle or session
    return LastSession(idle, problem)


def sessions_after(workspace: Workspace, moment_id: str) -> tuple[Session, ...]:
    """Read the sessions that were recorded since the time in an id, with their events."""
    places = _newest_first(workspace, _LOOK_BACK)
    later = [name for name, place in places.items() if place > moment_id and not _is_ahead(place)]
    sessions = read_sessions(workspace, later).records
    return tuple(with_details(workspace, session, events=True) for session in sessions)


def _read_check(row: Fields) -> CheckState:
    return CheckState(
        name=row.text("name"),
        result=_RESULTS.get(row.text("result"), "not run"),
        evidence=Evidence.CLAIMED,
        passed=row.number("passed"),
        total=row.number("total"),
        tree=row.text("tree"),
    ).judged()


def read_session(record: Record) -> Session:
    fields = record.fields
    if not fields.values:
        raise FormatError("has no front matter, so it is not a whole session record")
    return Session(
        id=fields.text("id", record.stem),
        summary=record.title,
        actor=fields.text("actor"),
        task=fields.text("task"),
        started=fields.text("started"),
        ended=fields.text("ended"),
        branch=fields.text("branch"),
        commits=fields.texts("commits"),
        files=fields.texts("files"),
        checks=tuple(map(_read_check, fields.rows("checks"))),
        contract=fields.text("contract", "not evaluated"),
        evidence=_ORIGINS.get(fields.text("evidence"), Evidence.CLAIMED),
        seconds=fields.number("seconds"),
        rebuild_seconds=fields.number("rebuild_seconds"),
        head=fields.text("head"),
        tree=fields.text("tree"),
        uncommitted=tuple((r.text("path"), r.text("content")) for r in fields.rows("uncommitted")),
        commands=tuple(
            CommandOutcome(row.text("command"), row.number("exit"), row.number("times") or 1)
            for row in fields.rows("commands")
        ),
        failures=fields.texts("failures"),
        done=record.items("Done"),
        decisions=record.items("Decisions"),
        blockers=record.items("Blockers"),
        next=record.items("Next"),
        progress_diff=record.block("Progress changes"),
        file=record.file,
        days=tuple((row.text("day"), row.number("seconds") or 0) for row in fields.rows("days")),
        after=fields.texts("after"),
        progress_file=fields.text("progress_file"),
        where=record.where,
        interruption=fields.text("interruption"),
        unattributed=fields.texts("unattributed"),
    )


def write_session(session: Session) -> str:
    check_keys = ("name", "result", "passed", "total", "tree")
    fields = {
        "format": FORMAT_VERSION,
        "id": session.id,
        "actor": session.actor,
        "task": session.task,
        "started": session.started,
        "ended": session.ended,
        "branch": session.branch,
        "commits": session.commits,
        "files": session.files,
        "unattributed": session.unattributed or None,
        "interruption": session.interruption or None,
        "checks": [{key: getattr(check, key) for key in check_keys} for check in session.checks],
        "contract": session.contract,
        "evidence": None if session.evidence is Evidence.CLAIMED else session.evidence.value,
        "seconds": session.seconds,
        "days": [{"day": day, "seconds": seconds} for day, seconds in session.days] or None,
        "after": session.after or None,
        "progress_file": session.progress_file or None,
        "rebuild_seconds": session.rebuild_seconds,
        "head": session.head or None,
        "tree": session.tree or None,
        "uncommitted": [{"path": path, "content": id} for path, id in session.uncommitted] or None,
        "commands": [
            {"command": run.command, "exit": run.exit_code, "times": run.times}
            for run in session.commands
        ]
        or None,
        "failures": session.failures or None,
    }
    body = (
        f"# {one_line(session.summary)}\n"
        + list_section("Done", session.done)
        + list_section("Decisions", session.decisions)
        + list_section("Blockers", session.blockers)
        + list_section("Next", session.next, numbered=True)
        + block_section("Progress changes", session.progress_diff, "diff")
    )
    return render(fields, body)
