"""Stored results, each keyed by what it was made from, so that none is ever out of date."""

import os
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from journal.errors import JournalError
from journal.machine.disk import digest, make_private_folder, names_in, remove_file, replace_file
from journal.observing import Observations, Question, keyed_part, noting

T = TypeVar("T")
_MOST_FILES = 600
_MOST_ON_A_SHELF = 20_000


@cache
def _code_stamp() -> bytes:
    """Give a line that changes with the journal's code, and that no other machine can guess."""
    folders = [os.path.dirname(os.path.dirname(__file__))]
    total = 0
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name.endswith(".py"):
                total += entry.stat().st_mtime_ns + entry.stat().st_ctime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
    return f"{total}\n".encode()


def _key(*parts: object) -> str:
    return digest(*(part if isinstance(part, str | bytes) else repr(part) for part in parts))


def _load(path: str) -> dict[str, tuple[str, Any]]:
    """Read one file of results. A pickle can run code, so only one of our own is opened."""
    with suppress(Exception), open(path, "rb") as file:
        is_ours = os.name == "nt" or os.fstat(file.fileno()).st_uid == os.getuid()
        if is_ours and file.readline(100) == _code_stamp():
            return dict(pickle.load(file))
    return {}


class Cache:
    """Holds the latest result under each name. Results that are used together share a `shelf`.

    What was computed while git failed is not kept.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._shelves: dict[str, dict[str, tuple[str, Any]]] = {}
        self._changed: set[str] = set()

    def _path(self, shelf: str) -> str:
        return os.path.join(self.folder, digest(shelf))

    def _shelf(self, shelf: str) -> dict[str, tuple[str, Any]]:
        if shelf not in self._shelves:
            self._shelves[shelf] = _load(self._path(shelf)) if self.folder else {}
        return self._shelves[shelf]

    def _keep(self, shelf: str, name: str, key: str, result: object) -> None:
        self._shelf(shelf)[name] = key, result
        self._changed.add(shelf)

    def recall(
        self, name: str, about: tuple[object, ...], compute: Callable[[], T], shelf: str = ""
    ) -> T:
        """Give a stored result, or compute it. `compute` must depend on `about` alone."""
        key, results = _key(*about), self._shelf(shelf or name)
        if name in results and results[name][0] == key:
            result: T = results[name][1]
            return result
        results.pop(name, None)  # It may be as large as the one that replaces it.
        with keyed_part() as part:
            result = compute()
        if part.can_repeat:
            self._keep(shelf or name, name, key, result)
        return result

    def recall_each(
        self,
        shelf: str,
        stamps: Mapping[str, str],
        compute: Callable[[list[str]], Mapping[str, T]],
    ) -> dict[str, T]:
        """Recall a result for each file by its stamp, and compute all that are missing at once.

        The result for a file with an empty stamp is not kept.
        """
        stored = self._shelf(shelf)
        known = {f: stored[f][1] for f in stamps if f in stored and stored[f][0] == stamps[f]}
        with keyed_part() as part:
            computed = compute([file for file in stamps if file not in known])
        for file, result in computed.items():
            if stamps[file] and part.can_repeat:
                self._keep(shelf, file, stamps[file], result)
        return {**known, **computed}

    def recall_reading(self, name: str, about: tuple[object, ...], read: Callable[[], T]) -> T:
        """Give a stored result if all that `read` looked at is as it was, or else read again."""
        key, observations = _key(*about), Observations()
        stored_key, (answers, stored) = self._shelf(name).get(name, ("", ({}, None)))
        if stored_key == key and _are_unchanged(answers, observations):
            result: T = stored
            return result
        with noting(observations):
            result = read()
        if observations.can_repeat:
            answers = {question: _key(answer) for question, answer in observations.asked.items()}
            self._keep(name, name, key, (answers, result))
        return result

    def save(self) -> None:
        """Write what is new. Where the folder cannot be written, as in a sandbox, nothing is."""
        with suppress(OSError, JournalError):
            if self._changed and os.path.isdir(os.path.dirname(self.folder)):
                _make_room(self.folder)
                for shelf in self._changed:
                    latest = list(self._shelves[shelf].items())[-_MOST_ON_A_SHELF:]
                    replace_file(self._path(shelf), _code_stamp() + pickle.dumps(latest))
        self._changed.clear()

    def clear(self) -> None:
        self._shelves.clear()
        self._changed.clear()
        for name in names_in(self.folder):
            remove_file(os.path.join(self.folder, name))


def _are_unchanged(answers: Mapping[Question, str], observations: Observations) -> bool:
    try:
        return all(_key(observations.answer(question)) == was for question, was in answers.items())
    except (JournalError, OSError):
        return False


def _make_room(folder: str) -> None:
    """Create the folder, and drop the older half of its files once there are too many."""
    make_private_folder(folder)
    paths = [os.path.join(folder, name) for name in names_in(folder)]
    if len(paths) > _MOST_FILES:
        for path in sorted(paths, key=os.path.getmtime)[: _MOST_FILES // 2]:
            remove_file(path)
