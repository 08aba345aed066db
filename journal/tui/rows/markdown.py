"""Markdown as a page: paragraphs are reflowed, tables are aligned, and code is coloured."""

from functools import lru_cache
from itertools import chain, repeat, takewhile, zip_longest

from journal.text.fences import fenced_code
from journal.text.lines import split_lines
from journal.text.outline.syntax import is_rule, is_table_divider, split_cells, split_marker
from journal.tui.rows.text import inline, prose_row
from widgets.code_pages import code_page, coloured, language_of
from widgets.reader import Page
from widgets.rows import BLANK, Row, lines_of
from widgets.tones import Span, width_of

_SHORTEST_WRAPPED = 50  # characters. A shorter line was ended on purpose.
_MOST_JOINED = 40
_MOST_TABLE_ROWS = 300
_NARROWEST_COLUMN = 14
_WIDEST_PROSE = 110
_PROSE = ("md", "markdown", "mdx", "txt", "rst", "org")


def _is_table_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def _column_widths(wanted: list[int], room: int) -> list[int]:
    """Share the room: a narrow column gets all that it wants, and the wide ones the rest."""
    widths = list(wanted)
    for done, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[at] = min(wanted[at], room // (len(wanted) - done))
        room -= widths[at]
    return widths


class Document:
    """Draws any one line of a text, by looking only at its neighbours."""

    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self._code: dict[int, str | None] = {}  # each line's language; None for a fence
        for first, last, language in fenced_code(self.lines):
            self._code.update(dict.fromkeys(range(first, last), language))
            self._code[first] = self._code[last] = None
        self._headers: dict[int, int] = {}
        self._wanted_widths: dict[int, list[int]] = {}

    def _continues(self, at: int) -> bool:
        """Say whether a line goes on with the sentence above it."""
        if not 0 < at < len(self.lines) or at in self._code or at - 1 in self._code:
            return False
        above, line = self.lines[at - 1], self.lines[at].strip()
        is_cut = len(above) >= _SHORTEST_WRAPPED and not above.endswith(("  ", ":", "|", ">"))
        is_plain = line and not split_marker(line)[0] and not line.startswith(("|", ">", "**", "<"))
        return bool(is_cut and is_plain and not above.startswith("#") and not is_rule(line))

    def _is_joined(self, at: int) -> bool:
        return at % _MOST_JOINED != 0 and self._continues(at)

    def start_of(self, at: int) -> int:
        """Find the line with which this one is drawn."""
        while self._is_joined(at):
            at -= 1
        return at

    def draw(self, at: int, width: int) -> list[Row]:
        line = self.lines[at]
        if at in self._code:
            language = self._code[at]
            return [] if language is None else [Row(coloured(line, language), (("│ ", "faint"),))]
        if self._is_joined(at) or (line.startswith("<!--") and line.rstrip().endswith("-->")):
            return []
        if _is_table_row(line):
            return self._table_rows(at, width)
        width = min(width, _WIDEST_PROSE)
        if line.strip() and is_rule(line.strip()):
            return [Row((("─" * width, "faint"),))]
        rest = takewhile(self._is_joined, range(at + 1, len(self.lines)))
        row = prose_row(" ".join((line, *(self.lines[below].strip() for below in rest))))
        if width < _WIDEST_PROSE:
            return [row]
        return [Row(spans, most_lines=1) for spans in lines_of(row, width)]

    def _header(self, at: int) -> int:
        """Find the first line of a table. The way there is remembered, since it may be long."""
        top = at
        while top not in self._headers and top and _is_table_row(self.lines[top - 1]):
            top -= 1
        header = self._headers.get(top, top)
        self._headers.update(dict.fromkeys(range(top, at + 1), header))
        return header

    def card(self, at: int) -> list[Row]:
        """Draw a table's row as a list of its cells, each under its column's name."""
        names, cells = split_cells(self.lines[self._header(at)]), split_cells(self.lines[at])
        pairs = zip_longest(names, cells, fillvalue="")
        return [
            Row((*inline(f"{name}  ", "accent"), *inline(cell))) for name, cell in pairs if cell
        ]

    def _table_rows(self, at: int, width: int) -> list[Row]:
        header = self._header(at)
        if header not in self._wanted_widths:
            table = takewhile(_is_table_row, self.lines[header : header + _MOST_TABLE_ROWS])
            rows = [split_cells(line) for line in table if not is_table_divider(line)]
            self._wanted_widths[header] = [
                max(2, *(width_of(inline(cell)) for cell in column))
                for column in zip_longest(*rows, fillvalue="")
            ]
        wanted, is_divider = self._wanted_widths[header], is_table_divider(self.lines[at])
        widths = _column_widths(wanted, width - 3 * (len(wanted) - 1))
        cells = split_cells(self.lines[at])
        is_cramped = any(w < min(_NARROWEST_COLUMN, n) for w, n in zip(widths, wanted, strict=True))
        if is_cramped or len(cells) > len(widths):
            return [] if is_divider or at == header else [*self.card(at), BLANK]
        if is_divider:
            return [Row((("─┼─".join("─" * room for room in widths), "faint"),))]
        columns = [
            lines_of(Row(inline(cell, "bold" if at == header else "")), room)
            for cell, room in zip(chain(cells, repeat("")), widths, strict=False)
        ]
        drawn = []
        for parts in zip_longest(*columns, fillvalue=()):
            spans: list[Span] = []
            for part, room in zip(parts, widths, strict=True):
                spans += [*part, (" " * (room - width_of(part)), ""), (" │ ", "faint")]
            drawn.append(Row(tuple(spans[:-1]), most_lines=1))
        return drawn


_document = lru_cache(maxsize=4)(Document)


def markdown_page(title: str, text: str) -> Page:
    document = _document(text)
    return Page(title, document.lines, document.draw)


def file_page(title: str, file: str, text: str, first: int, last: int, top: int = 0) -> Page:
    """Show a whole file from line `top`, with lines `first` to `last` marked. They count from 1."""
    if "." in file.rpartition("/")[2] and language_of(file).lower() not in _PROSE:
        return code_page(title, file, split_lines(text), range(first - 1, last))
    marked = range(_document(text).start_of(first - 1), last)
    return markdown_page(title, text)._replace(start=max((top or first) - 1, 0), marked=marked)


def entry_page(title: str, text: str, first: int, last: int) -> Page:
    """Show only these lines of a text. One row of a table is shown with its columns' names."""
    document = _document(text)
    lines = document.lines[first - 1 : last]
    if len(lines) == 1 and _is_table_row(lines[0]):
        return Page(title, lines, lambda *_: document.card(first - 1))
    return Page(title, lines, lambda at, width: document.draw(at + first - 1, width))
