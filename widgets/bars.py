"""The bars at the top and the bottom. They drop what matters least as the terminal narrows."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.reactive import reactive
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Footer, Label

from widgets.tones import Spans, cut, paint, plain, width_of

_GAP = 3


class Part(NamedTuple):
    forms: tuple[Spans, ...]  # the longest first; an empty form drops the part
    rank: int = 0  # the highest gives way first
    name: str = ""  # what a click on it posts
    is_right: bool = False


def _fit(parts: Sequence[Part], width: int) -> list[Spans]:
    """Choose for each part the longest form that leaves room for the others."""
    given = [0] * len(parts)  # how many forms each part has given up

    def is_too_wide() -> bool:
        forms = (part.forms[step] for part, step in zip(parts, given, strict=True))
        return sum(width_of(form) + _GAP for form in forms if form) - _GAP > width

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
        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    parts: reactive[Sequence[Part]] = reactive(())
    _columns: Sequence[tuple[range, str]] = ()  # of each part, with its name

    def render_line(self, y: int) -> Strip:
        width = self.size.width - 2
        forms = zip(self.parts, _fit(self.parts, width), strict=True)
        shown = [(part, form) for part, form in forms if form]
        slack = width + _GAP - sum(width_of(form) + _GAP for _, form in shown)
        spans: Spans = ()
        self._columns = columns = []
        for part, form in shown:
            if part.is_right and slack > 0:
                spans, slack = (*spans, (" " * slack, "")), 0
            spans += ((" " * _GAP, ""),) if spans else ()
            start = width_of(spans) + 1
            columns.append((range(start, start + width_of(form)), part.name))
            spans += form
        segments = paint(self.app, ((" ", ""), *cut(spans, width)), self.rich_style)
        return Strip(segments).adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        for columns, name in self._columns:
            if name and event.x in columns:
                self.post_message(self.Clicked(name))


class KeyBar(Footer):
    """Textual's footer, with whole keys only. The last, which is help or the way out, stays."""

    busy: reactive[str] = reactive("", recompose=True)  # shown in the place of the keys

    def __init__(self, hides: Callable[[str], bool]) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._hides = hides
        self._shown: object = None

    def _offered(self) -> object:
        keys = (bound.binding for bound in self.screen.active_bindings.values())
        return self.app.size, [key for key in keys if key.show and not self._hides(key.action)]

    def compose(self) -> ComposeResult:
        if self.busy:
            yield Label(plain(self.busy))
            return
        keys = [cast(Any, key) for key in super().compose()]  # Their class is not public.
        self._shown = self._offered() if keys else None
        keys = [key for key in keys if not self._hides(key.action)]
        keys.sort(key=lambda key: (key.action == "app.help", key.key == "escape"))
        widths = [cell_len(f"{key.key_display} {key.description}  ") for key in keys]
        while len(keys) > 1 and sum(widths) > self.app.size.width:
            del keys[-2], widths[-2]
        # Textual would add this class after mounting each key, and style it a second time.
        yield from (key.add_class("-compact", update=False) for key in keys)

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Build the footer again only if it would differ, since that costs more than a frame."""
        if self.is_attached and self._offered() != self._shown:
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        self.screen.refresh_bindings()
