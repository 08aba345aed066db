"""Merging two versions of a task, a note or a handoff, field by field and section by section."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from journal.errors import FormatError
from journal.merge.model import Merged, Unmergeable
from journal.text.front_matter import key_of, split
from journal.text.lines import newline_of, split_keeping_ends
from journal.text.moments import epoch
from journal.text.outline.syntax import marked_headings
from journal.text.plain import clip, one_line
from journal.text.record import Fields, Record, set_fields, set_items
from journal.text.yaml_header import read_front_matter
from journal.work.model import SECTIONS, WORK_TEXTS

T = TypeVar("T")
Parts = Mapping[str, str]

_TIMES = ("updated", "confirmed", "modified")
# What a version saw of the repository. The later one's holds, also where it saw no change.
_SNAPSHOT = ("branch", "commit", "head", "contents")
_BOOKKEEPING = (*_TIMES, *_SNAPSHOT, "status", "retracted")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_FINAL_STATUSES = ("done", "resolved", "retracted")
_ONE_VALUE_SECTIONS = {title.lower() for key, title in SECTIONS.items() if key in WORK_TEXTS}
_LIST_SECTIONS = {title.lower() for title in SECTIONS.values()} - _ONE_VALUE_SECTIONS


class _Version:
    """A record's text, cut into the lines of each key and of each section."""

    def __init__(self, text: str) -> None:
        self.parts = split(text)
        self.fields = Fields(read_front_matter(text))
        keys = map(key_of, split_keeping_ends(self.parts.header))
        self.keys = _cut(self.parts.header, dict(enumerate(keys)))
        headings = marked_headings(self.parts.body)
        titles = {row: one_line(title) for row, level, title in headings if level == 2}
        self.sections = _cut(self.parts.body, titles)

    @property
    def changed(self) -> float:
        """Give the latest time that the record states."""
        times = [self.fields.text(key) for key in _TIMES]
        return max(map(epoch, times + [row.text("at") for row in self.fields.rows("revisions")]))

    def items(self, heading: str) -> tuple[str, ...]:
        return Record("", self.fields, self.parts.body).items(heading)


def _cut(text: str, names: Mapping[int, str | None]) -> dict[str, str]:
    """Cut a text before each row that has a name."""
    parts = {"": ""}
    name = ""
    for row, line in enumerate(split_keeping_ends(text)):
        if title := names.get(row):
            name = title.lower()
            if name in parts:
                raise Unmergeable
        parts[name] = parts.get(name, "") + line
    return parts


def _united(base: Sequence[T], older: Sequence[T], newer: Sequence[T]) -> list[T]:
    """List what either side holds, less what either side removed."""
    both = [*older, *(item for item in newer if item not in older)]
    return [item for item in both if item not in base or (item in older and item in newer)]


def _three_way(
    base: Parts, older: Parts, newer: Parts, settle: Callable[[str], str], newline: str
) -> str:
    """Take each part from the side that changed it, and `settle` one that both changed."""
    text = ""
    for name in dict.fromkeys((*newer, *older)):
        was, old, new = (side.get(name, "") for side in (base, older, newer))
        if old.strip() in (was.strip(), new.strip()):
            chosen = new
        else:
            chosen = old if new.strip() == was.strip() else settle(name)
        text += (newline if chosen and text and text[-1] not in "\r\n" else "") + chosen
    return text


class _RecordMerge:
    def __init__(self, base: _Version, older: _Version, newer: _Version, *, is_task: bool) -> None:
        self.sides = base, older, newer
        self.is_task = is_task
        self.notes: list[str] = []

    def text(self) -> str:
        base, older, newer = self.sides
        parts = newer.parts
        newline = newline_of(parts.opening or parts.body)
        known = {key: lines for key, lines in base.keys.items() if key not in _SNAPSHOT}
        header = _three_way(known, older.keys, newer.keys, self._field, newline)
        body = _three_way(base.sections, older.sections, newer.sections, self._section, newline)
        return parts.opening + header + parts.closing + body

    def _replaced(self, name: str, text: str) -> None:
        if text:
            self.notes.append(f'Kept the later {name}, in place of "{clip(text, 200)}".')

    def _field(self, key: str) -> str:
        """Settle a key that both sides changed, and return its lines."""
        _, older, newer = self.sides
        values = [side.fields.values.get(key) or [] for side in self.sides]
        if key and key not in _BOOKKEEPING and all(isinstance(value, list) for value in values):
            return self._list_field(key, _united(*values))
        if key == "status" and older.fields.text(key).lower() in _FINAL_STATUSES:
            return older.keys[key]
        if self.is_task and key in WORK_TEXTS:
            self._replaced(key.replace("_", " "), older.fields.text(key))
        elif key not in _BOOKKEEPING:
            raise Unmergeable
        return newer.keys.get(key, "")

    def _list_field(self, key: str, items: list[Any]) -> str:
        if all(isinstance(item, dict) for item in items):
            items.sort(key=lambda row: epoch(Fields(row).text("at")))
        _, older, newer = self.sides
        if "#" in re.sub(_QUOTED, "", older.keys.get(key, "")):
            raise Unmergeable  # Writing the list anew would drop somebody's comment.
        rule = "---" + newline_of(newer.parts.opening)
        lines = newer.keys.get(key) or older.keys[key]
        return split(set_fields(rule + lines + rule, {key: items or None})).header

    def _section(self, heading: str) -> str:
        """Settle a section that both sides changed. Only a task's can be."""
        _, older, newer = self.sides
        if self.is_task and heading in _ONE_VALUE_SECTIONS:
            self._replaced(heading, " ".join(older.items(heading)))
            return newer.sections.get(heading, "")
        if not self.is_task or heading not in _LIST_SECTIONS:
            raise Unmergeable
        items = _united(*(side.items(heading) for side in self.sides))
        texts = [side.sections.get(heading, "") for side in self.sides]
        # The list is written into one side's text, so only that side may have changed a comment.
        was, old, new = (set_items(text, heading, ()).partition("\n")[2].split() for text in texts)
        if new not in (was, old) and old != was:
            raise Unmergeable
        return set_items(texts[1] if texts[1] and new in (was, old) else texts[2], heading, items)


def merge_record(base: str, ours: str, theirs: str, *, is_task: bool) -> Merged | None:
    """Unite the lists, and let the later value win. Prose that both sides changed gives None."""
    try:
        older, newer = sorted(map(_Version, (ours, theirs)), key=lambda side: side.changed)
        if not (older.parts.header and newer.parts.header):
            return None
        merge = _RecordMerge(_Version(base), older, newer, is_task=is_task)
        text = merge.text()
        _Version(text)
    except (Unmergeable, FormatError):
        return None
    return Merged(text, tuple(merge.notes))
