"""What the tabs share: a list, the detail of its current row, and work off the UI thread."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.worker import get_current_worker

from journal.handoffs.memory_copies import approving_memory
from journal.history.model import Link
from journal.history.timeline import OnProgress
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner
from journal.status.model import Status
from journal.tui.base.screen import bind, journal_of
from widgets.line_list import LineList
from widgets.rows import Row
from widgets.tones import plain

T = TypeVar("T")

_METER = 12
BROWSING = (
    bind("enter", "open", "open", "Read the detail; there, follow the link under the cursor"),
    bind("right,l", "turn(True)", "detail", "Go to the detail", show=False),
    bind("left,h", "turn(False)", "list", "Go to the list", show=False),
    bind("tab,shift+tab", "other_pane", "pane", "Go to the other pane", show=False),
    bind("plus", "zoom", "zoom", "Show one pane alone, or both", show=False),
    bind("e", "edit", "edit", "Open its file in $EDITOR", show=False),
)


class _Abandoned(Exception):
    """Ends a thread whose result nobody waits for, so that it never delays quitting."""


def in_background(node: Widget, group: str, work: Callable[[], Any]) -> None:
    """Start an async function, and give up the one that ran under this name before."""
    node.run_worker(work, group=group, exclusive=True)


async def with_progress(pane: Widget, work: Callable[[Workspace, OnProgress], T]) -> T | None:
    """Call it in a worker. The pane's border shows how far the work is."""
    worker, loop = get_current_worker(), asyncio.get_running_loop()

    def draw(done: int, total: int) -> None:
        filled = _METER * done // max(total, done, 1)
        meter = "━" * filled + "┄" * (_METER - filled)
        pane.border_subtitle = plain(
            f"{meter} {done:,} of {total:,}" if total else f"{done:,} read"
        )

    def report(done: int, total: int) -> None:
        if worker.is_cancelled:
            raise _Abandoned
        loop.call_soon_threadsafe(draw, done, total)

    result = await journal_of(pane).attempt(lambda workspace: work(workspace, report))
    pane.border_subtitle = None
    return result


class Tab(Container):
    SCOPED_CSS = False  # The screen carries the class that says how wide it is.
    DEFAULT_CSS = """
    Tab { height: 1fr; layout: vertical; }
    Tab > .list { height: 2fr; width: 1fr; }
    Tab > .detail { height: 3fr; width: 1fr; }
    .wide Tab { layout: horizontal; }
    .wide Tab > .list { width: 4fr; height: 1fr; }
    .wide Tab > .detail { width: 5fr; height: 1fr; }
    """
    TITLE: ClassVar[str] = ""

    def __init__(self, wanted: str = "") -> None:
        super().__init__()
        self.wanted = wanted  # the row to select, once it is there

    def enter(self) -> None:
        """Take the focus."""
        self.query(LineList).first().focus()

    def show_status(self, status: Status) -> None:
        """Called while the tab is in front."""

    def step_back(self) -> bool:
        """Whether `esc` had something to close here."""
        return False


class ListTab(Tab):
    BINDINGS: ClassVar[list[BindingType]] = list(BROWSING)
    IS_FLAT: ClassVar[bool] = False

    def __init__(self, wanted: str = "") -> None:
        super().__init__(wanted)
        self.list = LineList(self.TITLE, classes="pane list", flat=self.IS_FLAT)
        self.detail = LineList(classes="pane detail")
        self.list.steered = True
        self._in_detail = self._came_for_detail = bool(wanted)
        self._is_zoomed = False
        self._described: object = None

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.detail

    def enter(self) -> None:
        self._arrange()
        (self.detail if self._in_detail else self.list).focus()

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.app.size
        is_single = self._is_zoomed or (width < 110 and height < 22)
        is_empty = self.list.target is None and not self._in_detail
        self.list.display = not (is_single and self._in_detail)
        self.detail.display = not is_empty and (self._in_detail or not is_single)

    def on_descendant_focus(self) -> None:
        if self.list.has_focus or self.detail.has_focus:
            self._in_detail = self.detail.has_focus

    def describe(self, workspace: Workspace, target: object) -> list[Row]:
        """The detail. Runs off the UI thread."""
        raise NotImplementedError

    def sketch(self, target: object) -> list[Row]:
        """As much of the detail as needs no waiting."""
        return []

    def file_of(self, target: object) -> str:
        return ""

    def show_detail(self) -> None:
        target, key = self.list.target, self.list.current and self.list.current.key
        if target is None and self._in_detail and not self.wanted:
            self.action_turn(False)
        self._arrange()
        is_another, self._described = key != self._described, key
        if is_another:
            self.detail.show([])
            self.detail.scroll_home(animate=False)
            self.detail.show(self.sketch(target) if target else [])

        async def complete() -> None:
            await asyncio.sleep(0.03 * is_another)  # A held key starts no thread a row.
            rows = await journal_of(self).attempt(lambda ws: self.describe(ws, target))
            self.detail.show(rows or [])

        self.workers.cancel_group(self, "detail")
        if target:
            in_background(self, "detail", complete)

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is self.list and not isinstance(event, LineList.Chosen):
            self.show_detail()

    def on_line_list_chosen(self) -> None:
        journal_of(self).act(self.action_open)

    def step_back(self) -> bool:
        if self._in_detail and not self._came_for_detail:
            self.action_turn(False)
            return True
        return False

    def action_turn(self, to_detail: bool) -> None:
        self._in_detail = to_detail and self.list.target is not None
        self._came_for_detail = False
        self.enter()

    def action_other_pane(self) -> None:
        self.action_turn(not self._in_detail)

    def action_zoom(self) -> None:
        self._is_zoomed = not self._is_zoomed
        self._arrange()

    async def action_open(self) -> None:
        if not self._in_detail:
            self.action_turn(True)
        elif isinstance(link := self.detail.target, Link):
            await journal_of(self).follow(link)
        else:
            self.detail.action_step(1)

    async def action_edit(self) -> None:
        if file := self.list.target and self.file_of(self.list.target):
            await journal_of(self).edit(str(file))
        else:
            journal_of(self).show_notice("There is no file to edit here.")

    async def write(self, planner: Planner) -> object:
        """The user chose this record and this key, which is leave to write where it lives."""
        plan = await journal_of(self).write(approving_memory(planner))
        await journal_of(self).feed.read_repository()
        return plan
