"""Starting, updating, pausing, resuming and finishing a task."""

import posixpath
from collections.abc import Mapping, Sequence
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
from journal.work.model import BELIEF_FIELDS, WORK_FIELDS, WORK_TEXTS, WorkState
from journal.work.scope import in_scope
from journal.work.store import (
    TAKEN_UP,
    UNSHARED_WORK,
    WORK,
    held_by_others,
    read_tasks,
    read_work,
    rewrite_work,
    taken_up_here,
    tasks_of,
    write_work,
)

_MOST_TAKEN_UP = 200


class WorkUpdate(NamedTuple):
    """A change of a work state, by field. A text is replaced; a list gains or loses items."""

    texts: Mapping[str, str] = {}
    add: Mapping[str, Sequence[str]] = {}
    drop: Mapping[str, Sequence[str]] = {}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "WorkUpdate":
        """Sort given values into texts and items. None, and no items, leave a field as it is."""
        return cls(
            {key: text for key, text in given.items() if key in WORK_TEXTS and text is not None},
            {key: items for key, items in given.items() if key not in WORK_TEXTS and items},
        )

    def applied_to(self, work: WorkState) -> WorkState:
        values: dict[str, Any] = work._asdict()
        values |= {key: storable(text) for key, text in self.texts.items() if key in WORK_TEXTS}
        for key, items in self.drop.items():
            values[key] = tuple(item for item in values[key] if item not in items)
        for key, items in self.add.items():
            for item in filter(None, map(storable, items)):
                # An assumption that is confirmed or ruled out is no longer one.
                for other in set(BELIEF_FIELDS if key in BELIEF_FIELDS else ()) - {key}:
                    kept = (held for held in values[other] if comparable(held) != comparable(item))
                    values[other] = tuple(kept)
                values[key] = tuple(dict.fromkeys((*values[key], item)))
        return WorkState(**values)


def changing_work(
    workspace: Workspace, work: WorkState, update: WorkUpdate, **fields: Any
) -> Change:
    """Plan a change of a task's record. One in which nothing differs keeps its time too."""

    def edit(text: str, record: Record) -> str:
        old = read_work(record)
        new = update.applied_to(old)._replace(**fields)
        if new == old:
            return text
        if new.status == "active":
            new = new._replace(branch=workspace.git.branch, commit=workspace.git.head)
        return rewrite_work(text, old, new._replace(updated=stamp(now())))

    return editing_record(workspace, work.file, edit)


def _is_ours_to_pause(workspace: Workspace, work: WorkState) -> bool:
    """Tell our own task from one that is inherited or a colleague's, which stays active."""
    git = workspace.git
    return work.branch == git.branch and (
        work.id in taken_up_here(workspace) or not git.is_committed(work.file)
    )


def _held(workspace: Workspace, own: LiveSession | None) -> set[str]:
    return held_by_others(own, read_open_sessions(workspace).records)


def _is_private(workspace: Workspace, work: WorkState) -> bool:
    """Tell whether a task's words come from a file that is not shared."""
    is_private_step = is_private_quote(workspace, work.step, is_step=True)
    return is_private_step or is_private_quote(workspace, work.task)


def _plan_activation(workspace: Workspace, own: LiveSession | None, work: WorkState) -> Plan:
    """Start or resume a task, and pause the one before unless another session is on it."""
    before = tasks_of(workspace, own).active
    others = [id for id in taken_up_here(workspace) if id != work.id][-_MOST_TAKEN_UP:]
    noted = local_state.change(workspace, TAKEN_UP, {"ids": [*others, work.id]})
    if before and before.id == work.id:
        return Plan(f"Already on: {work.task}", (noted,))
    if work.file:
        branch = workspace.git.branch
        change = changing_work(workspace, work, WorkUpdate(), status="active", branch=branch)
        plan = Plan(f"Resumed: {work.task}", (change, noted))
    elif _is_private(workspace, work):
        remark = "The step is in a file that git does not get, so its notes stay in this clone."
        plan = Plan(f"Started: {work.task}", (creating_work(work, UNSHARED_WORK), noted), (remark,))
    else:
        plan = Plan(f"Started: {work.task}", (creating_work(work), noted))
    if before and before.id not in _held(workspace, own) and _is_ours_to_pause(workspace, before):
        pausing = changing_work(workspace, before, WorkUpdate(), status="paused")
        plan = plan.plus(Plan("", (pausing,), (f"Paused: {before.task}",)))
    return plan


def task_named(workspace: Workspace, task: str) -> WorkState:
    """Find the unfinished task of that name, or else make a new one, which has no file yet."""
    for work in read_tasks(workspace).unfinished():
        if comparable(work.task) == comparable(task):
            return work
    return new_task(workspace, task)


def new_task(workspace: Workspace, task: str) -> WorkState:
    git, moment = workspace.git, now()
    at = stamp(moment)
    return WorkState(task, short_id(moment), "active", git.branch, git.head, at, at)


def taking_up(workspace: Workspace, own: LiveSession | None, work: WorkState) -> Plan:
    """Make a task the active one, and the session's own."""
    plan = _plan_activation(workspace, own, work)
    if own is None or own.session.task_id == work.id:
        return plan
    session = own.session
    remark = (
        f'This is a second step in one session, after "{session.task}". '
        "Clocking out between steps keeps each record small."
    )
    is_second = session.task and session.task_id not in _held(workspace, own)
    change = saving_session(workspace, session._replace(task=work.task, task_id=work.id))
    return plan.plus(Plan("", (change,), (remark,) if is_second else ()))


def plan_resume(workspace: Workspace, caller: Caller, words: str = "") -> Plan:
    """Take up the waiting task that the words name, or else the one that was paused last."""
    own = own_session_if_clear(workspace, caller)
    waiting, held = tasks_of(workspace, own).waiting(), _held(workspace, own)
    if words:
        named = matches(words, waiting, lambda work: (work.task, work.id))
    elif not (named := [work for work in waiting if work.id not in held][:1]):
        raise JournalError("No step is paused.")
    work = only(words, named, "paused step", lambda work: f"{work.id}  {work.task}")
    return taking_up(workspace, own, work)


def _task_to_change(
    workspace: Workspace, caller: Caller, shown: WorkState | None = None
) -> WorkState:
    """Find the task that the user was `shown`, or else the caller's active one.

    A caller who cannot be told is refused only where the sessions are on different tasks.
    """
    try:
        tasks = tasks_of(workspace, own_session(workspace, caller))
    except UnclearSessionError:
        tasks = tasks_of(workspace, None)
        if len(_held(workspace, None) & {work.id for work in tasks.running()}) > 1:
            raise
    if work := tasks.with_id(shown.id) if shown else tasks.active:
        return work
    if shown:
        cause = f'"{shown.task}" was finished or removed meanwhile.'
        raise JournalError(f"{cause} Nothing was written.")
    hint = "journal work resume" if tasks.waiting() else 'journal work start "TASK"'
    raise JournalError(f"No step is taken up on this branch. Choose one with: {hint}")


def _scope_typed_in(workspace: Workspace, folder: str, pattern: str) -> str:
    """Make a scope count from the root, if it matches only from the folder where it was typed."""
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
    """Make an update's paths count from the root. One outside the repository is refused."""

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
    """Note something on the active task. Paths were typed in `folder`, by default the root."""
    update = with_paths_from_root(workspace, update, folder or workspace.root)
    work = _task_to_change(workspace, caller, shown)
    proof = update.texts.get("prove_with")
    names = [check.name for check in workspace.config.checks]
    remarks = [f"No check is named {proof} yet."] if proof and proof not in names else []
    files = update.add.get("files", ())
    remarks += [f"{file} does not exist yet." for file in files if not workspace.exists(file)]
    changes = [changing_work(workspace, work, update)]
    ruled_out = list(map(storable, update.add.get("ruled_out", ())))
    if ruled_out and (own := own_session_if_clear(workspace, caller)):
        changes.append(saving_session(workspace, with_given(own.session, "ruled out", ruled_out)))
    return Plan(f"Updated: {work.task}", tuple(changes), tuple(remarks))


def plan_pause(
    workspace: Workspace, shown: WorkState | None = None, caller: Caller = THE_PERSON
) -> Plan:
    work = _task_to_change(workspace, caller, shown)
    change = changing_work(workspace, work, WorkUpdate(), status="paused")
    return Plan(f"Paused: {work.task}", (change,))


def task_to_finish(workspace: Workspace, words: str, caller: Caller) -> WorkState:
    """Find the unfinished task that the words name, or else the caller's own."""
    if not words:
        return _task_to_change(workspace, caller)
    named = matches(words, read_tasks(workspace).unfinished(), lambda w: (w.task, w.id))
    return only(words, named, "unfinished step", lambda work: f"{work.id}  {work.task}")


def creating_work(work: WorkState, folder: str = WORK) -> Change:
    return creating(f"{folder}/{slug(work.task) or 'task'}-{work.id}.md", lambda: write_work(work))
