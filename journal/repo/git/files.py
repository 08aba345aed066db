"""What git knows of files: which it lists or ignores, what they hold, and how they were renamed."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import partial

from journal.machine.disk import digest
from journal.machine.stamps import file_stamp, settled_stamp
from journal.observing import observed
from journal.repo.cache import Cache
from journal.repo.git.command import Git, Uncommitted
from journal.repo.git.model import DELETED
from journal.text.system_bytes import to_system

SUBMODULE = "160000"
# Running a check writes these. Where nobody ignored them, it would make its own result stale.
_LITTER = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".coverage"})
ABSENT = ("", DELETED)


@observed
def _mode_and_target(path: str, /) -> tuple[int, str]:
    """Give a path's mode, or 0 if nothing is there, and where it leads if it is a link."""
    try:
        mode = os.lstat(path).st_mode
        return mode, os.readlink(path) if stat.S_ISLNK(mode) else ""
    except OSError:
        return 0, ""


def contents_now(
    git: Git, changes: Sequence[Uncommitted], known: Cache
) -> dict[str, tuple[str, str]]:
    """Find the mode and content id that each path would have if it were committed now.

    `known` keeps the ids, so that a file is read again only once it has changed.
    """
    contents = {}
    regular = {}
    for change in changes:
        path = os.path.join(git.root, change.path)
        mode, target = _mode_and_target(path)
        if stat.S_ISREG(mode):
            executable = os.name != "nt" and mode & stat.S_IXUSR
            regular[change.path] = change.mode.lstrip("0") or ("100755" if executable else "100644")
        elif stat.S_ISLNK(mode):
            content = git.run("hash-object", "--stdin", stdin=target).out
            contents[change.path] = ("120000", content[: len(DELETED)])
        elif stat.S_ISDIR(mode) and Git(path).dir:
            contents[change.path] = (SUBMODULE, _nested_content(Git(path), known))
        else:
            contents[change.path] = ABSENT
    stamps = {path: settled_stamp(os.path.join(git.root, path)) for path in regular}
    hashes = known.recall_each(f"contents of {git.root}", stamps, partial(_hash_files, git))
    return contents | {path: (mode, hashes[path]) for path, mode in regular.items()}


def _nested_content(git: Git, known: Cache) -> str:
    """Give a nested repository's content id: its commit, unless it has changes."""
    listed = git.tree.changes if git.tree else ()
    changes = [c for c in (*listed, *hidden_from_status(git)) if not is_litter(c.path)]
    before = {c.path: (c.head_mode, c.head_content[: len(DELETED)]) for c in changes}
    now = contents_now(git, changes, known)
    edits = [pair for pair in now.items() if pair[1] != before[pair[0]]]
    return (digest(git.head, repr(edits)) if edits else git.head)[: len(DELETED)]


def is_litter(path: str) -> bool:
    return not _LITTER.isdisjoint(path.split("/"))


def _quoted(path: str) -> str:
    return "".join(f"\\{ord(each):03o}" if each < " " or each in '"\\' else each for each in path)


def _hash_files(git: Git, paths: list[str]) -> dict[str, str]:
    """Hash files through git, so that its line-end and clean filters apply as in a commit."""
    hashes: dict[str, str] = {}
    while rest := paths[len(hashes) :]:
        quoted = "".join(f'"{_quoted(path)}"\n' for path in rest)
        answered = git.run("hash-object", "--stdin-paths", stdin=quoted).out.split()
        hashes.update(zip(rest, (content[: len(DELETED)] for content in answered), strict=False))
        # Git stops at a file that it cannot read. Its stamp stands in for its content.
        for path in rest[len(answered) :][:1]:
            stamp = file_stamp(os.path.join(git.root, path))
            hashes[path] = digest(stamp)[: len(DELETED)] if stamp else DELETED
    return hashes


def changed_between(git: Git, old: str, new: str) -> list[str]:
    if not old:
        listed = git.ask("ls-tree", "-r", "-z", "--name-only", new)
    else:
        listed = git.ask("diff-tree", "-r", "-z", "--name-only", "--end-of-options", old, new)
    return _paths(listed)


def listed_files(git: Git, *pathspecs: str, untracked: bool = False) -> list[str]:
    """List the files in the index, and with `untracked` all others that are not ignored."""
    others = ("--cached", "--others", "--exclude-standard") if untracked else ()
    return _paths(git.ask("ls-files", "-z", *others, "--", *pathspecs))


def _paths(listed: str | None) -> list[str]:
    return [path for path in (listed or "").split("\0") if path]


def ignored_among(git: Git, paths: Sequence[str]) -> list[str]:
    return _paths(git.run("check-ignore", "-z", "--stdin", stdin="\0".join(paths)).out)


def not_ignored(git: Git, paths: Sequence[str]) -> set[str]:
    """Keep the paths that git surely does not ignore.

    One path behind a link or in a submodule makes git give up, so the others are asked anew.
    """
    asked = "\0".join(f"./{path}" for path in paths)
    answer = git.run("check-ignore", "-z", "--stdin", stdin=asked)
    if answer.code in (0, 1):
        ignored = set(_paths(answer.out))
        return {path for path in paths if f"./{path}" not in ignored}
    half = len(paths) // 2
    return not_ignored(git, paths[:half]) | not_ignored(git, paths[half:]) if half else set()


def may_be_ignored(git: Git, path: str) -> bool:
    """Tell whether git ignores a path or, as behind a link, cannot say."""
    return git.run("check-ignore", "-q", "--", f"./{path}").code != 1


def file_at(git: Git, commit: str, file: str) -> bytes | None:
    blob = git.ask("cat-file", "blob", f"{commit}:{file}") if commit else None
    return None if blob is None else to_system(blob)


def files_in(git: Git, commit: str) -> Iterator[tuple[str, str, str]]:
    """Yield the path, mode and content id of each file of a commit."""
    for row in _paths(git.run("ls-tree", "-r", "-z", commit).out if commit else ""):
        facts, _, path = row.partition("\t")
        mode, _, content = facts.split()
        yield path, mode, content


def hidden_from_status(git: Git) -> list[Uncommitted]:
    """List what `git status` may not show: submodules, and files marked to be overlooked.

    A sparse checkout marks the files that it leaves out.
    """
    rows = (row.partition("\t") for row in _paths(git.run("ls-files", "-z", "-v", "--stage").out))
    entries = ((path, *facts.split()) for facts, _, path in rows)
    return [
        Uncommitted(path, mode, content, mode)
        for path, mark, mode, content, _ in entries
        if mark == "S" or mark.islower() or mode == SUBMODULE
    ]


def added_between(git: Git, old: str, new: str, folder: str) -> list[str]:
    return _paths(git.ask("diff", "-z", "--name-only", "--diff-filter=A", old, new, "--", folder))


def renames(git: Git, commit: str = "") -> dict[str, str]:
    """Map old paths to new ones: in a commit, or else among the uncommitted changes."""
    compared = ("diff-tree", "-r", f"{commit}^", commit) if commit else ("diff", git.head)
    rows = _paths(git.ask(*compared, "-z", "-M", "--diff-filter=R", "--name-status", "--"))
    return dict(zip(rows[1::3], rows[2::3], strict=False))
