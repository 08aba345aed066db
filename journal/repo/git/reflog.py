"""What git's reflogs show of this clone's own past. Where they are off, nothing is known."""

from typing import NamedTuple
from zlib import crc32

from journal.repo.git.command import Git

_RENAMED = "Branch: renamed refs/heads/"
_CREATED = "branch: Created from "
_SWITCHED = "checkout: moving from "
_COMMITTING = ("commit", "cherry-pick", "revert")
_LISTING = ("log", "--walk-reflogs", "--ignore-missing", "--date=unix", "--format=%H %gD %gs", "-z")
_RECENT = 50  # Git opens each entry's commit, so a whole reflog is read only if need be.
_ALL = -1


class _Entry(NamedTuple):
    commit: str
    ref: str  # without refs/heads/
    at: float
    message: str

    @property
    def mark(self) -> int:
        return crc32(f"{self.commit} {self.at} {self.message!a}".encode())


def _parse_entry(row: str) -> _Entry:
    commit, selector, message = row.split(" ", 2)
    ref, _, at = selector.removesuffix("}").rpartition("@{")  # such as main@{1776672000}
    return _Entry(commit, ref.removeprefix("refs/heads/"), float(at), message)


def _entries(git: Git, refs: str, most: int = _ALL) -> list[_Entry]:
    """List the reflog of one or more refs, the newest entry first."""
    listed = git.ask(*_LISTING, f"-n{most}", refs, "--") or ""
    return [_parse_entry(row) for row in listed.split("\0") if row]


def mark(git: Git) -> int:
    """Return a number that stands for the newest entry of HEAD's reflog, or 0 if it has none."""
    return next((entry.mark for entry in _entries(git, "HEAD", _RECENT)), 0)


def _entries_since(git: Git, start: int) -> list[_Entry]:
    """List the entries of HEAD's reflog after a mark: all of them, if it is no longer there."""
    for most in (_RECENT, _ALL):
        entries = _entries(git, "HEAD", most)
        marks = [entry.mark for entry in entries]
        if start in marks:
            return entries[: marks.index(start)]
        if len(entries) < _RECENT:
            break
    return entries


def _committed(entries: list[_Entry]) -> set[str]:
    return {entry.commit for entry in entries if entry.message.startswith(_COMMITTING)}


def committed_since(git: Git, start: int, not_before: float = 0) -> set[str]:
    """Find the commits made in this working tree after a mark, as opposed to those pulled.

    `not_before` is a time that bounds the answer where the mark is lost.
    """
    return _committed([entry for entry in _entries_since(git, start) if entry.at >= not_before])


def times_since(git: Git, start: int) -> list[float]:
    return [entry.at for entry in _entries_since(git, start)]


def _branch_entries(git: Git, branch: str) -> list[_Entry]:
    return _entries(git, f"refs/heads/{branch}")


def committed_on(git: Git, branch: str) -> set[str]:
    return _committed(_branch_entries(git, branch))


def started_from(git: Git, branch: str) -> str:
    """Name the branch that this one was created from, or give ""."""
    first = next(reversed(_branch_entries(git, branch)), None)
    if first is None or not first.message.startswith(_CREATED):
        return ""
    start = first.message[len(_CREATED) :]
    if start != "HEAD":
        return start.removeprefix("refs/heads/")
    names = {branch, *_renames(_branch_entries(git, branch))}
    for entry in reversed(_entries(git, "HEAD")):
        if entry.at >= first.at and entry.message.startswith(_SWITCHED):
            left, _, entered = entry.message[len(_SWITCHED) :].partition(" to ")
            if entered in names:
                return left
    return ""


def _renames(entries: list[_Entry]) -> dict[str, str]:
    return {
        entry.message.removeprefix(_RENAMED).partition(" to ")[0]: entry.ref
        for entry in reversed(entries)
        if entry.message.startswith(_RENAMED)
    }


def renamed_branches(git: Git) -> dict[str, str]:
    """Map each former name of a branch to the one that it has now."""
    return _renames(_entries(git, "--branches"))


def standing_at(git: Git, moment: float) -> tuple[int, str]:
    """Give the mark and the commit of HEAD at a past time, or 0 and "" if that is not known."""
    earlier = (entry for entry in _entries(git, "HEAD") if entry.at < int(moment))
    return next(((entry.mark, entry.commit) for entry in earlier), (0, ""))
