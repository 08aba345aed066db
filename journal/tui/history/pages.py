"""Screens that show one thing: a page of the reader, rows with links, or a decision."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.decisions.model import Decision
from journal.sessions.model import Session
from journal.status.model import Status
from journal.tui.forms import ask_for_decision, ask_to_withdraw
from journal.tui.history.tab import follow_link
from journal.tui.keys import BACK, HELP, bind
from journal.tui.pages import PageMaker, PageReader
from journal.tui.rows.records import decision_rows
from journal.tui.screen import JournalScreen
from widgets.line_list import LineList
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

    def __init__(self, decision: Decision, session: Session | None) -> None:
        super().__init__("Decision", decision_rows(decision, session))
        self._decision, self._session = decision, session

    def show_status(self, status: Status) -> None:
        same = (other for other in status.decisions.decisions if other.id == self._decision.id)
        self._decision = next(same, self._decision)
        self.list.show(decision_rows(self._decision, self._session))

    async def action_supersede(self) -> None:
        await ask_for_decision(self.app, self._decision)

    async def action_withdraw(self) -> None:
        await ask_to_withdraw(self.app, self._decision)
