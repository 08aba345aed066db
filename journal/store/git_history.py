"""Commits in detail, through GitPython. Its import is slow, so only history pays for it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from journal.model.errors import JournalError
from journal.model.repository import FileChange
from journal.store.git import is_hash
from journal.store.workspace import Workspace

# Without this, the import itself raises where git is not installed.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")

import git


@contextmanager
def opened(workspace: Workspace) -> Iterator[git.Repo]:
    """A repository keeps two processes until it is closed."""
    workspace.git.require("History")
    try:
        with git.Repo(workspace.root, expand_vars=False) as repo:
            repo.git.update_environment(GIT_OPTIONAL_LOCKS="0")
            repo.git.set_persistent_git_options(c="core.quotePath=false")
            yield repo
    except git.GitError as error:
        raise JournalError(f"Git's history cannot be read: {error}") from None


def files_changed(workspace: Workspace, commits: Sequence[str]) -> dict[str, list[FileChange]]:
    """For each commit. One that is gone, or that GitPython cannot read, is left out."""
    changed = {}
    with opened(workspace) as repo:
        for commit in filter(is_hash, commits):
            try:
                files = repo.commit(commit).stats.files
            except (ValueError, AssertionError, git.GitError, git.BadName, git.BadObject):
                continue
            changed[commit] = [
                FileChange(str(path), lines["insertions"], lines["deletions"])
                for path, lines in files.items()
            ]
    return changed
