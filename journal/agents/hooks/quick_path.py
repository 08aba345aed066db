"""Recording the usual edit, prompt or command in little more time than Python takes to start.

This rests on a cache that names each file that it was made from, with that file's stamp, and that
counts only while all of them are unchanged. Anything unusual is left to `events`, which also fills
the cache. This module imports next to nothing, and what one kind of event needs only for that.
"""

import json
import os
import re
import stat
import time

from journal.vendors import PROMPT
from journal.vendors.events import AgentEvent
from journal.vendors.payloads import field, parse_json

LONGEST_COMMAND = 20_000

_SAFELY = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class HookCache:
    """All that a hook must know of the journal to tell that an event is a usual one."""

    def __init__(
        self,
        stamps: dict[str, str],
        scope: list[str],
        remarks: dict[str, str],
        warned_names: list[str],
        warn_at: int,
        checks: list[str],
        has_failures: bool,
    ) -> None:
        self.stamps = stamps
        self.scope = scope  # of the session's task
        self.remarks = remarks  # on the files that the whole journal has judged, by path
        self.warned_names = warned_names  # of files that a warning names, without their folders
        self.warn_at = warn_at  # in percent of the context
        self.checks = checks  # their commands, whose every run counts
        self.has_failures = has_failures  # open ones, which a pass might resolve


class ConversationFiles:
    """The files of one conversation, under `.journal/local/open`. No link is ever followed."""

    def __init__(self, root: str, key: str) -> None:
        self.root = root
        self._stem = os.path.join(root, ".journal", "local", "open", key)

    def has(self, ending: str) -> bool:
        return os.path.lexists(f"{self._stem}.{ending}")

    def _open(self, ending: str, flags: int) -> int:
        path = f"{self._stem}.{ending}"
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

    def read_cache(self) -> HookCache | None:
        """Give the cache, if the session is open and nothing that it rests on has changed."""
        stored = self._load("cache")
        if not isinstance(stored, dict) or not field(stored, "stamps", f"{self._stem}.json"):
            return None
        if any(cache_stamp(path) != stamp for path, stamp in stored["stamps"].items()):
            return None
        try:
            return HookCache(**stored)
        except TypeError:
            return None  # Another version wrote it.

    def update_context(self, percent: float | None) -> float:
        """Keep how full the context is, if the event said so, and give the latest figure."""
        stored = field(self._load("context"), "percent")
        if percent not in (None, stored):
            with open(self._open("context", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), "wb") as file:
                file.write(json.dumps({"percent": percent}).encode())
            stored = percent
        return stored if isinstance(stored, int | float) else 0

    def append(self, kind: str, text: str, exit_code: int | None = None, remark: str = "") -> None:
        """Add an event in one write, which the system keeps whole beside those of other hooks."""
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with open(self._open("events", flags), "ab", buffering=0) as file:
            file.write(json.dumps([time.time(), kind, text, exit_code, remark]).encode() + b"\n")


def cache_stamp(path: str) -> str:
    """Give a text that differs once a file has changed, or "" for no file."""
    try:
        facts = os.stat(path)
    except OSError:
        return ""
    stamp = f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
    # Where times are whole seconds, a second edit within them would leave the same stamp.
    is_settled = facts.st_mtime_ns % 10**9 or abs(time.time() - facts.st_mtime) > 2
    return stamp if is_settled else f"{stamp} {time.time_ns()}"


def folders_up_to_root(start: str) -> list[str]:
    """List a folder and those above it, as far as the first that has `.git`."""
    folders = [folder := os.path.realpath(start)]
    while not os.path.exists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folders.append(folder := os.path.dirname(folder))
    return folders


def file_in(root: str, folder: str, named: str) -> str:
    """Give the path from the root of a file that an agent in `folder` named, or "" if outside."""
    path = os.path.realpath(os.path.join(folder, named))
    inside = root.rstrip(os.sep) + os.sep
    parts = path[len(inside) :].split(os.sep)
    return "/".join(parts) if path.startswith(inside) and ".git" not in parts else ""


def edited_files(root: str, start: str, event: AgentEvent) -> list[str]:
    """List the files of an edit from the root, with "" for any that is outside."""
    return list(dict.fromkeys(file_in(root, event.folder or start, path) for path in event.paths))


def command_from_root(root: str, event: AgentEvent) -> str:
    """Put a `cd` before a command that ran in another folder, since there it is another command."""
    command = event.command[:LONGEST_COMMAND]
    folder = os.path.join(event.folder, event.command_folder)
    place = folder and file_in(root, folder, ".")
    if event.command_folder and not place and os.path.realpath(folder) != root:
        place = folder.rstrip("/")
    if not place or command.startswith("cd "):
        return command
    from shlex import quote

    return f"cd {quote(place)} && {command}"


def record_quickly(start: str, event: AgentEvent) -> bool:
    """Record a usual event. Give False, with nothing recorded, if it needs the whole journal."""
    if event.kind not in ("edit", "command", "prompt", "pause") or "/" in event.conversation:
        return False
    key = f"agent-{event.conversation}"
    try:
        nearby = (ConversationFiles(folder, key) for folder in folders_up_to_root(start))
        files = next((files for files in nearby if files.has("cache")), None)
        if not files or not (cache := files.read_cache()):
            return False
        is_full = files.update_context(event.context_percent) >= cache.warn_at
        if event.can_answer and (files.has("held") or (is_full and not files.has("reminded"))):
            return False  # There is something to tell the agent.
        if event.kind == "command":
            return _record_command(files, cache, event)
        if event.kind == "edit":
            return _record_edits(files, cache, edited_files(files.root, start, event))
        if event.kind == "prompt":
            files.append("activity", PROMPT)
    except OSError:
        return False
    return True


def _record_edits(files: ConversationFiles, cache: HookCache, paths: list[str]) -> bool:
    """Record edits, unless a new file could need a warning or belong to another worktree."""
    from journal.work.scope import in_scope

    for path in set(paths) - set(cache.remarks):
        *folders, name = path.split("/")
        if not path or name in cache.warned_names or not in_scope(path, cache.scope):
            return False
        above = (os.path.join(files.root, *folders[: n + 1]) for n in range(len(folders)))
        if any(os.path.exists(os.path.join(folder, ".git")) for folder in above):
            return False
    for path in paths:
        files.append("edit", path, None, cache.remarks.get(path, ""))
    return True


def _record_command(files: ConversationFiles, cache: HookCache, event: AgentEvent) -> bool:
    """Record a command that passed, unless it could be a check, hide a failure or resolve one."""
    from journal.machine.captured import cleaned_command
    from journal.text.shell_commands import hides_status, is_the_journals, only_looks

    if event.exit_code != 0 or not event.command.strip():
        return False
    command = command_from_root(files.root, event)
    may_count = cache.has_failures or hides_status(command) or _names_failures(event.output[-4000:])
    if (may_count and not only_looks(command)) or any(check in command for check in cache.checks):
        return False
    if not is_the_journals(command):
        files.append("command", cleaned_command(files.root, command), 0)
    return True


def _names_failures(output: str) -> bool:
    """Tell whether output may show failing tests. "0 failed" and "fail 0" do not."""
    if not any(word in output for word in ("FAIL", "not ok", "fail", "error")):
        return False  # This spares compiling the pattern.
    return bool(re.search(r"FAIL|not ok|\b[1-9]\d* (?:fail|error)|\bfail [1-9]", output))
