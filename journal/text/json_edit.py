"""Adds to and removes from a JSON file, and leaves every other byte of it as it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from journal.errors import FormatError

Path = Sequence[str | int]

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")


class _Part(NamedTuple):
    """A member of an object or an element of an array."""

    key: str | int
    start: int
    value: int
    end: int


def read_value(text: str) -> Any:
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
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _parts(text: str, opening: int) -> tuple[list[_Part], int]:
    """The parts of the container that opens here, and where it closes."""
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


def _place(parts: list[_Part], key: str | int) -> int:
    """Of two members with one name, readers take the last."""
    return max(number for number, part in enumerate(parts) if part.key == key)


def _opening(text: str, path: Path, start: int = 0) -> int:
    at = _past_space(text, start)
    for key in path:
        parts = _parts(text, at)[0]
        at = parts[_place(parts, key)].value
    return at


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def add(text: str, path: Path, key: str | None, value: object) -> str:
    """Append to the object at `path`, or with no key to the array, in the file's own layout."""
    text = text if text.strip() else "{}\n"
    opening = _opening(text, path)
    parts, closing = _parts(text, opening)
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
    """The reverse of `add`."""
    opening = _opening(text, path[:-1])
    parts, closing = _parts(text, opening)
    number = _place(parts, path[-1])
    if number:
        return text[: parts[number - 1].end] + text[parts[number].end :]
    if len(parts) > 1:
        return text[: parts[0].start] + text[parts[1].start :]
    return text[: opening + 1] + text[closing:]


def objects_in(text: str, path: Path, start: int = 0) -> list[dict[str, int]]:
    """For each element of the array at `path`: where the value of each of its members starts."""
    elements = _parts(text, _opening(text, path, start))[0]
    return [
        {str(part.key): part.value for part in _parts(text, each.value)[0]}
        if text[each.value] == "{"
        else {}
        for each in elements
    ]


def value_end(text: str, start: int) -> int:
    return _DECODER.raw_decode(text, start)[1]
