"""The user's own files: which count as the journal's, which it may write to, and reading one."""

import os
from contextlib import suppress
from typing import NamedTuple

from journal.errors import JournalError
from journal.repo.conventions import (
    DECISION_NAMES,
    DEFAULT_DECISIONS,
    DEFAULT_PROGRESS,
    HANDOFF_NAMES,
    PROGRESS_NAMES,
    fits,
)
from journal.repo.model import Source
from journal.repo.places import is_ignored, true_sources
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace

_USUAL_FOLDERS = ("", "docs", "memory-bank", JOURNAL)
USUAL_PROGRESS = f"{PROGRESS_NAMES}|activecontext.md|task_plan.md"


def usual_files(workspace: Workspace, names: str) -> list[str]:
    """Find files with these names near the top, the likeliest first, without asking git."""
    found = []
    for folder in (f for f in ("", *sorted(workspace.names(""))) if f.lower() in _USUAL_FOLDERS):
        with suppress(JournalError):  # A docs folder that leads out of the repository.
            inside = [name for name in sorted(workspace.names(folder)) if fits(name, names)]
            inside.sort(key=lambda name: names.split("|").index(name.lower()))
            found += [f"{folder}/{name}".lstrip("/") for name in inside]
    found.sort(key=lambda file: _USUAL_FOLDERS.index(file.rpartition("/")[0].lower()))
    if workspace.config.private:
        found.sort(key=lambda file: not file.startswith(JOURNAL))
    return found


def _usual_progress_file(workspace: Workspace) -> str:
    found = (workspace.config.progress_file, *usual_files(workspace, USUAL_PROGRESS))
    return next(filter(None, found), DEFAULT_PROGRESS)


def usual_progress_file(workspace: Workspace) -> str:
    """Name the progress file: the config's, or else the likeliest by its name."""
    return workspace.once(_usual_progress_file)


def usual_decision_log(workspace: Workspace) -> str:
    found = (workspace.config.decisions_file, *usual_files(workspace, DECISION_NAMES))
    return next(filter(None, found), DEFAULT_DECISIONS)


def may_write(workspace: Workspace, file: str) -> bool:
    """Tell whether a file may be changed. A private journal changes none that git would show."""
    config = workspace.config
    is_named = file in (config.progress_file, config.decisions_file)
    return not config.private or is_named or file.startswith(f"{JOURNAL}/")


class OwnFiles(NamedTuple):
    """Tells whether a path, as git gives it, is a record or a source, and so no code."""

    main: frozenset[str]  # the files that are written to by default or by the config
    named: frozenset[str]  # those, and the other sources

    def is_core(self, path: str) -> bool:
        """Tell a record, progress file, decision log or handoff from some tool's plan."""
        folder, _, name = path.lower().rpartition("/")
        names = f"{USUAL_PROGRESS}|{DECISION_NAMES}|{HANDOFF_NAMES}"
        is_usual = folder in _USUAL_FOLDERS and fits(name, names)
        return is_usual or path.startswith(JOURNAL + "/") or path in self.main

    def __call__(self, path: str) -> bool:
        return path in self.named or path.startswith(JOURNAL + "/")


def main_files(workspace: Workspace) -> OwnFiles:
    """Find the main files and what they link to, without looking for other sources."""
    config = workspace.config
    usual = (usual_progress_file(workspace), usual_decision_log(workspace))
    files = [file for file in (*usual, *config.named_sources) if not is_ignored(config, file)]
    targets = filter(workspace.is_inside, map(workspace.real_path, files))
    linked = (os.path.relpath(target, workspace.root).replace(os.sep, "/") for target in targets)
    main = frozenset((*files, *linked))
    return OwnFiles(main, main)


def _own_files(workspace: Workspace) -> OwnFiles:
    own = main_files(workspace)
    return own._replace(named=own.main | true_sources(workspace))


def is_own(workspace: Workspace) -> OwnFiles:
    return workspace.once(_own_files)


def work_pathspecs(workspace: Workspace) -> list[str]:
    """Give the arguments that leave the journal's own files out of a git command."""
    files = sorted(is_own(workspace).named)
    inside = (file for file in files if workspace.is_inside(workspace.real_path(file)))
    return [f":(exclude,literal){file}" for file in (JOURNAL, *inside)]


def read_source(workspace: Workspace, file: str) -> Source:
    try:
        text = workspace.read_text(file)
    except JournalError as error:
        return Source(file, "", True, str(error))
    return Source(file, text or "", text is not None)
