"""The repository that a command works in, and the one gate to its files."""

import os
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, TypeVar

from journal.errors import FormatError, JournalError, UsageError
from journal.machine import user_state
from journal.machine.disk import (
    cause_of,
    is_link,
    kind_of,
    make_private_folder,
    names_in,
    read_file,
    real_path,
    replace_file,
)
from journal.repo.cache import Cache
from journal.repo.copies import Absent, find_absent, read_copy
from journal.repo.git.command import Git, is_empty_folder
from journal.repo.git.elsewhere import left_out_of_checkout, read_blobs
from journal.repo.model import Config, User
from journal.repo.plan import JOURNAL, LOCAL, Plan, is_local_state
from journal.text.encoding import Decoded, decode, unicode_form
from journal.text.limits import MAX_FILE_BYTES

T = TypeVar("T")
CONFIG = f"{JOURNAL}/config.toml"
# These say where the user's own files are, and how times read.
_VARIABLES = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "TZ")


def _has_git(folder: str) -> bool:
    path = os.path.join(folder, ".git")
    return os.path.exists(path) and not is_empty_folder(path)


def _has_journal(folder: str) -> bool:
    """Tell whether a folder has a journal. The lock that a refused command leaves is none."""
    if os.path.exists(os.path.join(folder, "PROGRESS.md")):
        return True
    records = set(names_in(os.path.join(folder, JOURNAL))) - {"local"}
    return bool(records or names_in(os.path.join(folder, LOCAL, "open")))


def _nearest(start: str, is_root: Callable[[str], bool]) -> str | None:
    folder = start
    while not is_root(folder):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _merely_encloses(root: str, folder: str) -> bool:
    """Tell a repository of dotfiles in the home folder, around a project that it does not track."""
    is_of_home = is_within(os.path.realpath(os.path.expanduser("~")), root)
    return is_of_home and folder != root and not Git(root).is_tracked(folder)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _with_names_of(files: Iterable[str], folder: str, names: Iterable[str]) -> list[str]:
    inside = f"{folder}/".lstrip("/")
    more = {file[len(inside) :].partition("/")[0] for file in files if file.startswith(inside)}
    return list(more.union(names)) if more else list(names)


class Workspace:
    """Remembers its config and what git said, so take a `fresh` one after anything changes.

    A `file` is a path relative to the root, with forward slashes.
    """

    size_limit = MAX_FILE_BYTES
    is_example = False  # The demo's repository is none of the user's projects.
    user = User()  # for whom it reads and writes
    before_write: Callable[[], None] | None = None  # The app's last chance to cancel: it may raise.

    def __init__(self, root: str, folder: str = "", *, asks_git: bool = True) -> None:
        self.root = root
        self.folder = folder  # where the user is, from the root
        self.asks_git = asks_git  # False: sources are found and ordered by their names alone
        self.git = Git(root)
        self._real_folders: dict[str, str] = {}
        self._blobs: dict[str, bytes] = {}
        self._results: dict[object, Any] = {}

    @classmethod
    def find(cls, start: str = ".") -> "Workspace":
        if not os.path.isdir(start):
            raise UsageError(f"{start} is not a folder.")
        try:
            start = os.path.realpath(start)
        except OSError:
            raise JournalError("The current folder no longer exists.") from None
        root = _nearest(start, _has_git)
        if root is None or _merely_encloses(root, start):
            own = _nearest(start, _has_journal)
            root = own if own and (root is None or not is_within(root, own)) else start
        return cls(root, start[len(root) :].strip(os.sep).replace(os.sep, "/"))

    def fresh(self, *, asks_git: bool = True) -> "Workspace":
        workspace = Workspace(self.root, self.folder, asks_git=asks_git)
        workspace.user = self.user
        return workspace

    def at_the_root(self) -> "Workspace":
        """Give the same workspace as someone sees it who stands in its root, and asks git."""
        if not self.folder and self.asks_git:
            return self
        moved = copy(self)
        moved.cache = self.cache
        moved.folder, moved.asks_git, moved._results = "", True, {}
        return moved

    @property
    def name(self) -> str:
        return os.path.basename(self.root)

    @property
    def is_project(self) -> bool:
        """Tell whether this is a project.

        A dotfiles repository in the home folder does not count.
        """
        if self.root == os.path.realpath(os.path.expanduser("~")):
            return _has_journal(self.root)
        return _has_git(self.root) or any(map(self.exists, (JOURNAL, "PROGRESS.md")))

    @property
    def clone(self) -> str:
        """Name the folder that approvals are tied to. Worktrees share it."""
        return self.git.common_dir or os.path.join(self.root, *LOCAL.split("/"))

    @cached_property
    def config(self) -> Config:
        data = self.read_bytes(CONFIG)
        self.refuse_oversized(CONFIG, data)
        try:
            data = self.absent_config() if data is None else data
            return self._parse_config(data) if data else Config()
        except FormatError as error:
            raise error.located(CONFIG) from None

    def _parse_config(self, data: bytes) -> Config:
        """Parse the config. The cache spares every command the TOML parser's import."""

        def read() -> Config:
            from journal.repo.config import read_config

            return read_config(decode(data).text)

        return self.cache.recall("config", (data,), read)

    def real_path(self, file: str) -> str:
        if "\0" in file:
            raise JournalError(f"{file!r} is not a file name.")
        folder, name = os.path.split(file)
        if folder not in self._real_folders:
            self._real_folders[folder] = real_path(os.path.join(self.root, folder))
        path = os.path.normpath(os.path.join(self._real_folders[folder], name))
        return real_path(path) if is_link(path) else path

    def is_inside(self, path: str) -> bool:
        """Tell whether a path is in the repository.

        Git's own folder is not, since a file written there can run code.
        """
        inner = path[len(self.root) :].lower().split(os.sep)
        return is_within(path, self.root) and ".git" not in inner

    def path(self, file: str) -> str:
        """Give a file's real path, if that is in the repository or the user has approved it."""
        path = self.real_path(file)
        # Ids go into file names, and may come from a cloned file.
        if file.startswith(f"{JOURNAL}/") and ".." in file.replace("\\", "/").split("/"):
            raise JournalError(f"{file} leads out of {JOURNAL}. It was neither read nor written.")
        if f"{file}/".startswith(f"{LOCAL}/"):
            self._refuse_local_link(file, path)
        if self.is_inside(path):
            return path
        place = path
        while place != os.path.dirname(place):
            if user_state.approval(self.clone, "path", place):
                return path
            place = os.path.dirname(place)
        raise JournalError(
            f"{file} leads out of the repository, to {path}. It was neither read nor written.\n"
            f"To allow it, run: journal trust {self._way_out(file)}"
        )

    @cached_property
    def _real_journal(self) -> str:
        return self.real_path(f"{JOURNAL}/")

    def _refuse_local_link(self, file: str, path: str) -> None:
        """Refuse a link among the local files.

        They are replaced unasked, so a cloned link could destroy its target.
        """
        unlinked = self._real_journal + file.removeprefix(JOURNAL)
        if path != os.path.normpath(unlinked):
            raise JournalError(
                f"{file} leads through a link, to {path}. It was neither read nor written.\n"
                f"Links under {LOCAL} are never followed. Delete the link to go on."
            )

    def _way_out(self, file: str) -> str:
        """Find the link that leads out, since approving it covers every file behind it."""
        for folder in accumulate(file.split("/"), "{}/{}".format):
            leads_out = not self.is_inside(self.real_path(folder))
            if leads_out and is_link(os.path.join(self.root, folder)):
                return folder
        return file

    def relative(self, typed: str, start: str) -> str:
        """Turn a path that was typed in the folder `start` into one from the root."""
        path = os.path.normpath(os.path.join(os.path.realpath(start), typed))
        if not is_within(path, self.root):
            path = os.path.realpath(path)
        if not is_within(path, self.root):
            raise UsageError(f"{typed} is outside the repository.")
        from_root = os.path.join(self.root, typed)
        if not os.path.exists(path) and os.path.exists(from_root) and ".." not in typed:
            path = from_root
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def exists(self, file: str) -> bool:
        return bool(kind_of(os.path.join(self.root, file))) or file in self._left_out

    def is_folder(self, file: str) -> bool:
        return kind_of(os.path.join(self.root, file)) == "folder"

    def names(self, folder: str) -> list[str]:
        return _with_names_of(self._left_out, folder, names_in(self.path(folder)))

    def read_bytes(self, file: str) -> bytes | None:
        # Undo copies hold whole files twice, and `tidy` takes a file that is past the limit.
        data = read_file(
            self.path(file), file, MAX_FILE_BYTES * (64 if file.startswith(LOCAL) else 8)
        )
        if data is None and not file.startswith(LOCAL) and file in self._left_out:
            return self._blob(file, self._left_out)
        return data

    @cached_property
    def _left_out(self) -> dict[str, str]:
        """Find what a sparse checkout keeps off the disk.

        It is read from git, as if it were there.
        """
        return left_out_of_checkout(
            self.git,
            (JOURNAL, ":(glob)*/*.md", ":(glob)*/*.txt", ":(glob)doc*/*/*.md", ":(glob)*.md"),
        )

    def _blob(self, file: str, blobs: Mapping[str, str]) -> bytes | None:
        """Read a file from git.

        Its whole folder is fetched, since the rest is usually read next.
        """
        if blobs[file] not in self._blobs:
            folder = file.rpartition("/")[0]
            beside = {blob for other, blob in blobs.items() if other.rpartition("/")[0] == folder}
            self._blobs |= read_blobs(self.git, beside)
        return self._blobs.get(blobs[file])

    @cached_property
    def absent(self) -> dict[str, Absent]:
        """Find the journal's files that this clone wrote or a branch has, but are not here."""
        return find_absent(self.git, self.cache, self._left_out)

    def read_absent(self, file: str) -> bytes | None:
        if self.absent[file].blob:
            return self._blob(file, self._absent_blobs)
        return read_copy(self.git, file)

    @cached_property
    def _absent_blobs(self) -> dict[str, str]:
        return {file: each.blob for file, each in self.absent.items() if each.blob}

    def where(self, file: str) -> str:
        """Say where a file that was read lives, unless that is this working tree."""
        return ""

    def absent_config(self) -> bytes | None:
        """Read the config that a branch took along, so that checks stay, and so does privacy."""
        kept = read_copy(self.git, CONFIG)
        if not kept or CONFIG not in self.absent:
            return None
        # Without a commit, nobody can tell git's dropping it from the user's deleting it.
        is_wanted = not self.absent[CONFIG].is_lost or self._parse_config(kept).private
        return self.read_absent(CONFIG) if is_wanted else None

    def refuse_oversized(self, file: str, data: bytes | None) -> None:
        if len(data or b"") > self.size_limit:
            is_text = file.endswith((".md", ".txt"))
            advice = " `journal tidy` can shrink a progress file." if is_text else ""
            raise JournalError(f"{file} is larger than the limit of 8 MB.{advice}")

    def decode(self, data: bytes, file: str = "", shelf: str = "encodings") -> Decoded:
        """Turn bytes into text. The cache spares the import of the library that tells the form."""
        form = self.cache.recall(file, (data,), partial(unicode_form, data), shelf)
        return decode(data, self.config.encoding, form)

    def read_text(self, file: str, shelf: str = "encodings") -> str | None:
        data = self.read_bytes(file)
        self.refuse_oversized(file, data)
        try:
            return None if data is None else self.decode(data, file, shelf).text
        except FormatError as error:
            raise error.located(file) from None

    def make_local(self) -> str:
        """Create the folder that git ignores, and return its path."""
        if not os.path.isdir(self.root):
            raise JournalError(f"{self.root} was moved or deleted. Nothing was written.")
        ignore = self.path(f"{LOCAL}/.gitignore")
        try:
            make_private_folder(os.path.dirname(ignore))
            if read_file(ignore, f"{LOCAL}/.gitignore") != b"*\n":
                replace_file(ignore, b"*\n")
        except OSError as error:
            cause = cause_of(error)
            raise JournalError(
                f"{LOCAL} cannot be created: {cause}. Nothing was written."
            ) from None
        return os.path.dirname(ignore)

    def once(self, read: Callable[["Workspace"], T]) -> T:
        """Read what several parts of a command need, and keep it until a write."""
        if read not in self._results:
            self._results[read] = read(self)
        result: T = self._results[read]
        return result

    def forget_results(self) -> None:
        self._results.clear()

    @cached_property
    def cache(self) -> Cache:
        """Find the stored results. No clone brings them along, and no sandbox can forge them."""
        return Cache(self.git.dir and os.path.join(self.git.dir, "journal-cache"))

    def recall_reading(
        self, name: str, about: tuple[object, ...], read: Callable[["Workspace"], T]
    ) -> T:
        """Give a stored reading of this workspace, if nothing that it looked at has changed."""
        # A workspace that remembers nothing yet has to look at all that the reading rests on.
        fresh = self.fresh()
        fresh.cache = self.cache
        about = (self.root, self.folder, self.user.agent, *map(os.environ.get, _VARIABLES), *about)
        return self.cache.recall_reading(name, about, partial(read, fresh))

    def save_caches(self) -> None:
        self.cache.save()


class Preview(Workspace):
    """The workspace as it would be after a plan, for reading only."""

    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        super().__init__(workspace.root, workspace.folder)
        self.git, self.user = workspace.git, workspace.user
        self._planned = {change.file: change.new for change in plan.changes}

    def read_bytes(self, file: str) -> bytes | None:
        return self._planned[file] if file in self._planned else super().read_bytes(file)

    def exists(self, file: str) -> bool:
        return self._planned[file] is not None if file in self._planned else super().exists(file)

    def names(self, folder: str) -> list[str]:
        created = (file for file, data in self._planned.items() if data is not None)
        return _with_names_of(created, folder, super().names(folder))


class WithAbsent(Workspace):
    """A workspace that also has the records which live elsewhere, for reading only.

    One that only our copy holds may have been deleted on purpose. It is there for the person
    alone, and not for what they hand on.
    """

    def __init__(self, workspace: Workspace, *, to_hand_on: bool = False) -> None:
        vars(self).update(vars(workspace), cache=workspace.cache)
        vars(self).pop("absent", None)
        self._workspace = workspace
        self._has_lost = not to_hand_on and not workspace.user.agent

    @cached_property
    def absent(self) -> dict[str, Absent]:
        absent = self._workspace.absent
        return {file: each for file, each in absent.items() if self._has_lost or not each.is_lost}

    def read_bytes(self, file: str) -> bytes | None:
        data = self._workspace.read_bytes(file)
        if data is None and _holds_records(file.rpartition("/")[0]) and file in self.absent:
            return self.read_absent(file)
        return data

    def names(self, folder: str) -> list[str]:
        names = self._workspace.names(folder)
        return _with_names_of(self.absent, folder, names) if _holds_records(folder) else names

    def where(self, file: str) -> str:
        return self.absent[file].where if file in self.absent else ""


def _holds_records(folder: str) -> bool:
    return folder.startswith(f"{JOURNAL}/") and not is_local_state(f"{folder}/any.md")
