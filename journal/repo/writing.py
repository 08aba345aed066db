"""Opening a workspace, and the one way to write to it."""

import re
from collections.abc import Callable
from contextlib import suppress

from journal.errors import JournalError
from journal.repo.lock import locked
from journal.repo.plan import Change, Plan
from journal.repo.plan_text import secret_warning
from journal.repo.saved_plans import UNDONE, load_plan, named_user, save_undo_copy, undo_files
from journal.repo.transaction import apply, recover, up_to_date
from journal.repo.workspace import Preview, Workspace
from journal.text.moments import new_id, now
from journal.text.plain import some

Planner = Callable[[Workspace], Plan]

_LEADING_OUT = r"^(?:[A-Za-z]:)?[/\\]+|\.\.[/\\]"  # of the path of a file outside the repository
Warn = Callable[[str], None]  # hears of a likely secret before it is written; raises to stop that


def write(
    workspace: Workspace,
    planner: Planner,
    *,
    dry_run: bool = False,
    undoable: bool = True,
    warn: Warn | None = None,
) -> Plan:
    """Plan and apply under one lock. What a hook writes is not `undoable`: nobody asked for it.

    Without `warn`, a warning goes among the plan's remarks.
    """

    def planned() -> Plan:
        plan = planner(workspace)
        is_shared = undoable and not workspace.config.private
        if not (warning := is_shared and secret_warning(workspace, plan)):
            return plan
        if warn:
            warn(warning)
        return plan if warn else plan.plus(Plan("", (), (warning,)))

    if dry_run:
        return planned()
    with locked(workspace):
        recover(workspace)
        return apply(workspace, planned(), undoable=undoable)


def write_anew(workspace: Workspace, written: Plan, planner: Planner) -> Plan | None:
    """Put another plan in the place of the last write, as if that had never been made.

    None if something has come between, which then stays as it is.
    """
    with locked(workspace), suppress(JournalError):
        saved, last = _last_write(workspace)
        if [change[:3] for change in last.changes] == [change[:3] for change in written.changes]:
            reversal = _reversal(workspace, last)
            plan = up_to_date(before := Preview(workspace, reversal), planner(before))
            apply(workspace, Plan(plan.label, reversal.changes + plan.changes), undoable=False)
            save_undo_copy(workspace, saved, plan)
            return plan
    return None


def undo(workspace: Workspace, *, dry_run: bool = False) -> Plan:
    """Take back the user's own last write, unless one of its files has changed since."""
    if dry_run:
        return _reversal(workspace, _last_write(workspace)[1])
    with locked(workspace):
        recover(workspace)
        saved, last = _last_write(workspace)
        reversal = _reversal(workspace, last)
        # The undo copy goes in the same write, so that a kill cannot leave it behind.
        spent = Plan("", (Change(saved, workspace.read_bytes(saved), None),))
        plan = reversal.plus(_keeping_undone(reversal)).plus(spent)
        return apply(workspace, plan, undoable=False)


def _keeping_undone(reversal: Plan) -> Plan:
    """Say which files an undo changes, and keep each as it is now."""
    folder = f"{UNDONE}/{new_id(now())}"
    copies = tuple(
        Change(f"{folder}/{re.sub(_LEADING_OUT, '', change.file)}", None, change.old)
        for change in reversal.changes
        if change.old is not None
    )
    restored = [change.file for change in reversal.visible() if change.new is not None]
    removed = [change.file for change in reversal.visible() if change.new is None]
    remarks = (
        restored and f"Restored {some(restored, 6)}",
        removed and f"Removed {some(removed, 6)}",
        copies and f"The files as they were just now are kept in {folder}",
    )
    return Plan("", copies, tuple(remark for remark in remarks if remark))


def _last_write(workspace: Workspace) -> tuple[str, Plan]:
    user, has_others = named_user(workspace), False
    for saved in reversed(undo_files(workspace)):
        if stored := load_plan(workspace, saved):
            if stored.user.is_same_as(user):
                return saved, stored.plan
            has_others = True
    if has_others:
        raise JournalError("There is nothing of yours to undo. The last writes are someone else's.")
    raise JournalError("There is nothing to undo.")


def _reversal(workspace: Workspace, plan: Plan) -> Plan:
    changes = []
    for change in plan.changes:
        current = workspace.read_bytes(change.file)
        if current == change.new:
            changes.append(Change(change.file, change.new, change.old))
        elif not change.is_local and current != change.old:
            raise JournalError(
                f"{change.file} was edited after your last write ({plan.label}). Nothing was "
                "undone, since that would overwrite the later edit."
            )
    return Plan(f"Undid: {plan.label}", tuple(changes), plan.undo_remarks)
