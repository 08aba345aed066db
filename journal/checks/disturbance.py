"""Notices any change to the code while a check runs, even one that is taken back.

The system's stamps show that a file was written. A watch shows those that came and went.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Self

from watchdog.events import (
    FileCreatedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer

from journal.machine.stamps import file_stamp
from journal.repo.git.command import Git
from journal.repo.git.files import ignored_among, listed_files
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace

_MOST_FOLDERS = 2000
_MOST_WATCHES = 16
_DELIVERY_SECONDS = 0.1
# What editors and tools write on the way to something else.
_TEMPORARY = (
    r"(?i)(?:^|/)(?:\.[^/]*|#[^/]*|sed\w{6}|4913|pytest-cache-files-.*)$"
    r"|(?<![a-z])(?:tmp|temp(?![a-z]))|timestamp-\d|(?:~|\.lock|\.pid|\.bak|-journal|-wal|-shm)$"
)


def _code_files(git: Git, inside: str = "") -> Iterator[str]:
    """List the files that git tracks or would track, also those of nested repositories."""
    for path in listed_files(git, untracked=True):
        nested = Git(os.path.join(git.root, path))
        if os.path.isdir(nested.root) and not os.path.islink(nested.root) and nested.dir:
            yield from _code_files(nested, f"{inside}{path.rstrip('/')}/")
        else:
            yield inside + path


class Disturbance(FileSystemEventHandler):
    """Watches the code for as long as it is used as a context. Then ask it for `files`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._is_work = work_filter(workspace)
        self._code = list(filter(self._is_work, _code_files(workspace.git)))
        self._folders = {path.rpartition("/")[0] for path in self._code} | {""}
        self._before = self._stamps()
        self._created: set[str] = set()
        self._observer = Observer()

    def _stamps(self) -> dict[str, str]:
        root = self._workspace.root
        return {
            path: file_stamp(os.path.join(root, path), False)
            for path in (*self._code, *self._folders)
        }

    def __enter__(self) -> Self:
        root = self._workspace.root
        self._observer.start()
        tops = sorted({folder.partition("/")[0] for folder in self._folders})
        for top in tops[:_MOST_WATCHES]:
            path = os.path.join(root, top)
            if not top or next(islice(os.walk(path), _MOST_FOLDERS, None), None) is None:
                with suppress(OSError):  # Past the system's limit, the stamps must do.
                    events: list[type[FileSystemEvent]] = [FileCreatedEvent, FileMovedEvent]
                    self._observer.schedule(self, path, recursive=bool(top), event_filter=events)
        return self

    def on_any_event(self, event: FileSystemEvent) -> None:
        path = os.path.relpath(os.fsdecode(event.dest_path or event.src_path), self._workspace.root)
        self._created.add(path.replace(os.sep, "/"))

    def __exit__(self, *_: object) -> None:
        self._after = self._stamps()
        if self._after != self._before:
            time.sleep(_DELIVERY_SECONDS)
        self._observer.stop()

    def files(self) -> list[str]:
        """List the files that were written, or that came and went."""
        written = {path for path in self._code if self._before.get(path) != self._after.get(path)}
        passing = [
            path
            for path in self._created - set(self._code)
            if self._is_work(path)
            and not self._workspace.exists(path)
            and not re.search(_TEMPORARY, path)
        ]
        ignored = ignored_among(self._workspace.git, passing) if passing else []
        return sorted(written | set(passing) - set(ignored))
