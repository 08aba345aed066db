"""The dashboard: the bar, the lists, and a reader that follows the cursor."""

import time
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Size

from journal.sessions.model import PERSON
from journal.status.model import Status
from journal.text.moments import now
from journal.tui.dashboard.keys import KEYS
from journal.tui.dashboard.panes import DECISIONS, LATELY, WARNINGS, Panes, agent_to_go_to
from journal.tui.rows.bar import status_parts
from journal.tui.rows.progress import View, item_key
from journal.tui.screen import JournalScreen
from widgets.bars import Bar
from widgets.line_list import LineList
from widgets.selections import FindingSelected, Fold, FoldSelected, ProblemSelected, Selected

if TYPE_CHECKING:
    from journal.tui.dashboard.reader import CursorReader

Zoom = Literal["", "pane", "reader"]


class Dashboard(JournalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = list(KEYS)
    AUTO_FOCUS = ""
    reader: "CursorReader"  # It comes after the first frame, and before any key.

    def __init__(self) -> None:
        super().__init__()
        self._bar, self._panes = Bar(), Panes()
        self._pane = self._panes.progress  # the list that the cursor is in
        self._zoom: Zoom = ""
        self._opened: frozenset[Fold] = frozenset()
        self._has_reader = False
        self._is_settled = False  # What is read at the start is not a change.
        self._was_moved = False
        self._drawn_for = Size()

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._panes)

    def on_mount(self) -> None:
        self._draw()

    async def add_reader(self) -> None:
        """Add the reader and the footer, whose code would delay the first frame."""
        from journal.tui.dashboard.reader import CursorReader

        self.reader = CursorReader()
        await self.mount(self.reader, self.footer)
        self._has_reader = True
        self._draw()
        self.set_interval(30, self._draw)  # for the clock and the ages

    def on_resize(self) -> None:
        if self.app.size != self._drawn_for:
            self.call_later(self._draw)  # The classes that tell the size are set after this.

    def show_status(self, status: Status) -> None:
        self._draw(highlight=self._is_settled)
        self._is_settled = status.git is not None or bool(status.no_git)

    def _draw(self, *, highlight: bool = False) -> None:
        app, panes, self._drawn_for = self.app, self._panes, self.app.size
        is_new_layout = self._pane not in panes.lists
        if is_new_layout:
            self._pane, self._zoom = panes.lists[0], ""
        elapsed, running = time.monotonic() - app.read_at, app.running_check
        self._bar.parts = status_parts(app.status, app.config, app.own_session, elapsed, running)
        on_save = tuple(check.name for check in app.config.checks if check.on_save)
        view = View(app.status, app.thread, now(), self._opened, running, on_save)
        panes.draw(view, self._pane, is_zoomed=self._zoom == "pane", highlight=highlight)
        panes.display = self._zoom != "reader"
        for pane in panes.lists:
            pane.steered = pane is self._pane
        # Git may name another step as the current one, just after the first frame.
        if is_new_layout or not (self._is_settled or self._was_moved):
            self._select_current_step()
        if self._has_reader:
            has_room = not (self._zoom or self.has_class("short"))
            self.reader.display = has_room or self._zoom == "reader"
            self._pane.announce()
        if not self._is_reading:
            self.set_focus(self._pane if panes.display else self.reader)

    @property
    def _is_reading(self) -> bool:
        return self._has_reader and self.focused is self.reader and self.reader.display

    def _select_current_step(self) -> None:
        step, work = self.app.thread.step, self.app.status.tasks.active
        self._panes.lists[0].select(item_key(step) if step else ("work", work and work.id))

    @on(Selected)
    async def _follow_cursor(self, message: Selected[Any]) -> None:
        message.stop()
        if message.source is self._pane and self._has_reader:
            self._was_moved |= message.is_by_user
            await self.reader.follow(message)
            self.refresh_bindings()

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        self.press(message.name)

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, LineList) and self.focused is not self._pane:
            self._choose(self.focused)

    def _choose(self, pane: LineList) -> None:
        """Put the cursor into a list, which stays zoomed if another list was."""
        self._pane, self._was_moved = pane, True
        self._zoom = "pane" if self._zoom == "pane" else ""
        self.set_focus(pane)
        self._draw()
        pane.announce(is_by_user=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._has_reader:
            return False
        if action == "row":
            is_open = parameters == ("edit",) or not self._is_reading
            return is_open and parameters[0] in self.reader.keys
        if parameters == ("go_to_agent",):
            return agent_to_go_to(self.app.status, self._pane) is not None
        return {
            "stop": self.app.runs_asked_check,
            "go_back": bool(self._is_reading or self._zoom or self.reader.pinned),
            "fold": not self._is_reading and bool(self._pane.record(FoldSelected)),
            "read": not self._is_reading,
        }.get(action, True)

    def hides(self, action: str) -> bool:
        """Keep the footer to the next move of the day."""
        status = self.app.status
        is_in = any(live.session.key == PERSON for live in status.open_sessions)
        return {
            "do('clock_in')": is_in,
            "do('clock_out')": not is_in,
            "do('note')": not status.tasks.active,
            "do('rule_out')": not status.tasks.active,
            "read": self.reader.display,
        }.get(action, False)

    async def action_row(self, name: str) -> None:
        await self.reader.keys[name]()
        if name == "settle":  # The step may have moved to another list of the file.
            self._select_current_step()
        self._pane.move_to(self._pane.cursor)

    async def action_do(self, name: str) -> None:
        from journal.tui.dashboard.actions import DashboardActions

        pinned = self.reader.pinned
        await getattr(DashboardActions(self._pane, self.reader), name)()
        if self.reader.pinned not in (None, pinned) and not self.reader.display:
            self._set_zoom("reader")
        self.refresh_bindings()

    def action_fold(self) -> None:
        if fold := self._pane.record(FoldSelected):
            self._opened ^= {fold}
            self._draw()

    def action_read(self) -> None:
        if self.reader.display:
            self.set_focus(self.reader)
        else:
            self._set_zoom("reader")

    def action_scroll_reader(self, step: int) -> None:
        self.reader.action_step(step * max(1, self.reader.size.height // 2))

    def action_stop(self) -> None:
        self.app.cancel_checks()

    def action_go_back(self) -> None:
        self._zoom = ""
        self._choose(self._pane)

    def _set_zoom(self, zoom: Zoom) -> None:
        self._zoom = zoom
        self._draw()
        self.set_focus(self.reader if zoom == "reader" else self._pane)

    def action_zoom(self) -> None:
        self._set_zoom("" if self._zoom else "reader" if self._is_reading else "pane")

    def action_zoom_reader(self) -> None:
        self._set_zoom("" if self._zoom == "reader" else "reader")

    def action_pane(self, number: int) -> None:
        """Go to a pane, or to that part of a side pane. The warnings count as a fourth pane."""
        lists, is_side = self._panes.lists, self._pane is self._panes.side
        fold = (None, DECISIONS, LATELY, WARNINGS)[number]
        if is_side and fold:
            self._opened |= {fold}
        self._choose(pane := lists[min(number, len(lists) - 1)])
        if number == 3:
            kinds = (FindingSelected, ProblemSelected)
            if warnings := [row.key for row in pane.rows if isinstance(row.message, kinds)]:
                pane.select(warnings[0])
            else:
                self.app.notify("There is no warning: your files and git agree.")
        elif is_side and fold:
            pane.select(fold)
            pane.action_step(1)
        elif is_side:
            self._select_current_step()

    def action_turn(self, step: int) -> None:
        lists = self._panes.lists
        at = len(lists) if self._is_reading else lists.index(self._pane)
        at = (at + step) % (len(lists) + 1 if self.reader.display else len(lists))
        if at < len(lists):
            self._choose(lists[at])
        else:
            self.set_focus(self.reader)
