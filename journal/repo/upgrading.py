"""Brings what an earlier version left outside git up to today's rules."""

import os
from contextlib import suppress

from journal.errors import JournalError
from journal.machine import user_state
from journal.machine.disk import make_private
from journal.machine.user_state import UnboundApproval
from journal.repo.copies import copies_folder
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.plan import LOCAL
from journal.repo.saved_plans import load_plan, undo_files
from journal.repo.seals import is_sealed
from journal.repo.workspace import Workspace, is_within


def _close_to_others(workspace: Workspace) -> None:
    folders = [user_state.state_folder(), user_state.caches_folder()]
    if workspace.git.common_dir:
        folders.append(copies_folder(workspace.git))
    with suppress(JournalError):
        folders.append(workspace.path(LOCAL))
    for folder in folders:
        make_private(folder)


def _has_run_under(workspace: Workspace, approval: UnboundApproval) -> bool:
    folder = f"{LOCAL}/checks"
    files = (f"{folder}/{name}" for name in workspace.names(folder))
    return any(
        is_sealed(workspace.read_bytes(file) or b"", approval.secret)
        and not workspace.git.is_tracked(workspace.path(file))
        for file in files
    )


def _has_written_under(workspace: Workspace, approval: UnboundApproval) -> bool:
    """Whether an earlier version wrote here before the approval was given, or by its leave."""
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
    """An earlier version tied an approval to a path, where another repository may be by now."""
    for approval in user_state.unbound_approvals(workspace.git.common_dir or workspace.root):
        if _was_given_here(workspace, approval):
            user_state.approve(workspace.clone, approval.kind, approval.subject, approval.secret)
        os.unlink(approval.file)


def upgrade(workspace: Workspace) -> None:
    """What cannot be written now, as in a sandbox, is left for the next command."""
    _close_to_others(workspace)
    with suppress(JournalError, OSError):
        _bind_approvals(workspace)
