"""How the working tree differs from the last commit, file by file."""

import os

from journal.errors import JournalError
from journal.machine.disk import read_file
from journal.repo.git.command import Git, Uncommitted
from journal.repo.git.model import ChangedFile

_MOST_COUNTED = 200
LARGEST_NEW_FILE = 1 << 20  # that is read for its lines. A larger one is data.
# A repository's attributes can name programs that draw its diffs.
_DIFF = (
    "--literal-pathspecs",
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--no-renames",
)


def _is_new(change: Uncommitted) -> bool:
    return not change.head_mode


def _lines_in(path: str) -> int:
    try:
        data = b"" if os.path.islink(path) else read_file(path, path, LARGEST_NEW_FILE) or b""
    except JournalError:
        return 0
    return 0 if b"\0" in data else len(data.splitlines())


def changed_files(git: Git, changes: list[Uncommitted]) -> tuple[ChangedFile, ...]:
    """List the changes by path.

    Lines are counted in the first few hundred files, unless one is binary or huge.
    """
    # A file taken out of the index but left on disk is listed twice.
    by_path = {change.path: change for change in sorted(changes, key=_is_new, reverse=True)}
    counted = [by_path[path] for path in sorted(by_path)[:_MOST_COUNTED]]
    counts = {c.path: (_lines_in(os.path.join(git.root, c.path)), 0) for c in counted if _is_new(c)}
    if old := [change.path for change in counted if not _is_new(change)]:
        for row in git.run(*_DIFF, "--numstat", "-z", git.head, "--", *old).out.split("\0")[:-1]:
            added, removed, path = row.split("\t", 2)
            counts[path] = (int(added), int(removed)) if added != "-" else (0, 0)

    def state(change: Uncommitted) -> str:
        if change.staged == "U":
            return "conflict"
        return "new" if _is_new(change) else "" if change.mode.strip("0") else "deleted"

    return tuple(
        ChangedFile(path, *counts.get(path, (0, 0)), state(change))
        for path, change in sorted(by_path.items())
    )


def diff_of(git: Git, path: str) -> list[str]:
    """Give a file's hunks without git's header, or none once it is as it was committed."""
    changes = [change for change in git.require("A diff").changes if change.path == path]
    if not changes:
        return []
    is_new = all(map(_is_new, changes))
    compared = ("--no-index", "--", os.devnull) if is_new else (git.head, "--")
    lines = git.run(*_DIFF, *compared, path).out.removesuffix("\n").split("\n")
    start = next((at for at, line in enumerate(lines) if line.startswith("@@")), 1)
    return [line.removesuffix("\r") for line in lines[start:]]
