"""Starting, updating, pausing, resuming and finishing a task."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from journal.model.errors import JournalError
from journal.model.listing import Listing
from journal.model.moments import now, short_id, stamp
from journal.model.plan import Change, Plan
from journal.model.session import Caller, OpenSession
from journal.model.work import WORK_TEXTS, Tasks, WorkState
from journal.rules.matching import comparable, matches, only, required, storable
from journal.store.open_sessions import saving_session
from journal.store.tasks import (
    creating_work,
    editing_work,
    noting_taken_up,
    place_tasks,
    read_tasks,
    read_works,
    taken_up_here,
)
from journal.store.workspace import Workspace
from journal.usecases.own_session import own_session_if_clear

# An assumption that is confirmed or ruled out is no longer one.
_BELIEFS = ("assumed", "confirmed", "ruled_out")


class WorkUpdate(NamedTuple):
    """Keyed by the fields of a work state. A text is replaced; a list gains or loses items."""

    texts: Mapping[str, str] = {}
    add: Mapping[str, Sequence[str]] = {}
    drop: Mapping[str, Sequence[str]] = {}

    def applied_to(self, work: WorkState) -> WorkState:
        values: dict[str, Any] = work._asdict()
        values.update(
            {key: storable(text) for key, text in self.texts.items() if key in WORK_TEXTS}
        )
        for key, items in self.drop.items():
            values[key] = tuple(item for item in values[key] if item not in items)
        for key, items in self.add.items():
            for item in filter(None, map(storable, items)):
                for other in set(_BELIEFS if key in _BELIEFS else ()) - {key}:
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
    if shown and (same := [w for w in (tasks.active, *tasks.waiting()) if w and w.id == shown.id]):
        return same[0]
    if shown:
        raise JournalError(
            f'"{shown.task}" was finished or removed meanwhile. Nothing was written.'
        )
    if tasks.active is None:
        hint = "journal work resume" if tasks.waiting() else 'journal work start "TASK"'
        raise JournalError(f"No task is active on this branch. Run: {hint}")
    return tasks.active


def _is_ours_to_pause(workspace: Workspace, work: WorkState) -> bool:
    """An inherited task stays active on its own branch, and a colleague's stays so for them."""
    git = workspace.git
    return work.branch == git.branch and (
        work.id in taken_up_here(workspace) or not git.is_committed(work.file)
    )


def _activating(workspace: Workspace, tasks: Tasks, task: str, known: WorkState | None) -> Plan:
    git = workspace.git
    if known and known is tasks.active:
        return Plan(f"Already on: {known.task}", (noting_taken_up(workspace, known),))
    if known:
        change = changing_work(workspace, known, WorkUpdate(), status="active", branch=git.branch)
        plan = Plan(f"Resumed: {known.task}", (change, noting_taken_up(workspace, known)))
    else:
        moment = now()
        at = stamp(moment)
        work = WorkState(task, short_id(moment), "active", git.branch, git.head, at, at)
        plan = Plan(f"Started: {task}", (creating_work(work), noting_taken_up(workspace, work)))
    if tasks.active and _is_ours_to_pause(workspace, tasks.active):
        pausing = changing_work(workspace, tasks.active, WorkUpdate(), status="paused")
        plan = plan.plus(Plan("", (pausing,), (f"Paused: {tasks.active.task}",)))
    return plan


def starting(workspace: Workspace, task: str) -> Plan:
    """Make a task the active one. An unfinished task of that name is taken up again."""
    tasks = read_tasks(workspace)
    unfinished = filter(None, (tasks.active, *tasks.waiting()))
    known = next((work for work in unfinished if comparable(work.task) == comparable(task)), None)
    return _activating(workspace, tasks, task, known)


def taking_up(workspace: Workspace, session: OpenSession, task: str) -> Plan:
    if comparable(session.task) == comparable(task):
        return Plan("")
    word = (
        f'This is a second task in one session, after "{session.task}". '
        "Clocking out between tasks keeps each record small."
    )
    change = saving_session(workspace, session._replace(task=task))
    return Plan("", (change,), (word,) if session.task else ())


def _with_session(workspace: Workspace, caller: Caller, plan: Plan, task: str) -> Plan:
    live = own_session_if_clear(workspace, caller)
    return plan.plus(taking_up(workspace, live.session, task)) if live else plan


def plan_start(workspace: Workspace, caller: Caller, task: str) -> Plan:
    task = required(task, "task")
    return _with_session(workspace, caller, starting(workspace, task), task)


def plan_resume(workspace: Workspace, caller: Caller, words: str = "") -> Plan:
    """Without words, the task that was paused last."""
    tasks = read_tasks(workspace)
    if not words and not tasks.waiting():
        raise JournalError("No task is paused.")
    found = (
        matches(words, tasks.waiting(), lambda w: (w.task, w.id)) if words else tasks.waiting()[:1]
    )
    work = only(words, list(found), "paused task", lambda work: f"{work.id}  {work.task}")
    return _with_session(workspace, caller, _activating(workspace, tasks, "", work), work.task)


def plan_update(workspace: Workspace, update: WorkUpdate, shown: WorkState | None = None) -> Plan:
    work = _active(read_tasks(workspace), shown)
    proof = update.texts.get("prove_with")
    names = [check.name for check in workspace.config.checks]
    remarks = (f"No check is named {proof} yet.",) if proof and proof not in names else ()
    return Plan(f"Updated: {work.task}", (changing_work(workspace, work, update),), remarks)


def plan_pause(workspace: Workspace, shown: WorkState | None = None) -> Plan:
    work = _active(read_tasks(workspace), shown)
    change = changing_work(workspace, work, WorkUpdate(), status="paused")
    return Plan(f"Paused: {work.task}", (change,))


def plan_finish(workspace: Workspace, words: str = "") -> Plan:
    tasks = read_tasks(workspace)
    if words:
        found = matches(
            words, filter(None, (tasks.active, *tasks.waiting())), lambda w: (w.task, w.id)
        )
        work = only(words, found, "unfinished task", lambda work: f"{work.id}  {work.task}")
    else:
        work = _active(tasks)
    change = changing_work(workspace, work, WorkUpdate(), status="done")
    return Plan(f"Finished: {work.task}", (change,))


def list_tasks(workspace: Workspace) -> Listing[WorkState]:
    """The active one, then those that wait, then the finished."""
    every = read_works(workspace, finished=True)
    done = tuple(work for work in every.records if work.status == "done")
    tasks = place_tasks(workspace, tuple(work for work in every.records if work.status != "done"))
    return Listing((*filter(None, [tasks.active]), *tasks.waiting(), *done), every.problems)
