"""Claude Code's memory folder for this repository. Its files go by their absolute paths."""

import json
import os
from itertools import accumulate

from journal.errors import JournalError
from journal.machine import user_state
from journal.machine.disk import names_in, read_file, real_path
from journal.repo.workspace import Workspace, is_within
from journal.text.lines import (
    split_keeping_ends,
)
from journal.text.plain import counted
from journal.vendors.claude import (
    LOADED_BYTES,
    LOADED_LINES,
    MEMORY_INDEX,
    MEMORY_SETTING,
    PROJECT_SETTINGS,
    default_memory_folder,
    user_settings,
)


def _folder_named_in(settings: str) -> str:
    """Read which memory folder a file of settings names. Empty if it names none."""
    try:
        folder = json.loads(read_file(settings, settings) or b"{}")[MEMORY_SETTING]
        folder = os.path.expanduser(folder)
        return real_path(folder) if os.path.isabs(folder) else ""
    except (ValueError, KeyError, TypeError, RecursionError, JournalError):
        return ""


def memory_folder(workspace: Workspace) -> str:
    """Find the folder: as the project's settings or the user's name it, or else the usual one."""
    for file in PROJECT_SETTINGS:
        # These can come with a clone, so the folder that they name needs approval.
        folder = _folder_named_in(os.path.join(workspace.root, file))
        if folder and user_state.approval(workspace.clone, "path", folder):
            return folder
    parent, git_folder = os.path.split(workspace.git.common_dir)
    main_checkout = parent if git_folder == ".git" else workspace.root
    return _folder_named_in(user_settings()) or default_memory_folder(main_checkout)


def memory_files(workspace: Workspace, *, handoffs: bool) -> list[str]:
    """List the folder's handoffs, or else its notes."""
    folder = memory_folder(workspace)
    return [
        os.path.join(folder, name)
        for name in sorted(names_in(folder))
        if name.endswith(".md") and name != MEMORY_INDEX and name[0] != "."
        if name.lower().startswith("handoff-") == handoffs
    ]


class WithMemory(Workspace):
    """A workspace that also reads the memory folder. Writing there still needs approval."""

    def __init__(self, workspace: Workspace) -> None:
        vars(self).update(vars(workspace), cache=workspace.cache)
        self._workspace = workspace
        self.memory = memory_folder(workspace)
        self.index = os.path.join(self.memory, MEMORY_INDEX)

    def read_bytes(self, file: str) -> bytes | None:
        if os.path.isabs(file) and is_within(os.path.normpath(file), self.memory):
            return read_file(file, file)
        return self._workspace.read_bytes(file)

    def names(self, folder: str) -> list[str]:
        return self._workspace.names(folder)

    def where(self, file: str) -> str:
        return self._workspace.where(file)


def index_warnings(index: str, text: str) -> list[str]:
    """Warn of the lines of the index, blank ones aside, that Claude Code never loads."""
    lines = split_keeping_ends(text)
    sizes = accumulate(len(line.encode(errors="replace")) for line in lines)
    unloaded = [
        number
        for number, (line, size) in enumerate(zip(lines, sizes, strict=True), 1)
        if line.strip() and (number > LOADED_LINES or size > LOADED_BYTES)
    ]
    if not unloaded:
        return []
    return [
        f"{index}:{unloaded[0]} Claude Code will not load {counted(len(unloaded), 'line')} "
        f"from here on: it stops at {LOADED_LINES} lines or {LOADED_BYTES // 1000} KB."
    ]


def memory_warnings(workspace: Workspace) -> list[str]:
    reader = WithMemory(workspace)
    return index_warnings(reader.index, reader.read_text(reader.index) or "")
