"""What set-up puts into which file, for an agent."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from journal.agents.setup import own_text, settings
from journal.agents.setup.texts import ROUTINE, SKILLS
from journal.agents.setup.user_files import UserFiles
from journal.errors import JournalError
from journal.machine.disk import read_file
from journal.repo.edits import Edit
from journal.repo.workspace import Workspace
from journal.text.marked_block import MARKDOWN
from journal.vendors.vendor import Vendor

INSTRUCTIONS = "AGENTS.md"


class Entry(NamedTuple):
    """One thing that set-up puts in a file."""

    file: str
    add: Edit
    remove: Edit
    name: str = ""  # for the user. One without a name serves a single agent, and is never kept.
    is_edited: Callable[[str], bool] = lambda text: False


def placed(workspace: Workspace, vendor: Vendor, file: str) -> str:
    """Find a project's file or folder, or else its counterpart among the user's own settings."""
    return vendor.user_path(file) if isinstance(workspace, UserFiles) else file


def has_other_status_line(workspace: Workspace, vendor: Vendor) -> bool:
    """One in the project's settings would hide the user's own."""
    for file in (vendor.hooks_file, *vendor.personal_settings()):
        with suppress(JournalError):
            data = read_file(file, file) if os.path.isabs(file) else workspace.read_bytes(file)
            if settings.has_other_status_line(workspace.decode(data or b"").text):
                return True
    return False


def _own_file(file: str, whole: str) -> Entry:
    return Entry(
        file,
        partial(own_text.with_own_file, whole=whole),
        partial(own_text.without_own_file, whole=whole),
        file,
        partial(own_text.is_edited_file, whole=whole),
    )


def _own_block(file: str, body: str) -> Entry:
    return Entry(
        file,
        partial(own_text.with_own_block, marks=MARKDOWN, body=body),
        partial(own_text.without_own_block, marks=MARKDOWN, body=body),
        f"The block in {file}",
        partial(own_text.is_edited_block, marks=MARKDOWN, body=body),
    )


def _import(vendor: Vendor) -> Entry:
    block = _own_block(vendor.instructions_file, vendor.import_line)

    def add(text: str) -> str:
        has_one = {f"@{INSTRUCTIONS}", f"@./{INSTRUCTIONS}"}.intersection(text.split())
        return text if has_one else block.add(text)

    return block._replace(add=add)


def _hooks(workspace: Workspace, vendor: Vendor) -> Entry:
    for_user = isinstance(workspace, UserFiles)
    file = placed(workspace, vendor, vendor.hooks_file)
    if vendor.plugin_source:
        return _own_file(file, settings.plugin_text(vendor, for_user=for_user))
    posix = os.name != "nt" or vendor.has_posix_shell_on_windows
    return Entry(
        file,
        partial(settings.with_hooks, vendor=vendor, posix=posix, for_user=for_user),
        partial(settings.without_hooks, vendor=vendor),
    )


def _server(vendor: Vendor) -> Entry:
    add, remove, is_edited = (
        (settings.with_toml_server, settings.without_toml_server, settings.has_other_toml_server)
        if vendor.mcp_file.endswith(".toml")
        else (settings.with_server, settings.without_server, settings.has_other_server)
    )
    return Entry(
        vendor.mcp_file,
        partial(add, entry=vendor.mcp_entry),
        partial(remove, entry=vendor.mcp_entry),
        f"The server `journal` in {vendor.mcp_file}",
        partial(is_edited, entry=vendor.mcp_entry),
    )


def _skill(workspace: Workspace, vendor: Vendor, folder: str, name: str) -> Entry:
    return _own_file(f"{placed(workspace, vendor, folder)}/{name}/SKILL.md", SKILLS[name])


def second_copy(workspace: Workspace, vendor: Vendor, name: str) -> Entry | None:
    """Find a skill in the second folder that the agent reads, where set-up once put it."""
    if not vendor.second_skills_folder:
        return None
    first = _skill(workspace, vendor, vendor.skills_folder, name)
    second = _skill(workspace, vendor, vendor.second_skills_folder, name)
    try:
        is_apart = workspace.path(first.file) != workspace.path(second.file)
        is_there = is_apart and workspace.read_text(second.file)
    except JournalError:
        return None
    return second._replace(add=second.remove) if is_there else None


def _skills(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    for name in SKILLS:
        skill = _skill(workspace, vendor, vendor.skills_folder, name)
        if second := second_copy(workspace, vendor, name):
            yield second
            if second.remove(workspace.read_text(second.file) or ""):
                skill = skill._replace(add=str)  # It would hide the user's version.
        yield skill


def entries_of(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    """A server or a status line for a user would also show where there is no journal."""
    yield _hooks(workspace, vendor)
    yield from _skills(workspace, vendor)
    if isinstance(workspace, UserFiles):
        return
    if vendor.has_status_line:
        is_taken = has_other_status_line(workspace, vendor)
        add: Edit = str if is_taken else settings.with_status_line
        yield Entry(vendor.hooks_file, add, settings.without_status_line)
    if vendor.mcp_file:
        yield _server(vendor)
    yield _own_block(INSTRUCTIONS, ROUTINE)
    own = vendor.instructions_file
    if own and workspace.real_path(own) != workspace.real_path(INSTRUCTIONS):
        yield _import(vendor)
