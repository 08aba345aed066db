"""The uncommitted changes, for whoever watches the work."""

import os
import re
from collections.abc import Sequence

from journal.repo.git.files import is_litter
from journal.repo.git.model import ChangedFile
from journal.repo.git.uncommitted import changed_files, diff_of
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.status.model import DiffLine

_MOST_LINES = 50_000
_MOST_BY_PATH = 12
_LARGEST_FILE = 20_000_000


def read_changes(workspace: Workspace) -> tuple[ChangedFile, ...]:
    """List the uncommitted files, less the journal's own records, which would bury the work."""
    changes = workspace.git.tree.changes if workspace.git.tree else ()
    shown = [c for c in changes if not c.path.startswith(f"{JOURNAL}/") and not is_litter(c.path)]
    files = changed_files(workspace.git, shown)
    if len(files) <= _MOST_BY_PATH:
        return files
    # Of many, only the first are in view, so the one that is being edited leads.
    return tuple(sorted(files, key=lambda file: -_written_at(workspace, file.path)))


def _written_at(workspace: Workspace, path: str) -> float:
    try:
        return os.lstat(os.path.join(workspace.root, path)).st_mtime
    except OSError:
        return 0


def numbered(lines: Sequence[str], file: str = "", left_out: int = 0) -> list[DiffLine]:
    """Give each line of a diff its file and its number, and drop git's headers but the first."""
    kept, number, is_header = [], 1, False
    for line in lines[:_MOST_LINES]:
        if line[:1] in "+- " and not is_header:
            pass  # Nearly every line is one of these.
        elif line.startswith("diff --"):
            file, is_header = line.rpartition(" b/")[2], True
        elif line.startswith("@@") and (hunk := re.match(r"@@+ .*?\+(\d+)", line)):
            number, is_header = max(int(hunk[1]), 1), False
        elif line.startswith("Binary files "):
            line = "This is a binary file, so its changes are not shown."
        elif is_header or line.startswith("index "):
            continue
        kept.append(DiffLine(line, number, file))
        number += line[:1] in ("+", " ")
    if left_out := left_out + len(lines[_MOST_LINES:]):
        kept.append(DiffLine(f"… {left_out:,} more lines are left out.", number))
    return kept


def read_diff(workspace: Workspace, path: str) -> list[DiffLine]:
    file = os.path.join(workspace.root, path)
    if os.path.isfile(file) and os.path.getsize(file) > _LARGEST_FILE:
        return [DiffLine("This file is over 20 MB, so its changes are not shown.", 1)]
    return numbered(diff_of(workspace.git, path), path)


def first_changed_line(workspace: Workspace, path: str) -> int:
    return next((line.number for line in read_diff(workspace, path) if line.is_change), 1)
