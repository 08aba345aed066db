"""A step and its task are one thing: taking up the one starts the other, and they end together."""

from collections.abc import Sequence

from journal.errors import JournalError
from journal.progress.model import ends_with, has_ticked_step, step_of
from journal.progress.sources import read_sources
from journal.repo.model import Listing
from journal.repo.plan import Plan
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.caller import own_session_if_clear
from journal.sessions.model import Caller, LiveSession
from journal.text.matching import required
from journal.work.actions import WorkUpdate, changing_work, new_task, taking_up, task_named
from journal.work.model import WorkState
from journal.work.store import place_tasks, read_tasks, read_works, tasks_of


def task_for(workspace: Workspace, task: str) -> WorkState:
    """Find the unfinished task of that name, or make a new one, tied to the step of that name."""
    sources, work = read_sources(workspace), task_named(workspace, task)
    if not work.file and (step := step_of(sources, work)):
        work = task_named(workspace, step.name if task == step.title else task)
        return work if work.file else work._replace(step=step.title)
    return new_task(workspace, task) if has_ticked_step(sources, work) else work


def finishing_tasks(
    workspace: Workspace, live: LiveSession | None, ticked: Sequence[str], but: str = ""
) -> Plan:
    """Finish this branch's tasks that end with these steps, except the one with the id `but`."""
    tasks, sources = tasks_of(workspace, live), read_sources(workspace)
    here = (work for work in (tasks.active, *tasks.paused) if work and work.id != but)
    over = [work for work in here if ends_with(sources, work, ticked)]
    return Plan(
        "",
        tuple(changing_work(workspace, work, WorkUpdate(), status="done") for work in over),
        tuple(f"Finished: {work.task}" for work in over),
    )


def plan_start(workspace: Workspace, caller: Caller, task: str) -> Plan:
    """Make a task the active one, and the caller's own."""
    work = task_for(workspace, required(task, "task"))
    return taking_up(workspace, own_session_if_clear(workspace, caller), work)


def unless_over(workspace: Workspace, plan: Plan) -> Plan:
    """Pass a plan on, unless it changes a task whose step is ticked, which nobody sees any more."""
    files = {change.file for change in plan.changes}
    for work in read_tasks(workspace).unfinished():
        if work.file in files and work.step and has_ticked_step(read_sources(workspace), work):
            raise JournalError(
                f'"{work.task}" is over, since its step is ticked. Nothing was written.\n'
                'To go on with it, start it anew with: journal work start "TASK"'
            )
    return plan


def list_tasks(workspace: Workspace) -> Listing[WorkState]:
    """List the active task, those that wait, and then the finished and those of other branches."""
    every = read_works(WithAbsent(workspace), finished=True)
    works = [
        work._replace(status="done") if has_ticked_step(read_sources(workspace), work) else work
        for work in every.records
    ]
    done = tuple(work for work in works if work.status == "done" or work.where)
    tasks = place_tasks(workspace, tuple(work for work in works if work not in done))
    return Listing((*filter(None, [tasks.active]), *tasks.waiting(), *done), every.problems)
