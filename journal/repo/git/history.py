"""History and diffs, through GitPython. Its import is slow, so it loads at its first use."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from journal.errors import JournalError
from journal.repo.git.command import ENVIRONMENT, LOG_OPTIONS, SETTINGS, Git, is_hash
from journal.repo.git.model import Commit, CommitDetail, FileChange
from journal.repo.git.uncommitted import LARGEST_NEW_FILE
from journal.repo.plan import JOURNAL
from journal.text.plain import clip

if TYPE_CHECKING:
    from git import Repo


_MOST_DIFF_LINES = 5000
# The user's own diff settings would change what is parsed.
_PLAIN_DIFF = (
    "--no-ext-diff", "--no-textconv", "--no-color", "-U0", "--src-prefix=a/", "--dst-prefix=b/",
)  # fmt: skip


@contextmanager
def _opened(git: Git) -> Iterator["Repo"]:
    """Open the repository with GitPython, which keeps two processes until it is closed."""
    git.require("History")
    from git import GitError, Repo

    try:
        with Repo(git.root, expand_vars=False) as repo:
            # Inside a git hook, the inherited variables would name another repository.
            repo.git.update_environment(GIT_DIR=git.dir, GIT_WORK_TREE=git.root, **ENVIRONMENT)
            repo.git.set_persistent_git_options(c=["core.quotePath=false", *SETTINGS])
            yield repo
    except GitError as error:
        # Its text may hold all that the command printed, and ends with the cause.
        cause = clip(str(error).strip().splitlines()[-1].strip(), 200)
        raise JournalError(f"Git's history cannot be read: {cause}") from None


def files_changed(git: Git, commits: Sequence[str]) -> dict[str, list[FileChange]]:
    """List each commit's files. One that is gone, or that GitPython cannot read, is left out."""
    from git import GitError

    changed = {}
    with _opened(git) as repo:
        found = filter(None, map(git.resolve, filter(is_hash, commits)))
        for commit in (commit for commit in found if commit not in git.cut_off):
            with suppress(ValueError, AssertionError, GitError):  # as in a SHA-256 or partial clone
                changed[commit] = [
                    FileChange(str(path), lines["insertions"], lines["deletions"])
                    for path, lines in repo.commit(commit).stats.files.items()
                ]
    return changed


def read_commit(git: Git, commit: str) -> CommitDetail | None:
    """Read a commit's message and diff, or give None if this clone does not have it."""
    found = git.resolve(commit) if is_hash(commit) else None
    if not found:
        return None
    with _opened(git) as repo:
        # A repository's attributes can name programs that draw its diffs.
        shown = repo.git.show(
            "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature",
            "--encoding=UTF-8", "--date=format-local:%Y-%m-%d %H:%M",
            "--format=%s%n%aN, %ad%n%n%b%x00", found, "--",
        )  # fmt: skip
    message, _, diff = str(shown).partition("\0")
    # The journal's own records come last, where they do not bury the work.
    parts = re.split(r"\n(?=diff --)", diff.strip("\n"))
    parts.sort(key=lambda part: f"/{JOURNAL}/" in part.partition("\n")[0])
    lines = "\n".join(parts).split("\n")
    files = files_changed(git, [found]).get(found, [])
    return CommitDetail(
        message.strip(),
        tuple(file for file in files if not file.path.startswith(f"{JOURNAL}/")),
        tuple(line.removesuffix("\r") for line in lines[:_MOST_DIFF_LINES]),
        max(len(lines) - _MOST_DIFF_LINES, 0),
    )


def whole_log(git: Git, head: str, most: int) -> list[Commit]:
    """List commits, the newest first and without merges."""
    with _opened(git) as repo:
        return git.parse_log(repo.git.log(*LOG_OPTIONS, f"-n{most}", head, "--"))


def _is_small(git: Git, file: str) -> bool:
    try:
        return os.lstat(os.path.join(git.root, file)).st_size <= LARGEST_NEW_FILE
    except OSError:
        return False


def uncommitted_diffs(git: Git, base: str, untracked: Sequence[str]) -> list[str]:
    """Diff the working tree against a commit, and each small untracked file against nothing."""
    compared: list[tuple[str, ...]] = [(base, "--")] if is_hash(base) else []
    compared += [
        ("--no-index", "--", "/dev/null", path) for path in untracked if _is_small(git, path)
    ]
    with _opened(git) as repo:
        return [repo.git.diff(*_PLAIN_DIFF, *each, with_exceptions=False) for each in compared]
