"""Which entries set-up gives an agent, and where: in a project, or among the user's own files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from journal.agents.hooks.entry import PROJECT_PLUGIN
from journal.agents.setup.entries import (
    Block,
    Entry,
    Hooks,
    Import,
    JsonSetting,
    TomlServer,
    WholeFile,
    if_installed,
)
from journal.agents.setup.texts import INSTRUCTIONS, OWN_FILE, ROUTINE, SKILLS
from journal.errors import JournalError
from journal.machine.disk import cause_of, read_file, remove_file, replace_file
from journal.machine.user_state import state_folder
from journal.repo.model import Config
from journal.repo.plan import LOCAL, Plan
from journal.repo.workspace import Workspace
from journal.text.json_edit import read_object
from journal.vendors import Vendor
from journal.vendors.claude import PROJECT_SETTINGS, user_settings


class UserFiles(Workspace):
    """The user's own settings, which lie outside any repository.

    A `file` is absolute or starts with `~`. What would be local is in the state folder.
    """

    def __init__(self) -> None:
        super().__init__(os.path.realpath(os.path.expanduser("~")))

    @cached_property
    def config(self) -> Config:
        return Config()

    def real_path(self, file: str) -> str:
        return os.path.realpath(os.path.expanduser(file))

    def path(self, file: str) -> str:
        if file.startswith(f"{LOCAL}/"):
            return state_folder() + file.removeprefix(LOCAL)
        return self.real_path(file)

    def read_bytes(self, file: str) -> bytes | None:
        return read_file(self.path(file), file)

    def apply(self, plan: Plan) -> None:
        """Write a plan's files. If one cannot be written, the others are put back."""
        for count, change in enumerate(plan.changes):
            try:
                self._put(change.file, change.new)
            except OSError as error:
                for earlier in reversed(plan.changes[:count]):
                    with suppress(OSError):
                        self._put(earlier.file, earlier.old)
                cause = f"{change.file} cannot be written: {cause_of(error)}"
                raise JournalError(f"{cause}. Nothing was written.") from None

    def _put(self, file: str, data: bytes | None) -> None:
        if data is None:
            remove_file(self.path(file))
            return
        if file.startswith(LOCAL):  # A copy of settings may hold a key.
            os.makedirs(os.path.dirname(self.path(file)), mode=0o700, exist_ok=True)
        replace_file(self.path(file), data)


def locate(workspace: Workspace, vendor: Vendor, file: str) -> str:
    """Give a project's file or folder, or else its counterpart among the user's own settings."""
    return vendor.user_path(file) if isinstance(workspace, UserFiles) else file


def entries_of(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    """List what an agent gets. A user gets only hooks and skills: the rest would show anywhere."""
    for_user, file = isinstance(workspace, UserFiles), locate(workspace, vendor, vendor.hooks_file)
    if vendor.plugin_source:
        yield WholeFile(file, plugin_text(vendor, for_user=for_user), name=file)
    else:
        yield Hooks(file, vendor, for_user)
    yield from _skills(workspace, vendor)
    if for_user:
        return
    if vendor.has_status_line:
        command: dict[str, object] = {"type": "command", "command": if_installed("statusline")}
        is_taken = has_other_status_line(workspace)
        yield JsonSetting(file, ("statusLine",), command, on_setup="leave" if is_taken else "add")
    server = f"The server `journal` in {vendor.mcp_file}"
    if vendor.mcp_file.endswith(".toml"):
        yield TomlServer(vendor.mcp_file, vendor.mcp_entry(), name=server)
    elif vendor.mcp_file:
        keys = ("mcpServers", "journal")
        yield JsonSetting(vendor.mcp_file, keys, vendor.mcp_entry(), name=server)
    yield Block(INSTRUCTIONS, ROUTINE, name=f"The block in {INSTRUCTIONS}")
    own = vendor.instructions_file
    if own and workspace.real_path(own) != workspace.real_path(INSTRUCTIONS):
        yield Import(own, vendor.import_line, name=f"The block in {own}")


def plugin_text(vendor: Vendor, *, for_user: bool) -> str:
    with open(vendor.plugin_source, encoding="utf-8") as file:
        text = f"// {OWN_FILE}\n{file.read()}"
    user_plugin = PROJECT_PLUGIN.replace("false", "true")
    return text.replace(PROJECT_PLUGIN, user_plugin) if for_user else text


def has_other_status_line(workspace: Workspace) -> bool:
    """Tell whether Claude Code has a status line already, which ours would hide."""
    for file in (*PROJECT_SETTINGS, user_settings()):
        with suppress(JournalError):
            data = read_file(file, file) if os.path.isabs(file) else workspace.read_bytes(file)
            line = read_object(workspace.decode(data or b"").text).get("statusLine")
            if line is not None and "journal statusline" not in str(line):
                return True
    return False


def _skill(workspace: Workspace, vendor: Vendor, folder: str, name: str) -> Entry:
    file = f"{locate(workspace, vendor, folder)}/{name}/SKILL.md"
    return WholeFile(file, SKILLS[name], name=file)


def _skills(workspace: Workspace, vendor: Vendor) -> Iterator[Entry]:
    for name in SKILLS:
        skill = _skill(workspace, vendor, vendor.skills_folder, name)
        if second := second_copy(workspace, vendor, name):
            yield second
            if second.remove(workspace.read_text(second.file) or ""):
                skill.on_setup = "leave"  # It would hide the user's version.
        yield skill


def second_copy(workspace: Workspace, vendor: Vendor, name: str) -> Entry | None:
    """Find a skill in the second folder that the agent reads, where set-up once put it."""
    if not vendor.second_skills_folder:
        return None
    first = _skill(workspace, vendor, vendor.skills_folder, name)
    second = _skill(workspace, vendor, vendor.second_skills_folder, name)
    second.on_setup = "remove"
    try:
        is_apart = workspace.path(first.file) != workspace.path(second.file)
        return second if is_apart and workspace.read_text(second.file) else None
    except JournalError:
        return None
