"""What the open app watches, and what a change there means."""

import os
from itertools import islice
from typing import Literal, NamedTuple

from journal.repo.conventions import convention_of
from journal.repo.git.files import ignored_among
from journal.repo.locations import OwnFiles, is_own
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.workspace import Workspace, is_within
from journal.sessions.open import other_open_folders
from journal.status.model import Status

# A recursive watch costs time and kernel handles by the folder, and each watch costs a thread.
_MOST_FOLDERS = 6000  # in one watch
_MOST_WATCHES = 24
_UNREAD = tuple(f"{LOCAL}/{name}" for name in ("cache", "staged", "undo", "lock", "pending"))

ChangeKind = Literal["journal", "repository"]


class WatchList(NamedTuple):
    root: str
    own: OwnFiles
    git_folders: tuple[str, ...]
    folders: tuple[tuple[str, bool], ...]  # each with whether to watch below it
    files: tuple[str, ...]  # polled, in case a watch has died
    covers_code: bool
    plan_folders: tuple[str, ...] = ()  # of the sources that are more than one file

    def kind_of(self, path: str) -> ChangeKind | None:
        """Say what must be read again after a change to this path."""
        if any(is_within(path, folder) for folder in self.git_folders):
            is_passing = path.endswith(".lock") or "journal-cache" in path
            return None if is_passing else "repository"
        if path in self.files or not is_within(path, self.root):
            return "journal"
        file = path[len(self.root) + 1 :].replace(os.sep, "/")
        if file.startswith(_UNREAD) or "__pycache__" in file:
            return None
        if file.startswith(LOCAL) and file.endswith((".tmp", ".draft")):
            return None
        is_journal = self.own(file) or convention_of(file) or file.startswith(self.plan_folders)
        return "journal" if is_journal else "repository"


def _folders_in(workspace: Workspace, folder: str) -> list[str]:
    """List the folders in a folder that git does not ignore, even if they are empty."""
    names = [f"{folder}/{name}".lstrip("/") for name in sorted(workspace.names(folder))]
    paths = {name: os.path.join(workspace.root, name) for name in names}
    inner = [n for n, path in paths.items() if os.path.isdir(path) and not os.path.islink(path)]
    ignored = ignored_among(workspace.git, inner)
    return [name for name in inner if name not in (".git", JOURNAL, *ignored)]


class WatchListMaker:
    """Remembers which folders are small enough to watch, since finding out walks them."""

    def __init__(self) -> None:
        self._is_small: dict[str, bool] = {}

    def _small(self, folder: str) -> bool:
        if folder not in self._is_small:
            self._is_small[folder] = (
                next(islice(os.walk(folder), _MOST_FOLDERS, None), None) is None
            )
        return self._is_small[folder]

    def _code(self, workspace: Workspace) -> tuple[dict[str, bool], bool]:
        """Choose the watches for the code, and say whether they cover it.

        A huge tree usually owes that to an ignored folder, so it is watched in its parts.
        """
        folders, watches = _folders_in(workspace, ""), dict[str, bool]()
        if len(folders) > _MOST_WATCHES and self._small(workspace.root):
            return {workspace.root: True}, True
        while folders and len(watches) < _MOST_WATCHES:
            folder = folders.pop(0)
            path = os.path.join(workspace.root, folder)
            watches[path] = self._small(path)
            folders += [] if watches[path] else _folders_in(workspace, folder)
        return watches, not folders

    def make(self, workspace: Workspace, status: Status) -> WatchList:
        git, root = workspace.git, workspace.root
        sources = (
            *(source.file for source in status.sources),
            status.lead.file,
            status.decisions_source.file,
        )
        files = [workspace.real_path(file) for file in (*sources, f"{JOURNAL}/config.toml")]
        shallow = [root, *map(os.path.dirname, files), *other_open_folders(workspace)]
        deep = [os.path.join(root, JOURNAL)]
        code, is_covered = dict[str, bool](), True
        if status.git:
            # Git writes a ref in one of these places, depending on the repository's ref format.
            tables = [os.path.join(folder, "reftable") for folder in (git.dir, git.common_dir)]
            shallow += [git.dir, *tables]
            deep.append(os.path.join(git.common_dir, "refs", "heads"))
            files += [*tables, *(os.path.join(git.dir, name) for name in ("HEAD", "index"))]
            code, is_covered = self._code(workspace)
        folders = dict.fromkeys(shallow, False) | dict.fromkeys(deep, True) | code
        return WatchList(
            root,
            is_own(workspace),
            tuple(filter(None, (git.dir, git.common_dir))),
            tuple(folders.items()),
            (*files, *(workspace.real_path(f"{LOCAL}/{name}") for name in ("open", "checks"))),
            is_covered,
            tuple(f"{s.file.rpartition('/')[0]}/" for s in status.sources if s.files[1:]),
        )


def _seconds_to_doubt(old: str, new: str) -> float:
    if new == old or not old.strip():
        return 0
    if not new.strip():
        return 2
    return 0.4 if old.startswith(new) or 2 * len(new) < len(old) else 0


def seconds_to_doubt(old: Status, new: Status) -> float:
    """Say how long to doubt a reading, since many editors empty a file before they save it."""
    texts = {each.file: each.source.text for each in new.sources}
    pairs = [(each.source.text, texts.get(each.file, "")) for each in old.live_sources]
    pairs.append((old.decisions_source.text, new.decisions_source.text))
    return max(_seconds_to_doubt(*pair) for pair in pairs)
