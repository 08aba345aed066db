"""Remembered results, keyed by the content they came from, so they are never out of date."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from journal.errors import JournalError
from journal.machine.disk import digest, read_file, replace_file

_MAX_BYTES = 256 * 1024 * 1024


@cache
def _code_stamp() -> str:
    """Changes with the journal's code. A cache that came with a clone cannot match it."""
    folders = [os.path.dirname(os.path.dirname(__file__))]
    total = 0
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name.endswith(".py"):
                total += entry.stat().st_mtime_ns + entry.stat().st_ctime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
    return str(total)


class Cache:
    """Keeps the `most` latest results, and all that one run has used.

    `failures` counts git's. What was computed during one is not remembered.
    """

    def __init__(self, path: str | None, most: int, failures: Callable[[], int] = int) -> None:
        self._failures = failures
        self._path = path
        self._most = most
        self._entries = self._load()
        self._used: set[str] = set()
        self.changed = False

    def _load(self) -> dict[str, Any]:
        try:
            stored = json.loads((self._path and read_file(self._path, "", _MAX_BYTES)) or b"{}")
            return dict(stored[_code_stamp()])
        except (ValueError, KeyError, TypeError, RecursionError, JournalError):
            return {}

    def recall(self, source: str | bytes, compute: Callable[[], Any]) -> Any:
        """`compute` must depend on `source` alone, and return what JSON can hold."""
        key = digest(source)
        self._used.add(key)
        if key in self._entries:
            self._entries[key] = value = self._entries.pop(key)
            return value
        if self._most == 1:
            # The result that this one replaces may be as large, and would be dropped anyway.
            self._entries = {k: each for k, each in self._entries.items() if k in self._used}
        failures = self._failures()
        value = compute()
        if self._failures() == failures:
            self._entries[key] = value
            self.changed = True
        return value

    def recall_each(
        self, stamps: Mapping[str, str], compute: Callable[[list[str]], Mapping[str, str]]
    ) -> dict[str, str]:
        """Recall a result for each file by its stamp, and compute all that are missing at once.

        The result for a file with an empty stamp is not remembered.
        """
        keys = {file: digest(file, stamp) for file, stamp in stamps.items() if stamp}
        results = {file: self._entries.pop(k) for file, k in keys.items() if k in self._entries}
        missing = [file for file in stamps if file not in results]
        failures = self._failures()
        computed = compute(missing)
        if self._failures() == failures and not keys.keys().isdisjoint(missing):
            results |= computed
            self.changed = True
        self._entries |= {key: results[file] for file, key in keys.items() if file in results}
        self._used.update(keys.values())
        return {**results, **computed}

    def holds(self, fact: str, test: Callable[[], bool]) -> bool:
        """For what stays true once it is. A no, which may be git failing, is not remembered."""
        return (digest(fact) in self._entries or test()) and bool(self.recall(fact, lambda: True))

    def save(self, path: str | None) -> None:
        if path:
            recent = dict(list(self._entries.items())[-max(self._most, len(self._used)) :])
            replace_file(path, json.dumps({_code_stamp(): recent}).encode())
        self.changed = False
