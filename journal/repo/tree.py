"""The content of the working tree, less ignored files and the journal's own.

The fingerprint is a sum of one hash a file. HEAD's sum is computed once a commit, and only the
uncommitted files are read after that, once each time that they change. So committing the same
content keeps the fingerprint.
"""

import os
from collections.abc import Callable, Mapping
from functools import partial

from journal.machine.disk import digest
from journal.machine.stamps import file_stamp
from journal.repo.git.command import Uncommitted
from journal.repo.git.files import (
    ABSENT,
    changed_between,
    contents_now,
    files_in,
    hidden_from_status,
    is_litter,
)
from journal.repo.git.model import DELETED, Commit
from journal.repo.locations import is_own, work_pathspecs
from journal.repo.model import TreeState
from journal.repo.workspace import Workspace


def work_filter(workspace: Workspace) -> Callable[[str], bool]:
    """Give a test that tells the work's files from the journal's own and from checks' litter."""
    own = is_own(workspace)
    reports = {check.junit for check in workspace.config.checks}
    return lambda path: not own(path) and path not in reports and not is_litter(path)


def work_filter_key(workspace: Workspace) -> str:
    """Give all that `work_filter` depends on, for the key of a stored result."""
    reports = [check.junit for check in workspace.config.checks]
    return repr((sorted(is_own(workspace).named), reports))


def _term(path: str, mode: str, content: str) -> int:
    return int(digest(f"{mode} {content[: len(DELETED)]} {path}", size=8), 16) if mode else 0


def _head_sum(workspace: Workspace, is_work: Callable[[str], bool]) -> int:
    head = workspace.git.head

    def compute() -> int:
        return sum(_term(*entry) for entry in files_in(workspace.git, head) if is_work(entry[0]))

    return workspace.cache.recall("sum of HEAD", (head, work_filter_key(workspace)), compute)


def overlooked_files(workspace: Workspace) -> list[Uncommitted]:
    """List the submodules, and the files whose edits `git status` was told to overlook."""
    git = workspace.git
    version = file_stamp(os.path.join(git.dir, "index"))
    if not version:
        return []
    return workspace.cache.recall("overlooked files", (version,), partial(hidden_from_status, git))


def read_tree(workspace: Workspace) -> TreeState:
    tree = workspace.git.tree
    if tree is None:
        return TreeState()
    is_work = work_filter(workspace)
    listed = {change.path for change in tree.changes}
    hidden = [file for file in overlooked_files(workspace) if file.path not in listed]
    changes = [change for change in (*tree.changes, *hidden) if is_work(change.path)]
    now = contents_now(workspace.git, changes, workspace.cache)
    # A file taken out of the index but left on disk is listed twice.
    before = {c.path: (c.head_mode, c.head_content[: len(DELETED)]) for c in changes if c.head_mode}
    total = _head_sum(workspace, is_work)
    total += sum(_term(path, *now[path]) - _term(path, *before.get(path, ABSENT)) for path in now)
    differing = tuple(
        (path, now[path][1])
        for path in now
        if path in listed and now[path] != before.get(path, ABSENT)
    )
    return TreeState(tree.head or "", differing, f"{total % 2**64:016x}")


def changed_since(workspace: Workspace, before: TreeState, now: TreeState) -> list[str]:
    """List the files of the work whose content differs between two states."""
    git = workspace.git
    was, is_now = dict(before.uncommitted), dict(now.uncommitted)
    paths = {*was, *is_now}
    if before.head != now.head and now.head:
        paths.update(changed_between(git, before.head, now.head))
    paths = set(filter(work_filter(workspace), paths))
    if before.head == now.head:
        return sorted(path for path in paths if was.get(path) != is_now.get(path))
    old: Mapping[str, str] = git.contents_at(before.head, paths - set(was)) | was
    new: Mapping[str, str] = git.contents_at(now.head, paths - set(is_now)) | is_now
    return sorted(path for path in paths if old[path] != new[path])


def last_work_commit(workspace: Workspace) -> Commit | None:
    return next(iter(workspace.git.commits("HEAD", paths=work_pathspecs(workspace), most=1)), None)
