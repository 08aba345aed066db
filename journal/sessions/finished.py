"""Finished sessions."""

import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

from journal.errors import Problem
from journal.repo.git.branches import belongs_here
from journal.repo.model import Listing
from journal.repo.plan import JOURNAL
from journal.repo.records import is_record_name, read_records
from journal.repo.workspace import Workspace
from journal.sessions.model import Session, read_session
from journal.sessions.unshared import with_details
from journal.text.moments import is_dated_ahead, new_id, parse_stamp

SESSIONS = f"{JOURNAL}/sessions"
_LOOK_BACK = 40
_FOLLOWERS_READ = 4
_NAMED_BY_ID = r"\d{8}T.*\.md\Z"


def session_file(session_id: str) -> str:
    return f"{SESSIONS}/{session_id}.md"


def read_sessions(
    workspace: Workspace, ids: Iterable[str], *, in_bulk: bool = False
) -> Listing[Session]:
    """Read records. The shelf that holds thousands costs more to load than a few to parse."""
    return read_records(workspace, map(session_file, ids), read_session, together=in_bulk)


def _place_in_time(workspace: Workspace, name: str) -> str:
    """For a file that somebody named otherwise than by its id. One that is unreadable is first."""
    for session in read_sessions(workspace, [name]).records:
        moment = parse_stamp(session.ended) or parse_stamp(session.started)
        return new_id(moment, name) if moment else ""
    return "~"


def _newest_first(workspace: Workspace, most: int | None = None) -> list[tuple[str, str]]:
    """Places in time, and names. There may be thousands, so little is done for each."""
    names = workspace.names(SESSIONS)
    others = set(filterfalse(re.compile(_NAMED_BY_ID).match, names))
    ids = [name[:-3] for name in sorted(set(names) - others, reverse=True)[:most]]
    renamed = [name[:-3] for name in others if is_record_name(name)]
    placed = [(id, id) for id in ids] + [(_place_in_time(workspace, n), n) for n in renamed]
    return _with_fast_clocks_put_back(workspace, sorted(placed, reverse=True)[:most])


def _ahead_and_others(
    placed: list[tuple[str, str]],
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    latest = max((place for place, _ in placed if place != "~"), default="")
    if not is_dated_ahead(latest):
        return [], placed
    ahead = [pair for pair in placed if pair[0] != "~" and is_dated_ahead(pair[0])]
    others = [pair for pair in placed if pair not in ahead]
    return ahead, others


def _with_fast_clocks_put_back(
    workspace: Workspace, placed: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """A record that is dated too late goes below those that are known to have followed it.

    While its time has not come, that is at least the newest of the others.
    """
    ahead, others = _ahead_and_others(placed)
    placed = [*others[:1], *ahead, *others[1:]]
    newest = [name for _, name in placed[:_FOLLOWERS_READ]]
    for session in read_sessions(workspace, newest).records:
        at = next(n for n, (_, name) in enumerate(placed) if session_file(name) == session.file)
        earlier = [pair for pair in placed[:at] if pair[1] in session.after]
        placed[: at + 1] = [pair for pair in placed[: at + 1] if pair not in earlier] + earlier
    return placed


def dated_ahead(workspace: Workspace) -> tuple[str, ...]:
    """The sessions whose time is still to come, so that a clock must have been wrong."""
    ahead, _ = _ahead_and_others(_newest_first(workspace, _LOOK_BACK))
    return tuple(name for _, name in ahead)


def session_ids(workspace: Workspace) -> list[str]:
    """Newest first, without opening a file that has its id for a name."""
    return [name for _, name in _newest_first(workspace)]


class LastSession(NamedTuple):
    session: Session | None = None
    problem: Problem | None = None  # of a newer record, which could not be read


def last_session(workspace: Workspace) -> LastSession:
    """Find the newest on this branch or its ancestors. One that changed nothing hides no other."""
    problem = idle = None
    for _, session_id in _newest_first(workspace, _LOOK_BACK):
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
    """Those written since the time in an id."""
    _, others = _ahead_and_others(_newest_first(workspace, _LOOK_BACK))
    later = [name for at, name in others if at > moment_id]
    sessions = read_sessions(workspace, later).records
    return tuple(with_details(workspace, session) for session in sessions)
