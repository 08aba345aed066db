"""The sessions that are open in the repository's other worktrees."""

import os

from journal.errors import JournalError
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession
from journal.sessions.open import OPEN, read_open_sessions


def sessions_in_other_worktrees(workspace: Workspace) -> tuple[LiveSession, ...]:
    """The oldest first. What is damaged in another worktree is reported there, not here."""
    found: list[LiveSession] = []
    for root in other_worktrees(workspace.git):
        other = Workspace(root, asks_git=workspace.asks_git)
        try:
            sessions = read_open_sessions(other).records
        except JournalError:
            continue
        found += (live._replace(worktree=other.name) for live in sessions)
    return tuple(sorted(found, key=lambda live: live.session.id))


def other_open_folders(workspace: Workspace) -> list[str]:
    """Where their open sessions are kept. A folder need not exist yet."""
    return [
        os.path.join(other.root, *OPEN.split("/"))
        for other in map(Workspace, other_worktrees(workspace.git))
    ]
