"""The text of `config.toml`."""

import posixpath
import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar

from journal.errors import FormatError
from journal.repo.model import LISTS_OF_SOURCES, Check, Config
from journal.text.limits import FORMAT_VERSION

T = TypeVar("T")

_KEYS = {
    "": (
        "format",
        "private",
        "checks",
        "files",
        "headings",
        "brief",
        "context",
        "commit",
        "sources",
        "agents",
    ),
    "files": ("progress", "decisions", "encoding"),
    "headings": ("state", "done", "doing", "blockers", "next", "why", "rejected", "constraints"),
    "agents": ("keep_last_message", "read_stores"),
    "brief": ("budget",),
    "commit": ("subject",),
    "sources": ("use", "next_list", "next_file", *LISTS_OF_SOURCES),
    "context": ("mark", "warn"),
}
_CHECK_KEYS = ("command", "timeout", "junit", "on_save")
_TYPE_WORDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise FormatError(f"is not valid TOML: {error}") from None
    except RecursionError:
        raise FormatError("nests its values too deeply") from None


def typed_value(table: Mapping[str, Any], key: str, default: T) -> T:
    value = table.get(key, default)
    if type(value) is not type(default):
        raise FormatError(f"has `{key} = {value!r}`, which must be {_TYPE_WORDS[type(default)]}")
    if type(value) is int and table.get(key, 1) <= 0:
        raise FormatError(f"has `{key} = {value}`, which must be above 0")
    return value


def _check(name: str, value: object) -> Check:
    table: dict[str, Any] = value if isinstance(value, dict) else {"command": value}
    command = typed_value(table, "command", "")
    if not command.strip():
        raise FormatError(f"gives the check `{name}` no command")
    timeout = table.get("timeout", Check(name, command).timeout)
    if type(timeout) not in (int, float) or not 0 < timeout < 1e9:
        raise FormatError(f"gives the check `{name}` a timeout that is not a number of seconds")
    report = typed_value(table, "junit", "")
    # A report does not count as code, so this must not be able to name a source file.
    if report and not report.endswith(".xml"):
        raise FormatError(f"gives the check `{name}` a `junit` report that does not end in .xml")
    on_save = typed_value(table, "on_save", False)
    return Check(name, command, float(timeout), report and posixpath.normpath(report), on_save)


def _path(table: Mapping[str, Any], key: str) -> str:
    file = typed_value(table, key, "")
    return file and posixpath.normpath(file.replace("\\", "/"))


def _texts(table: str, role: str, value: object) -> tuple[str, ...]:
    wordings: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(wording, str) for wording in wordings):
        raise FormatError(f"has `{role}` under [{table}], which must be a list of texts")
    return tuple(wordings)


def read_config(text: str) -> Config:
    top = parse_toml(text)
    tables: dict[str, dict[str, Any]] = {name: typed_value(top, name, {}) for name in _KEYS if name}
    tables[""] = top
    warnings = [
        f"has an unknown key, `{f'{name}.{key}'.lstrip('.')}`"
        for name, table in tables.items()
        for key in table
        if key not in _KEYS[name]
    ]
    if typed_value(top, "format", FORMAT_VERSION) > FORMAT_VERSION:
        warnings.append("is in a newer format, and is read as far as this version can")
    checks: dict[str, Any] = typed_value(top, "checks", {})
    warnings += [
        f"has an unknown key, `checks.{name}.{key}`"
        for name, table in checks.items()
        for key in (table if isinstance(table, dict) else ())
        if key not in _CHECK_KEYS
    ]
    default = Config()
    lists: dict[str, Any] = {
        name: _texts("sources", key, tables["sources"].get(key, []))
        for key, name in LISTS_OF_SOURCES.items()
    }
    return Config(
        checks=tuple(_check(name, value) for name, value in checks.items()),
        progress_file=_path(tables["files"], "progress"),
        decisions_file=_path(tables["files"], "decisions"),
        encoding=typed_value(tables["files"], "encoding", ""),
        headings={
            role: _texts("headings", role, value)
            for role, value in tables["headings"].items()
            if role in _KEYS["headings"]
        },
        brief_budget=typed_value(tables["brief"], "budget", default.brief_budget),
        context_mark=typed_value(tables["context"], "mark", default.context_mark),
        context_warn=typed_value(tables["context"], "warn", default.context_warn),
        commit_subject=typed_value(tables["commit"], "subject", "").strip()
        or default.commit_subject,
        keep_last_message=typed_value(tables["agents"], "keep_last_message", True),
        read_stores=typed_value(tables["agents"], "read_stores", True),
        private=typed_value(top, "private", False),
        leading_source=_path(tables["sources"], "use"),
        next_list=typed_value(tables["sources"], "next_list", ""),
        next_file=_path(tables["sources"], "next_file"),
        warnings=tuple(warnings),
        **lists,
    )
