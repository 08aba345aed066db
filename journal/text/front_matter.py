"""Finds the front matter of a text, without reading its YAML."""

import re
from typing import NamedTuple

from journal.errors import FormatError
from journal.text.limits import MAX_FRONT_MATTER_BYTES
from journal.text.lines import split_keeping_ends

_LINE = r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+"
_KEY = r"""["']?([^\s:#"'\-*>|`][^:#"'\r\n]{0,80}?)["']?[ \t]*:(?=\s|$)"""
_OPENS_A_MAPPING = {"---": _KEY, "+++": r"[\w.\"'-]+[ \t]*=|\["}


class Split(NamedTuple):
    """A text in its four parts. `opening` and `closing` are the lines of the two rules."""

    opening: str
    header: str
    closing: str
    body: str
    is_unclosed: bool = False  # It opens like front matter, but all of it is taken as the body.

    def with_body(self, body: str, newline: str) -> str:
        """Join the front matter to another body. Its closing rule may lack a line end."""
        is_open = self.closing and body and not self.closing.endswith(("\n", "\r"))
        return self.opening + self.header + self.closing + (newline if is_open else "") + body

    @property
    def header_line(self) -> int:
        return len(split_keeping_ends(self.opening)) + 1

    @property
    def body_line(self) -> int:
        return len(split_keeping_ends(self.opening + self.header + self.closing)) + 1


def find_front_matter(text: str) -> Split:
    """Split off the front matter. Text between two rules counts only if it opens with a key."""
    lines = re.finditer(_LINE, text)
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
            if not re.match(_OPENS_A_MAPPING[rule], words):
                break
            has_key = True
    return Split("", "", "", text, is_unclosed=has_key)


def split(text: str) -> Split:
    """Split a record, and refuse front matter that is not closed or is past the limit."""
    parts = find_front_matter(text)
    if text.lstrip().startswith("+"):
        return Split("", "", "", text)
    if parts.is_unclosed:
        raise FormatError("has front matter that is never closed by a `---` line", 1)
    if len(parts.header.encode(errors="replace")) > MAX_FRONT_MATTER_BYTES:
        raise FormatError("has more than 64 KB of front matter, which is the limit", 1)
    return parts


def key_of(line: str) -> str | None:
    """Give the top-level key with which a line of YAML opens, if any."""
    match = re.match(_KEY, line)
    return match[1] if match else None
