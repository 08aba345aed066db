"""The things that set-up puts into an agent's files. Once someone edits one, it is theirs.

Each can be added to a file's text and taken out again, and leaves everything else as it is.
"""

import json
import os
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal
from zlib import crc32

from journal.agents.hooks.entry import USER_FLAG
from journal.agents.setup.texts import CHECKSUMS, INSTRUCTIONS, WRITTEN_BY_SETUP
from journal.errors import FormatError
from journal.repo.config import parse_toml
from journal.text import json_edit
from journal.text.json_edit import Path, read_object
from journal.text.lines import split_keeping_ends, split_lines
from journal.text.marked_block import MARKDOWN, TOML, Marks, with_block, without_block
from journal.vendors import Hook, Vendor
from journal.vendors.payloads import field


@dataclass
class Entry:
    file: str
    _: KW_ONLY
    name: str = ""  # for the user. One without a name serves a single agent, and is never kept.
    on_setup: Literal["add", "leave", "remove"] = "add"

    def add(self, text: str) -> str:
        raise NotImplementedError

    def remove(self, text: str) -> str:
        raise NotImplementedError

    def is_edited(self, text: str) -> bool:
        return False


def checksum(text: str) -> str:
    """Hash a text, whichever line ends a checkout has given it."""
    joined = "\n".join(split_lines(text.strip()))
    return f"{crc32(joined.encode(errors='replace')):08x}"


def _is_unedited(text: str, current: str) -> bool:
    """Tell whether a text is empty, or is as this or an earlier version wrote it."""
    return not text.strip() or checksum(text) in (checksum(current), *CHECKSUMS)


@dataclass
class WholeFile(Entry):
    """A skill or a plugin."""

    content: str

    def add(self, text: str) -> str:
        if not _is_unedited(text, self.content):
            return text
        return self.content.replace("\n", "\r\n") if "\r\n" in text else self.content

    def remove(self, text: str) -> str:
        return "" if text.strip() and _is_unedited(text, self.content) else text

    def is_edited(self, text: str) -> bool:
        return WRITTEN_BY_SETUP in text and not _is_unedited(text, self.content)


@dataclass
class Block(Entry):
    """A few lines between two marks."""

    body: str
    marks: Marks = MARKDOWN

    def add(self, text: str) -> str:
        return text if self.is_edited(text) else with_block(text, self.marks, self.body)

    def remove(self, text: str) -> str:
        """Take the block out. Lines that someone added to it, or changed, stay where they are."""
        if not self.is_edited(text):
            return without_block(text, self.marks)
        lines = split_keeping_ends(text)
        first_rows = {lines[row].rstrip(): row for row in reversed(self._rows(lines))}
        ours = {first_rows.get(line) for line in (*self.marks, *split_lines(self.body))}
        return "".join(line for row, line in enumerate(lines) if row not in ours)

    def is_edited(self, text: str) -> bool:
        lines = split_keeping_ends(text)
        return not _is_unedited("".join(lines[row] for row in self._rows(lines)[1:-1]), self.body)

    def _rows(self, lines: list[str]) -> range:
        """Find the rows of the block, its marks included."""
        start, end = (
            next((row for row, line in enumerate(lines) if line.startswith(mark)), -1)
            for mark in self.marks
        )
        return range(start, end + 1) if 0 <= start < end else range(0)


class Import(Block):
    """The line that makes an agent read AGENTS.md too, unless the user has written one."""

    def add(self, text: str) -> str:
        has_one = {f"@{INSTRUCTIONS}", f"@./{INSTRUCTIONS}"}.intersection(text.split())
        return text if has_one else super().add(text)


@dataclass
class JsonSetting(Entry):
    """The server or the status line. One that is there already is the user's, and stays."""

    keys: tuple[str, ...]
    value: dict[str, object]

    def add(self, text: str) -> str:
        *parent, key = self.keys
        text = _with_container(text, tuple(parent), {}) if parent else text
        is_set = key in _value_at(text, tuple(parent))
        return text if is_set else json_edit.add(text, tuple(parent), key, self.value)

    def remove(self, text: str) -> str:
        return _without(text, self.keys) if _value_at(text, self.keys) == self.value else text

    def is_edited(self, text: str) -> bool:
        return _value_at(text, self.keys) not in (None, self.value)


@dataclass
class TomlServer(Entry):
    """The server, as a table in a marked block."""

    value: dict[str, object]

    def add(self, text: str) -> str:
        """Add the server. Settings for its tools may be there already, without it."""
        server = self._read(text)
        if field(server, "command") or field(server, "url"):
            return text
        edited = self._block().add(text)
        try:
            parse_toml(edited)
        except FormatError:
            advice = (
                "Write each server as a table of its own, [mcp_servers.NAME], with its command."
            )
            raise FormatError("has an mcp_servers that cannot be added to", advice=advice) from None
        return edited

    def remove(self, text: str) -> str:
        """Remove the server, unless the user has given it settings: a part would break the file.

        A key below the marked block belongs to the server too, as does a table for a tool of it.
        """
        if self._read(text) != self.value:
            return text
        edited, expected = self._block().remove(text), parse_toml(text)
        del expected["mcp_servers"]["journal"]
        with suppress(FormatError):
            if without_empties(parse_toml(edited)) == without_empties(expected):
                return edited
        return text

    def is_edited(self, text: str) -> bool:
        return self._read(self.remove(text)) is not None

    def _read(self, text: str) -> object:
        return field(parse_toml(text), "mcp_servers", "journal")

    def _block(self) -> Block:
        rows = (f"{key} = {json.dumps(value)}" for key, value in self.value.items())
        return Block(self.file, "\n".join(["[mcp_servers.journal]", *rows]), TOML)


@dataclass
class Hooks(Entry):
    """A handler for each event that the journal listens to."""

    vendor: Vendor
    for_user: bool = False

    def add(self, text: str) -> str:
        if self.vendor.flat_hooks and "version" not in read_object(text):
            text = json_edit.add(text, (), "version", 1)
        for hook in self.vendor.hooks:
            path = ("hooks", hook.event)
            text = _with_container(text, path, [])
            if not has_hook(_value_at(text, path), self.vendor):
                text = json_edit.add(text, path, None, self._registration(hook))
        return text

    def remove(self, text: str) -> str:
        handlers = self._find_handlers(text)
        for path in reversed(handlers):
            text = _without(text, path)
        if handlers and self.vendor.flat_hooks and read_object(text) == {"version": 1}:
            return _without(text, ("version",))
        return text

    def _registration(self, hook: Hook) -> dict[str, object]:
        vendor = self.vendor
        words = f"hook {vendor.name} {USER_FLAG}" if self.for_user else f"hook {vendor.name}"
        has_posix_shell = os.name != "nt" or vendor.has_posix_shell_on_windows
        command = if_installed(words) if has_posix_shell else f"journal {words}"
        handler = {"command": command, "timeout": hook.timeout or vendor.hook_timeout}
        if vendor.flat_hooks:
            return handler
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [{"type": "command", **handler}]}

    def _find_handlers(self, text: str) -> list[Path]:
        """Find the handlers that set-up wrote, or their group if it holds no others."""
        calls = (f"hook {self.vendor.name}", f"hook {self.vendor.name} {USER_FLAG}")
        commands = [*map(if_installed, calls), *(f"journal {words}" for words in calls)]
        events = _value_at(text, ("hooks",))
        paths: list[Path] = []
        for event, entries in events.items() if isinstance(events, dict) else ():
            for number, entry in enumerate(entries if isinstance(entries, list) else ()):
                group = field(entry, "hooks")
                handlers = group if isinstance(group, list) else [entry]
                own = [at for at, one in enumerate(handlers) if field(one, "command") in commands]
                if own and len(own) == len(handlers):
                    paths.append(("hooks", event, number))
                else:
                    paths += [("hooks", event, number, "hooks", at) for at in own]
        return paths


def if_installed(words: str) -> str:
    """Make a command of the journal's do nothing, silently, for a teammate who lacks it."""
    return f"command -v journal >/dev/null 2>&1 && journal {words} || true"


def has_hook(settings: object, vendor: Vendor) -> bool:
    """Tell whether settings call our hook, also wrapped, as in `uv run journal hook claude`."""
    return f"journal hook {vendor.name}" in json.dumps(settings)


def _value_at(text: str, keys: tuple[str, ...]) -> Any:
    return field(read_object(text), *keys)


def _with_container(text: str, keys: tuple[str, ...], empty: object) -> str:
    """Add an empty object or list under these keys, unless one of its type is there."""
    if len(keys) > 1:
        text = _with_container(text, keys[:-1], {})
    parent = _value_at(text, keys[:-1])
    if keys[-1] not in parent:
        return json_edit.add(text, keys[:-1], keys[-1], empty)
    if type(parent[keys[-1]]) is not type(empty):
        kind = "an object" if empty == {} else "a list"
        raise FormatError(f'has a "{".".join(keys)}" that is not {kind}')
    return text


def _without(text: str, path: Path) -> str:
    """Remove a value, and each container that this leaves empty."""
    text = json_edit.remove(text, path)
    parent: Any = read_object(text)
    for key in path[:-1]:
        parent = parent[key]
    return _without(text, path[:-1]) if len(path) > 1 and not parent else text


def without_empties(settings: object) -> object:
    """Drop every empty object and list from parsed settings, so that two can be compared."""
    if not isinstance(settings, dict):
        return settings
    members = ((key, without_empties(member)) for key, member in settings.items())
    return {key: member for key, member in members if member not in ({}, [])}
