"""The dashboard: the bar, the lists, and a reader that follows the cursor."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, work
from textual.actions import parse
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Size

from journal.errors import FormatError, JournalError, Problem
from journal.machine.tmux import can_reach
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON, LiveSession
from journal.status.model import Finding, Status
from journal.text.moments import now
from journal.tui.base.screen import JournalScreen
from journal.tui.dashboard.keys import KEYS
from journal.tui.dashboard.panes import Panes
from widgets.bars import Bar
from widgets.line_list import LineList
from widgets.progress_rows import item_key
from widgets.reader import Page, Reader, page_of
from widgets.rows import Fold, View, text_row
from widgets.side_rows import DECISIONS, LATELY, WARNINGS
from widgets.status_parts import slow_part, status_parts

if TYPE_CHECKING:
    from journal.tui.dashboard.row_actions import RowActions

PageMaker = Callable[[Workspace], Page]


class Dashboard(JournalScreen):
    BINDINGS: ClassVar[list[BindingType]] = list(KEYS)
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.top = Bar(id="top", gap=3)
        self.panes = Panes()
        self.reader = Reader(id="reader")
        self.pane = self.panes.progress  # the list that the cursor is in
        self._zoomed: LineList | Reader | None = None
        self._opened: frozenset[Fold] = frozenset()
        self._pinned: PageMaker | None = None  # in the reader, until the cursor moves
        self._is_settled = False  # What is read at the start is not a change.
        self._was_moved = False
        self._offered: object = None
        self._drawn_for = Size()

    def compose(self) -> ComposeResult:
        yield from (self.top, self.panes, self.reader, self.footer)

    def on_mount(self) -> None:
        self._draw()
        self.watch(self.app, "is_slow", self._draw_bar, init=False)
        self.set_interval(30, self._draw)  # for the clock and the ages
        self._following_output = self.set_interval(0.15, self._load_page, pause=True)
        self.watch(self.app, "is_shown", self._follow_cursor)
        if self.journal.clocking_out or self.journal.is_above_projects:
            first = partial(
                self.action_do, "clock_out" if self.journal.clocking_out else "projects"
            )
            self.call_after_refresh(self.journal.act, first)

    def on_resize(self) -> None:
        if self.app.size != self._drawn_for:
            self.call_later(self._draw)  # The classes that tell the size are set after this.
            self.call_later(self._follow_cursor)

    def show_status(self, status: Status) -> None:
        self._draw(highlight=self._is_settled)
        self._is_settled = status.git is not None or bool(status.no_git)
        if self.journal.checks.running:
            self._following_output.resume()
        else:
            self._following_output.pause()
        self._follow_cursor()

    def _draw_bar(self) -> None:
        app = self.journal
        elapsed = time.monotonic() - app.feed.read_at
        parts = status_parts(app.status, app.feed.config, app.feed.own, elapsed, app.checks.running)
        self.top.show([*parts, slow_part(app.is_slow)])

    def _draw(self, *, highlight: bool = False) -> None:
        app, lists = self.journal, self.panes.lists
        self._drawn_for = app.size
        is_new_layout = self.pane not in lists
        if is_new_layout:
            self.pane, self._zoomed = lists[0], None
        self._draw_bar()
        on_save = tuple(check.name for check in app.feed.config.checks if check.on_save)
        view = View(now(), opened=self._opened, running=app.checks.running, on_save=on_save)
        is_zoomed = isinstance(self._zoomed, LineList)
        self.panes.draw(
            app.status, app.thread, view, self.pane, is_zoomed=is_zoomed, highlight=highlight
        )
        self.panes.display = self._zoomed is not self.reader
        self.reader.display = self._zoomed is self.reader or not (
            is_zoomed or self.has_class("short")
        )
        if self.focused is not self.reader or not self.reader.display:
            self.set_focus(self.pane if self.panes.display else self.reader)
        # Git may name another step as the current one, just after the first frame.
        if is_new_layout or not (self._is_settled or self._was_moved):
            self._select_current_step()

    def _select_current_step(self) -> None:
        step, active = self.journal.thread.step, self.journal.status.tasks.active
        self.panes.lists[0].select(item_key(step) if step else ("task", active and active.id))
        self.panes.decisions.action_edge(-1)

    @property
    def row(self) -> "RowActions[Any]":
        from journal.tui.dashboard.row_actions import actions_for  # after the first frame

        return actions_for(self.journal, self.pane.target)

    def _follow_cursor(self) -> None:
        if not self.journal.is_shown:
            return
        self._load_page()
        offered = [
            (self.check_action(*parse(key.action)[1:]), self.hides(key.action)) for key in KEYS
        ]
        if offered != self._offered:  # Textual would rebuild the footer at every move.
            self._offered = offered
            self.refresh_bindings()

    @work(exclusive=True, group="page")
    async def _load_page(self) -> None:
        if not self.reader.display:
            return
        subject = self._pinned or (self.pane.current and self.pane.current.key)
        try:
            page = await asyncio.to_thread(
                self._pinned or self.row.page, self.journal.feed.workspace()
            )
        except (JournalError, FormatError, OSError) as error:
            page = page_of("", [text_row(line, "warn") for line in str(error).splitlines()])
        self.reader.show(page, subject)

    def pin(self, page: PageMaker) -> None:
        """Show a page in the reader until the cursor moves."""
        self._pinned = page
        if not self.reader.display:
            self.action_zoom_reader()
        self._follow_cursor()

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is self.pane:
            self._pinned = None if event.is_by_user else self._pinned
            self._was_moved |= event.is_by_user
            self._follow_cursor()

    def on_line_list_chosen(self) -> None:
        self.app.simulate_key("enter")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(self.focused, LineList) and self.focused is not self.pane:
            self._choose(self.focused)
        for pane in self.panes.lists:
            pane.steered = pane is self.pane
            pane.refresh()

    def _choose(self, pane: LineList) -> None:
        self.pane, self._pinned, self._was_moved = pane, None, True
        if self._zoomed:
            self._zoomed = None if self._zoomed is self.reader else pane
        self._draw()
        self.set_focus(pane)
        self._follow_cursor()

    def agent_to_go_to(self) -> LiveSession | None:
        """Find the agent under the cursor, or else one that waits, if its pane is known."""
        status, target = self.journal.status, self.pane.target
        waiting = (*status.waiting_agents(), *status.waiting_elsewhere)
        agents = [target] if isinstance(target, LiveSession) else waiting
        return next((each for each in agents if can_reach(each.tmux_socket, each.tmux_pane)), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_reading = self.focused is self.reader
        if action == "row":
            is_ready = self.journal.is_shown and not is_reading
            return is_ready and self.row.offers(str(parameters[0]))
        if parameters == ("go_to_agent",):
            return self.agent_to_go_to() is not None
        return {
            "stop": self.journal.checks.is_asked_for,
            "go_back": bool(is_reading or self._zoomed or self._pinned),
            "fold": not is_reading and isinstance(self.pane.target, Fold),
            "read": not is_reading,
        }.get(action, True)

    def hides(self, action: str) -> bool:
        """The footer offers only the next move of the day."""
        is_in = any(live.session.key == PERSON for live in self.journal.status.open_sessions)
        notes = () if self.journal.status.tasks.active else ("do('note')", "do('rule_out')")
        read = "read" if self.reader.display else ""
        return action in ("do('clock_in')" if is_in else "do('clock_out')", read, *notes)

    async def action_row(self, name: str) -> None:
        await getattr(self.row, name)()
        self.pane.move_to(self.pane.cursor)

    async def action_do(self, name: str) -> None:
        await self.app.run_action(f"do({name!r})")

    async def action_edit(self) -> None:
        place = await self.journal.attempt(self.row.place)
        if place and place[0]:
            await self.journal.edit(*place)
        elif place:
            self.journal.show_notice("This line has no file to edit.")

    def action_fold(self) -> None:
        if isinstance(fold := self.pane.target, Fold):
            self._opened ^= {fold}
            self._draw()

    def action_read(self) -> None:
        if self.reader.display:
            self.set_focus(self.reader)
        else:
            self.action_zoom_reader()

    def action_scroll_reader(self, step: int) -> None:
        self.reader.action_step(step * max(1, self.reader.size.height // 2))

    def action_stop(self) -> None:
        self.journal.checks.cancel()

    def action_go_back(self) -> None:
        self._zoomed = None
        self._choose(self.pane)

    def _zoom(self, widget: LineList | Reader) -> None:
        self._zoomed = None if self._zoomed else widget
        self._draw()
        self.set_focus(self._zoomed or self.pane)
        self._follow_cursor()

    def action_zoom(self) -> None:
        self._zoom(self.reader if self.focused is self.reader else self.pane)

    def action_zoom_reader(self) -> None:
        self._zoomed = None if self._zoomed is not self.reader else self._zoomed
        self._zoom(self.reader)

    def action_pane(self, number: int) -> None:
        """In a side pane, go to that part of the one list. The warnings count as a fourth pane."""
        lists = self.panes.lists
        self._choose(lists[min(number, len(lists) - 1)])
        if self.pane is self.panes.side and number:
            fold = (DECISIONS, LATELY, WARNINGS)[number - 1]
            self._opened |= {fold}
            self._draw()
            self.pane.select(fold)
            self.pane.action_step(1)
        elif self.pane is self.panes.side:
            self._select_current_step()
        if number == 3:
            warnings = (row for row in self.pane.rows if isinstance(row.target, Finding | Problem))
            if first := next(warnings, None):
                self.pane.select(first.key)
            else:
                self.journal.show_notice("There is no warning: your files and git agree.")

    def action_turn(self, step: int) -> None:
        stops: list[LineList | Reader] = list(self.panes.lists)
        if self.reader.display:
            stops.append(self.reader)
        at = stops.index(self.reader if self.focused is self.reader else self.pane)
        stop = stops[(at + step) % len(stops)]
        if isinstance(stop, LineList):
            self._choose(stop)
        else:
            self.set_focus(stop)
