"""The usual edit, recorded in little more than the time that Python takes to start.

It rests on a cache that names each file that it was derived from, with that file's stamp, and that
counts only while all of them are unchanged. Anything unusual is left to `events`, which also fills
the cache. This module imports next to nothing.
"""

import json
import os
import stat
import time

from journal.text.file_names import is_name_of
from journal.vendors.vendor import PROMPT, AgentEvent, field, parse_json
from journal.work.scope import in_scope

_OPEN = (".journal", "local", "open")
_SAFELY = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def file_stamp(path: str) -> str:
    try:
        facts = os.stat(path)
    except OSError:
        return ""
    # Where times are whole seconds, a second edit within them would leave the same stamp.
    is_settled = facts.st_mtime_ns % 10**9 or abs(time.time() - facts.st_mtime) > 2
    return f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}" + (
        "" if is_settled else f" {time.time_ns()}"
    )


class HookCache:
    def __init__(
        self,
        stamps: dict[str, str],
        scope: list[str],
        remarks: dict[str, str],
        warn_at: int,
        warned_of: list[str],
        has_failures: bool,
        checks: list[str],
    ) -> None:
        self.stamps = stamps
        self.scope = scope  # of the session's task
        self.remarks = remarks  # for the files that were judged against it, by path
        self.warn_at = warn_at  # in percent of the context
        self.warned_of = warned_of  # the names of files in decisions and dead ends
        self.has_failures = has_failures  # open ones, which a pass might resolve
        self.checks = checks  # their commands, whose every run counts


class SessionFiles:
    """The files of one conversation, under `.journal/local/open`. No link is ever followed."""

    def __init__(self, root: str, key: str) -> None:
        self.root = root
        self._folder = os.path.join(root, *_OPEN)
        self._key = key

    @classmethod
    def around(cls, start: str, key: str) -> "SessionFiles":
        files = cls(os.path.realpath(start), key)
        while not files.has("cache") and not os.path.exists(os.path.join(files.root, ".git")):
            if files.root == os.path.dirname(files.root):
                break
            files = cls(os.path.dirname(files.root), key)
        return files

    def _path(self, ending: str) -> str:
        return os.path.join(self._folder, f"{self._key}.{ending}")

    def has(self, ending: str) -> bool:
        return os.path.lexists(self._path(ending))

    def _open(self, ending: str, flags: int) -> int:
        path = self._path(ending)
        if os.path.realpath(path) != path:
            raise OSError(f"{path} is behind a link")
        descriptor = os.open(path, flags | _SAFELY, 0o666)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise OSError(f"{path} is not a regular file")
        return descriptor

    def _load(self, ending: str) -> object:
        try:
            with open(self._open(ending, os.O_RDONLY), "rb") as file:
                return parse_json(file.read().decode())
        except (OSError, ValueError):
            return None

    def cache(self) -> HookCache | None:
        """None if there is none, or if anything that it rests on has changed."""
        stored = self._load("cache")
        stamps, scope, remarks, warn_at, warned_of = (
            field(stored, name) for name in ("stamps", "scope", "remarks", "warn_at", "warned_of")
        )
        checks = field(stored, "checks")
        if (
            isinstance(stamps, dict)
            and isinstance(checks, list)
            and isinstance(scope, list)
            and isinstance(remarks, dict)
            and isinstance(warn_at, int)
            and isinstance(warned_of, list)
            and stamps.get(self._path("json"))
            and all(file_stamp(path) == stamp for path, stamp in stamps.items())
        ):
            has_failures = bool(field(stored, "has_failures"))
            return HookCache(stamps, scope, remarks, warn_at, warned_of, has_failures, checks)
        return None

    def context_percent(self) -> float:
        percent = field(self._load("context"), "percent")
        return percent if isinstance(percent, int | float) else 0

    def save_context(self, percent: float) -> None:
        if percent != self.context_percent():
            with open(self._open("context", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), "wb") as file:
                file.write(json.dumps({"percent": percent}).encode())

    def append(self, events: list[tuple[str, str, int | None, str]]) -> None:
        """One write, which the system keeps whole beside those of other hooks."""
        lines = (json.dumps([time.time(), *event]) + "\n" for event in events)
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with open(self._open("events", flags), "ab", buffering=0) as file:
            file.write("".join(lines).encode())


def file_in(root: str, folder: str, named: str) -> str:
    """The file that an agent in `folder` named, from the root; or "" if it is not in there."""
    path = os.path.realpath(os.path.join(folder, named))
    inside = root.rstrip(os.sep) + os.sep
    parts = path[len(inside) :].split(os.sep)
    return "/".join(parts) if path.startswith(inside) and ".git" not in parts else ""


def ready_cache(start: str, event: AgentEvent) -> tuple[SessionFiles, HookCache] | None:
    """None if it is out of date, or if there is something to tell the agent. Raises OSError."""
    if "/" in event.conversation:
        return None
    files = SessionFiles.around(start, f"agent-{event.conversation}")
    cache = files.cache()
    if cache is None:
        return None
    if event.context_percent is not None:
        files.save_context(event.context_percent)
    is_full = files.context_percent() >= cache.warn_at and not files.has("reminded")
    return None if event.can_answer and (is_full or files.has("held")) else (files, cache)


def _is_usual(root: str, cache: HookCache, path: str) -> bool:
    """Not so a file outside, or in a checkout within this one: it may be another worktree's."""
    if path in cache.remarks:
        return True
    parts = path.split("/")
    inner = (os.path.join(root, *parts[:depth], ".git") for depth in range(1, len(parts)))
    return (
        bool(path)
        and in_scope(path, cache.scope)
        and not any(is_name_of(name, path) for name in cache.warned_of)
        and not any(map(os.path.exists, inner))
    )


def record_from_cache(start: str, event: AgentEvent) -> bool:
    """False if the event needs the whole journal. It was not recorded then."""
    try:
        ready = event.kind in ("edit", "pause", "prompt") and ready_cache(start, event)
        if not ready:
            return False
        files, cache = ready
        paths = [file_in(files.root, event.folder or start, named) for named in event.paths]
        if not all(_is_usual(files.root, cache, path) for path in paths):
            return False
        if event.kind == "prompt":
            files.append([("activity", PROMPT, None, "")])
        elif paths:
            edited = dict.fromkeys(paths)
            files.append([("edit", path, None, cache.remarks.get(path, "")) for path in edited])
    except OSError:
        return False
    return True
