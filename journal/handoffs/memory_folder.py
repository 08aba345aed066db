"""Claude Code's memory folder for this repository. Its files go by their absolute paths."""

import json
import os

from journal.errors import JournalError
from journal.machine import user_state
from journal.machine.disk import names_in, read_file, real_path
from journal.repo.workspace import Workspace, is_within
from journal.vendors.claude import (
    MEMORY_INDEX,
    MEMORY_SETTING,
    PROJECT_SETTINGS,
    default_memory_folder,
    user_settings,
)


def _relocated(settings: str) -> str:
    try:
        folder = json.loads(read_file(settings, settings) or b"{}")[MEMORY_SETTING]
        folder = os.path.expanduser(folder)
        return real_path(folder) if os.path.isabs(folder) else ""
    except (ValueError, KeyError, TypeError, RecursionError, JournalError):
        return ""


def memory_folder(workspace: Workspace) -> str:
    for file in PROJECT_SETTINGS:
        # These can come with a clone, so the folder that they name needs approval.
        folder = _relocated(os.path.join(workspace.root, file))
        if folder and user_state.approval(workspace.clone, "path", folder):
            return folder
    parent, git_folder = os.path.split(workspace.git.common_dir)
    main_checkout = parent if git_folder == ".git" else workspace.root
    return _relocated(user_settings()) or default_memory_folder(main_checkout)


def memory_files(workspace: Workspace, *, handoffs: bool) -> list[str]:
    """Its handoffs, or else its notes."""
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

    def read_bytes(self, file: str) -> bytes | None:
        if os.path.isabs(file) and is_within(os.path.normpath(file), self.memory):
            return read_file(file, file)
        return self._workspace.read_bytes(file)

    def names(self, folder: str) -> list[str]:
        return self._workspace.names(folder)

    def where(self, file: str) -> str:
        return self._workspace.where(file)


def is_approved(workspace: Workspace) -> bool:
    return bool(user_state.approval(workspace.clone, "path", memory_folder(workspace)))


def approve_memory(workspace: Workspace) -> None:
    user_state.approve(workspace.clone, "path", memory_folder(workspace))
