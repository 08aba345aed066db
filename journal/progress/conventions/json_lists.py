"""Steps that are kept in JSON: the rows of any such list, feature lists, and Ralph's stories."""

import json
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from journal.errors import FormatError
from journal.progress.conventions.checklists import Reader, progress_of
from journal.progress.model import Files, Item, Progress, Role
from journal.text.json_edit import objects_in, read_object, read_value, value_end
from journal.text.lines import Splice, split_keeping_ends
from journal.text.plain import clip, one_line
from journal.text.record import slug

_TITLES = ("title", "name", "description", "desc", "feature", "summary")
_LONGEST_DETAIL = 300
_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 3}
_FINISHED = {"failing": "passing", "fail": "pass", "not_started": "passing", "not-started": "done"}
_ROLES: dict[str, Role | None] = {
    **dict.fromkeys(("true", "passing", "pass", "passed", "done", "verified"), "done"),
    **dict.fromkeys(("complete", "completed", "implemented", "shipped"), "done"),
    **dict.fromkeys(("in_progress", "in-progress", "in progress", "active", "wip"), "doing"),
    **dict.fromkeys(("cancelled", "canceled", "deferred", "dropped", "skipped", "removed"), None),
    "blocked": "blockers",
}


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
    """Read a priority as a number. The lowest is the most pressing."""
    number = re.fullmatch(r"[pP]?(\d{1,9}(?:\.\d+)?)", word)
    return float(number[1]) if number else _PRIORITIES.get(word.lower(), 2)


@lru_cache(maxsize=1)
def _line_starts(text: str) -> list[int]:
    return list(accumulate(map(len, split_keeping_ends(text))))


def rows_of(text: str, listed: object, path: Sequence[str] = (), start: int = 0) -> list[JsonRow]:
    """Give the objects of `listed`, which is what the text holds at `path`, with their places."""
    if not isinstance(listed, list):
        return []
    rows = []
    for values, starts in zip(listed, objects_in(text, path, start), strict=True):
        if title := next((key for key in (*_TITLES, "id") if key in starts), None):
            rows.append(JsonRow(values, starts, bisect(_line_starts(text), starts[title]) + 1))
    return rows


def _set_value(
    text: str, rows: Iterable[JsonRow], item: Item, key: str, value: object
) -> list[Splice]:
    """Replace one value of the row that an item was read from."""
    alike = [row for row in rows if row.item(item.role).text == item.text and row.line == item.line]
    row = next((row for row in alike if row.values.get(key) != value), alike[0])
    if key not in row.starts:
        raise FormatError(f"has no `{key}` for this step", item.line, "Mark it in an editor.")
    return [Splice(row.starts[key], value_end(text, row.starts[key]), json.dumps(value))]


def _features(text: str) -> list[JsonRow]:
    value = read_value(text)
    if not isinstance(value, dict):
        return rows_of(text, value)
    lists = {key: rows_of(text, listed, [key]) for key, listed in value.items()}
    rows = lists.get("features") or max(lists.values(), key=len, default=[])
    # Some lists sort their features into groups.
    grouped = (
        rows_of(text, row.values["features"], (), row.starts["features"])
        if "features" in row.starts
        else [row]
        for row in rows
    )
    return [row for group in grouped for row in group]


def _mark(row: JsonRow) -> str:
    return next((key for key in ("passes", "status", "state") if key in row.values), "status")


def _role(row: JsonRow) -> Role | None:
    return _ROLES.get(row.text(_mark(row)).lower(), "next")


def _read_features(files: Files) -> Progress:
    """Read features that have `passes`, or a `status` and perhaps a `priority`."""
    rows = _features(files.text)
    unfinished = {row.text("id") for row in rows if _role(row) not in ("done", None)}

    def order(row: JsonRow) -> tuple[bool, float]:
        waits = not unfinished.isdisjoint(row.texts("dependencies", "depends_on"))
        return waits, priority_of(row.text("priority")) if _mark(row) != "passes" else 0

    items = (row.item(role) for row in sorted(rows, key=order) if (role := _role(row)))
    needs_evidence = any("evidence" in row.values and _mark(row) != "passes" for row in rows)
    refusal = "asks for evidence with each finished feature. Give {key} both in an editor."
    return progress_of(items, "feature list", refusal=refusal if needs_evidence else "")


def _tick_feature(text: str, item: Item, is_done: bool) -> list[Splice]:
    rows = _features(text)
    own = next(row for row in rows if row.line == item.line)
    if (mark := _mark(own)) == "passes":
        return _set_value(text, rows, item, "passes", is_done)
    used = Counter(r.text(mark) for r in rows if _role(r) == ("done" if is_done else "next"))
    usual = _FINISHED.get(own.text(mark), "done") if is_done else "pending"
    return _set_value(text, rows, item, mark, max(used, key=used.__getitem__, default=usual))


def _stories(text: str) -> list[JsonRow]:
    stories = read_object(text)
    key = next((key for key in ("userStories", "stories", "tasks") if key in stories), "")
    return [row for row in rows_of(text, stories.get(key), [key]) if "passes" in row.values]


def _read_stories(files: Files) -> Progress:
    """Read the user stories of Ralph's `prd.json`, the lowest `priority` first."""
    rows = _stories(files.text)
    waiting = {row.text("id") for row in rows if row.values["passes"] is not True}
    rows.sort(
        key=lambda row: (
            not waiting.isdisjoint(row.texts("dependsOn")),
            priority_of(row.text("priority")),
        )
    )
    items = (row.item("done" if row.values["passes"] is True else "next") for row in rows)
    return progress_of(items, "user stories")


def _tick_story(text: str, item: Item, is_done: bool) -> list[Splice]:
    return _set_value(text, _stories(text), item, "passes", is_done)


FEATURE_LIST = Reader(_read_features, _tick_feature)
RALPH = Reader(_read_stories, _tick_story)
