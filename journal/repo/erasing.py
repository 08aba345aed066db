"""Removes every copy that the journal has kept of a record."""

import json
import os
from collections.abc import Iterator, Sequence

from journal.errors import JournalError
from journal.machine.disk import cause_of, remove_file
from journal.repo.copies import copy_path
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.local_state import LAST_CLOCK_OUT, LAST_PROGRESS, LAST_WORDS
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.saved_plans import UNDONE, undo_files
from journal.repo.sharing import details_file
from journal.repo.workspace import Workspace


def _traces(workspace: Workspace, file: str) -> Iterator[str]:
    """Find the local files that hold a record, or were made from it."""
    yield details_file(file)
    yield from (f"{UNDONE}/{name}/{file}" for name in workspace.names(UNDONE))
    for saved in undo_files(workspace):
        head = (workspace.read_bytes(saved) or b"").partition(b"\n")[0]
        if _as_in_json(file) in head:
            yield saved
    failures = (f"failures/{name}" for name in workspace.names(f"{LOCAL}/failures"))
    stem = file.rpartition("/")[2].removesuffix(".md")
    for name in (*failures, LAST_CLOCK_OUT, LAST_WORDS):
        data = workspace.read_bytes(f"{LOCAL}/{name}") or b""
        if _as_in_json(file) in data or _as_in_json(stem) in data:
            yield f"{LOCAL}/{name}"
            if name == LAST_CLOCK_OUT:  # The progress file as that clock-out left it goes too.
                yield f"{LOCAL}/{LAST_PROGRESS}"
    if file.startswith(f"{JOURNAL}/sessions/"):
        yield from _events_before(workspace, os.path.getmtime(copy_path(workspace.git, file)))
    elif not file.startswith(f"{JOURNAL}/"):  # It may be the progress file.
        yield f"{LOCAL}/{LAST_PROGRESS}"


def _events_before(workspace: Workspace, moment: float) -> Iterator[str]:
    """Find the events of closed sessions, which are kept only in case of an undo."""
    names = workspace.names(f"{LOCAL}/open")
    for name in names:
        file, key = f"{LOCAL}/open/{name}", name.removesuffix(".events")
        is_closed = key != name and f"{key}.json" not in names
        if is_closed and os.path.getmtime(workspace.path(file)) <= moment:
            yield file


def _as_in_json(text: str) -> bytes:
    return json.dumps(text).encode()


def erase(workspace: Workspace, files: Sequence[str]) -> None:
    """Remove every copy of some records.

    The one under `.git` goes last, so that the offer to restore them stands until nothing else is
    left.
    """
    try:
        for worktree in (workspace, *map(Workspace, other_worktrees(workspace.git))):
            for trace in [trace for file in files for trace in _traces(worktree, file)]:
                remove_file(worktree.path(trace))
            worktree.cache.clear()
        for file in files:
            remove_file(copy_path(workspace.git, details_file(file)))
            remove_file(copy_path(workspace.git, file))
    except OSError as error:
        raise JournalError(f"{error.filename} cannot be removed: {cause_of(error)}.") from None
