"""The part of the status that is never stored: it rests on the clock, or on agents that run."""

from journal.evidence import Evidence
from journal.repo.workspace import Workspace
from journal.sessions.worktrees import sessions_in_other_worktrees
from journal.status.model import Status
from journal.stores.conversations import open_stores, recent_conversations


def with_live_sessions(workspace: Workspace, status: Status) -> Status:
    """Add the other worktrees' sessions, and the stores'. A first frame reads no store."""
    status = status._replace(worktree_sessions=sessions_in_other_worktrees(workspace))
    if not workspace.asks_git or not recent_conversations(workspace):
        return status
    from journal.status.agents import with_conversations

    return with_conversations(workspace, status)


def with_agents_news(workspace: Workspace, status: Status) -> Status:
    """Add what agents have run and said."""
    last = status.last_session
    has_spoken = any(live.words.text for live in status.open_sessions)
    if not (open_stores(workspace) or has_spoken or (last and last.evidence is Evidence.OBSERVED)):
        return status
    from journal.status.agents import last_conversation, with_agents_runs
    from journal.status.last_words import read_last_words

    status = with_agents_runs(workspace, status)
    status = status._replace(last_conversation=last_conversation(workspace, status))
    return status._replace(last_words=read_last_words(workspace, status))
