"""What the history's tabs share: a list, and the detail of the row under its cursor."""

import asyncio
from collections.abc import Callable, Hashable
from typing import ClassVar, TypeVar

from textual import getters, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import TabPane
from textual.worker import Worker

from journal.history.timeline import OnProgress
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.tui.keys import bind
from journal.tui.pages import SECONDS_BEFORE_BLANKING
from journal.tui.rows.records import LinkSelected
from journal.tui.shell import AppShell, progress_reporter
from widgets.line_list import LineList
from widgets.rows import Row, text_row
from widgets.selections import NothingSelected
from widgets.tones import plain

T = TypeVar("T")
_METER_CELLS = 12


async def with_progress(
    app: AppShell, pane: Widget, read: Callable[[Workspace, OnProgress], T]
) -> T | None:
    """Attempt a long reading from a worker, and show in a pane's border how far it is."""

    def show(done: int, total: int) -> None:
        filled = _METER_CELLS * done // max(total, done, 1)
        meter = f"{'━' * filled:┄<{_METER_CELLS}} {done:,} of {total:,}"
        pane.border_subtitle = plain(meter if total else f"{done:,} read")

    pane.border_subtitle = plain("reading…")
    result = await app.attempt(read, progress_reporter(show))
    pane.border_subtitle = None
    return result


async def follow_link(app: AppShell, rows: LineList) -> None:
    """Follow the link under the cursor, or else go on to the next row that has one."""
    if link := rows.record(LinkSelected):
        await app.follow(link)
    else:
        rows.action_step(1)


class HistoryTab(TabPane):
    """`wanted` is the key of the row to open on, once it is there."""

    app = getters.app(AppShell)
    TITLE: ClassVar[str]
    IS_FLAT: ClassVar[bool] = False

    def __init__(self, wanted: str = "") -> None:
        super().__init__(self.TITLE, id=self.TITLE.lower())
        self.disable_messages(TabPane.Focused)  # A late one would undo a quick change of tab.
        self.wanted = wanted
        self.list = LineList(self.TITLE, classes="pane fills", flat=self.IS_FLAT)

    def compose(self) -> ComposeResult:
        yield self.list

    def enter(self) -> None:
        """Take the focus."""
        self.screen.set_focus(self.list)

    def show_status(self, status: Status) -> None:
        """Draw again. Only the tab that is in front is asked to."""

    def count(self, status: Status) -> str:
        """Say what in this tab asks for attention, such as "2 open"."""
        return ""

    def step_back(self) -> bool:
        """Close what `esc` should close here, and say whether there was such a thing."""
        return False


class ListTab(HistoryTab):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "open", "Read the detail; there, follow the link under the cursor"),
        bind("right,l", "turn(True)", "detail", "Go to the detail", show=False),
        bind("left,h", "turn(False)", "list", "Go to the list", show=False),
        bind("tab,shift+tab", "other_pane", "pane", "Go to the other pane", show=False),
        bind("plus", "zoom", "zoom", "Show one pane alone, or both", show=False),
        bind("e", "edit", "edit", "Open its file in $EDITOR", show=False),
    ]

    def __init__(self, wanted: str = "") -> None:
        super().__init__(wanted)
        self.detail = LineList(id="detail", classes="pane fills")
        self.list.steered = True
        self.in_detail = self._came_for_detail = bool(wanted)
        self.is_zoomed = False
        self.described: Hashable = None  # the key of the row that the detail is of
        self._shown: Hashable = None  # the same, once its detail has been read
        self._file = ""
        self._describing: Worker[None] | None = None

    def compose(self) -> ComposeResult:
        yield from (self.list, self.detail)

    def enter(self) -> None:
        self.lay_out()
        self.screen.set_focus(self.detail if self.in_detail else self.list)

    def on_resize(self) -> None:
        self.lay_out()

    def lay_out(self) -> None:
        """Show the list, the detail, or both if there is room."""
        width, height = self.app.size
        is_single = self.is_zoomed or (width < 110 and height < 22)
        self.list.display = not (is_single and self.in_detail)
        self.detail.display = self.in_detail or not (is_single or self.described is None)
        self.list.set_class(self.detail.display, "above")

    def on_descendant_focus(self) -> None:
        if self.screen.focused in (self.list, self.detail):
            self.in_detail = self.screen.focused is self.detail

    def on_nothing_selected(self, message: NothingSelected) -> None:
        if message.source is self.list and not self.wanted:
            self.described, self._file, self.in_detail = None, "", False
            self.enter()

    def describe(self, key: Hashable, file: str, rows: Callable[[Workspace], list[Row]]) -> None:
        """Show the detail of a row, which is made in a thread."""
        self.described, self._file = key, file
        self.lay_out()
        self._describing = self._describe(rows)

    @work(exclusive=True, description="detail")
    async def _describe(self, rows: Callable[[Workspace], list[Row]]) -> None:
        await asyncio.sleep(0.02)  # A held key starts no thread a row.
        reading = asyncio.ensure_future(self.app.attempt(rows))
        await asyncio.wait([reading], timeout=SECONDS_BEFORE_BLANKING)
        if self._shown != self.described:
            self._shown = self.described
            self.detail.clear()
            self.detail.show([text_row("Reading…", "dim")])
        self.detail.show(await reading or [])

    def step_back(self) -> bool:
        was_in_detail = self.in_detail and not self._came_for_detail
        if was_in_detail:
            self.action_turn(False)
        return was_in_detail

    def action_turn(self, to_detail: bool) -> None:
        self.in_detail, self._came_for_detail = to_detail and self.described is not None, False
        self.enter()

    def action_other_pane(self) -> None:
        self.action_turn(not self.in_detail)

    def action_zoom(self) -> None:
        self.is_zoomed = not self.is_zoomed
        self.lay_out()

    async def action_open(self) -> None:
        if self.in_detail:
            await follow_link(self.app, self.detail)
            return
        self.action_turn(True)
        if self._describing:  # The next keys are meant for its rows.
            await asyncio.gather(asyncio.shield(self._describing.wait()), return_exceptions=True)

    async def action_edit(self) -> None:
        if self._file:
            await self.app.edit(self._file)
        else:
            self.app.notify("There is no file to edit here.")
