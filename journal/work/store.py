"""Reads the work states, and tells which task is active for whom."""

from collections.abc import Sequence

from journal.repo import local_state
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.model import Listing
from journal.repo.plan import JOURNAL
from journal.repo.records import read_records, record_files
from journal.repo.sharing import unshared_twin
from journal.repo.workspace import Workspace
from journal.sessions.caller import reader_among
from journal.sessions.model import PERSON, Caller, LiveSession
from journal.sessions.open import read_open_sessions
from journal.text.moments import epoch
from journal.work.model import Tasks, WorkState
from journal.work.model import read_work as read_work

WORK = f"{JOURNAL}/work"
UNSHARED_WORK = unshared_twin(WORK)
TAKEN_UP = "tasks-taken-up.json"


def work_files(workspace: Workspace) -> list[str]:
    return record_files(workspace, WORK) + record_files(workspace, UNSHARED_WORK)


def read_works(workspace: Workspace, *, finished: bool = False) -> Listing[WorkState]:
    """Read the unfinished tasks, or with `finished` all, the latest to change first."""
    files = work_files(workspace)
    listing = read_records(workspace, files, read_work)
    works = [work for work in listing.records if finished or work.status != "done"]
    works.sort(key=lambda work: epoch(work.updated), reverse=True)
    return Listing(tuple(works), listing.problems)


def unshared_works(workspace: Workspace) -> tuple[WorkState, ...]:
    return read_records(workspace, record_files(workspace, UNSHARED_WORK), read_work).records


def taken_up_here(workspace: Workspace) -> list[str]:
    """List the ids of the tasks that were started or resumed in this working tree."""
    ids = local_state.load_or_empty(workspace, TAKEN_UP).get("ids")
    return ids if isinstance(ids, list) else []


def place_tasks(
    workspace: Workspace, works: tuple[WorkState, ...], *, ask_git: bool = True
) -> Tasks:
    """Pick the branch's one active task: its own, or else the latest that it inherits.

    A merge brings in colleagues' active tasks, so those taken up here come first.
    """
    git = workspace.git
    if ask_git:
        works = tuple(work._replace(branch=current_name(git, work.branch)) for work in works)
    running = [work for work in works if work.status == "active"]
    if len(running) > 1:
        taken_up = taken_up_here(workspace)
        running.sort(key=lambda work: work.id not in taken_up)
    own = [work for work in running if work.branch == git.branch and (git.branch or not ask_git)]
    inherited = [
        work
        for work in running
        if ask_git and work not in own and belongs_here(git, work.branch, work.commit, work.file)
    ]
    active = next(iter(own + inherited), None)
    elsewhere = [work for work in running if work not in own + inherited]
    paused = [work for work in works if work is not active and work not in elsewhere]
    return Tasks(active, tuple(paused), tuple(elsewhere))


def read_tasks(workspace: Workspace) -> Tasks:
    return place_tasks(workspace, read_works(workspace).records)


def held_by_others(own: LiveSession | None, sessions: Sequence[LiveSession]) -> set[str]:
    """Give the ids of the tasks that other sessions are on. An abandoned session holds none."""
    key = own.session.key if own else ""
    others = (live for live in sessions if live.session.key != key and not live.asleep)
    return {live.session.task_id for live in others} - {""}


def as_seen_by(
    workspace: Workspace, tasks: Tasks, own: LiveSession | None, sessions: Sequence[LiveSession]
) -> Tasks:
    """Make the active task the one that this session should see.

    That is its own; else the person's, which the pane shows; else one that nobody else is on; else
    the latest.
    """
    running, held = tasks.running(), held_by_others(own, sessions)
    own_id = own.session.task_id if own else ""
    persons = (live.session.task_id for live in sessions if live.session.key == PERSON)
    wanted = own_id or next(persons, "")
    active = next((work for work in running if work.id == wanted), None)
    if active is None and tasks.active and tasks.active.id in held:
        free = set(taken_up_here(workspace)) - held
        # A session whose task has ended does not slide into its neighbour's.
        latest = None if own_id else tasks.active
        active = next((work for work in running if work.id in free), latest)
    elif active is None:
        return tasks
    others = (work for work in (tasks.active, *tasks.paused) if work and work is not active)
    return tasks._replace(active=active, paused=tuple(others))


def tasks_of(workspace: Workspace, own: LiveSession | None) -> Tasks:
    sessions = read_open_sessions(workspace).records
    return as_seen_by(workspace, read_tasks(workspace), own, sessions)


def callers_tasks(workspace: Workspace, caller: Caller) -> Tasks:
    """Read the tasks with the caller's own as the active one. It refuses no unclear caller."""
    return tasks_of(workspace, reader_among(read_open_sessions(workspace).records, caller))
