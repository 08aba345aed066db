"""Screens that show one thing: a page of the reader, rows with links, or a decision."""

from collections.abc import Sequence
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType

from journal.decisions.actions import find_decision
from journal.decisions.model import Decision
from journal.history.timeline import Timeline
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.tui.forms import ask_for_decision, ask_to_withdraw
from journal.tui.history.tab import follow_link
from journal.tui.keys import BACK, HELP, bind
from journal.tui.pages import PageMaker, PageReader, decision_page
from journal.tui.rows.records import decision_rows
from journal.tui.screen import JournalScreen
from widgets.line_list import LineList, text_width
from widgets.rows import Row
from widgets.selections import Place


class ReaderScreen(JournalScreen[None]):
    """The reader, as large as the terminal. With a place, the editor can be opened there."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("e", "edit", "edit", "Open $EDITOR at this line"),
        BACK,
        HELP,
    ]

    def __init__(self, page: PageMaker, place: Place | None = None) -> None:
        super().__init__()
        self._reader, self._page, self._place = PageReader(), page, place

    def compose(self) -> ComposeResult:
        yield from (self._reader, self.footer)

    def on_mount(self) -> None:
        self._reader.load(self._page)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "edit" or self._place is not None

    async def action_edit(self) -> None:
        if self._place:
            await self.app.edit(*self._place)
            self._reader.reload()


class LinksScreen(JournalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "follow", "open", "Follow the link under the cursor"),
        BACK,
        HELP,
    ]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self.list = LineList(title, classes="pane fills")
        self.list.show(rows)

    def compose(self) -> ComposeResult:
        yield from (self.list, self.footer)

    async def action_follow(self) -> None:
        await follow_link(self.app, self.list)


class DecisionScreen(LinksScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("r", "supersede", "supersede", "Replace it with a new decision"),
        bind("x", "withdraw", "withdraw", "Withdraw it: it stays here and leaves the brief"),
    ]

    def __init__(self, decision: Decision) -> None:
        super().__init__("Decision", [])
        self._decision = decision

    def on_mount(self) -> None:
        self.load()

    def _read(self, workspace: Workspace) -> list[Row]:
        self._decision = decision = find_decision(workspace, self._decision.id)
        page = decision_page(workspace, self.app.status, decision)
        entry = page.rows(text_width(self.app.size.width - 2))
        return decision_rows(decision, entry, Timeline(workspace).that_decided(decision.title))

    @work(exclusive=True)
    async def load(self) -> None:
        self.list.show(await self.app.attempt(self._read) or self.list.rows)

    def show_status(self, status: Status) -> None:
        self.load()

    async def action_supersede(self) -> None:
        await ask_for_decision(self.app, self._decision)

    async def action_withdraw(self) -> None:
        await ask_to_withdraw(self.app, self._decision)
