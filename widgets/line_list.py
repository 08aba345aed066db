"""A list that draws only the lines in view, and holds its place when its rows change."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import ClassVar, TypeVar

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.timer import Timer

from widgets.rows import Row, height_of, line_of
from widgets.selections import NothingSelected, Selected
from widgets.tones import paint, plain, style_of

T = TypeVar("T")
_GUTTER = 2
_HIGHLIGHT_SECONDS = 3
_MOST_MEASURED = 300  # rows. In a longer list, those that fold have one line.
MOVING_KEYS = (
    Binding("down,j", "step(1)", show=False, id="down"),
    Binding("up,k", "step(-1)", show=False, id="up"),
    Binding("pagedown", "page(1)", show=False),
    Binding("pageup", "page(-1)", show=False),
    Binding("home,g", "edge(-1)", show=False),
    Binding("end,G", "edge(1)", show=False),
)


def text_width(width: int) -> int:
    """Give the columns left for text. The scrollbar always has one, so that nothing rewraps."""
    return width - _GUTTER - 1


class LineList(ScrollView, can_focus=True):
    """Rows with a cursor. It posts the message of the row that the cursor comes to.

    With `flat`, every row takes the cursor. If they fill the list, each is one line, and is asked
    for only when it comes into view. So `rows` may be a lazy sequence of any length.
    """

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = list(MOVING_KEYS)

    steered = reactive(False)  # by keys typed elsewhere, so the cursor shows without the focus

    class Chosen(Message):
        """The row under the cursor was clicked again."""

    def __init__(
        self, title: str = "", *, id: str | None = None, classes: str = "", flat: bool = False
    ) -> None:
        super().__init__(id=id, classes=classes or None)
        self.rows: Sequence[Row] = ()
        self.cursor = -1
        self._flat = flat
        self._starts: Sequence[int] = (0,)
        self._was_placed = False  # Until then, a cursor that is not shown stays at the top.
        self._laid_out_for = Size()
        self._text_width = 0
        self._base = Style()
        self._changed: set[Hashable] = set()
        self._fading: Timer | None = None
        if title:
            self.border_title = plain(title)

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if 0 <= self.cursor < len(self.rows) else None

    def record(self, kind: type[Selected[T]]) -> T | None:
        """Give the record under the cursor, if its row has this kind of message."""
        message = self.current.message if self.current else None
        return message.record if isinstance(message, kind) else None

    def announce(self, *, is_by_user: bool = False) -> None:
        """Post the message of the row under the cursor."""
        row = self.current or Row()
        kind = row.message or NothingSelected(None)
        message = type(kind)(kind.record)  # Textual marks a message as it travels, so send a copy.
        message.source, message.key, message.is_by_user = self, row.key, is_by_user
        self.post_message(message.set_sender(self))

    def show(self, rows: Sequence[Row], *, highlight: bool = False) -> None:
        """Replace the rows. The cursor and the top line stay on what they were on."""
        old, old_starts, old_cursor = self.rows, self._starts, self.cursor
        if self._flat:
            self.rows = rows
            self.cursor = min(max(self.cursor, 0), len(rows) - 1)
            self._lay_out()
            self.refresh()
            return
        if rows == old:
            return
        top = self._row_at(int(self.scroll_y))
        anchor = next((at for at in range(top, len(old)) if old[at].key is not None), None)
        above = self._starts[anchor] - self.scroll_y if anchor is not None else 0
        places = {row.key: at for at, row in enumerate(rows) if row.key is not None}
        if not (self._was_placed or self.steered or self.has_focus):
            self.cursor = -1
        cursor = places.get(self.current.key) if self.current else None
        self._changed.intersection_update(places)  # Changes may come faster than they fade.
        if highlight:
            self._highlight({r.key for r in rows if r.key is not None} - {r.key for r in old})
        self.rows = rows
        self.cursor = cursor if cursor is not None else self._nearest(self.cursor)
        self._lay_out()
        if self._starts == old_starts and self.cursor == old_cursor:
            self._repaint(*(at for at, row in enumerate(rows) if row != old[at]))
        else:
            self.refresh()
        if self.scroll_y and anchor is not None and old[anchor].key in places:
            self._scroll_to_line(self._starts[places[old[anchor].key]] - above)

    def clear(self) -> None:
        """Drop the rows, and go back to the top for the next ones."""
        self.show([])
        self._scroll_to_line(0)

    def select(self, key: Hashable) -> None:
        """Put the cursor on the row with this key, if there is one."""
        at = next((at for at, row in enumerate(self.rows) if row.key == key), None)
        if at is not None:
            self.move_to(at, is_by_user=False)

    def move_to(self, at: int, *, is_by_user: bool = True) -> None:
        before, self.cursor, self._was_placed = self.cursor, at, True
        self._repaint(before, at)
        self._reveal()
        if at != before:
            self.announce(is_by_user=is_by_user)

    @property
    def is_at_end(self) -> bool:
        return self.scroll_y >= self._starts[-1] - self.size.height

    def _highlight(self, keys: set[Hashable]) -> None:
        if keys:
            self._changed |= keys
            if self._fading:
                self._fading.stop()
            self._fading = self.set_timer(_HIGHLIGHT_SECONDS, self._fade)

    def _fade(self) -> None:
        self._changed.clear()
        self.refresh()

    def _takes_cursor(self, at: int) -> bool:
        return self._flat or self.rows[at].key is not None

    def _seek(self, start: int, step: int) -> int:
        span = range(start, len(self.rows)) if step > 0 else range(start, -1, -1)
        return next((at for at in span if self._takes_cursor(at)), -1)

    def _nearest(self, at: int, step: int = 1) -> int:
        at = min(max(at, 0), len(self.rows) - 1)
        ahead = self._seek(at, step) if self.rows else -1
        return ahead if ahead >= 0 or not self.rows else self._seek(at, -step)

    def _row_at(self, line: int) -> int:
        return max(0, bisect_right(self._starts, line) - 1)

    def _heights(self) -> list[int]:
        """Give each row its lines. Those that fold take turns at the room that is left."""
        rows, width = self.rows, self._text_width
        if len(rows) > _MOST_MEASURED:
            return [1 if row.folds else height_of(row, width) for row in rows]
        wanted = [height_of(row, width) for row in rows]
        heights = [1 if row.folds else lines for row, lines in zip(rows, wanted, strict=True)]
        turns = [
            at
            for line in (2, 3, 4)
            for at, lines in enumerate(wanted)
            if rows[at].folds and lines >= line
        ]
        spare = self.size.height - sum(heights)
        is_long = spare < -self.size.height // 4  # It must scroll anyway, so each gets two lines.
        for at in set(turns) if is_long else turns[: max(spare, 0)]:
            heights[at] += 1
        return heights

    def _lay_out(self) -> None:
        """Find the line on which each row starts."""
        self._laid_out_for, self._text_width = self.size, text_width(self.size.width)
        self._starts = range(len(self.rows) + 1)
        if self._text_width >= 2 and not (self._flat and len(self.rows) >= self.size.height):
            self._starts = [0, *accumulate(self._heights())]
        self.virtual_size = Size(0, self._starts[-1])

    def _repaint(self, *places: int) -> None:
        for at in (at for at in places if 0 <= at < len(self.rows)):
            self.refresh_lines(self._starts[at], self._starts[at + 1] - self._starts[at])

    def _scroll_to_line(self, line: float) -> None:
        self.scroll_to(y=max(0, line), animate=False, force=True)

    def _reveal(self) -> None:
        if self.current is None or not self.size.height:
            return
        is_first = self.cursor == 0 or self._seek(self.cursor - 1, -1) < 0
        start, end = self._starts[self.cursor], self._starts[self.cursor + 1]
        # One line of context keeps a row's heading in view.
        top = 0 if is_first and end <= self.size.height else max(0, start - 1)
        if top < self.scroll_y:
            self._scroll_to_line(top)
        elif end > self.scroll_y + self.size.height:
            self._scroll_to_line(min(start, end - self.size.height))

    def on_resize(self) -> None:
        self._fit_size()

    def _fit_size(self) -> None:
        if self.size.width and self.size != self._laid_out_for:
            top = self._row_at(int(self.scroll_y))
            self._lay_out()
            self.refresh()
            if top:
                self._scroll_to_line(self._starts[top])
            if self.cursor > 0 and (self.has_focus or self.steered):
                self.call_after_refresh(self._reveal)

    def action_step(self, step: int) -> None:
        at = self._seek(self.cursor + step, step) if self.cursor >= 0 else -1
        top, height = self.scroll_y, self.size.height
        # Text between two rows that take the cursor is scrolled through, never jumped over.
        is_far = step > 0 and at >= 0 and self._starts[at] > top + height + 2
        if at < 0 or (is_far and top <= self._starts[self.cursor + 1]):
            self._scroll_to_line(top + step)
        else:
            self.move_to(at)

    def action_page(self, step: int) -> None:
        distance = step * max(1, self.size.height - 1)
        self._scroll_to_line(self.scroll_y + distance)
        if self.cursor >= 0:
            at = self._nearest(self._row_at(self._starts[self.cursor] + distance), step)
            if at != self.cursor:
                self.move_to(at)

    def action_edge(self, step: int) -> None:
        self.move_to(self._nearest(len(self.rows) if step > 0 else 0, step))
        self._scroll_to_line(self._starts[-1] if step > 0 else 0)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        at = self._row_at(offset.y + int(self.scroll_y)) if offset else len(self.rows)
        if at < len(self.rows) and self._takes_cursor(at):
            if event.chain > 1 and at == self.cursor:
                self.post_message(self.Chosen().set_sender(self))
            self.move_to(at)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._fit_size()  # The first frame is drawn before the first resize is told.
        self._base = self.rich_style  # It costs more than the rest of a line.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, base = y + self.scroll_offset.y, self._base
        if line >= self._starts[-1]:
            return Strip.blank(self.size.width, base)
        at = self._row_at(line)
        row, number = self.rows[at], line - self._starts[at]
        mark = ("  ", "")
        if row.key is not None and row.key in self._changed:
            mark, base = ("▎ ", "good"), base + style_of(self.app, "changed")
        if at == self.cursor and (self.has_focus or self.steered):
            mark = ("  " if number else "▸ ", "heading")
            base += style_of(self.app, "cursor")
        lines = self._starts[at + 1] - self._starts[at]
        spans = line_of(row._replace(most_lines=lines), self._text_width, number)
        strip = Strip(paint(self.app, (mark, *spans), base))
        return strip.adjust_cell_length(self.size.width, base)
