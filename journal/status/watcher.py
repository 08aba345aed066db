"""Says when files change. It knows nothing of Textual."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from journal.machine.stamps import file_stamp
from journal.status.watch_list import ChangeKind, WatchList

# Without a filter, our own reads would raise events.
_WRITES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    """Watches folders, and calls `changed` on a thread of its own."""

    def __init__(self, changed: Callable[[ChangeKind], None]) -> None:
        self._changed = changed
        self._watch_list: WatchList | None = None
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._removed: set[str] = set()
        self._stamps: dict[str, str] = {}
        self._lock = threading.Lock()
        self._observer = Observer(timeout=5)
        self._observer.start()
        self.covers_code = False

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if event.is_directory and event.event_type in ("deleted", "moved"):
            self._removed.add(os.fsdecode(event.src_path))
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        for kind in {self._watch_list.kind_of(path) for path in paths} if self._watch_list else ():
            if kind:
                self._changed(kind)

    def follow(self, watch_list: WatchList) -> bool:
        """Watch these folders, and say whether a watch was added, which missed earlier changes.

        A folder that was removed ends its watch silently, even if it is back by now.
        """
        with self._lock:
            self._watch_list = watch_list
            removed, self._removed = self._removed, set()
            wanted = {each for each in watch_list.folders if os.path.isdir(each[0])}
            for folder in [f for f in self._watches if f not in wanted or f[0] in removed]:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(folder))
            before = len(self._watches)
            for path, below in wanted - set(self._watches):
                # Past the system's limit on watches, polling still finds every change.
                with suppress(OSError):
                    watch = self._observer.schedule(
                        self, path, recursive=below, event_filter=_WRITES
                    )
                    self._watches[path, below] = watch
            self.covers_code = watch_list.covers_code and len(self._watches) == len(wanted)
            return len(self._watches) > before

    def poll(self) -> bool:
        """Say whether one of the journal's files differs from the last poll."""
        files = self._watch_list.files if self._watch_list else ()
        known, self._stamps = self._stamps, {path: file_stamp(path) for path in files}
        return self._stamps != known

    def stop(self) -> None:
        self._observer.stop()
