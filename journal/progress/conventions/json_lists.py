"""What the conventions that keep their steps in JSON share."""

import json
import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from journal.errors import FormatError
from journal.progress.model import Item, Role
from journal.text.json_edit import objects_in, value_end
from journal.text.lines import split_keeping_ends
from journal.text.plain import clip, one_line
from journal.text.record import slug
from journal.text.splices import Splice

_TITLES = ("title", "name", "description", "desc", "feature", "summary")
_LONGEST_DETAIL = 300
_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 3}


class JsonRow(NamedTuple):
    """An object of a list, and where each of its values starts in the text."""

    values: dict[str, Any]
    starts: dict[str, int]
    line: int

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return one_line(str(value)) if isinstance(value, str | int | float) else ""

    def texts(self, *keys: str) -> list[str]:
        lists = (self.values.get(key) for key in keys)
        return [str(each) for value in lists if isinstance(value, list) for each in value]

    def item(self, role: Role, key: str = "") -> Item:
        key = key or self.text("id")
        title = next((each for each in map(self.text, _TITLES) if each not in ("", key)), "")
        description = self.text("description")
        detail = clip(description, _LONGEST_DETAIL) if description != title else ""
        has_key = re.match(rf"{re.escape(key)}(?!\w)", title)
        # An id such as `user-login` is often its title over again.
        text = (
            title
            if has_key or (key and slug(title, len(key)) == key and "-" in key)
            else f"{key} {title}".strip()
        )
        return Item(text, self.line, self.line, role, detail=detail, key=key)


def priority_of(word: str) -> float:
    """The lowest is the most pressing."""
    number = re.fullmatch(r"[pP]?(\d{1,9}(?:\.\d+)?)", word)
    return float(number[1]) if number else _PRIORITIES.get(word.lower(), 2)


@lru_cache(maxsize=1)
def _line_starts(text: str) -> list[int]:
    return list(accumulate(map(len, split_keeping_ends(text))))


def rows_of(text: str, listed: object, path: Sequence[str] = (), start: int = 0) -> list[JsonRow]:
    """`listed` is what the text holds at `path`. What is no list of objects has no rows."""
    if not isinstance(listed, list):
        return []
    rows = []
    for values, starts in zip(listed, objects_in(text, path, start), strict=True):
        if title := next((key for key in (*_TITLES, "id") if key in starts), None):
            rows.append(JsonRow(values, starts, bisect(_line_starts(text), starts[title]) + 1))
    return rows


def set_value(
    text: str, rows: Iterable[JsonRow], item: Item, key: str, value: object
) -> list[Splice]:
    """Replace one value of the row that an item was read from."""
    alike = [row for row in rows if row.item(item.role).text == item.text and row.line == item.line]
    row = next((row for row in alike if row.values.get(key) != value), alike[0])
    if key not in row.starts:
        raise FormatError(f"has no `{key}` for this step", item.line, "Mark it in an editor.")
    return [Splice(row.starts[key], value_end(text, row.starts[key]), json.dumps(value))]
