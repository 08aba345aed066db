"""Screens that show one thing: a text, a file, a diff, a decision, or what tidying would move."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.decisions.actions import plan_withdrawal
from journal.decisions.model import Decision
from journal.history.links import read_named_file
from journal.history.model import Link
from journal.repo.plan import Plan
from journal.repo.plan_text import plan_diff
from journal.status.model import Status
from journal.tui.base.screen import BACK, HELP, JournalScreen, bind
from journal.tui.forms import ask_for_decision
from widgets import reader
from widgets.decision_rows import detail_rows
from widgets.line_list import LineList
from widgets.links import caption_row, link_row
from widgets.markdown import file_page
from widgets.rows import BLANK, Row, section, text_row
from widgets.text_rows import diff_rows

_FOLLOW = bind("enter", "follow", "open", "Follow the link under the cursor")


class Page(JournalScreen):
    """One text, as large as the terminal."""

    DEFAULT_CSS = "Page > LineList { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [BACK, HELP]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self.text = LineList(title, classes="pane")
        self._rows = rows

    def compose(self) -> ComposeResult:
        yield self.text
        yield self.footer

    def on_mount(self) -> None:
        self.text.show(self._rows)


class ReaderPage(JournalScreen):
    """The reader, as large as the terminal."""

    DEFAULT_CSS = "ReaderPage > Reader { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [BACK, HELP]

    def __init__(self, page: reader.Page) -> None:
        super().__init__()
        self._reader = reader.Reader()
        self._page = page

    def compose(self) -> ComposeResult:
        yield self._reader
        yield self.footer

    def on_mount(self) -> None:
        self._reader.show(self._page)


class LinkedPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [_FOLLOW, BACK, HELP]

    def on_line_list_chosen(self) -> None:
        self.journal.act(self.action_follow)

    async def action_follow(self) -> None:
        if isinstance(link := self.text.target, Link):
            await self.journal.follow(link)
        else:
            self.text.action_step(1)


class FilePage(ReaderPage):
    BINDINGS: ClassVar[list[BindingType]] = [bind("e", "edit", "edit", "Open $EDITOR at this line")]

    def __init__(self, file: str, text: str, line: int) -> None:
        self._file, self._line = file, max(line, 1)
        super().__init__(self._page_of(text))

    def _page_of(self, text: str) -> reader.Page:
        return file_page(self._file, self._file, text, self._line, self._line)

    async def action_edit(self) -> None:
        await self.journal.edit(self._file, self._line)
        if found := await self.journal.attempt(lambda ws: read_named_file(ws, self._file)):
            self._reader.show(self._page_of(found[1]))


def _decision_rows(decision: Decision, sessions: list[Row]) -> list[Row]:
    place = Link("file", decision.file, decision.line)
    return [
        caption_row(decision.title),
        text_row(" · ".join(filter(None, (decision.date, decision.status))), "dim"),
        BLANK,
        *section("Reasons", detail_rows(decision)),
        *section("Decided in", sessions),
        link_row(((f"{decision.file}:{decision.line}", "code"),), place),
    ]


class DecisionPage(LinkedPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        _FOLLOW,
        bind("r", "supersede", "supersede", "Replace it with a new decision"),
        bind("x", "withdraw", "withdraw", "Withdraw it: it stays here and leaves the brief"),
        BACK,
        HELP,
    ]

    def __init__(self, decision: Decision, sessions: list[Row]) -> None:
        super().__init__("Decision", _decision_rows(decision, sessions))
        self._decision, self._sessions = decision, sessions

    def show_status(self, status: Status) -> None:
        same = (each for each in status.decisions.decisions if each.id == self._decision.id)
        self._decision = next(same, self._decision)
        self.text.show(_decision_rows(self._decision, self._sessions))

    async def action_supersede(self) -> None:
        await ask_for_decision(self.journal, self._decision)

    async def action_withdraw(self) -> None:
        await self.journal.write(lambda ws: plan_withdrawal(ws, self._decision))


class TidyPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+s,enter", "archive", "archive", "Move these lines"),
        BACK,
        HELP,
    ]

    def __init__(self, plan: Plan, encoding: str) -> None:
        rows = [text_row("Nothing is deleted: search covers the archive.", "dim"), BLANK]
        super().__init__("Tidy", rows + diff_rows(plan_diff(plan, encoding).split("\n")))
        self._plan = plan

    async def action_archive(self) -> None:
        await self.journal.write(lambda _: self._plan)
        self.action_back()
