"""Finished sessions."""

from typing import NamedTuple

from journal.formats.session_record import read_session, write_session
from journal.model.plan import JOURNAL, Change
from journal.model.session import Session
from journal.store.branches import belongs_here
from journal.store.edits import creating
from journal.store.records import read_records
from journal.store.workspace import Workspace

SESSIONS = f"{JOURNAL}/sessions"
_LOOK_BACK = 40


def session_file(session_id: str) -> str:
    return f"{SESSIONS}/{session_id}.md"


def session_ids(workspace: Workspace) -> list[str]:
    """Newest first, without opening a file."""
    names = sorted(workspace.names(SESSIONS), reverse=True)
    return [name[:-3] for name in names if name[-3:] == ".md" and name[0].isdigit()]


class LastSession(NamedTuple):
    session: Session | None = None
    problem: str = ""  # of a newer record, which could not be read


def last_session(workspace: Workspace) -> LastSession:
    """The newest one on this branch or its ancestors."""
    problem = ""
    for session_id in session_ids(workspace)[:_LOOK_BACK]:
        listing = read_records(workspace, [session_file(session_id)], read_session)
        problem = problem or "".join(listing.problems)
        for session in listing.records:
            if belongs_here(workspace.git, session.branch, session.head, session.file):
                return LastSession(session, problem)
    return LastSession(None, problem)


def sessions_after(workspace: Workspace, moment_id: str) -> tuple[Session, ...]:
    """Those written since the time in an id."""
    later = [each for each in session_ids(workspace)[:_LOOK_BACK] if each > moment_id]
    return read_records(workspace, map(session_file, later), read_session).records


def creating_session(session: Session) -> Change:
    return creating(session_file(session.id), lambda: write_session(session))
