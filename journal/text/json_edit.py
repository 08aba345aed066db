"""Adds to and removes from a JSON file, and leaves every other byte of it as it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from journal.errors import FormatError

Path = Sequence[str | int]

_DECODER = json.JSONDecoder()


class _Part(NamedTuple):
    """A member of an object or an element of an array."""

    key: str | int
    start: int
    value: int
    end: int


def read_value(text: str) -> Any:
    """Parse a JSON file. An empty one is an empty object."""
    try:
        return json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        advice = "Mend it, then run the command again. JSON has no comments or trailing commas."
        raise FormatError(f"is not valid JSON ({error.msg})", error.lineno, advice) from None
    except (RecursionError, ValueError):
        raise FormatError("is nested too deeply, or holds too long a number") from None


def read_object(text: str) -> dict[str, Any]:
    value = read_value(text)
    if not isinstance(value, dict):
        raise FormatError("is not a JSON object")
    return value


def _past_space(text: str, at: int) -> int:
    while text[at : at + 1].isspace():
        at += 1
    return at


def _read_parts(text: str, opening: int) -> tuple[list[_Part], int]:
    """List the parts of the object or array that opens here, and find where it closes."""
    parts: list[_Part] = []
    at = _past_space(text, opening + 1)
    while text[at] not in "}]":
        start = at
        key: str | int = len(parts)
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _past_space(text, _past_space(text, at) + 1)
        parts.append(_Part(key, start, at, _DECODER.raw_decode(text, at)[1]))
        at = _past_space(text, parts[-1].end)
        at = _past_space(text, at + 1) if text[at] == "," else at
    return parts, at


def _index_of(parts: list[_Part], key: str | int) -> int:
    """Find the part with this key. Of two members with one name, readers take the last."""
    return max(number for number, part in enumerate(parts) if part.key == key)


def _find_value(text: str, path: Path, start: int = 0) -> int:
    at = _past_space(text, start)
    for key in path:
        parts = _read_parts(text, at)[0]
        at = parts[_index_of(parts, key)].value
    return at


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def add(text: str, path: Path, key: str | None, value: object) -> str:
    """Append to the object at `path`, or with no key to the array, in the file's own layout."""
    text = text if text.strip() else "{}\n"
    opening = _find_value(text, path)
    parts, closing = _read_parts(text, opening)
    line_end = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r"\n([ \t]+)\S", text)
    step = indented[1] if indented else "  "
    outer = line_end + _margin(text, opening)
    gap = outer + step
    if parts:
        before = text[: parts[-1].start]
        gap = before[len(before.rstrip()) :]
    elif path and "\n" not in text.strip():
        gap = outer = ""
    written = json.dumps(value, indent=step if "\n" in gap else None).replace("\n", gap)
    entry = written if key is None else f"{json.dumps(key)}: {written}"
    if parts:
        return f"{text[: parts[-1].end]},{gap or ' '}{entry}{text[parts[-1].end :]}"
    return text[: opening + 1] + gap + entry + outer + text[closing:]


def remove(text: str, path: Path) -> str:
    """Remove the member or element at `path`, which undoes `add` to the byte."""
    opening = _find_value(text, path[:-1])
    parts, closing = _read_parts(text, opening)
    number = _index_of(parts, path[-1])
    if number:
        return text[: parts[number - 1].end] + text[parts[number].end :]
    if len(parts) > 1:
        return text[: parts[0].start] + text[parts[1].start :]
    return text[: opening + 1] + text[closing:]


def objects_in(text: str, path: Path, start: int = 0) -> list[dict[str, int]]:
    """Find where each member's value starts, for each element of the array at `path`."""
    elements = _read_parts(text, _find_value(text, path, start))[0]
    return [
        {str(part.key): part.value for part in _read_parts(text, element.value)[0]}
        if text[element.value] == "{"
        else {}
        for element in elements
    ]


def value_end(text: str, start: int) -> int:
    return _DECODER.raw_decode(text, start)[1]
