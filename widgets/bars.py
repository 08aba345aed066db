"""One-line bars that shorten or drop their least important parts as the pane narrows."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from widgets.tones import Spans, cut, paint, width_of


class Part(NamedTuple):
    forms: tuple[Spans, ...]  # the longest first; an empty form drops the part
    rank: int = 0  # the highest gives way first
    key: str = ""  # pressed by a click
    is_right: bool = False


def _fit(parts: Sequence[Part], width: int, gap: int) -> list[Spans]:
    given = [0] * len(parts)  # how many forms each part has given up

    def is_too_wide() -> bool:
        forms = (part.forms[step] for part, step in zip(parts, given, strict=True))
        return sum(width_of(form) + gap for form in forms if form) - gap > width

    order = []
    while is_too_wide():
        giving = [at for at, part in enumerate(parts) if given[at] + 1 < len(part.forms)]
        if not giving:
            break
        # Each step that a part has given lowers its rank, so that others give too.
        order.append(max(giving, key=lambda at: (parts[at].rank - 3 * given[at], at)))
        given[order[-1]] += 1
    # The last to give may have freed room for one that gave before it.
    for at in reversed(order):
        given[at] -= 1
        given[at] += is_too_wide()
    return [part.forms[step] for part, step in zip(parts, given, strict=True)]


class Bar(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def __init__(self, *, id: str | None = None, gap: int = 2) -> None:
        super().__init__(id=id)
        self._parts: Sequence[Part] = ()
        self._gap = gap
        self._keys: list[tuple[range, str]] = []

    def show(self, parts: Sequence[Part]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width - 2
        shown = [
            (part, form)
            for part, form in zip(self._parts, _fit(self._parts, width, self._gap), strict=True)
            if form
        ]
        slack = width + self._gap - sum(width_of(form) + self._gap for _, form in shown)
        spans: Spans = ()
        self._keys = []
        for part, form in shown:
            if part.is_right and slack > 0:
                spans, slack = (*spans, (" " * slack, "")), 0
            spans += ((" " * (self._gap if spans else 0), ""),)
            start = width_of(spans) + 1
            self._keys.append((range(start, start + width_of(form)), part.key))
            spans += form
        segments = paint(self.app, ((" ", ""), *cut(spans, width)), self.rich_style)
        return Strip(segments).adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        for span, key in self._keys:
            if key and event.x in span:
                self.post_message(self.Clicked(key))
