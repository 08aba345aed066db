"""The part of the status that the journal's files alone tell."""

from journal.decisions.store import read_decision_files
from journal.errors import Problem
from journal.progress.model import without_ticked
from journal.progress.sources import read_sources
from journal.repo.model import Listing
from journal.repo.places import find_places
from journal.repo.workspace import CONFIG, Workspace
from journal.sessions.caller import THE_PERSON, reader_among
from journal.sessions.model import Caller, LiveSession
from journal.sessions.open import read_open_sessions
from journal.status.live import with_live_sessions
from journal.status.model import Status
from journal.work.store import as_seen_by, place_tasks, read_works


def for_caller(workspace: Workspace, status: Status, caller: Caller) -> Status:
    """Make the caller's own task the active one."""
    sessions = status.open_sessions
    own = reader_among(sessions, caller)
    tasks = as_seen_by(workspace, status.tasks, own, sessions)
    return status._replace(tasks=without_ticked(status.sources, tasks))


def from_files(workspace: Workspace, sessions: Listing[LiveSession], caller: Caller) -> Status:
    warnings = [
        Problem(f"{CONFIG} {text}.", CONFIG, "warning") for text in workspace.config.warnings
    ]
    sources = read_sources(workspace)
    decisions_source, decisions = read_decision_files(workspace)
    works = read_works(workspace)
    files = (*(each.source for each in sources), decisions_source)
    errors = [Problem(source.error, source.file) for source in files if source.error]
    status = Status(
        workspace.name,
        decisions_source=decisions_source,
        decisions=decisions,
        tasks=place_tasks(workspace, works.records, ask_git=False),
        open_sessions=sessions.records,
        problems=(
            *errors,
            *find_places(workspace).problems,
            *warnings,
            *works.problems,
            *sessions.problems,
        ),
        hidden_warnings=workspace.config.hidden_warnings,
    )
    return for_caller(workspace, status.with_sources(sources), caller)


def read_files(workspace: Workspace, caller: Caller = THE_PERSON) -> Status:
    """Read the files. Where git is not asked, this is quick enough for the app's first frame."""
    return with_live_sessions(
        workspace, from_files(workspace, read_open_sessions(workspace), caller)
    )


def with_newer_files(status: Status, files: Status) -> Status:
    """Join what git said a moment ago with what the journal's files say now."""
    return status._replace(
        sources=files.sources,
        progress=files.progress,
        decisions_source=files.decisions_source,
        decisions=files.decisions,
        open_sessions=files.open_sessions,
        worktree_sessions=files.worktree_sessions,
        hidden_warnings=files.hidden_warnings,
    )
