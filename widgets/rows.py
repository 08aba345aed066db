"""A row of a list, and how it breaks into lines."""

from collections.abc import Callable, Container, Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from rich.cells import cell_len, chop_cells

from widgets.selections import Fold, FoldSelected, Selected
from widgets.tones import Span, Spans, cut, safe, width_of

T = TypeVar("T")
_LONGEST_LINE = 4000


class Row(NamedTuple):
    spans: Spans = ()
    prefix: Spans = ()  # later lines hang under the text, not under this
    suffix: Spans = ()  # at the right edge of the first line
    key: Hashable = None  # the same from one update to the next; None: the cursor passes over it
    message: Selected[Any] | None = None  # posted when the cursor comes to the row
    most_lines: int = 0  # 0: as many as it takes
    folds: bool = False  # to fewer lines than that, where the list is short of room
    fill: str = ""  # the tones of the room that its lines leave


BLANK = Row()


def text_row(text: str, tones: str = "", indent: int = 0, most_lines: int = 0) -> Row:
    return Row(((text, tones),), ((" " * indent, ""),), most_lines=most_lines)


def heading_row(text: str, remark: str = "") -> Row:
    return Row(((text, "heading"), (f"  {remark}" if remark else "", "dim")), most_lines=1)


def section(heading: str, rows: Sequence[Row], remark: str = "") -> list[Row]:
    """Put rows under a heading, with a blank row after them. Without rows, give nothing."""
    return [heading_row(heading, remark), *rows, BLANK] if rows else []


def folded(
    fold: Fold, title: Spans, rows: Callable[[], list[Row]], opened: Container[Fold]
) -> list[Row]:
    """Give a row that opens and closes. The rows below it are made only while it is open."""
    mark = ("⌄ " if fold in opened else "› ", "dim")
    line = Row(title, (mark,), key=fold, message=FoldSelected(fold), most_lines=1)
    return [line, *rows()] if fold in opened else [line]


def first_few(
    records: Sequence[T],
    most: int,
    rows: Callable[[Sequence[T]], list[Row]],
    fold: Fold,
    opened: Container[Fold],
) -> list[Row]:
    """Give the rows of the first records, and fold the rest. One alone is never folded."""
    if len(records) <= most + 1:
        return rows(records)
    title = ((f"{len(records) - most} more", "dim"),)
    return rows(records[:most]) + folded(fold, title, lambda: rows(records[most:]), opened)


def shortened(line: str) -> str:
    """Cut a line that is too long to read, and say how much is left out."""
    left_out = len(line) - _LONGEST_LINE
    return f"{line[:_LONGEST_LINE]}… ({left_out:,} more characters)" if left_out > 0 else line


def trimmed(rows: list[Row]) -> list[Row]:
    """Drop the blank row at the end, if there is one."""
    return rows[:-1] if rows and rows[-1] is BLANK else rows


def _best_break(text: str, fits: int) -> int:
    """Choose where a line ends: after a space, or else between the parts of a path."""
    space = text.rfind(" ", 0, fits + 1)
    if space > 2 and text[space - 2] == " " and "\u2190" <= text[space - 1] < "\u2800":
        space -= 2  # A glyph stays with its word.
    if space > fits // 3:
        return space + 1
    joint = max(text.rfind(mark, 0, fits) for mark in "/._:-")
    return joint + 1 if joint > fits // 2 else fits


@lru_cache(maxsize=1024)
def _breaks(text: str, width: int) -> tuple[int, ...]:
    """Find where each line starts, and where the last one ends."""
    starts = [0]
    while True:
        at = starts[-1]
        window = text[at : at + 2 * width + 2]
        fits = width if window.isascii() else max(1, len(chop_cells(window, width)[0]))
        if at + fits >= len(text):
            return (*starts, len(text))
        starts.append(at + _best_break(window, fits))


def _room(row: Row, width: int) -> int:
    return max(2, width - width_of(row.prefix) - width_of(row.suffix))


def height_of(row: Row, width: int) -> int:
    if row.most_lines == 1:
        return 1
    text, room = safe("".join([text for text, _ in row.spans])), _room(row, width)
    lines = 1 if cell_len(text) <= room else len(_breaks(text, room)) - 1
    return min(lines, row.most_lines or lines)


def _between(spans: list[Span], start: int, end: int) -> Spans:
    parts, at = [], 0
    for text, tones in spans:
        if part := text[max(start - at, 0) : max(end - at, 0)]:
            parts.append((part, tones))
        at += len(text)
    return tuple(parts)


def line_of(row: Row, width: int, number: int) -> Spans:
    """Give one of a row's lines, counted from 0."""
    room = _room(row, width)
    spans = [(safe(text), tones) for text, tones in row.spans]
    text = "".join(text for text, _ in spans)
    bounds = list(pairwise(_breaks(text, room))) if text and row.most_lines != 1 else [(0, 0)]
    start, end = bounds[min(number, len(bounds) - 1)]
    if number + 1 == row.most_lines:
        body = cut(_between(spans, start, start + 2 * room + 2), room)
    else:
        body = _between(spans, start, start + len(text[start:end].rstrip()))
    gap = (" " * (room - width_of(body)) if row.suffix or row.fill else "", row.fill)
    if number:
        return ((" " * width_of(row.prefix), row.fill), *body, gap)
    return (*row.prefix, *body, gap, *row.suffix)


def lines_of(row: Row, width: int) -> list[Spans]:
    return [line_of(row, width, number) for number in range(height_of(row, width))]
