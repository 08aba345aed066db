"""A record's file: loosely typed fields, and a body of `##` sections.

An existing one is edited by spans, so that comments and unknown keys survive.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from journal.text.fences import fenced_code
from journal.text.front_matter import key_of, split
from journal.text.limits import FORMAT_VERSION
from journal.text.lines import newline_of, split_keeping_ends, split_lines
from journal.text.outline.syntax import marked_headings, split_item
from journal.text.plain import nfc, one_line

_NULLS = ("", "null", "~")


class Fields:
    """A record's front matter. A value edited by hand may have any type, so no getter fails."""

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
    where: str = ""  # such as "on branch hotfix", if it is not in this working tree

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
        """Read the bullets and paragraphs under a heading, each as one line."""
        lines = split_keeping_ends(self.body)
        return tuple(text for text, _, _ in _read_items(lines, _find_section(self.body, heading)))

    def block(self, heading: str) -> str:
        """Read the fenced text under a heading."""
        section = _find_section(self.body, heading)
        inside = split_lines(self.body)[section.start : section.stop]
        code = list(fenced_code(inside))
        return "\n".join(inside[code[0].first + 1 : code[-1].last]) if code else ""


def _find_section(body: str, heading: str) -> range:
    """Find the lines under a `##` heading. Without such a heading, the range is empty, at 0."""
    start = None
    for row, level, title in marked_headings(body):
        if start is not None and level <= 2:
            return range(start, row)
        if level == 2 and one_line(title).lower() == heading.lower():
            start = row + 1
    return range(start, len(split_lines(body))) if start is not None else range(0)


def _bullet(line: str) -> str:
    """Give the bullet or number of an item that is not nested in another."""
    return split_item(line.removeprefix(" "))[0]


def _read_items(lines: Sequence[str], section: range) -> list[tuple[str, int, int]]:
    """List each bullet or paragraph, with its first line and the line after its last."""
    spans: list[list[int]] = []
    for number in section:
        line = lines[number]
        if not line.strip() or line.lstrip().startswith("<!--"):
            continue
        if spans and spans[-1][1] == number and not _bullet(line):
            spans[-1][1] = number + 1
        else:
            spans.append([number, number + 1])
    items = []
    for start, end in spans:
        words = "".join(lines[start:end]).lstrip().removeprefix(_bullet(lines[start]))
        items.append((nfc(one_line(words)), start, end))
    return [item for item in items if item[0]]


def list_section(heading: str, items: Sequence[str], *, numbered: bool = False) -> str:
    """Write a heading with its list. Without items there is no heading either."""
    marks = (f"{number}." if numbered else "-" for number in range(1, len(items) + 1))
    rows = "".join(f"{mark} {one_line(item)}\n" for mark, item in zip(marks, items, strict=True))
    return f"\n## {heading}\n{rows}" if items else ""


def block_section(heading: str, text: str, language: str = "") -> str:
    """Write a heading with fenced text, in a fence that nothing in the text can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"\n## {heading}\n{fence}{language}\n{text}\n{fence}\n" if text else ""


def set_items(text: str, heading: str, items: Sequence[str]) -> str:
    """Make a section hold these items. The ones it already holds keep their bytes."""
    parts = split(text)
    newline = newline_of(text)
    lines = split_keeping_ends(parts.body)
    section = _find_section(parts.body, heading)
    present = _read_items(lines, section)
    wanted = [nfc(one_line(item)) for item in items]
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
    return parts.with_body("".join(lines), newline)


def set_body(text: str, body: str) -> str:
    """Replace all that follows the front matter. Lines that stay keep their own ends."""
    parts, newline = split(text), newline_of(text)
    ended = (line for line in split_keeping_ends(parts.body) if line[-1] in "\r\n")
    old = {line.rstrip("\r\n"): line for line in ended}
    lines = (old.get(line, line + newline) for line in split_lines(body))
    return parts.with_body("".join(lines), newline)


def slug(text: str, limit: int = 40) -> str:
    """Make a part of a file's name, in the text's own script, that every file system takes."""
    words = re.findall(r"[^\W_]+", nfc(text).lower())
    return "-".join(words)[:limit].strip("-")


def _yaml(fields: Mapping[str, object]) -> str:
    from journal.text.yaml_header import write_front_matter  # Reading a brief needs no YAML.

    return write_front_matter(fields)


def _write_field(key: str, value: object, newline: str, comment: str = "") -> list[str]:
    if value is None:
        return []
    first, *rest = _yaml({key: value}).split("\n")[1:-2]
    return [line + newline for line in (first + comment, *rest)]


def render(fields: Mapping[str, object], body: str) -> str:
    """Write a new record. A field that is None is left out."""
    text = _yaml(fields) + body
    split(text)  # It refuses front matter that is past the limit.
    return text


def _comment_of(line: str) -> str:
    quoted_or_comment = r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|((?<!\s)[ \t]+#[^\r\n]*)"""
    return next((m[1] for m in re.finditer(quoted_or_comment, line) if m[1]), "")


def _field_end(lines: Sequence[str], start: int) -> int:
    """Find the line after a field's value. Blanks and comments below it are no part of it."""
    end = start + 1
    for number in range(start + 1, len(lines)):
        if key_of(lines[number]) is not None:
            break
        if lines[number].strip() and not lines[number].lstrip().startswith("#"):
            end = number + 1
    return end


def _set_field(lines: list[str], key: str, value: object, newline: str) -> None:
    """Replace, add or remove a key. Keys count in any letter case, and of two the last does."""
    starts = [at for at, line in enumerate(lines) if (key_of(line) or "").lower() == key.lower()]
    if not starts:
        lines.extend(_write_field(key, value, newline))
    for start in reversed(starts if value is None else starts[-1:]):
        end = _field_end(lines, start)
        comments = [line for line in lines[start + 1 : end] if line.lstrip().startswith("#")]
        new = _write_field(key_of(lines[start]) or key, value, newline, _comment_of(lines[start]))
        lines[start:end] = new + comments


def set_fields(text: str, fields: Mapping[str, object]) -> str:
    """Replace or add top-level keys, and remove those set to None. Other bytes stay."""
    parts = split(text)
    newline = newline_of(text)
    lines = split_keeping_ends(parts.header)
    for key, value in fields.items():
        _set_field(lines, key, value, newline)
    rule = "---" + newline
    edited = (parts.opening or rule) + "".join(lines) + (parts.closing or rule) + parts.body
    split(edited)  # It refuses front matter that is past the limit.
    return edited


def append_row(text: str, fields: Fields, key: str, row: Mapping[str, object]) -> str:
    """Add a row to a list in the front matter. Rows that have a line each keep their bytes."""
    parts = split(text)
    lines = split_keeping_ends(parts.header)
    start = next((at for at, line in enumerate(lines) if key_of(line) == key), len(lines))
    end = _field_end(lines, start)
    first = next((line for line in lines[start:end] if line.lstrip().startswith("- ")), "")
    if not first:
        return set_fields(text, {key: [*(old.values for old in fields.rows(key)), row]})
    new = _write_field(key, [row], newline_of(text))[1]
    lines.insert(end, first[: first.index("-")] + new.lstrip())
    return parts.opening + "".join(lines) + parts.closing + parts.body
