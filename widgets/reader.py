"""Shows a page of any length. Only the lines in view are ever drawn, or even measured."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, NamedTuple

from rich.style import Style
from textual import events
from textual.binding import BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from widgets.line_list import MOVING_KEYS
from widgets.rows import Row, lines_of
from widgets.tones import Spans, paint, plain, style_of

_SEARCHED_LINES = 2000  # on each side, for a line that an update has moved
_MOST_REMEMBERED = 1000

Position = tuple[int, int]  # a line of the page, and how many of its screen lines lie above


class Page(NamedTuple):
    title: str = ""
    lines: Sequence[Hashable] = ()  # what each says, by which it is found again after an update
    draw: Callable[[int, int], Sequence[Row]] = lambda at, width: ()
    start: int = 0  # where it opens, if the marked lines are in view from there
    marked: range = range(0)
    remark: str = ""  # for the lower border
    is_live: bool = False  # It shows the output of a check that still runs.

    def rows(self, width: int) -> list[Row]:
        """Draw all of a short page at once."""
        return [row for at in range(len(self.lines)) for row in self.draw(at, width)]


def page_of(title: str, rows: Sequence[Row]) -> Page:
    return Page(title, [row.spans for row in rows], lambda at, _: [rows[at]])


class Reader(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = list(MOVING_KEYS)

    def __init__(self, *, id: str | None = None, classes: str = "pane") -> None:
        super().__init__(id=id, classes=classes)
        self.page = Page()
        self.subject: Hashable = None
        self._scrolled_to: Position | None = None  # None until the user scrolls
        self._drawn: dict[tuple[int, int], list[Spans]] = {}
        self._view: list[Position] = []
        self._thumb = range(0)
        self._base = Style()

    def show(self, page: Page, subject: Hashable = None) -> None:
        """Show a page. A newer page on the same subject keeps the user's place."""
        if subject != self.subject:
            self._scrolled_to = None
        elif self._scrolled_to:
            self._scrolled_to = self._moved_line(self._scrolled_to[0], page), self._scrolled_to[1]
        if page.title != self.page.title:
            self.border_title = plain(page.title) if page.title else None
        if page.remark != self.page.remark:
            self.border_subtitle = plain(page.remark) if page.remark else None
        self.page, self.subject, self._drawn = page, subject, {}
        self.refresh()

    def _moved_line(self, at: int, new: Page) -> int:
        """Find where a line of the page that is shown stands in a newer page."""
        lines = self.page.lines[at : at + 3]
        for distance in range(_SEARCHED_LINES):
            for other in (at + distance, at - distance):
                if other >= 0 and new.lines[other : other + 3] == lines:
                    return other
        return at

    def _lines(self, at: int) -> list[Spans]:
        width = max(self.size.width - 3, 8)
        if (at, width) not in self._drawn:
            if len(self._drawn) > _MOST_REMEMBERED:
                self._drawn.clear()
            rows = self.page.draw(at, width) if at < len(self.page.lines) else ()
            self._drawn[at, width] = [line for row in rows for line in lines_of(row, width)]
        return self._drawn[at, width]

    def _walk(self, start: Position, distance: int) -> Position:
        """Go so many screen lines down, or up. The end of the page is `(len(lines), 0)`."""
        at, offset, end = start[0], start[1] + distance, len(self.page.lines)
        while offset < 0 and at > 0:
            at -= 1
            offset += len(self._lines(at))
        while at < end and offset >= len(self._lines(at)):
            offset -= len(self._lines(at))
            at += 1
        return (at, max(offset, 0)) if at < end else (end, 0)

    @property
    def top(self) -> Position:
        """Give the first line in view: where the user scrolled to, or else near the mark."""
        page, height = self.page, self.size.height
        wanted = self._scrolled_to or (page.start, 0)
        if page.marked and not self._scrolled_to:
            is_in_view = (page.marked.stop, 0) <= self._walk(wanted, height)
            wanted = wanted if is_in_view else self._walk((page.marked.start, 0), -(height // 3))
        return min(self._walk(wanted, 0), self._walk((len(page.lines), 0), -height))

    def action_step(self, step: int) -> None:
        self._scrolled_to = self._walk(self.top, step)
        self.refresh()

    def action_page(self, step: int) -> None:
        self.action_step(step * max(1, self.size.height - 2))

    def action_edge(self, step: int) -> None:
        self._scrolled_to = (len(self.page.lines) if step > 0 else 0, 0)
        self.refresh()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_step(3)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_step(-3)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base, top = self.rich_style, self.top
        self._view = [top]
        for _ in range(self.size.height):
            self._view.append(self._walk(self._view[-1], 1))
        self._thumb = self._place_thumb()
        return super().render_lines(crop)

    def _place_thumb(self) -> range:
        """Place the scrollbar's thumb by the page's lines, since how they wrap is not known."""
        first, after, count = self._view[0][0], self._view[-1][0], len(self.page.lines)
        if self._view[0] <= self._walk((0, 0), 0) and after >= count:
            return range(0)
        height = self.size.height
        length = max(1, height * (after - first) // count)
        start = height - length if after >= count else height * first // count
        return range(start, start + length)

    def render_line(self, y: int) -> Strip:
        base, width = self._base, self.size.width
        if y >= len(self._view) or self._view[y][0] >= len(self.page.lines):
            return Strip.blank(width, base)
        at, offset = self._view[y]
        mark = ("  ", "")
        if at in self.page.marked:
            mark, base = ("▎ ", "accent"), base + style_of(self.app, "marked")
        text = Strip(paint(self.app, (mark, *self._lines(at)[offset]), base))
        edge = paint(self.app, [("▐" if y in self._thumb else " ", "faint")], self._base)
        return Strip.join([text.adjust_cell_length(width - 1, base), Strip(edge)])
