"""Files that git holds outside the working tree: on other branches, or left out of a checkout."""

import os
import re
from collections.abc import Iterable, Sequence

from journal.errors import JournalError
from journal.machine.disk import kind_of, names_in, read_file, real_path
from journal.repo.git import reflog
from journal.repo.git.command import Git
from journal.text.system_bytes import from_system, to_system

BRANCHES = "refs/heads/"
_ADDED_OR_GONE = (
    "log", "--source", "--format=%x01%S", "--raw", "--root", "--no-abbrev", "--no-renames", "-z",
)  # fmt: skip


def tips(git: Git) -> dict[str, str]:
    """Map the full name of each branch, here and on remotes, to its commit."""
    rows = git.ask(
        "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes"
    )
    return {name: tip for tip, _, name in (row.partition(" ") for row in (rows or "").splitlines())}


def written_on(git: Git, revisions: Sequence[str], paths: Sequence[str]) -> dict[str, list[str]]:
    """Map each file that these revisions changed since HEAD to the last one that did, and its blob.

    The blob is "" if the file was deleted.
    """
    not_here = [f"^{git.head}"] if git.head else []
    listed = git.run(
        *_ADDED_OR_GONE, "--stdin", "--", *paths, stdin="\n".join([*revisions, *not_here, ""])
    )
    found: dict[str, list[str]] = {}
    for commit in f"\0{listed.out}".split("\0\x01")[1:]:
        source, *rows = commit.split("\0")
        for facts, file in zip(rows[::2], rows[1::2], strict=False):
            mode, _, blob = facts.split()[1:4]
            found.setdefault(file, [source, blob if mode.startswith("100") else ""])
    return found


def stashed_commits(git: Git) -> list[str]:
    """List the commits that hold each stash's index and untracked files."""
    listing = ("log", "--walk-reflogs", "--ignore-missing", "--format=%P", "refs/stash", "--")
    parents = git.ask(*listing) or ""
    return [commit for row in parents.splitlines() for commit in row.split()[1:]]


def left_out_of_checkout(git: Git, paths: Sequence[str]) -> dict[str, str]:
    """Map each of these files that a sparse checkout keeps off the disk to its blob."""
    if not git.dir or not kind_of(os.path.join(git.dir, "info", "sparse-checkout")):
        return {}
    listed = git.ask("ls-files", "-z", "-t", "--stage", "--", *paths) or ""
    rows = (row.partition("\t") for row in listed.split("\0") if row.startswith("S 100"))
    return {file: facts.split()[2] for facts, _, file in rows}


def read_blobs(git: Git, blobs: Iterable[str]) -> dict[str, bytes]:
    """Read blobs by their ids. One that this clone does not have is left out."""
    answer = to_system(git.run("cat-file", "--batch", stdin="".join(f"{b}\n" for b in blobs)).out)
    contents, at = {}, 0
    while (end := answer.find(b"\n", at)) >= 0:
        blob, *facts = answer[at:end].decode().split()
        at = end + 1
        if len(facts) == 2:
            contents[blob] = answer[at : at + int(facts[1])]
            at += int(facts[1]) + 1
    return contents


def _linked_root(record: str) -> str:
    pointer = from_system(read_file(os.path.join(record, "gitdir"), record) or b"").strip()
    return os.path.dirname(real_path(os.path.join(record, pointer)))


def other_worktrees(git: Git) -> list[str]:
    """List the roots of the other worktrees, without running git."""
    if not git.common_dir:
        return []
    records = os.path.join(git.common_dir, "worktrees")
    try:
        linked = [_linked_root(os.path.join(records, name)) for name in sorted(names_in(records))]
    except JournalError:
        linked = []
    roots = dict.fromkeys((os.path.dirname(git.common_dir), *linked))
    # Git keeps the record of a worktree that was deleted, and a bare repository has no main one.
    return [root for root in roots if root != git.root and Git(root).common_dir == git.common_dir]


def deletions(git: Git, paths: Sequence[str]) -> dict[str, int]:
    """Find when a commit last deleted each file.

    One made here counts also if it is on no branch.
    """
    revisions = ["HEAD", *tips(git).values(), *reflog.committed_since(git, 0), ""]
    listed = git.run(
        "log", "--full-history", "--diff-filter=D", "--no-renames", "--name-only", "-z",
        "--format=%x01%ct", "--ignore-missing", "--stdin", "--", *paths, stdin="\n".join(revisions),
    )  # fmt: skip
    commits = (re.split("\0\n?", commit) for commit in listed.out.split("\x01")[:0:-1])
    return {file: int(at) for at, *files in commits for file in files if file}
