"""The part of the status that is never stored: it rests on the clock, or on agents that run."""

from journal.evidence import Evidence
from journal.repo.workspace import Workspace
from journal.sessions.open import sessions_in_other_worktrees
from journal.status.model import Status
from journal.stores.conversations import open_stores, recent_conversations


def with_live_sessions(workspace: Workspace, status: Status) -> Status:
    """Add the other worktrees' sessions, and the stores'. A first frame reads no store."""
    sessions = (*status.open_sessions, *sessions_in_other_worktrees(workspace))
    if workspace.asks_git and recent_conversations(workspace):
        from journal.status.agents import with_conversations

        sessions = tuple(with_conversations(workspace, sessions))
    return status._replace(
        open_sessions=tuple(live for live in sessions if not live.worktree),
        worktree_sessions=tuple(live for live in sessions if live.worktree),
    )


def with_agents_news(workspace: Workspace, status: Status) -> Status:
    """Add what agents have run and said. The code for that loads only if there is any."""
    last = status.last_session
    has_spoken = any(live.words.text for live in status.open_sessions)
    if not (open_stores(workspace) or has_spoken or (last and last.evidence is Evidence.OBSERVED)):
        return status
    from journal.status.agents import with_news

    return with_news(workspace, status)
