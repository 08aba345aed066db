"""A copy of each file of the journal that this clone wrote, kept where git's moves cannot reach.

From these and from the other branches it is told what is missing from the working tree, and why.
"""

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import filterfalse
from typing import NamedTuple

from journal.errors import JournalError
from journal.machine.disk import (
    is_link,
    kind_of,
    make_private_folder,
    names_in,
    read_file,
    remove_file,
    replace_file,
)
from journal.machine.stamps import last_change
from journal.observing import observed
from journal.repo.cache import Cache
from journal.repo.git.command import Git
from journal.repo.git.elsewhere import (
    BRANCHES,
    deletions,
    other_worktrees,
    stashed_commits,
    tips,
    written_on,
)
from journal.repo.plan import JOURNAL, LOCAL, UNSHARED, is_local_state

LOST = "dropped by git"


class Absent(NamedTuple):
    """A file of the journal that is not in this working tree."""

    where: str  # continues a sentence, as in "on branch hotfix"
    blob: str = ""  # if git holds it

    @property
    def is_lost(self) -> bool:
        return self.where == LOST


def copies_folder(git: Git) -> str:
    return os.path.join(git.common_dir, "journal-copies")


def copy_path(git: Git, file: str) -> str:
    return os.path.join(copies_folder(git), *file.split("/"))


def read_copy(git: Git, file: str) -> bytes | None:
    return read_file(copy_path(git, file), file) if git.common_dir else None


def keep_copy(git: Git, file: str, data: bytes | None) -> None:
    """Keep a copy, or with None drop it.

    Where git's folder cannot be written, as in a sandbox, none is kept.
    """
    if git.common_dir and ".." not in file.split("/") and not os.path.isabs(file):
        with suppress(OSError):
            if data is None:
                remove_file(copy_path(git, file))
            else:
                make_private_folder(copies_folder(git))
                replace_file(copy_path(git, file), data)


def keep_all(git: Git) -> None:
    """Copy every file of a private journal, so that edits by hand are kept too."""
    for file in _files_under(git.root, JOURNAL):
        path, copy = os.path.join(git.root, file), copy_path(git, file)
        with suppress(OSError, JournalError):
            copied_at = last_change(os.stat(copy)) if os.path.exists(copy) else 0
            is_newer = last_change(os.lstat(path)) > copied_at
            if is_newer and not os.path.islink(path) and not file.endswith(".gitignore"):
                keep_copy(git, file, read_file(path, file))


def _files_under(root: str, folder: str = "") -> Iterator[str]:
    """List the files below a folder, by their paths from `root`, without the local state."""
    for name in names_in(os.path.join(root, folder)):
        file = f"{folder}/{name}".lstrip("/")
        if folder == LOCAL and file != UNSHARED:
            continue
        # There may be thousands of records, so their names spare a look at each.
        path = os.path.join(root, file)
        if not name.endswith((".md", ".json")) and kind_of(path) == "folder":
            yield from () if is_link(path) else _files_under(root, file)
        elif not name.endswith(".tmp"):
            yield file


def _missing(git: Git, files: Iterable[str]) -> list[str]:
    """Pick the files that are not here.

    Each folder is listed once, since there may be thousands.
    """
    present = cache(lambda folder: set(names_in(os.path.join(git.root, folder))))
    parts = (file.rpartition("/") for file in files)
    return ["".join(part) for part in parts if part[2] not in present(part[0])]


def _place(source: str) -> str:
    if source.startswith("refs/"):
        return f"on branch {source.split('/', 2)[2]}"
    return "in the stash"


def find_absent(git: Git, results: Cache, left_out: Container[str]) -> dict[str, Absent]:
    """Find the journal's files that live elsewhere.

    What someone deleted is not among them, nor what a sparse checkout has `left_out`.
    """
    if git.tree is None:
        return {}
    removed = {change.path for change in git.tree.changes if change.head_mode}

    def wanted(files: Iterable[str]) -> list[str]:
        return [f for f in _missing(git, files) if f not in removed and f not in left_out]

    copied = wanted(filterfalse(is_local_state, _files_under(copies_folder(git))))
    paths = [JOURNAL, *(f":(literal){f}" for f in copied if not f.startswith(f"{JOURNAL}/"))]

    def held_by(name: str, refs: Mapping[str, str]) -> dict[str, Absent]:
        refs = {ref: tip for ref, tip in refs.items() if tip != git.head}
        find = partial(written_on, git, list(refs), paths)
        rows = results.recall(name, (git.head, refs, paths), find) if refs else {}
        return {file: Absent(_place(source), blob) for file, (source, blob) in rows.items()}

    branches = {ref: tip for ref, tip in tips(git).items() if ref.startswith(BRANCHES)}
    held = held_by("records on branches", branches)
    absent = {file: held[file] for file in wanted(held) if held[file].blob}
    if unplaced := [file for file in copied if file not in absent]:
        held = held_by(
            "records anywhere", tips(git) | {each: each for each in stashed_commits(git)}
        )
        absent |= {file: _where_copied(git, file, held.get(file)) for file in unplaced}
    if absent:
        about = (git.head, tips(git), paths)
        for file, at in results.recall("deletions", about, partial(deletions, git, paths)).items():
            if file in absent and at >= _written_at(copy_path(git, file)):
                del absent[file]
                keep_copy(git, file, None)
    return absent


def _where_copied(git: Git, file: str, in_git: Absent | None) -> Absent:
    if in_git and in_git.blob:
        return in_git
    for root in other_worktrees(git):
        if kind_of(os.path.join(root, file)):
            return Absent(f"in worktree {os.path.basename(root)}")
    return Absent(LOST)


@observed
def _written_at(path: str, /) -> int:
    """Tell when a copy was made. A file can be deleted, and later written anew."""
    try:
        return int(os.path.getmtime(path))
    except OSError:
        return 0
