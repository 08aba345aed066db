"""Which commits changed which files, and which lines they brought."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from journal.repo.git.command import Git
from journal.repo.git.model import Commit

_FORMAT = "--format=%x01%H%x02%aN%x02%ae%x02%at%x02%s"
_LISTING = ("log", "--no-merges", "--root", "--name-status", "-z", "--encoding=UTF-8", _FORMAT)


class Touch(NamedTuple):
    status: str  # git's letter: A, M, D or R
    path: str
    old_path: str = ""


class TouchingCommit(NamedTuple):
    commit: Commit
    touches: list[Touch]


def _touches(words: Iterator[str]) -> Iterator[Touch]:
    for word in words:
        if status := word.strip()[:1]:
            old = next(words, "") if status == "R" else ""
            yield Touch(status, next(words, ""), old)


def touching_commits(
    git: Git, start: str, *, most: int = -1, paths: Sequence[str] = ()
) -> Iterator[TouchingCommit]:
    """Yield commits with their files, the newest first and without merges.

    Only a file that moved unchanged counts as renamed.
    """
    asked = ("--literal-pathspecs", *_LISTING, "-M100%", f"-n{most}", start, "--", *paths)
    for part in git.stream(*asked, separator=b"\x01"):
        header, *words = part.split("\0")
        if header.count("\x02") >= 4:
            commit, author, email, at, subject = header.split("\x02", 4)
            made = Commit(commit, subject, author, email, float(at or 0))
            yield TouchingCommit(made, list(_touches(iter(words))))


def distances(git: Git, start: str, commits: set[str]) -> dict[str, int]:
    """Count the commits between each of these and `start`. Merges do not count."""
    listed = git.stream("rev-list", "--no-merges", start, "--", separator=b"\n")
    found = ((commit, at) for at, commit in enumerate(listed) if commit in commits)
    return dict(islice(found, len(commits)))


def changed_lines(
    git: Git, commits: Sequence[str], paths: Sequence[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield each commit with the lines that it added to these files and removed from them."""
    patches = git.run(
        "--literal-pathspecs", "log", "--no-walk=unsorted", "--stdin", "--root", "-p", "-U0", "-M",
        "--no-ext-diff", "--no-textconv", "--no-color", "--format=%x01%H", "--", *paths,
        stdin="\n".join([*commits, ""]),
    ).out  # fmt: skip
    for patch in f"\n{patches}".split("\n\x01")[1:]:
        commit, _, rest = patch.partition("\n")
        lines = rest.partition("\n@@")[2].split("\n")
        added, removed = ([line[1:] for line in lines if line[:1] == sign] for sign in "+-")
        yield commit, added, removed


def shallow_ends(git: Git) -> list[str]:
    """List the oldest commits of a shallow clone, which seem to have written every line."""
    listed = git.ask("rev-list", "--max-parents=0", git.head, "--") if git.is_shallow else ""
    return (listed or "").split()


def lines_naming(
    git: Git, commits: Sequence[str], names: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Yield each added or removed line of code that has one of these names, oldest first."""
    prose = (f":(top,exclude)*.{ending}" for ending in ("md", "txt", "json", "jsonl", "lock"))
    patches = git.ask(
        "log", "--no-walk=unsorted", "--reverse", "-p", "-U0", "-M", f"-G{'|'.join(names)}",
        "--no-ext-diff", "--no-textconv", "--no-color", "--format=%x01%H", *commits,
        "--", ":/", *prose,
    )  # fmt: skip
    commit = ""
    for line in (patches or "").split("\n"):
        if line.startswith("\x01"):
            commit = line[1:8]
        elif line.startswith(("+", "-")) and any(name in line[:300] for name in names):
            yield commit, line[:300]
