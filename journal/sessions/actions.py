"""The writes that open, change and end a session."""

from collections.abc import Iterable

from journal.repo import local_state
from journal.repo.edits import creating
from journal.repo.plan import Change
from journal.repo.workspace import Workspace
from journal.sessions.finished import session_file, write_session
from journal.sessions.model import EventKind, OpenSession, Session
from journal.sessions.open import draft_name, events_file
from journal.text.moments import now


def creating_session(session: Session) -> Change:
    """Plan the new record of a finished session."""
    return creating(session_file(session.id), lambda: write_session(session))


def forgetting_events(workspace: Workspace, key: str) -> Change:
    """Plan to drop the events of an earlier session, which were kept for undoing its clock-out."""
    file = events_file(key)
    return Change(file, workspace.read_bytes(file), None, lambda _: None)


def with_given(session: OpenSession, kind: EventKind, texts: Iterable[str]) -> OpenSession:
    """Note when each of these texts was given to the journal, unless it was before."""
    known = {text for _, given_as, text in session.given if given_as == kind}
    new = ((now().timestamp(), kind, text) for text in texts if text and text not in known)
    return session._replace(given=(*session.given, *new))


def saving_session(workspace: Workspace, session: OpenSession) -> Change:
    """Plan to store an open session, with the time of its new step, ticks and decisions."""
    session = with_given(session, "took up", [session.task])
    session = with_given(session, "ticked", session.done)
    session = with_given(session, "decided", session.decisions)
    return local_state.change(workspace, f"open/{session.key}.json", session._asdict())


def saving_baseline(workspace: Workspace, key: str, progress_text: str) -> Change:
    """Plan to keep the progress file as the session found it."""
    return local_state.change(workspace, f"open/{key}.progress", progress_text.encode())


def dropping_draft(workspace: Workspace, key: str) -> Change:
    return local_state.change(workspace, draft_name(key), None)


def closing_session(workspace: Workspace, key: str) -> tuple[Change, ...]:
    """Plan to remove an open session's files, but for its events."""
    names = (f"open/{key}.{ending}" for ending in ("json", "progress", "context", "turn"))
    return (
        *(local_state.change(workspace, name, None) for name in names),
        dropping_draft(workspace, key),
    )
