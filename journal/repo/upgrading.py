"""Brings what an earlier version left outside git up to today's rules."""

import os
import shutil
from contextlib import suppress

from journal.errors import JournalError
from journal.machine import user_state
from journal.machine.user_state import UnboundApproval
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.plan import LOCAL, OLD_CACHE
from journal.repo.saved_plans import load_plan, undo_files
from journal.repo.seals import is_sealed
from journal.repo.workspace import Workspace, is_within


def _has_run_under(workspace: Workspace, approval: UnboundApproval) -> bool:
    folder = f"{LOCAL}/checks"
    files = (f"{folder}/{name}" for name in workspace.names(folder))
    return any(
        is_sealed(workspace.read_bytes(file) or b"", approval.secret)
        and not workspace.git.is_tracked(workspace.path(file))
        for file in files
    )


def _has_written_under(workspace: Workspace, approval: UnboundApproval) -> bool:
    """Tell whether an earlier version wrote here before an approval, or by its leave."""
    for file in undo_files(workspace):
        saved = load_plan(workspace, file)
        if saved and saved.is_old and saved.root == workspace.root:
            paths = (workspace.real_path(change.file) for change in saved.plan.changes)
            if os.path.getmtime(workspace.path(file)) <= approval.given or (
                approval.kind == "path" and any(is_within(path, approval.subject) for path in paths)
            ):
                return True
    return False


def _was_given_here(workspace: Workspace, approval: UnboundApproval) -> bool:
    for root in (workspace.root, *other_worktrees(workspace.git)):
        worktree = Workspace(root)
        for shows in (_has_run_under, _has_written_under):
            with suppress(JournalError, OSError):
                if shows(worktree, approval):
                    return True
    return False


def _bind_approvals(workspace: Workspace) -> None:
    """Carry over the approvals that were given here.

    An earlier version tied them to a path, where another repository may be by now.
    """
    for approval in user_state.unbound_approvals(workspace.git.common_dir or workspace.root):
        if _was_given_here(workspace, approval):
            user_state.approve(workspace.clone, approval.kind, approval.subject, approval.secret)
        os.unlink(approval.file)


def _drop_old_caches(workspace: Workspace) -> None:
    """Remove them, since they may hold the words of a record that is erased later."""
    for folder in user_state.old_caches():
        shutil.rmtree(folder, ignore_errors=True)
    if not workspace.git.is_tracked(OLD_CACHE):
        shutil.rmtree(workspace.path(OLD_CACHE))


def upgrade(workspace: Workspace) -> None:
    """Run each step. What cannot be written now, as in a sandbox, waits for the next command."""
    for step in (_bind_approvals, _drop_old_caches):
        with suppress(JournalError, OSError):
            step(workspace)
