"""The headings of the owner's file, each with how many of its boxes are ticked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from journal.text.outline.syntax import marked_headings

_BOX = re.compile(r"[ \t>]*(?:[-*+]|\d{1,4}[.)]) +\[([ xX~/])\]")
_MOST_LISTED = 40


class Section(NamedTuple):
    """Lines count from 1."""

    file: str
    title: str
    level: int
    line: int
    end_line: int
    done: int = 0
    total: int = 0


@lru_cache(maxsize=8)
def read_sections(file: str, text: str) -> tuple[Section, ...]:
    lines = text.split("\n")
    boxes = [
        (at, box[1]) for at, line in enumerate(lines) if "[" in line and (box := _BOX.match(line))
    ]
    every, ticked = [at for at, _ in boxes], [at for at, mark in boxes if mark in "xX"]
    ends = dict.fromkeys(range(1, 7), len(lines))
    sections = []
    for row, level, title in reversed(list(marked_headings(text))):
        end = min(at for each, at in ends.items() if each <= level)
        done, total = (bisect_left(rows, end) - bisect_left(rows, row) for rows in (ticked, every))
        sections.append(Section(file, title, level, row + 1, end, done, total))
        ends[level] = row
    return tuple(reversed(sections))


def outline_of(file: str, text: str, open_lines: Iterable[int] = ()) -> list[Section]:
    """List the sections under the file's title, and those parts of them that have boxes.

    `open_lines` are the open steps. One without a box counts too, where its section has boxes.
    """
    sections = read_sections(file, text)
    if sections[1:] and all(each.level > sections[0].level for each in sections[1:]):
        sections = sections[1:]
    top = min((each.level for each in sections), default=0)
    main = [each for each in sections if each.level == top]
    with_parts = [s for s in sections if s.level == top or (s.level == top + 1 and s.total)]
    listed = with_parts if len(with_parts) <= _MOST_LISTED else main
    lines = text.split("\n")
    bare = sorted(at for at in open_lines if at <= len(lines) and not _BOX.match(lines[at - 1]))

    def total(section: Section) -> int:
        more = bisect_right(bare, section.end_line) - bisect_right(bare, section.line)
        return section.total and section.total + more

    return [each._replace(level=each.level - top, total=total(each)) for each in listed]


def section_at(file: str, text: str, line: int) -> Section | None:
    """Find the innermost section that holds a line."""
    return next((each for each in reversed(read_sections(file, text)) if each.line <= line), None)
