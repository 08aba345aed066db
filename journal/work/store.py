"""A task's file, and which task is active for whom."""

from collections.abc import Sequence
from typing import Any

from journal.errors import FormatError, MergeMarkersError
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
from journal.text.fences import conflict_line
from journal.text.limits import FORMAT_VERSION
from journal.text.moments import epoch
from journal.text.plain import one_line
from journal.text.record import Record, list_section, render, set_fields, set_items
from journal.work.model import SECTIONS, WORK_FIELDS, Tasks, WorkField, WorkState

WORK = f"{JOURNAL}/work"
UNSHARED_WORK = unshared_twin(WORK)
TAKEN_UP = "tasks-taken-up.json"
_STATUSES = ("active", "paused", "done")
_HEADER_KEYS = (
    "id", "task", "status", "branch", "commit", "started", "updated", "step",
    *(key for key in WORK_FIELDS if key not in SECTIONS),
)  # fmt: skip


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


def _read_field(record: Record, field: WorkField) -> Any:
    if field.section:
        items = record.items(field.section)
        return items if field.is_list else " ".join(items)
    return record.fields.texts(field.key) if field.is_list else record.fields.text(field.key)


def read_work(record: Record) -> WorkState:
    fields = record.fields
    status = fields.text("status", "paused").lower()
    if not fields.values and not record.title:
        raise FormatError("has no front matter and no title, so it is not a work state")
    if line := conflict_line(record.body):
        raise MergeMarkersError(record.body_line + line - 1)
    if status not in _STATUSES and not record.is_newer_format:
        raise FormatError(f"has the status `{status}`, which is none of {', '.join(_STATUSES)}")
    return WorkState(
        task=fields.text("task") or record.title or record.stem,
        id=fields.text("id", record.stem),
        status=status,
        branch=fields.text("branch"),
        commit=fields.text("commit"),
        started=fields.text("started"),
        updated=fields.text("updated"),
        step=fields.text("step"),
        file=record.file,
        where=record.where,
        **{key: _read_field(record, field) for key, field in WORK_FIELDS.items()},
    )


def write_work(work: WorkState) -> str:
    fields = {key: getattr(work, key) or None for key in _HEADER_KEYS}
    sections = (
        list_section(title, WORK_FIELDS[key].items(work)) for key, title in SECTIONS.items()
    )
    body = f"# {one_line(work.task)}\n{''.join(sections)}"
    return render({"format": FORMAT_VERSION, **fields}, body)


def rewrite_work(text: str, old: WorkState, new: WorkState) -> str:
    """Change only the fields that differ."""
    differs = [key for key in WorkState._fields if getattr(old, key) != getattr(new, key)]
    text = set_fields(text, {k: getattr(new, k) or None for k in differs if k in _HEADER_KEYS})
    for key in differs:
        if key in SECTIONS:
            text = set_items(text, SECTIONS[key], WORK_FIELDS[key].items(new))
    return text
