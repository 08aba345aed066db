"""Small JSON files under `.journal/local`, which belong to this working tree alone."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from journal.errors import JournalError
from journal.machine.disk import cause_of, remove_file, replace_file
from journal.repo.plan import LOCAL, Change
from journal.repo.workspace import Workspace
from journal.text.moments import now, short_id

T = TypeVar("T")

DISMISSED = "dismissed.json"
LAST_CLOCK_OUT = "last-clock-out.json"
LAST_WORDS = "last-words.json"
LAST_PROGRESS = "last-clock-out.progress"  # the progress file as that left it


def load(workspace: Workspace, name: str) -> dict[str, Any]:
    """Read a JSON object, which is empty if there is no such file. A damaged one is an error."""
    file = f"{LOCAL}/{name}"
    try:
        value = json.loads(workspace.read_bytes(file) or b"{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise _damaged(name)
    return value


def _damaged(name: str) -> JournalError:
    return JournalError(f"{LOCAL}/{name} is damaged. Delete it to go on without it.")


def load_record(workspace: Workspace, name: str, kind: type[T]) -> T | None:
    """Read a named tuple, each of whose values must have the type that it declares."""
    stored = load(workspace, name)
    try:
        return cast(T, typed(kind, stored)) if stored else None
    except (TypeError, ValueError):
        raise _damaged(name) from None


def load_record_or_none(workspace: Workspace, name: str, kind: type[T]) -> T | None:
    """Read a record that the next write replaces anyway, so that damage is no error."""
    try:
        return load_record(workspace, name, kind)
    except JournalError:
        return None


def typed(kind: Any, value: Any) -> Any:
    """Turn a value from JSON into the type `kind`. Raises TypeError or ValueError if it is none."""
    if hasattr(kind, "_fields"):
        given = value if isinstance(value, dict) else dict(zip(kind._fields, value, strict=True))
        types = kind.__annotations__
        return kind(**{key: typed(types[key], given[key]) for key in types if key in given})
    if get_origin(kind) is tuple and isinstance(value, list):
        parts = get_args(kind)
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(typed(part, item) for part, item in zip(parts, value, strict=True))
    if get_origin(kind) is Sequence and isinstance(value, list):
        return tuple(typed(get_args(kind)[0], item) for item in value)
    if get_origin(kind) is Mapping and isinstance(value, dict):
        return {key: typed(get_args(kind)[1], item) for key, item in value.items()}
    if get_origin(kind) is Literal:
        return get_args(kind)[get_args(kind).index(value)]
    if not isinstance(value, int | float if kind is float else kind):
        raise TypeError
    return value


def load_or_empty(workspace: Workspace, name: str) -> dict[str, Any]:
    """Read an object that the next write replaces anyway, so that damage is no error."""
    try:
        return load(workspace, name)
    except JournalError:
        return {}


def _encoded(value: dict[str, Any]) -> bytes:
    return json.dumps(value, indent=1).encode() + b"\n"


def save(workspace: Workspace, name: str, value: dict[str, Any] | bytes | None) -> None:
    """Write at once, outside any plan. None removes the file."""
    file = f"{LOCAL}/{name}"
    try:
        if value is None:
            remove_file(workspace.path(file))
        else:
            workspace.make_local()
            replace_file(
                workspace.path(file), _encoded(value) if isinstance(value, dict) else value
            )
    except OSError as error:
        raise JournalError(f"{file} cannot be written: {cause_of(error)}.") from None


def change(workspace: Workspace, name: str, value: dict[str, Any] | bytes | None) -> Change:
    """Plan what `save` does, so that it happens, and is undone, with the rest of a plan."""
    file = f"{LOCAL}/{name}"
    new = _encoded(value) if isinstance(value, dict) else value
    return Change(file, workspace.read_bytes(file), new, lambda _: new)


def keep_text(workspace: Workspace, text: str) -> str:
    """Put text that has no other place into a new file, and return the file's name."""
    name = f"unsaved-{short_id(now())}.md"
    save(workspace, name, text.encode(errors="replace") + b"\n")
    return f"{LOCAL}/{name}"
