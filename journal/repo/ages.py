"""When each source and each of its lines was written, and what was committed since.

All of it comes from git. A file's own times say only when it was checked out.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, partial
from math import inf
from typing import NamedTuple
from zlib import crc32

from journal.repo.git.changes import Touch, changed_lines, distances, shallow_ends, touching_commits
from journal.repo.git.model import DELETED, Commit, RecentCommit
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace

_RECENT = 200
_FEW = 20
_MOST_VERSIONS = 150
_MOST_ADDED = 40
_MARKS = r"^[\s>*+#-]*(?:\d+[.)]\s)?\s*(?:\[.?\])?|[\s,\ufeff]"


class Written(NamedTuple):
    at: float = 0  # 0: not known
    commits_ago: int = 0  # of any kind but merges
    commit: str = ""


UNCOMMITTED = Written(inf)


def line_key(line: str) -> str:
    """Give a key that stays the same when a line is only ticked, renumbered or indented."""
    return f"{crc32(re.sub(_MARKS, '', line[:2000]).encode(errors='replace')):x}"


class _Versions:
    """Collects each file's versions from commits, the newest first, through renames."""

    def __init__(self, files: Iterable[str], shallow_ends: Container[str]) -> None:
        self.of: dict[str, list[Written]] = {}
        self.paths: dict[str, set[str]] = {}  # all that each file has had
        self.names = {file: file for file in files}  # of those still followed, by their path then
        self._shallow_ends = shallow_ends

    def keep_to(self, files: Container[str]) -> None:
        self.names = {path: file for path, file in self.names.items() if file in files}

    def note(self, commit: Commit, touches: list[Touch], ago: int) -> None:
        for status, path, old_path in touches:
            if status == "R" and path in self.names:
                self.names[old_path] = self.names.pop(path)
            elif path in self.names:
                at = 0 if commit.hash in self._shallow_ends else commit.authored
                versions = self.of.setdefault(self.names[path], [])
                versions.append(Written(at, ago, commit.hash))
                self.paths.setdefault(self.names[path], set()).add(path)
                if status == "A" or len(versions) > _MOST_VERSIONS:
                    del self.names[path]


class _History(NamedTuple):
    recent: Sequence[RecentCommit] = ()
    versions: Mapping[str, list[Written]] = {}  # of each source, the newest first
    paths: Mapping[str, set[str]] = {}


class Ages:
    """Dates the sources and their lines. Take it from `ages_in`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._git = workspace.git
        self._files = {file for place in find_places(workspace).records for file in place.files}
        self._head = self._git.head if workspace.asks_git else ""
        self._is_thorough = False

    @cached_property
    def _uncommitted(self) -> set[str]:
        tree = self._git.tree if self._workspace.asks_git else None
        return {change.path for change in tree.changes} if tree else set()

    def date_every_plan(self) -> None:
        """Date also the plans that later ones hide, which may take all of history."""
        self._is_thorough = True
        vars(self).pop("_history", None)

    def _is_plan(self, path: str) -> bool:
        return path in self._files or path.startswith((f"{JOURNAL}/", ".planning/", ".beads/"))

    def _summary(self, commit: Commit, touches: list[Touch]) -> RecentCommit:
        work = [t.path for t in touches if not self._is_plan(t.path) and not commit.is_by_a_bot]
        return RecentCommit(
            commit.short,
            commit.subject[:200],
            commit.authored,
            bool(work),
            any(not path.lower().endswith(".md") for path in work),
            [touch.path for touch in touches if touch.status == "A"][:_MOST_ADDED],
            [touch.path for touch in touches if touch.path in self._files][:_MOST_ADDED],
        )

    def _worth_a_search(self, seen: Container[str]) -> list[str]:
        """List the files to look for beyond the recent commits: no plan that others hide."""
        places = find_places(self._workspace).records
        active = {p.convention for p in places if p.file in seen and p.convention.kind == "plan"}
        wanted = (
            file
            for place in places
            if self._is_thorough
            or place.convention not in active
            or place.file in seen
            or place.is_pointed_at
            for file in place.files
        )
        committed = self._git.contents_at(
            self._head, (f for f in wanted if ".." not in f and f[0] != "/")
        )
        return [file for file, content in committed.items() if content != DELETED]

    def _read_history(self) -> _History:
        recent = list(
            touching_commits(self._git, self._head, most=_RECENT if self._files else _FEW)
        )
        versions = _Versions(self._files, shallow_ends(self._git))
        for ago, each in enumerate(recent):
            versions.note(*each, ago)
        if len(recent) == _RECENT and versions.names:
            versions.keep_to(self._worth_a_search(versions.of))
            self._read_older(versions, {each.commit.hash for each in recent})
        return _History([self._summary(*each) for each in recent], versions.of, versions.paths)

    @cached_property
    def _history(self) -> _History:
        if not self._head:
            return _History()
        about = (self._head, sorted(self._files), sorted(self._git.cut_off))
        name = "history of every plan" if self._is_thorough else "history"
        return self._workspace.cache.recall(
            f"{name} {self._workspace.folder}", about, self._read_history
        )

    @cached_property
    def recent(self) -> list[RecentCommit]:
        """List the latest commits, the newest first."""
        return list(self._history.recent)

    def _version(self, file: str, which: int) -> Written:
        versions = self._history.versions.get(file)
        return versions[which] if versions else Written()

    def changed(self, files: Sequence[str]) -> Written:
        """Tell when any of these files last changed."""
        return self.committed(files) if self._uncommitted.isdisjoint(files) else UNCOMMITTED

    def committed(self, files: Sequence[str]) -> Written:
        known = (written for file in files if (written := self._version(file, 0)).commit)
        return min(known, key=lambda written: written.commits_ago, default=Written())

    def created(self, file: str) -> Written:
        first = self._version(file, -1)
        return first if first.commit or file not in self._uncommitted else UNCOMMITTED

    def _births(self, file: str, commits: Sequence[str]) -> dict[str, str]:
        """Map each line of a file to the latest of these commits that made one more of it."""
        born: dict[str, str] = {}
        paths = sorted(self._history.paths[file])
        for commit, added, removed in changed_lines(self._git, commits, paths):
            for key in Counter(map(line_key, added)) - Counter(map(line_key, removed)):
                born.setdefault(key, commit)
        return born

    def of_lines(self, file: str, lines: Sequence[str]) -> list[Written]:
        """Tell when each of these lines of a file was written."""
        every, is_edited = self._history.versions.get(file, []), file in self._uncommitted
        versions = {version.commit: version for version in every[:_MOST_VERSIONS]}
        oldest = next(reversed(versions.values()), Written())
        unseen = UNCOMMITTED if is_edited and len(every) <= _MOST_VERSIONS else oldest
        if not (lines and versions) or (len(versions) == 1 and not is_edited):
            return [unseen] * len(lines)
        births = partial(self._births, file, list(versions))
        born = self._workspace.cache.recall(f"lines of {file}", tuple(versions), births)
        return [versions.get(born.get(line_key(line), ""), unseen) for line in lines]

    def work_since(self, written: Written) -> list[RecentCommit]:
        """List the recent commits of work after a version, the newest first."""
        return [commit for commit in self.recent[: written.commits_ago] if commit.is_work]

    def commits_behind(self, written: Written) -> int | None:
        """Count the commits of work after a version. Beyond the recent ones, all count."""
        if not (written.commit or written.at):
            return None
        return len(self.work_since(written)) + max(written.commits_ago - _RECENT, 0)

    def _read_older(self, versions: _Versions, seen: set[str]) -> None:
        # Git is slow with hundreds of paths, and quick with their folders. And a commit is known
        # to be complete only when the next begins, so a plan is asked for with its siblings.
        depth = -1 if len(versions.names) > 20 else -2
        paths = {"/".join(path.split("/")[:depth][:2]) or path for path in versions.names}
        commits = touching_commits(self._git, self._head, paths=sorted(paths)) if paths else ()
        for commit, touches in commits:
            if commit.hash not in seen:
                versions.note(commit, touches, _RECENT)
            if not versions.names:
                break
        older = [each for each in versions.of.values() if each[0].commit not in seen]
        ago_of = distances(self._git, self._head, {each[0].commit for each in older})
        for each in older:
            each[0] = each[0]._replace(commits_ago=ago_of.get(each[0].commit, _RECENT))

    @property
    def recent_range(self) -> str:
        """Name the recent commits for git. Searching all of a long history can take seconds."""
        return (
            f"{self.recent[-1].short}..{self._head}" if len(self.recent) == _RECENT else self._head
        )


def ages_in(workspace: Workspace) -> Ages:
    return workspace.once(Ages)
