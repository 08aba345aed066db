"""Starting, updating, pausing, resuming and finishing a task."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from journal.errors import JournalError
from journal.repo import local_state
from journal.repo.edits import creating, editing_record
from journal.repo.git.files import listed_files
from journal.repo.plan import Change, Plan
from journal.repo.sharing import is_private_quote
from journal.repo.workspace import Workspace
from journal.sessions.actions import saving_session, with_given
from journal.sessions.caller import (
    THE_PERSON,
    UnclearSessionError,
    own_session,
    own_session_if_clear,
)
from journal.sessions.model import Caller, LiveSession
from journal.sessions.open import read_open_sessions
from journal.text.matching import comparable, matches, only
from journal.text.moments import now, short_id, stamp
from journal.text.plain import storable
from journal.text.record import Record, slug
from journal.work.model import (
    BELIEF_FIELDS,
    WORK_FIELDS,
    WORK_TEXTS,
    Tasks,
    WorkState,
    read_work,
    rewrite_work,
    write_work,
)
from journal.work.scope import in_scope
from journal.work.store import (
    TAKEN_UP,
    UNSHARED_WORK,
    WORK,
    held_by_others,
    read_tasks,
    taken_up_here,
    tasks_of,
)


class WorkUpdate(NamedTuple):
    """Keyed by the fields of a work state. A text is replaced; a list gains or loses items."""

    texts: Mapping[str, str] = {}
    add: Mapping[str, Sequence[str]] = {}
    drop: Mapping[str, Sequence[str]] = {}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "WorkUpdate":
        """From a text or some items for each field. None, and no items, leave a field as it is."""
        return cls(
            {key: text for key, text in given.items() if key in WORK_TEXTS and text is not None},
            {key: items for key, items in given.items() if key not in WORK_TEXTS and items},
        )

    def applied_to(self, work: WorkState) -> WorkState:
        values: dict[str, Any] = work._asdict()
        values.update(
            {key: storable(text) for key, text in self.texts.items() if key in WORK_TEXTS}
        )
        for key, items in self.drop.items():
            values[key] = tuple(item for item in values[key] if item not in items)
        for key, items in self.add.items():
            for item in filter(None, map(storable, items)):
                # An assumption that is confirmed or ruled out is no longer one.
                for other in set(BELIEF_FIELDS if key in BELIEF_FIELDS else ()) - {key}:
                    values[other] = tuple(
                        held for held in values[other] if comparable(held) != comparable(item)
                    )
                values[key] = tuple(dict.fromkeys((*values[key], item)))
        return WorkState(**values)


def changing_work(
    workspace: Workspace, work: WorkState, update: WorkUpdate, **fields: str
) -> Change:
    """Only what differs is written, so a task that did not move stays as it is."""
    git = workspace.git

    def edit(old: WorkState) -> WorkState:
        values: dict[str, Any] = dict(fields)
        new = update.applied_to(old)._replace(**values)
        if new == old:
            return old
        if new.status == "active":
            new = new._replace(branch=git.branch, commit=git.head)
        return new._replace(updated=stamp(now()))

    return editing_work(workspace, work.file, edit)


def _active(tasks: Tasks, shown: WorkState | None = None) -> WorkState:
    """`shown` is the task that the user had before them. Another may be active by now."""
    if shown and (same := tasks.with_id(shown.id)):
        return same
    if shown:
        raise JournalError(
            f'"{shown.task}" was finished or removed meanwhile. Nothing was written.'
        )
    if tasks.active is None:
        hint = "journal work resume" if tasks.waiting() else 'journal work start "TASK"'
        raise JournalError(f"No task is active on this branch. Choose one with: {hint}")
    return tasks.active


def _is_ours_to_pause(workspace: Workspace, work: WorkState) -> bool:
    """An inherited task stays active on its own branch, and a colleague's stays so for them."""
    git = workspace.git
    return work.branch == git.branch and (
        work.id in taken_up_here(workspace) or not git.is_committed(work.file)
    )


def _held(workspace: Workspace, own: LiveSession | None) -> set[str]:
    return held_by_others(own, read_open_sessions(workspace).records)


def _activating(workspace: Workspace, own: LiveSession | None, work: WorkState) -> Plan:
    """A work state without a file is new. A task that another session is on is never paused."""
    before = tasks_of(workspace, own).active
    noted = noting_taken_up(workspace, work)
    if before and before.id == work.id:
        return Plan(f"Already on: {work.task}", (noted,))
    if work.file:
        branch = workspace.git.branch
        change = changing_work(workspace, work, WorkUpdate(), status="active", branch=branch)
        plan = Plan(f"Resumed: {work.task}", (change, noted))
    elif is_private_task(workspace, work):
        remark = "Its step is in a file that git does not get, so the task stays in this clone."
        plan = Plan(f"Started: {work.task}", (creating_work(work, UNSHARED_WORK), noted), (remark,))
    else:
        plan = Plan(f"Started: {work.task}", (creating_work(work), noted))
    if before and before.id not in _held(workspace, own) and _is_ours_to_pause(workspace, before):
        pausing = changing_work(workspace, before, WorkUpdate(), status="paused")
        plan = plan.plus(Plan("", (pausing,), (f"Paused: {before.task}",)))
    return plan


def task_named(workspace: Workspace, task: str) -> WorkState:
    """The unfinished task of that name, or else a new one."""
    tasks = read_tasks(workspace)
    for work in tasks.unfinished():
        if comparable(work.task) == comparable(task):
            return work
    return new_task(workspace, task)


def new_task(workspace: Workspace, task: str) -> WorkState:
    git, moment = workspace.git, now()
    at = stamp(moment)
    return WorkState(task, short_id(moment), "active", git.branch, git.head, at, at)


def taking_up(workspace: Workspace, own: LiveSession | None, work: WorkState) -> Plan:
    """Make a task the active one, and the session's own."""
    plan = _activating(workspace, own, work)
    if own is None or own.session.task_id == work.id:
        return plan
    session = own.session
    word = (
        f'This is a second task in one session, after "{session.task}". '
        "Clocking out between tasks keeps each record small."
    )
    is_second = session.task and session.task_id not in _held(workspace, own)
    change = saving_session(workspace, session._replace(task=work.task, task_id=work.id))
    return plan.plus(Plan("", (change,), (word,) if is_second else ()))


def plan_resume(workspace: Workspace, caller: Caller, words: str = "") -> Plan:
    """Without words, the task that was paused last."""
    own = own_session_if_clear(workspace, caller)
    waiting, held = tasks_of(workspace, own).waiting(), _held(workspace, own)
    if words:
        found = matches(words, waiting, lambda work: (work.task, work.id))
    elif not (found := [work for work in waiting if work.id not in held][:1]):
        raise JournalError("No task is paused.")
    work = only(words, found, "paused task", lambda work: f"{work.id}  {work.task}")
    return taking_up(workspace, own, work)


def _to_change(workspace: Workspace, caller: Caller, shown: WorkState | None = None) -> WorkState:
    """A caller who cannot be told is asked only where the sessions are on different tasks."""
    try:
        return _active(tasks_of(workspace, own_session(workspace, caller)), shown)
    except UnclearSessionError:
        tasks = tasks_of(workspace, None)
        if len(_held(workspace, None) & {work.id for work in tasks.running()}) > 1:
            raise
        return _active(tasks, shown)


def _scope_typed_in(workspace: Workspace, folder: str, pattern: str) -> str:
    """A scope counts from the root, unless it matches only from the folder where it was typed."""
    inside = workspace.relative(".", folder)
    if inside == ".":
        return pattern
    local = posixpath.normpath(posixpath.join(inside, pattern))
    listed = listed_files(workspace.git, untracked=True)

    def has_match(scope: str) -> bool:
        is_named = not scope.startswith(("..", "/")) and workspace.exists(scope)
        return is_named or any(in_scope(path, [scope]) for path in listed)

    return local if not has_match(pattern) and has_match(local) else pattern


def with_paths_from_root(workspace: Workspace, update: WorkUpdate, folder: str) -> WorkUpdate:
    """A file outside the repository is refused."""

    def stored(key: str, typed: str) -> str:
        holds = WORK_FIELDS[key].holds
        if holds == "PATH":
            return workspace.relative(typed, folder)
        return _scope_typed_in(workspace, folder, typed) if holds == "GLOB" else typed

    added = {
        key: [stored(key, item.strip()) for item in items if item.strip()]
        for key, items in update.add.items()
    }
    return update._replace(add=added)


def plan_update(
    workspace: Workspace,
    update: WorkUpdate,
    shown: WorkState | None = None,
    caller: Caller = THE_PERSON,
    folder: str = "",
) -> Plan:
    """`folder` is where the paths were typed; by default, the root."""
    update = with_paths_from_root(workspace, update, folder or workspace.root)
    work = _to_change(workspace, caller, shown)
    proof = update.texts.get("prove_with")
    names = [check.name for check in workspace.config.checks]
    remarks = [f"No check is named {proof} yet."] if proof and proof not in names else []
    files = update.add.get("files", ())
    remarks += [f"{file} does not exist yet." for file in files if not workspace.exists(file)]
    changes = [changing_work(workspace, work, update)]
    dead_ends = list(map(storable, update.add.get("ruled_out", ())))
    if dead_ends and (own := own_session_if_clear(workspace, caller)):
        changes.append(saving_session(workspace, with_given(own.session, "ruled out", dead_ends)))
    return Plan(f"Updated: {work.task}", tuple(changes), tuple(remarks))


def plan_pause(
    workspace: Workspace, shown: WorkState | None = None, caller: Caller = THE_PERSON
) -> Plan:
    work = _to_change(workspace, caller, shown)
    change = changing_work(workspace, work, WorkUpdate(), status="paused")
    return Plan(f"Paused: {work.task}", (change,))


def task_to_finish(workspace: Workspace, words: str, caller: Caller) -> WorkState:
    """Without words, the caller's own."""
    if not words:
        return _to_change(workspace, caller)
    found = matches(words, read_tasks(workspace).unfinished(), lambda w: (w.task, w.id))
    return only(words, found, "unfinished task", lambda work: f"{work.id}  {work.task}")


def noting_taken_up(workspace: Workspace, work: WorkState) -> Change:
    others = [each for each in taken_up_here(workspace) if each != work.id]
    return local_state.change(workspace, TAKEN_UP, {"ids": [*others[-200:], work.id]})


def is_private_task(workspace: Workspace, work: WorkState) -> bool:
    """A task is shared only where the step is that it was taken from."""
    is_private_step = is_private_quote(workspace, work.step, is_step=True)
    return is_private_step or is_private_quote(workspace, work.task)


def creating_work(work: WorkState, folder: str = WORK) -> Change:
    return creating(f"{folder}/{slug(work.task) or 'task'}-{work.id}.md", lambda: write_work(work))


def editing_work(workspace: Workspace, file: str, edit: Callable[[WorkState], WorkState]) -> Change:
    def rewrite(text: str, record: Record) -> str:
        old = read_work(record)
        return rewrite_work(text, old, edit(old))

    return editing_record(workspace, file, rewrite)
