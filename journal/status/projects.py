"""The user's projects, each with where it stands."""

import os
from contextlib import suppress
from typing import NamedTuple

from journal.errors import JournalError
from journal.evidence import CheckState
from journal.machine.user_state import known_projects
from journal.repo.opening import open_workspace
from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession
from journal.status.agents import open_sessions
from journal.status.brief.facts import item_words
from journal.status.files import read_files
from journal.status.steps import first_step
from journal.status.store import read_status

_MOST_IN_A_FOLDER = 100


class Project(NamedTuple):
    name: str
    path: str
    branch: str | None = None
    next: str = ""
    checks: tuple[CheckState, ...] = ()
    waiting: tuple[str, ...] = ()  # the agents that wait for the user
    error: str = ""


def repositories_in(workspace: Workspace) -> list[str]:
    """List the repositories right below a folder that is no project itself."""
    if workspace.is_project:
        return []
    paths = (os.path.join(workspace.root, name) for name in sorted(workspace.names("")))
    repositories = [path for path in paths if os.path.exists(os.path.join(path, ".git"))]
    return repositories[:_MOST_IN_A_FOLDER]


def project_roots(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys([*repositories_in(workspace), *known_projects()]))


def open_project(root: str) -> Workspace:
    """Open a project, or say why the app could not show it."""
    if not os.path.isdir(root):
        raise JournalError(f"{root} is no longer there. Open the journal in its new place once.")
    workspace = open_workspace(root)
    read_files(workspace.fresh(asks_git=False))
    return workspace


def waiting_in_other_projects(here: str) -> tuple[LiveSession, ...]:
    """Find the agents that wait for the user. Each has its project's name as its worktree."""
    waiting: list[LiveSession] = []
    for root in (root for root in known_projects() if root != here):
        with suppress(JournalError, OSError):
            other = Workspace(root, asks_git=False)
            waiting += (
                live._replace(worktree=live.worktree or other.name)
                for live in open_sessions(other)
                if live.state == "waiting" and not live.left_open
            )
    return tuple(waiting)


def read_project(root: str) -> Project:
    workspace = Workspace(root)
    try:
        status = read_status(workspace)
    except (JournalError, OSError) as error:
        return Project(workspace.name, root, error=str(error))
    workspace.save_caches()
    step = first_step(status)
    return Project(
        workspace.name,
        root,
        status.git and status.git.branch,
        item_words(step.item) if step else "",
        status.checks,
        tuple(live.session.actor for live in status.waiting_agents()),
    )
