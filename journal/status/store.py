"""Gives the status: stored if nothing that it was made from has changed, and with what is live."""

from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON, reader_among
from journal.sessions.model import Caller, LiveSession
from journal.sessions.open import read_open_sessions
from journal.status.brief.budget import brief_of
from journal.status.live import with_agents_news, with_live_sessions
from journal.status.model import Brief, Status


def _without_clock(live: LiveSession) -> LiveSession:
    return LiveSession(live.session, left_open=live.left_open, asleep=live.asleep)


def read_status(workspace: Workspace, caller: Caller = THE_PERSON) -> Status:
    """Read the status. The readers of files and commits load only if they are needed."""
    sessions = read_open_sessions(workspace)
    still = sessions._replace(records=tuple(map(_without_clock, sessions.records)))

    def gather(fresh: Workspace) -> Status:
        from journal.status.gather import from_files_and_commits

        return from_files_and_commits(fresh, still, caller)

    status = workspace.recall_reading(
        "status", (still, reader_among(still.records, caller)), gather
    )
    status = with_live_sessions(workspace, status._replace(open_sessions=sessions.records))
    return with_agents_news(workspace, status)


def read_brief(
    workspace: Workspace,
    *,
    budget: int = 0,
    task: str = "",
    session_id: str = "",
    caller: Caller = THE_PERSON,
) -> Brief:
    status = read_status(workspace, Caller(session_id) if session_id else caller)
    return brief_of(workspace, status, budget=budget, task=task, session_id=session_id)
