"""A row of a list, and how it breaks into lines."""

from collections.abc import Callable, Container, Hashable
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from widgets.tones import Span, Spans, cut, safe, width_of


class Row(NamedTuple):
    spans: Spans = ()
    prefix: Spans = ()  # later lines hang under the text, not under this
    suffix: Spans = ()  # at the right edge of the first line
    key: Hashable = None  # the same from one update to the next; None: the cursor passes over it
    target: object = None  # the record that actions on this row act on
    most_lines: int = 0  # 0: as many as it takes
    folds: bool = False  # to fewer lines than that, where the list is short of room
    fill: str = ""  # the tones of the room that its lines leave


class Fold(NamedTuple):
    """Rows that stay out of sight until they are asked for."""

    file: str
    part: str = ""


class View(NamedTuple):
    """What the rows of a pane depend on, besides the status."""

    current: datetime
    width: int = 80  # of the text
    height: int = 24  # the most lines that the pane can have
    opened: frozenset[Fold] = frozenset()
    running: str = ""  # the check's name
    on_save: tuple[str, ...] = ()  # the checks that run after a save


class FileWarning(NamedTuple):
    text: str


BLANK = Row()


def text_row(text: str, tones: str = "", indent: int = 0) -> Row:
    return Row(((text, tones),), ((" " * indent, ""),))


def heading_row(text: str, remark: str = "") -> Row:
    return Row(((text, "heading"), (f"  {remark}" if remark else "", "dim")), most_lines=1)


def section(heading: str, rows: list[Row], remark: str = "") -> list[Row]:
    """Nothing at all if there are no rows."""
    return [heading_row(heading, remark), *rows, BLANK] if rows else []


def folded(
    fold: Fold, title: Spans, rows: Callable[[], list[Row]], opened: Container[Fold]
) -> list[Row]:
    is_open = fold in opened
    line = Row(title, (("⌄ " if is_open else "› ", "dim"),), (), fold, fold, 1)
    return [line, *rows()] if is_open else [line]


def first_few(rows: list[Row], most: int, fold: Fold, opened: Container[Fold]) -> list[Row]:
    """Fold all but the first rows that take the cursor. One row alone is never folded."""
    places = [at for at, row in enumerate(rows) if row.key is not None]
    if len(places) <= most + 1:
        return rows
    title = ((f"{len(places) - most} more", "dim"),)
    most = places[most - 1] + 1
    return [*rows[:most], *folded(fold, title, lambda: rows[most:], opened)]


def short_path(file: str) -> str:
    """The last two parts tell a plan from its siblings."""
    return "/".join(file.split("/")[-2:])


def trimmed(rows: list[Row]) -> list[Row]:
    return rows[:-1] if rows and rows[-1] is BLANK else rows


def _best_break(text: str, fits: int) -> int:
    """After a space, or else between the parts of a path or a name."""
    space = text.rfind(" ", 0, fits + 1)
    if space > 2 and text[space - 2] == " " and "\u2190" <= text[space - 1] < "\u2800":
        space -= 2  # A glyph stays with its word.
    if space > fits // 3:
        return space + 1
    joint = max(text.rfind(mark, 0, fits) for mark in "/._:-")
    return joint + 1 if joint > fits // 2 else fits


@lru_cache(maxsize=1024)
def _breaks(text: str, width: int) -> tuple[int, ...]:
    """Where each line starts, and where the last one ends."""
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
    """One of the row's lines, counted from 0."""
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
