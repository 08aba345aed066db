"""Opening a workspace, and the one way to write to it."""

from collections.abc import Callable
from typing import TypeVar

from journal.model.errors import JournalError
from journal.model.plan import Change, Plan
from journal.store.saved_plans import PENDING, load_plan, undo_files
from journal.store.workspace import Workspace

T = TypeVar("T")
Planner = Callable[[Workspace], Plan]

_APP_PATIENCE = 3


def open_workspace(start: str = ".") -> Workspace:
    """The repository around a folder, with any write that a crash cut short put right."""
    workspace = Workspace.find(start)
    if workspace.exists(PENDING):
        from journal.store.transaction import recover

        recover(workspace)
    return workspace


def write(
    workspace: Workspace, planner: Planner, *, dry_run: bool = False, undoable: bool = True
) -> Plan:
    """What a hook writes is not `undoable`: undo is for what somebody asked for."""
    from journal.store.transaction import perform

    return planner(workspace) if dry_run else perform(workspace, planner, undoable=undoable)


def without_long_wait(workspace: Workspace, work: Callable[[Workspace], T]) -> T:
    """For the app, where no key acts until a write is over."""
    from journal.store.lock import locked

    with locked(workspace, _APP_PATIENCE):
        return work(workspace)


def undo(workspace: Workspace, *, dry_run: bool = False) -> Plan:
    """Take back the last write, unless somebody has changed one of its files since."""
    from journal.store.disk import remove_file
    from journal.store.lock import locked
    from journal.store.transaction import apply

    if dry_run:
        return _plan_undo(workspace)[1]
    with locked(workspace):
        saved, plan = _plan_undo(workspace)
        applied = apply(workspace, plan, undoable=False)
        remove_file(workspace.path(saved))
        return applied


def _plan_undo(workspace: Workspace) -> tuple[str, Plan]:
    for saved in reversed(undo_files(workspace)):
        if plan := load_plan(workspace, saved):
            changes = tuple(filter(None, (_reversal(workspace, plan, c) for c in plan.changes)))
            return saved, Plan(f"Undid: {plan.label}", changes, _beyond_undo(changes))
    raise JournalError("There is nothing to undo.")


def _beyond_undo(changes: tuple[Change, ...]) -> tuple[str, ...]:
    """Git's config is no part of a plan, so `setup git` is taken back only by half."""
    from journal.formats.git_attributes import names_driver

    for change in changes:
        if change.file == ".gitattributes":
            is_wanted = names_driver((change.new or b"").decode(errors="replace"))
            command = "journal setup git" + ("" if is_wanted else " --remove")
            return (f"merge.journal.driver in .git/config is unchanged. To match it: {command}",)
    return ()


def _reversal(workspace: Workspace, plan: Plan, change: Change) -> Change | None:
    current = workspace.read_bytes(change.file)
    if current == change.new:
        return Change(change.file, change.new, change.old)
    if change.is_local or current == change.old:
        return None
    raise JournalError(
        f"{change.file} was edited after the last write ({plan.label}). Nothing was undone, "
        "since that would overwrite the later edit."
    )
