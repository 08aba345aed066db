"""Adding, ticking, rewording, reordering and removing steps."""

from collections.abc import Callable, Sequence
from functools import partial

from journal.errors import JournalError
from journal.progress.edit.editor import ProgressEditor
from journal.progress.model import Item, Role, step_name, step_of
from journal.progress.naming import refuse_near_miss, step_named
from journal.progress.read.lists import ListItem
from journal.progress.sources import progress_place, read_sources
from journal.progress.store import is_free_form
from journal.progress.tasks import finishing_tasks
from journal.progress.writing import (
    Update,
    editing_progress,
    noting_failures,
    place_of,
    plan_marks,
    plan_update,
    refusal_to_tick,
)
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.sessions.actions import saving_session
from journal.sessions.caller import own_session_if_clear
from journal.sessions.model import Caller
from journal.text.matching import comparable, required
from journal.text.plain import clip
from journal.work.actions import WorkUpdate, changing_work, task_to_finish

_ROLE_NAMES: dict[Role, str] = {
    "state": "state",
    "next": "next steps",
    "doing": "in progress",
    "blockers": "known issues",
    "done": "done",
}


def _with_session(
    workspace: Workspace,
    caller: Caller,
    plan: Plan,
    ticked: Sequence[str] = (),
    *,
    added: Sequence[str] = (),
    reopened: str = "",
) -> Plan:
    """Note in the caller's session what was done, and finish the tasks of the ticked steps."""
    live = own_session_if_clear(workspace, caller)
    plan = plan.plus(noting_failures(workspace, ticked))
    if ticked:
        plan = plan.plus(finishing_tasks(workspace, live, ticked))
    if live is None:
        return plan
    session = live.session
    done = tuple(text for text in (*session.done, *ticked, *added) if text != reopened)
    session = session._replace(
        done=done, ticked=tuple(text for text in (*session.ticked, *ticked) if text in done)
    )
    return plan.plus(Plan("", (saving_session(workspace, session),)))


def _require_tickable(workspace: Workspace, item: Item) -> None:
    if refusal := refusal_to_tick(workspace, item):
        raise JournalError(f"{refusal}\nNothing was written.")


def _unchanged(file: str) -> Plan:
    return Plan(f"Nothing to change: {file} says that already")


def _plan_item_edit(
    workspace: Workspace,
    label: str,
    item: Item,
    edit: Callable[[ProgressEditor, ListItem], object],
) -> Plan:
    """Plan an edit that the user aimed at one item. Another tool's plan takes none."""
    place = place_of(workspace, item)
    if not is_free_form(place) or refusal_to_tick(workspace, item):
        raise JournalError(f"In {place.file} the journal only ticks. Change it in an editor.")
    plan = editing_progress(workspace, place, lambda editor: edit(editor, editor.locate(item)))
    return Plan(label).plus(plan) if plan.visible() else _unchanged(place.file)


def plan_add(workspace: Workspace, caller: Caller, role: Role, words: str) -> Plan:
    """Add an item. An open step with the same words is ticked or started, and not repeated."""
    words = required(words, "text")
    label, journal = f"Added to {_ROLE_NAMES[role]}: {words}", progress_place(workspace).file
    live = (source.progress for source in read_sources(workspace) if source.is_live)
    listed = (item for progress in live for item in progress.open_items())
    alike = [i for i in listed if comparable(i.text) == comparable(words) and not i.is_guess]
    if role == "done" and alike:
        return plan_ticks(workspace, caller, alike[:1])
    if any((item.file, item.role) == (journal, role) for item in alike):
        return _unchanged(journal)
    if role == "doing" and (steps := [i for i in alike if (i.file, i.role) == (journal, "next")]):
        return _plan_item_edit(workspace, label, steps[0], ProgressEditor.start)
    plan = Plan(label).plus(plan_update(workspace, Update(added=[(role, words)])).plan)
    return _with_session(workspace, caller, plan, added=[words] if role == "done" else ())


def plan_done(workspace: Workspace, caller: Caller, words: str) -> Plan:
    """Tick the step that the words name. One that is done already stays as it is."""
    words, sources = required(words, "text"), read_sources(workspace)
    item = step_named(words, sources)
    if item is None:
        # The step may be in a file that cannot be read, which is then the thing to say.
        editing_progress(workspace, progress_place(workspace), lambda editor: None)
        refuse_near_miss(words, sources)
        raise JournalError(f'No open item matches "{clip(words, 80)}".')
    if item.role == "done":
        return Plan(f"Nothing to change: {item.file}:{item.line} is done already: {item.text}")
    plan = plan_ticks(workspace, caller, [item])
    if twins := item.twins_before + item.twins_after:
        return plan.plus(Plan("", (), (f"Still open, with the same words: {twins} more.",)))
    return plan


def plan_ticks(workspace: Workspace, caller: Caller, items: Sequence[Item]) -> Plan:
    """Tick open items of one source, and finish their tasks."""
    _require_tickable(workspace, items[0])
    label = f"Done: {items[0].text if len(items) == 1 else step_name(items[0])}"
    plan = Plan(label).plus(plan_update(workspace, Update(ticked=items)).plan)
    return _with_session(workspace, caller, plan, [item.text for item in items])


def plan_finish(workspace: Workspace, caller: Caller, words: str = "") -> Plan:
    """Finish a task, and tick its step."""
    work = task_to_finish(workspace, words, caller)
    plan = Plan(f"Finished: {work.task}")
    if step := step_of(read_sources(workspace), work):
        try:
            ticking = plan_ticks(workspace, caller, [step])
            remarks = [remark for remark in ticking.remarks if remark != plan.label]
            plan = plan.plus(ticking._replace(remarks=(f"Ticked in {step.file}.", *remarks)))
        except JournalError as error:
            cause = str(error).partition("\n")[0].removesuffix(" Nothing was written.")
            plan = plan.plus(Plan("", (), (f"Its step is not ticked: {cause}",)))
    others = tuple(change for change in plan.changes if change.file != work.file)
    finished = changing_work(workspace, work, WorkUpdate(), status="done")
    return plan._replace(changes=(*others, finished))


def plan_toggle(workspace: Workspace, caller: Caller, item: Item) -> Plan:
    """Tick an open item, or reopen a done one."""
    if item.role == "state":
        raise JournalError("A line of the state cannot be ticked.")
    if item.role != "done":
        return plan_ticks(workspace, caller, [item])
    label, place = f"Reopened: {item.text}", place_of(workspace, item)
    _require_tickable(workspace, item)
    if is_free_form(place):
        plan = _plan_item_edit(workspace, label, item, ProgressEditor.reopen)
    else:
        plan, unmarked = plan_marks(workspace, place, [item], is_done=False)
        if unmarked:
            raise JournalError(f"{place.file}:{item.line} cannot be reopened here. Use an editor.")
    return _with_session(workspace, caller, plan._replace(label=label), reopened=item.text)


def plan_reword(workspace: Workspace, item: Item, words: str) -> Plan:
    words = required(words, "text")
    reword = partial(ProgressEditor.reword, words=words)
    return _plan_item_edit(workspace, f"Reworded: {words}", item, reword)


def plan_move(workspace: Workspace, item: Item, offset: int) -> Plan:
    move = partial(ProgressEditor.move, offset=offset)
    return _plan_item_edit(workspace, f"Moved: {item.text}", item, move)


def plan_remove(workspace: Workspace, item: Item) -> Plan:
    return _plan_item_edit(workspace, f"Removed: {item.text}", item, ProgressEditor.remove)
