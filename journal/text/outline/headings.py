"""The `#` headings of a text, for a reader that needs no tree, such as that of a record."""

from collections.abc import Iterator
from typing import NamedTuple

from journal.text.fences import prose_lines
from journal.text.outline.syntax import split_marker


class Heading(NamedTuple):
    row: int  # from 0
    level: int
    title: str  # all that follows the marks


def marked_headings(text: str) -> Iterator[Heading]:
    """Find the headings that start their line, outside fenced code."""
    for row, line in prose_lines(text):
        if line.startswith("#"):
            marker, start = split_marker(line)
            if marker:
                yield Heading(row, len(marker), line[start:].rstrip())
