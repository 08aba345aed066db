"""Applies a plan: all of it or none of it, whatever stops us on the way.

New contents are staged first, so a full disk shows before any file changes. The plan is then
saved as pending, the staged files are renamed into place, and the pending plan becomes the undo
copy. A staged file that is still there after a crash marks a change that was not yet made.
"""

import errno
import os
import stat
from contextlib import suppress

from journal.errors import ConflictError, JournalError
from journal.machine.disk import cause_of, names_in, remove_file, replace_file, write_new
from journal.repo.copies import keep_all, keep_copy
from journal.repo.erasing import erase
from journal.repo.locations import main_files, usual_decision_log, usual_progress_file
from journal.repo.lock import locked
from journal.repo.plan import JOURNAL, LOCAL, PENDING, UNSHARED, Change, Plan
from journal.repo.saved_plans import (
    UNDO,
    SavedPlan,
    drop_old_undo_copies,
    load_plan,
    pack,
    undo_files,
)
from journal.repo.workspace import CONFIG, Workspace

_ATTEMPTS = 3
_USUAL_MODE = 0o666  # less the umask
_STAGED = f"{LOCAL}/staged"
_PRIVATE_MARK = b"# Written because config.toml says private = true.\n*\n"


def apply(workspace: Workspace, plan: Plan, *, undoable: bool = True) -> Plan:
    """Apply a plan, and return it as applied: a file that changed meanwhile gets the edit anew."""
    with locked(workspace):
        recover(workspace)
        for attempts_left in reversed(range(_ATTEMPTS)):
            plan = up_to_date(workspace, plan)
            try:
                if plan.changes:
                    if workspace.before_write:
                        workspace.before_write()
                    _keep_private(workspace)
                    _write(workspace, plan, undoable=undoable)
                break
            except ConflictError:
                if not attempts_left:
                    raise
        _keep_copies(workspace, plan)
        if plan.erases:
            erase(workspace, plan.erases)
        if any(change.file == CONFIG for change in plan.changes):
            with suppress(JournalError):
                _keep_private(workspace.fresh())
        return plan


def up_to_date(workspace: Workspace, plan: Plan) -> Plan:
    """Fit a plan to the files as they are now, with one change for each file."""
    by_path: dict[str, Change] = {}
    for change in plan.changes:
        path = workspace.path(change.file)
        if earlier := by_path.get(path):
            by_path[path] = earlier._replace(new=_followed(change, earlier.new).new, redo=None)
        else:
            by_path[path] = _followed(change, workspace.read_bytes(change.file))
    return plan._replace(changes=tuple(c for c in by_path.values() if c.old != c.new))


def _followed(change: Change, current: bytes | None) -> Change:
    if current != change.old:
        if change.redo is None:
            raise _changed_meanwhile(change)
        change = change._replace(old=current, new=change.redo(current))
    return change


def _changed_meanwhile(change: Change) -> ConflictError:
    return ConflictError(
        f"{change.file} was changed by someone else meanwhile. Nothing was written."
    )


def _keep_private(workspace: Workspace) -> None:
    file = f"{JOURNAL}/.gitignore"
    current = workspace.read_bytes(file) or b""
    try:
        private = workspace.config.private
    except JournalError:
        return  # A broken config must not stop the undo that mends it.
    kept = current.removesuffix(_PRIVATE_MARK)
    wanted = kept + _PRIVATE_MARK if private else kept
    if wanted != current:
        if os.path.islink(os.path.join(workspace.root, file)):
            raise JournalError(f"{file} is a link. Nothing was written. Delete the link to go on.")
        try:
            _put(workspace, file, wanted or None)
        except OSError as error:
            raise JournalError(f"{file} cannot be written: {cause_of(error)}.") from None


def _staged(workspace: Workspace, name: int | str) -> str:
    return workspace.path(f"{_STAGED}/{name}")


def _mode_of_new_records(workspace: Workspace, plan: Plan) -> int:
    """Choose a mode no more open than that of the user's files, which a record may quote."""
    files, mode = [change.file for change in plan.visible()], _USUAL_MODE
    with suppress(JournalError):
        files += [usual_progress_file(workspace), usual_decision_log(workspace)]
    for file in files:
        with suppress(OSError, JournalError):
            allowed = os.stat(workspace.real_path(file)).st_mode
            if not allowed & stat.S_IRGRP:
                mode &= ~stat.S_IRWXG
            if not allowed & stat.S_IROTH:
                mode &= ~stat.S_IRWXO
    return mode


def _write(workspace: Workspace, plan: Plan, *, undoable: bool) -> None:
    file = plan.changes[0].file
    try:
        _clear_staged(workspace)
        os.makedirs(workspace.path(_STAGED), exist_ok=True)
        record_mode = _mode_of_new_records(workspace, plan)
        for number, change in enumerate(plan.changes):
            file = change.file
            target, staged = workspace.path(file), _staged(workspace, number)
            _refuse_read_only(target)
            mode = record_mode if file.startswith(f"{JOURNAL}/") else _USUAL_MODE
            write_new(staged, change.new or b"", like=target, mode=mode, durable=True)
        file = PENDING
        _put(workspace, PENDING, pack(workspace, plan, undoable=undoable))
        for number, change in enumerate(plan.changes):
            file = change.file
            if workspace.read_bytes(file) != change.old:
                raise _changed_meanwhile(change)
            _install(_staged(workspace, number), workspace.path(file), change.new)
        _retire(workspace, undoable=undoable)
    except BaseException as error:
        outcome = "Nothing was written."
        try:
            _roll_back(workspace, plan)
        except (OSError, JournalError):
            outcome = "The next journal command will finish this write or take it back."
        if isinstance(error, OSError):
            raise JournalError(f"{file} cannot be written: {cause_of(error)}. {outcome}") from None
        raise


def _refuse_read_only(path: str) -> None:
    """Refuse a read-only file, which a rename would replace without complaint."""
    with suppress(FileNotFoundError):
        if not os.stat(path).st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")


def _put(workspace: Workspace, file: str, data: bytes | None, mode: int = _USUAL_MODE) -> None:
    """Write one file by way of the staging folder, so that a kill leaves nothing beside it."""
    staged, target = _staged(workspace, "spare"), workspace.path(file)
    if data is not None:
        os.makedirs(os.path.dirname(staged), exist_ok=True)
        remove_file(staged)
        write_new(staged, data, like=target, mode=mode, durable=True)
    _install(staged, target, data)


def _install(staged: str, target: str, data: bytes | None) -> None:
    if data is None:
        remove_file(target)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        try:
            return os.replace(staged, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        replace_file(target, data, durable=True)
    return remove_file(staged)


def _retire(workspace: Workspace, *, undoable: bool) -> None:
    if not undoable:
        remove_file(workspace.path(PENDING))
        return
    earlier = undo_files(workspace)
    number = int(earlier[-1].rpartition("/")[2]) + 1 if earlier else 1
    os.makedirs(workspace.path(UNDO), exist_ok=True)
    os.replace(workspace.path(PENDING), workspace.path(f"{UNDO}/{number}"))
    drop_old_undo_copies(workspace)


def _roll_back(workspace: Workspace, plan: Plan) -> None:
    if workspace.exists(PENDING):
        for change in reversed(plan.changes):
            if workspace.read_bytes(change.file) == change.new:
                _put(workspace, change.file, change.old)
        remove_file(workspace.path(PENDING))
    _clear_staged(workspace)


def _clear_staged(workspace: Workspace) -> None:
    folder = workspace.path(_STAGED)
    for name in names_in(folder):
        remove_file(os.path.join(folder, name))


def recover(workspace: Workspace) -> None:
    """Finish a write that a crash cut short; or take it back, if a file has changed since."""
    if not workspace.exists(PENDING):
        return
    with locked(workspace):
        saved = load_plan(workspace, PENDING)
        if saved is None:
            return
        plan = saved.plan
        try:
            if _can_finish(workspace, plan):
                _finish(workspace, saved)
            else:
                _roll_back(workspace, plan)
        except OSError as error:
            raise JournalError(
                f"An interrupted write ({plan.label}) cannot be finished: {cause_of(error)}.\n"
                f"Its contents are safe in {PENDING}. Remove the cause, then run any command."
            ) from None


def _can_finish(workspace: Workspace, plan: Plan) -> bool:
    return all(
        workspace.read_bytes(change.file) in (change.old, change.new)
        for number, change in enumerate(plan.changes)
        if os.path.exists(_staged(workspace, number)) and not change.is_local
    )


def _finish(workspace: Workspace, saved: SavedPlan) -> None:
    mode = _mode_of_new_records(workspace, saved.plan)
    for change in saved.plan.changes:
        if workspace.read_bytes(change.file) == change.old:
            _put(workspace, change.file, change.new, mode)
    _retire(workspace, undoable=saved.undoable)
    _keep_copies(workspace, saved.plan)
    _clear_staged(workspace)


def _keep_copies(workspace: Workspace, plan: Plan) -> None:
    workspace.forget_results()
    with suppress(JournalError):
        own = main_files(workspace)
        for change in plan.changes:
            is_kept = not change.is_local or change.file.startswith(f"{UNSHARED}/")
            if is_kept and own.is_core(change.file):
                keep_copy(workspace.git, change.file, change.new)
        if workspace.config.private and workspace.git.dir:
            keep_all(workspace.git)
