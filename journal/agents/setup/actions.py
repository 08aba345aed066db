"""Connecting this repository, or all of a user's, to an agent, and taking that back."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path

from journal.agents.setup import settings
from journal.agents.setup.entries import (
    INSTRUCTIONS,
    Entry,
    entries_of,
    has_other_status_line,
    placed,
    second_copy,
)
from journal.agents.setup.texts import SKILLS
from journal.agents.setup.user_files import UserFiles
from journal.errors import JournalError
from journal.repo import local_state
from journal.repo.edits import Edit, rewriting
from journal.repo.plan import LOCAL, Change, Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.vendors import VENDORS
from journal.vendors.vendor import Vendor


def _original_name(file: str) -> str:
    return "before-setup/" + re.sub(r"[/\\:]", "_", file)


def _read_original(workspace: Workspace, file: str) -> bytes | None:
    """The file as set-up found it, if that happened in this working tree."""
    return workspace.read_bytes(f"{LOCAL}/{_original_name(file)}")


def _saving_original(workspace: Workspace, file: str, data: bytes | None) -> Change:
    return local_state.change(workspace, _original_name(file), data)


def _by_file(entries: Sequence[Entry], pick: Callable[[Entry], Edit]) -> dict[str, Edit]:
    def all_of(file: str) -> Edit:
        edits = [pick(entry) for entry in entries if entry.file == file]
        return lambda text: reduce(lambda edited, edit: edit(edited), edits, text)

    return {entry.file: all_of(entry.file) for entry in entries}


def _project_remarks(workspace: Workspace, vendor: Vendor) -> Iterator[str]:
    if vendor.has_status_line and has_other_status_line(workspace, vendor):
        yield "Your status line is kept. To feed the context meter, pipe its input to `journal statusline` too."  # noqa: E501
    if vendor.overriding_file and workspace.exists(vendor.overriding_file):
        yield (
            f"{vendor.title} reads {vendor.overriding_file} in "
            f"place of {INSTRUCTIONS}: copy the block there."
        )


def _remarks(workspace: Workspace, vendor: Vendor) -> Iterator[str]:
    for_user = isinstance(workspace, UserFiles)
    if for_user:
        yield "It acts in each of your repositories that has a journal or a plan, and in no other."
    else:
        yield from _project_remarks(workspace, vendor)
    yield from vendor.limits
    if not shutil.which("journal"):
        yield "`journal` is not on PATH, and the hooks do nothing until it is."
    yield f"Still to do in {vendor.title}: {vendor.user_approval if for_user else vendor.approval}."


def _edited(workspace: Workspace, entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.is_edited(workspace.read_text(entry.file) or "")]


def _doubled_skills(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    """Find the copies that another agent would see beside the skills that this one is given."""
    folder = placed(workspace, vendor, vendor.skills_folder)
    for other in VENDORS.values():
        if other is not vendor and placed(workspace, other, other.skills_folder) == folder:
            yield from filter(None, (second_copy(workspace, other, name) for name in SKILLS))


def plan_connection(workspace: Workspace, vendor: Vendor) -> Plan:
    """What an earlier version wrote is brought up to date, unless someone has edited it."""
    entries = [*entries_of(workspace, vendor), *_doubled_skills(workspace, vendor)]
    removals = _by_file(entries, lambda entry: entry.remove)
    changes: list[Change] = []
    for file, edit in _by_file(entries, lambda entry: entry.add).items():
        change = rewriting(workspace, file, edit)
        if change.new != change.old:
            changes.append(change if change.new else Change(file, change.old, None))
            is_original = rewriting(workspace, file, removals[file]).new == change.old
            if is_original and _read_original(workspace, file) is None:
                changes.append(_saving_original(workspace, file, change.old))
    label = f"Connected {vendor.title}" if changes else f"{vendor.title} is connected already"
    kept = (f"{each.name} was edited, and stays as it is." for each in _edited(workspace, entries))
    return Plan(label, tuple(changes), (*kept, *_remarks(workspace, vendor)))


def _restoring(workspace: Workspace, file: str, remove: Edit) -> tuple[Change, ...]:
    """Removal cannot tell which empty parts were there before, but the saved original can."""
    change = rewriting(workspace, file, remove)
    if change.new is None or change.new == change.old:
        return ()
    left = workspace.decode(change.new).text
    original = _read_original(workspace, file)
    restored: bytes | None = change.new
    if original is not None:
        if _says_the_same(file, workspace.decode(original).text, left, remove):
            restored = original
    elif left.strip() in ("", "{}"):
        restored = None
    return Change(file, change.old, restored), _saving_original(workspace, file, None)


def _says_the_same(file: str, original: str, left: str, remove: Edit) -> bool:
    if remove(original) != original:
        return False
    if file.endswith(".json"):
        return settings.substance(original) == settings.substance(left)
    return original.strip() == left.strip()


def _is_connected(workspace: Workspace, vendor: Vendor) -> bool:
    try:
        hooks = workspace.read_text(placed(workspace, vendor, vendor.hooks_file))
    except JournalError:
        return False
    return settings.has_hook(hooks, vendor.name)


def _others_by_path(workspace: Workspace, vendor: Vendor) -> dict[str, list[str]]:
    """Name the other connected agents that use each file. A link can make two files one."""
    users: dict[str, list[str]] = {}
    for other in VENDORS.values():
        if other is not vendor and _is_connected(workspace, other):
            for entry in entries_of(workspace, other):
                if entry.name:
                    users.setdefault(workspace.real_path(entry.file), []).append(other.title)
    return users


def plan_disconnection(workspace: Workspace, vendor: Vendor) -> Plan:
    """What another connected agent uses stays, and so does what someone has edited."""
    others = _others_by_path(workspace, vendor)
    entries, remarks = [], []
    for entry in entries_of(workspace, vendor):
        if entry.name and (users := others.get(workspace.real_path(entry.file))):
            remarks.append(f"{entry.name} stays, for {', '.join(users)}.")
        else:
            entries.append(entry)
    changes = tuple(
        change
        for file, edit in _by_file(entries, lambda entry: entry.remove).items()
        for change in _restoring(workspace, file, edit)
    )
    kept = tuple(
        f"{entry.name} holds someone's edits, so it is yours to delete."
        for entry in _edited(workspace, entries)
    )
    if not changes:
        return Plan("Nothing was removed" if kept else f"{vendor.title} is not connected", (), kept)
    return Plan(f"Disconnected {vendor.title}", changes, (*remarks, *kept))


def _pointed_at(workspace: Workspace) -> set[str]:
    """Find the folders that a link or a variable leads an agent to, and that must not vanish."""
    folders = set()
    for vendor in VENDORS.values():
        if not vendor.user_folder().startswith("~"):
            folders.add(os.path.realpath(vendor.user_folder()))
        for entry in entries_of(workspace, vendor):
            path = Path(workspace.root, os.path.expanduser(entry.file))
            folders |= {os.path.realpath(each) for each in path.parents if each.is_symlink()}
    return folders


def _remove_empty_folders(workspace: Workspace, plan: Plan) -> None:
    kept = {workspace.root, *_pointed_at(workspace)}
    for change in plan.changes:
        folder = os.path.dirname(workspace.path(change.file))
        with suppress(OSError):  # at the first that is not empty
            while change.new is None and folder not in kept:
                os.rmdir(folder)
                folder = os.path.dirname(folder)


def setup_for_user(vendor: Vendor, *, remove: bool, dry_run: bool) -> Plan:
    files = UserFiles()
    plan = (plan_disconnection if remove else plan_connection)(files, vendor)
    if not dry_run:
        files.apply(plan)
        _remove_empty_folders(files, plan)
    return plan


def setup_agent(workspace: Workspace, vendor: Vendor, *, remove: bool, dry_run: bool) -> Plan:
    if workspace.config.private and not _is_connected(workspace, vendor):
        if remove:
            advice = (
                "To remove it from your own settings, and so from every repository, add --user."
            )
            return Plan(f"{vendor.title} is not connected in this repository", (), (advice,))
        plan = setup_for_user(vendor, remove=False, dry_run=dry_run)
        why = "This journal is private, so set-up uses your own settings, as with --user."
        return plan._replace(remarks=(why, *plan.remarks))
    planner = partial(plan_disconnection if remove else plan_connection, vendor=vendor)
    # Planned before the lock is taken, so that a refusal leaves not even a folder behind.
    plan = planner(workspace)
    if dry_run or not plan.changes:
        return plan
    plan = write(workspace, planner)
    _remove_empty_folders(workspace, plan)
    return plan
