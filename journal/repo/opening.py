"""Opening a workspace. What a crash or an earlier version left is put right first."""

from contextlib import suppress

from journal.errors import JournalError
from journal.machine import user_state
from journal.machine.disk import make_private
from journal.repo.copies import copies_folder
from journal.repo.plan import LOCAL, OLD_CACHE, PENDING
from journal.repo.workspace import Workspace


def open_workspace(start: str = ".") -> Workspace:
    """Open the repository around a folder."""
    return recovered(Workspace.find(start))


def recovered(workspace: Workspace) -> Workspace:
    """Mend what is left over. That is rare, so the code that writes loads only then."""
    _close_to_others(workspace)
    clone = workspace.git.common_dir or workspace.root
    has_old_caches = workspace.exists(OLD_CACHE) or user_state.old_caches()
    if has_old_caches or any(user_state.unbound_approvals(clone)):
        from journal.repo.upgrading import upgrade

        upgrade(workspace)
    if workspace.exists(PENDING):
        from journal.repo.transaction import recover

        recover(workspace)
    return workspace


def _close_to_others(workspace: Workspace) -> None:
    folders = [user_state.state_folder()]
    if workspace.git.common_dir:
        folders += [copies_folder(workspace.git), workspace.cache.folder]
    with suppress(JournalError):
        folders.append(workspace.path(LOCAL))
    for folder in folders:
        make_private(folder)
