"""Opening a workspace, and the one way to write to it."""

from collections.abc import Callable

from journal.model.errors import JournalError
from journal.model.plan import Change, Plan
from journal.store.saved_plans import PENDING, load_plan, undo_files
from journal.store.workspace import Workspace

Planner = Callable[[Workspace], Plan]


def open_workspace(start: str = ".") -> Workspace:
    """The repository around a folder, with any write that a crash cut short put right."""
    workspace = Workspace.find(start)
    if workspace.exists(PENDING):
        from journal.store.transaction import recover

        recover(workspace)
    return workspace


def write(workspace: Workspace, planner: Planner, *, dry_run: bool = False) -> Plan:
    from journal.store.transaction import perform

    return planner(workspace) if dry_run else perform(workspace, planner)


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
            changes = (_reversal(workspace, plan, change) for change in plan.changes)
            return saved, Plan(f"Undid: {plan.label}", tuple(filter(None, changes)))
    raise JournalError("There is nothing to undo.")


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
