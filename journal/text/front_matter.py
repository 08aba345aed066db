"""Finds the front matter of a text, without reading its YAML."""

import re
from typing import NamedTuple

from journal.errors import FormatError
from journal.text.limits import MAX_FRONT_MATTER_BYTES
from journal.text.lines import split_keeping_ends

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_KEY = re.compile(r"""["']?([^\s:#"'\-*>|`][^:#"'\r\n]{0,80}?)["']?[ \t]*:(?=\s|$)""")
_OPENS_A_MAPPING = {"---": _KEY, "+++": re.compile(r"[\w.\"'-]+[ \t]*=|\[")}


class Split(NamedTuple):
    opening: str
    header: str
    closing: str
    body: str
    is_unclosed: bool = False  # It opens like front matter, but all of it is taken as the body.

    @property
    def header_line(self) -> int:
        return len(split_keeping_ends(self.opening)) + 1

    @property
    def body_line(self) -> int:
        return len(split_keeping_ends(self.opening + self.header + self.closing)) + 1


def find_front_matter(text: str) -> Split:
    """Text between two rules at the top is front matter only if it starts like a mapping."""
    lines = _LINE.finditer(text)
    first = next((line for line in lines if line[0].strip()), None)
    if first is None or (rule := first[0].rstrip()) not in _OPENS_A_MAPPING:
        return Split("", "", "", text)
    has_key = False
    for line in lines:
        if has_key and line[0].rstrip() in (rule, "..."):
            header = text[first.end() : line.start()]
            return Split(text[: first.end()], header, line[0], text[line.end() :])
        words = line[0].strip()
        if not has_key and words and not words.startswith("#"):
            if not _OPENS_A_MAPPING[rule].match(words):
                break
            has_key = True
    return Split("", "", "", text, is_unclosed=has_key)


def split(text: str) -> Split:
    """For a record, whose front matter is read: it is YAML, closed, and within the limit."""
    parts = find_front_matter(text)
    if text.lstrip().startswith("+"):
        return Split("", "", "", text)
    if parts.is_unclosed:
        raise FormatError("has front matter that is never closed by a `---` line", 1)
    if len(parts.header.encode(errors="replace")) > MAX_FRONT_MATTER_BYTES:
        raise FormatError("has more than 64 KB of front matter, which is the limit", 1)
    return parts


def key_of(line: str) -> str | None:
    found = _KEY.match(line)
    return found[1] if found else None
