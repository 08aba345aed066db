"""A record's file: loosely typed fields, and a body of `##` sections.

An existing one is edited by spans, so that comments and unknown keys survive.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from journal.text.fences import fenced_code
from journal.text.front_matter import key_of, split
from journal.text.limits import FORMAT_VERSION
from journal.text.lines import newline_of, split_keeping_ends, split_lines
from journal.text.outline.headings import marked_headings
from journal.text.outline.syntax import split_item
from journal.text.plain import one_line

_NULLS = ("", "null", "~")


class Fields:
    """Hand-edited values come in any type, so each getter takes what it can use."""

    def __init__(self, values: Mapping[Any, Any]) -> None:
        self.values = {str(key).lower(): value for key, value in values.items()}

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) and value not in _NULLS else default

    def number(self, key: str) -> int | None:
        digits = self.text(key).removeprefix("-")
        return int(self.text(key)) if digits.isdecimal() and len(digits) < 19 else None

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes")

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key)
        if isinstance(value, list):
            return tuple(item for item in value if isinstance(item, str))
        return (self.text(key),) if self.text(key) else ()

    def rows(self, key: str) -> list["Fields"]:
        value = self.values.get(key)
        rows = value if isinstance(value, list) else [value]
        return [Fields(row) for row in rows if isinstance(row, dict)]


class Record(NamedTuple):
    file: str
    fields: Fields
    body: str
    body_line: int = 1
    where: str = ""  # it lives, if not in this working tree

    @property
    def stem(self) -> str:
        return self.file.replace("\\", "/").rpartition("/")[2].removesuffix(".md")

    @property
    def is_newer_format(self) -> bool:
        return (self.fields.number("format") or 0) > FORMAT_VERSION

    def is_empty(self) -> bool:
        return not self.fields.values and not self.body.strip()

    @property
    def title(self) -> str:
        return next((one_line(h.title) for h in marked_headings(self.body) if h.level == 1), "")

    def items(self, heading: str) -> tuple[str, ...]:
        lines = split_keeping_ends(self.body)
        return tuple(text for text, _, _ in _items(lines, _section(self.body, heading)))

    def block(self, heading: str) -> str:
        """The fenced text under a heading."""
        section = _section(self.body, heading)
        inside = split_lines(self.body)[section.start : section.stop]
        code = list(fenced_code(inside))
        return "\n".join(inside[code[0].first + 1 : code[-1].last]) if code else ""


def _section(body: str, heading: str) -> range:
    """The lines under a `##` heading; an empty range at 0 if there is no such heading."""
    start = None
    for row, level, title in marked_headings(body):
        if start is not None and level <= 2:
            return range(start, row)
        if level == 2 and one_line(title).lower() == heading.lower():
            start = row + 1
    return range(start, len(split_lines(body))) if start is not None else range(0)


def _bullet(line: str) -> str:
    """The bullet or number of an item that is not nested in another."""
    return split_item(line.removeprefix(" "))[0]


def _items(lines: Sequence[str], section: range) -> list[tuple[str, int, int]]:
    """Each bullet or paragraph, with its first line and the line after its last."""
    spans: list[list[int]] = []
    for number in section:
        line = lines[number]
        if not line.strip() or line.lstrip().startswith("<!--"):
            continue
        if spans and spans[-1][1] == number and not _bullet(line):
            spans[-1][1] = number + 1
        else:
            spans.append([number, number + 1])
    found = []
    for start, end in spans:
        words = "".join(lines[start:end]).lstrip().removeprefix(_bullet(lines[start]))
        found.append((unicodedata.normalize("NFC", one_line(words)), start, end))
    return [item for item in found if item[0]]


def list_section(heading: str, items: Sequence[str], *, numbered: bool = False) -> str:
    marks = (f"{number}." if numbered else "-" for number in range(1, len(items) + 1))
    rows = "".join(f"{mark} {one_line(item)}\n" for mark, item in zip(marks, items, strict=True))
    return f"\n## {heading}\n{rows}" if items else ""


def block_section(heading: str, text: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"\n## {heading}\n{fence}{language}\n{text}\n{fence}\n" if text else ""


def set_items(text: str, heading: str, items: Sequence[str]) -> str:
    """Make a section hold these items. The ones it already holds keep their bytes."""
    parts = split(text)
    newline = newline_of(text)
    lines = split_keeping_ends(parts.body)
    section = _section(parts.body, heading)
    present = _items(lines, section)
    wanted = [unicodedata.normalize("NFC", one_line(item)) for item in items]
    kept = {words for words, _, _ in present}
    added = [f"- {words}{newline}" for words in wanted if words not in kept]
    at = present[-1][2] if present else section.start
    if added and not section.start:
        at, added = len(lines), [newline, f"## {heading}{newline}", *added]
    if added and at and not lines[at - 1].endswith(("\n", "\r")):
        lines[at - 1] += newline
    lines[at:at] = added
    for words, start, end in reversed(present):
        if words not in wanted:
            del lines[start:end]
    closing = parts.closing
    if closing and lines and not closing.endswith(("\n", "\r")):
        closing += newline
    return parts.opening + parts.header + closing + "".join(lines)


def slug(text: str, limit: int = 40) -> str:
    """A file name's part, in the text's own script, that every file system takes."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower())
    return "-".join(words)[:limit].strip("-")


def _yaml(fields: Mapping[str, object]) -> str:
    from journal.text.yaml_header import write_front_matter  # Reading a brief needs no YAML.

    return write_front_matter(fields)


def _entry(key: str, value: object, newline: str, comment: str = "") -> str:
    if value is None:
        return ""
    first, *rest = _yaml({key: value}).split("\n")[1:-2]
    return "".join(line + newline for line in (first + comment, *rest))


def render(fields: Mapping[str, object], body: str) -> str:
    """Write a new record. A field that is None is left out."""
    text = _yaml(fields) + body
    split(text)
    return text


def _comment_of(line: str) -> str:
    quoted_or_comment = r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|((?<!\s)[ \t]+#[^\r\n]*)"""
    return next((m[1] for m in re.finditer(quoted_or_comment, line) if m[1]), "")


def _set_field(lines: list[str], key: str, value: object, newline: str) -> None:
    """Keys are read in any letter case, and of two that are the same, the last."""
    starts = [at for at, line in enumerate(lines) if (key_of(line) or "").lower() == key.lower()]
    if not starts:
        lines.extend(split_keeping_ends(_entry(key, value, newline)))
    for start in reversed(starts if value is None else starts[-1:]):
        end = start + 1
        for number in range(start + 1, len(lines)):
            if key_of(lines[number]) is not None:
                break
            if lines[number].strip() and not lines[number].lstrip().startswith("#"):
                end = number + 1
        comments = [line for line in lines[start + 1 : end] if line.lstrip().startswith("#")]
        entry = _entry(key_of(lines[start]) or key, value, newline, _comment_of(lines[start]))
        lines[start:end] = split_keeping_ends(entry) + comments


def set_fields(text: str, fields: Mapping[str, object]) -> str:
    """Replace or add top-level keys, and remove those set to None. Other bytes stay."""
    parts = split(text)
    newline = newline_of(text)
    lines = split_keeping_ends(parts.header)
    for key, value in fields.items():
        _set_field(lines, key, value, newline)
    rule = "---" + newline
    edited = (parts.opening or rule) + "".join(lines) + (parts.closing or rule) + parts.body
    split(edited)
    return edited
