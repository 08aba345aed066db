"""The journal's entries in an agent's settings. Everybody else's stay as they are."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from journal.agents.hooks.user_level import FOR_PROJECT, USER_FLAG
from journal.agents.setup.own_text import with_own_block, without_own_block
from journal.agents.setup.texts import OWN_FILE
from journal.errors import FormatError
from journal.repo.config import parse_toml
from journal.text import json_edit
from journal.text.json_edit import Path, read_object
from journal.text.marked_block import TOML
from journal.vendors.vendor import Hook, Vendor, field

_SERVER = ("mcpServers", "journal")


def guarded(words: str) -> str:
    """A command that does nothing, silently, for a teammate who has no `journal`."""
    return f"command -v journal >/dev/null 2>&1 && journal {words} || true"


_STATUS_LINE = {"type": "command", "command": guarded("statusline")}


def _at(text: str, path: Path) -> Any:
    value: Any = read_object(text)
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _with_container(text: str, path: tuple[str, ...], empty: object) -> str:
    if len(path) > 1:
        text = _with_container(text, path[:-1], {})
    parent = _at(text, path[:-1])
    if path[-1] not in parent:
        return json_edit.add(text, path[:-1], path[-1], empty)
    if type(parent[path[-1]]) is not type(empty):
        kind = "an object" if empty == {} else "a list"
        raise FormatError(f'has a "{".".join(path)}" that is not {kind}')
    return text


def _removed(text: str, path: Path) -> str:
    """A container that this leaves empty goes too."""
    text = json_edit.remove(text, path)
    parent: Any = read_object(text)
    for key in path[:-1]:
        parent = parent[key]
    return _removed(text, path[:-1]) if len(path) > 1 and not parent else text


def _entry(vendor: Vendor, hook: Hook, command: str) -> dict[str, object]:
    handler = {"command": command, "timeout": hook.timeout}
    if vendor.flat_hooks:
        return handler
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [{"type": "command", **handler}]}


def has_hook(settings: object, agent: str) -> bool:
    """Also true for a hook that the user wrapped, as in `uv run journal hook claude`."""
    return f"journal hook {agent}" in json.dumps(settings)


def with_hooks(text: str, vendor: Vendor, *, posix: bool = True, for_user: bool = False) -> str:
    words = f"hook {vendor.name} {USER_FLAG}" if for_user else f"hook {vendor.name}"
    command = guarded(words) if posix else f"journal {words}"
    if vendor.flat_hooks and "version" not in read_object(text):
        text = json_edit.add(text, (), "version", 1)
    for hook in vendor.hooks:
        path = ("hooks", hook.event)
        text = _with_container(text, path, [])
        if not has_hook(_at(text, path), vendor.name):
            text = json_edit.add(text, path, None, _entry(vendor, hook, command))
    return text


def _own_handlers(text: str, agent: str) -> list[Path]:
    calls = (f"hook {agent}", f"hook {agent} {USER_FLAG}")
    commands = [command for words in calls for command in (guarded(words), f"journal {words}")]
    events = _at(text, ("hooks",))
    found: list[Path] = []
    for event, entries in events.items() if isinstance(events, dict) else ():
        for number, entry in enumerate(entries if isinstance(entries, list) else ()):
            group = entry.get("hooks") if isinstance(entry, dict) else None
            handlers = group if isinstance(group, list) else [entry]
            own = [
                at
                for at, handler in enumerate(handlers)
                if isinstance(handler, dict) and handler.get("command") in commands
            ]
            if own and len(own) == len(handlers):
                found.append(("hooks", event, number))
            else:
                found += [("hooks", event, number, "hooks", at) for at in own]
    return found


def without_hooks(text: str, vendor: Vendor) -> str:
    handlers = _own_handlers(text, vendor.name)
    for path in reversed(handlers):
        text = _removed(text, path)
    if handlers and vendor.flat_hooks and read_object(text) == {"version": 1}:
        return _removed(text, ("version",))
    return text


def has_other_status_line(text: str) -> bool:
    line = _at(text, ("statusLine",))
    return line is not None and "journal statusline" not in json.dumps(line)


def with_status_line(text: str) -> str:
    is_set = "statusLine" in read_object(text)
    return text if is_set else json_edit.add(text, (), "statusLine", _STATUS_LINE)


def without_status_line(text: str) -> str:
    return _removed(text, ("statusLine",)) if _at(text, ("statusLine",)) == _STATUS_LINE else text


def with_server(text: str, entry: Mapping[str, object]) -> str:
    """A server that is already called `journal` is the user's, and stays."""
    text = _with_container(text, _SERVER[:1], {})
    is_set = _SERVER[1] in _at(text, _SERVER[:1])
    return text if is_set else json_edit.add(text, _SERVER[:1], _SERVER[1], entry)


def without_server(text: str, entry: Mapping[str, object]) -> str:
    return _removed(text, _SERVER) if _at(text, _SERVER) == entry else text


def has_other_server(text: str, entry: Mapping[str, object]) -> bool:
    return _at(text, _SERVER) not in (None, entry)


def _toml_server(text: str) -> object:
    return field(parse_toml(text), "mcp_servers", "journal")


def _toml_table(entry: Mapping[str, object]) -> str:
    rows = (f"{key} = {json.dumps(value)}" for key, value in entry.items())
    return "\n".join(["[mcp_servers.journal]", *rows])


def with_toml_server(text: str, entry: Mapping[str, object]) -> str:
    """Settings for the server's tools may be there already, without the server."""
    server = _toml_server(text)
    if field(server, "command") or field(server, "url"):
        return text
    edited = with_own_block(text, TOML, _toml_table(entry))
    try:
        parse_toml(edited)
    except FormatError:
        advice = "Write each server as a table of its own, [mcp_servers.NAME], with its command."
        raise FormatError("has an mcp_servers that cannot be added to", advice=advice) from None
    return edited


def without_toml_server(text: str, entry: Mapping[str, object]) -> str:
    """Remove the server, unless the user has given it settings: a part would break the file.

    A key below the marked block belongs to the server too, as does a table for one of its tools.
    """
    if _toml_server(text) != entry:
        return text
    edited, expected = without_own_block(text, TOML, _toml_table(entry)), parse_toml(text)
    del expected["mcp_servers"]["journal"]
    with suppress(FormatError):
        if _without_empties(parse_toml(edited)) == _without_empties(expected):
            return edited
    return text


def has_other_toml_server(text: str, entry: Mapping[str, object]) -> bool:
    return _toml_server(without_toml_server(text, entry)) is not None


def plugin_text(vendor: Vendor, *, for_user: bool) -> str:
    with open(vendor.plugin_source, encoding="utf-8") as file:
        text = f"// {OWN_FILE}\n{file.read()}"
    return text.replace(FOR_PROJECT, FOR_PROJECT.replace("false", "true")) if for_user else text


def _without_empties(value: object) -> object:
    if not isinstance(value, dict):
        return value
    members = ((key, _without_empties(member)) for key, member in value.items())
    return {key: member for key, member in members if member not in ({}, [])}


def substance(text: str) -> object:
    """What a settings file says, whatever its layout, its empty parts and its format's version."""
    return _without_empties({**read_object(text), "version": {}})
