"""Telling prose from fenced code, and finding the markers that a merge left in the prose."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from journal.text.lines import split_lines

_MARKER = re.compile(r"([<|=>])\1{6}(?: |\s*$)")


def opening_fence(content: str) -> str:
    """Give the backticks or tildes with which a line, less its margin, opens code; or ""."""
    if not content.startswith(("```", "~~~")):
        return ""
    fence = content[: len(content) - len(content.lstrip(content[0]))]
    return "" if fence in content[len(fence) :] else fence


class Fences:
    """Finds where fences close. One that never does is a slip, and must hide nothing."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._never_closed: set[tuple[str, bool]] = set()

    def end(self, index: int, fence: str) -> int | None:
        """Find the index of the line that closes the fence opened at `index`."""
        if not fence:
            return None
        margin = self._lines[index].partition(fence)[0]
        # Each kind is looked for in vain only once, which keeps the reading linear.
        kind = fence[:6], bool(margin)
        if kind not in self._never_closed:
            for last in range(index + 1, len(self._lines)):
                if fence in self._lines[last] and _closes(self._lines[last], margin, fence):
                    return last
            self._never_closed.add(kind)
        return None


def _closes(line: str, margin: str, fence: str) -> bool:
    """Tell whether a line closes a fence. One that is indented or quoted further is code."""
    before, _, after = line.partition(fence)
    is_alone = not before.strip(" \t>") and not after.lstrip(fence[0]).strip(" \t")
    is_deeper = len(before.expandtabs(4)) >= len(margin.expandtabs(4)) + 4
    return is_alone and not is_deeper and before.count(">") <= margin.count(">")


class Code(NamedTuple):
    """A block of fenced code, by the indexes of its two fences."""

    first: int
    last: int
    language: str


def fenced_code(lines: Sequence[str]) -> Iterator[Code]:
    """Find the blocks of fenced code among lines that have no line ends."""
    fences, last = Fences(lines), -1
    for index, line in enumerate(lines):
        if index > last and (fence := opening_fence(line.lstrip(" \t>"))):
            last = fences.end(index, fence) or index
            if last > index:
                yield Code(index, last, line.partition(fence)[2].strip())


def prose_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines outside fenced code, without their ends, each with its index."""
    lines = split_lines(text)
    start = 0
    for code in fenced_code(lines):
        yield from enumerate(lines[start : code.first], start)
        start = code.last + 1
    yield from enumerate(lines[start:], start)


def merge_marker(line: str) -> str:
    """Give the character of a conflict marker, such as `<` for `<<<<<<< HEAD`; or ""."""
    match = _MARKER.match(line)
    return match[1] if match else ""


def conflict_line(text: str) -> int | None:
    """Find where the first unresolved conflict begins. One that is fenced whole is a quotation."""
    if "<<<<<<<" not in text:
        return None
    openings = [n for n, line in enumerate(split_lines(text), 1) if merge_marker(line) == "<"]
    for index, line in prose_lines(text):
        # A conflict can begin inside a block of code and end after it.
        if openings and openings[0] <= index + 1 and merge_marker(line) in ("<", ">"):
            return max(number for number in openings if number <= index + 1)
    return None
