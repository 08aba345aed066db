"""Connecting this repository, or all of a user's, to an agent, and taking that back."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from journal.agents.setup.entries import Entry, has_hook, without_empties
from journal.agents.setup.places import (
    UserFiles,
    entries_of,
    has_other_status_line,
    locate,
    second_copy,
)
from journal.agents.setup.texts import INSTRUCTIONS, SKILLS
from journal.errors import JournalError
from journal.repo import local_state
from journal.repo.edits import rewriting
from journal.repo.plan import LOCAL, Change, Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.text.json_edit import read_object
from journal.vendors import VENDORS, Vendor


def setup_agent(workspace: Workspace, vendor: Vendor, *, remove: bool, dry_run: bool) -> Plan:
    """Connect a repository to an agent, or disconnect it. A private one connects the user."""
    if workspace.config.private and not _is_connected(workspace, vendor):
        if remove:
            advice = "To remove it from your own settings, and so everywhere, add --user."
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


def setup_for_user(vendor: Vendor, *, remove: bool, dry_run: bool) -> Plan:
    """Connect all of the user's repositories to an agent, or disconnect them."""
    files = UserFiles()
    plan = (plan_disconnection if remove else plan_connection)(files, vendor)
    if not dry_run:
        files.apply(plan)
        _remove_empty_folders(files, plan)
    return plan


def plan_connection(workspace: Workspace, vendor: Vendor) -> Plan:
    """Add what is missing, and update what an earlier version wrote unless it was edited."""
    entries = [*entries_of(workspace, vendor), *_doubled_skills(workspace, vendor)]
    changes: list[Change] = []
    for file, own in _by_file(entries).items():
        change = rewriting(workspace, file, partial(_with_entries, own))
        if change.new != change.old:
            changes.append(change if change.new else Change(file, change.old, None))
            had_none = rewriting(workspace, file, partial(_without_entries, own)).new == change.old
            if had_none and workspace.read_bytes(f"{LOCAL}/{_original(file)}") is None:
                changes.append(local_state.change(workspace, _original(file), change.old))
    label = f"Connected {vendor.title}" if changes else f"{vendor.title} is connected already"
    kept = (f"{name} was edited, and stays as it is." for name in _edited(workspace, entries))
    return Plan(label, tuple(changes), (*kept, *_remarks(workspace, vendor)))


def plan_disconnection(workspace: Workspace, vendor: Vendor) -> Plan:
    """Remove an agent's entries, but for those that another agent uses or someone has edited."""
    users = _other_users(workspace, vendor)
    entries, shared = [], []
    for entry in entries_of(workspace, vendor):
        if entry.name and (others := users.get(workspace.real_path(entry.file))):
            shared.append(f"{entry.name} stays, for {', '.join(others)}.")
        else:
            entries.append(entry)
    changes: list[Change] = []
    for file, own in _by_file(entries).items():
        changes += _restoring(workspace, file, own)
    edited = _edited(workspace, entries)
    kept = tuple(f"{name} holds someone's edits, so it is yours to delete." for name in edited)
    if not changes:
        return Plan("Nothing was removed" if kept else f"{vendor.title} is not connected", (), kept)
    return Plan(f"Disconnected {vendor.title}", tuple(changes), (*shared, *kept))


def _by_file(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return {entry.file: [e for e in entries if e.file == entry.file] for entry in entries}


def _with_entries(entries: Sequence[Entry], text: str) -> str:
    for entry in entries:
        if entry.on_setup != "leave":
            text = entry.add(text) if entry.on_setup == "add" else entry.remove(text)
    return text


def _without_entries(entries: Sequence[Entry], text: str) -> str:
    for entry in entries:
        text = entry.remove(text)
    return text


def _edited(workspace: Workspace, entries: Sequence[Entry]) -> list[str]:
    """Name the entries that someone has edited."""
    named = (entry for entry in entries if entry.name)
    return [entry.name for entry in named if entry.is_edited(workspace.read_text(entry.file) or "")]


def _original(file: str) -> str:
    """Name the local copy of a file as set-up found it."""
    return "before-setup/" + re.sub(r"[/\\:]", "_", file)


def _restoring(workspace: Workspace, file: str, entries: Sequence[Entry]) -> list[Change]:
    """Take entries out of a file. Only its original knows which empty parts were there before."""
    change = rewriting(workspace, file, partial(_without_entries, entries))
    if change.new is None or change.new == change.old:
        return []
    left = workspace.decode(change.new).text
    original = workspace.read_bytes(f"{LOCAL}/{_original(file)}")
    if original is None:
        restored = None if left.strip() in ("", "{}") else change.new
    else:
        before = workspace.decode(original).text
        had_none = _without_entries(entries, before) == before
        is_same = had_none and _substance(file, before) == _substance(file, left)
        restored = original if is_same else change.new
    return [
        Change(file, change.old, restored),
        local_state.change(workspace, _original(file), None),
    ]


def _substance(file: str, text: str) -> object:
    """Give what a file says, whatever its layout, its empty parts and its format's version."""
    is_json = file.endswith(".json")
    return without_empties({**read_object(text), "version": {}}) if is_json else text.strip()


def _doubled_skills(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    """Find the copies that another agent would see beside the skills that this one is given."""
    folder = locate(workspace, vendor, vendor.skills_folder)
    for other in VENDORS.values():
        if other is not vendor and locate(workspace, other, other.skills_folder) == folder:
            yield from filter(None, (second_copy(workspace, other, name) for name in SKILLS))


def _remarks(workspace: Workspace, vendor: Vendor) -> Iterator[str]:
    for_user, overriding = isinstance(workspace, UserFiles), vendor.overriding_file
    if for_user:
        yield "It acts in each of your repositories that has a journal or a plan, and in no other."
    if not for_user and vendor.has_status_line and has_other_status_line(workspace):
        advice = "To feed the context meter, pipe its input to `journal statusline` too."
        yield f"Your status line is kept. {advice}"
    if not for_user and overriding and workspace.exists(overriding):
        yield f"{vendor.title} reads {overriding} in place of {INSTRUCTIONS}: copy the block there."
    yield from vendor.limits
    if not shutil.which("journal"):
        yield "`journal` is not on PATH, and the hooks do nothing until it is."
    yield f"Still to do in {vendor.title}: {vendor.user_approval if for_user else vendor.approval}."


def _is_connected(workspace: Workspace, vendor: Vendor) -> bool:
    try:
        return has_hook(workspace.read_text(locate(workspace, vendor, vendor.hooks_file)), vendor)
    except JournalError:
        return False


def _other_users(workspace: Workspace, vendor: Vendor) -> dict[str, list[str]]:
    """Name the other connected agents that use each file. A link can make two files one."""
    users: dict[str, list[str]] = {}
    for other in VENDORS.values():
        if other is not vendor and _is_connected(workspace, other):
            for entry in entries_of(workspace, other):
                if entry.name:
                    users.setdefault(workspace.real_path(entry.file), []).append(other.title)
    return users


def _linked_folders(workspace: Workspace) -> set[str]:
    """Find the folders that a link or a variable leads an agent to, and that must not vanish."""
    folders = set()
    for vendor in VENDORS.values():
        if not vendor.user_folder().startswith("~"):
            folders.add(os.path.realpath(vendor.user_folder()))
        for entry in entries_of(workspace, vendor):
            path = Path(workspace.root, os.path.expanduser(entry.file))
            folders |= {os.path.realpath(above) for above in path.parents if above.is_symlink()}
    return folders


def _remove_empty_folders(workspace: Workspace, plan: Plan) -> None:
    kept = {workspace.root, *_linked_folders(workspace)}
    for change in plan.changes:
        folder = os.path.dirname(workspace.path(change.file))
        with suppress(OSError):  # at the first that is not empty
            while change.new is None and folder not in kept:
                os.rmdir(folder)
                folder = os.path.dirname(folder)
