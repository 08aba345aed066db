"""A few pages, one after the other: the frame of clock-in and clock-out."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.widget import Widget

from journal.status.model import Status
from journal.tui.base.screen import JournalScreen, bind, journal_of
from journal.tui.base.shell import AppShell
from widgets.bars import Bar, Part
from widgets.status_parts import name_part


class Step(Vertical):
    @property
    def journal(self) -> AppShell:
        return journal_of(self)

    def show_status(self, status: Status) -> None:
        """Called on entering, and whenever the journal changes while this step is in view."""

    def enter(self) -> None:
        self.screen.set_focus(self.query("Input, LineList").first())


class Wizard(JournalScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "accept", "go on", "Go on; on the last page, finish"),
        bind("ctrl+s", "accept", "go on", "Go on, from any field", show=False, priority=True),
        bind(
            "ctrl+l,ctrl+g", "last", "last page", "Jump to the last page", show=False, priority=True
        ),
        bind("escape", "retreat", "back", "Go back; from the first page, leave", priority=True),
        bind("f1,question_mark", "app.help", "help", "Show the keys of this page", show=False),
    ]
    AUTO_FOCUS = ""

    def __init__(self, name: str, steps: Sequence[Step], beside: Sequence[Widget] = ()) -> None:
        super().__init__()
        self.steps = steps
        self._visited = [0]
        self._heading = name
        self._beside = beside
        self._top = Bar(id="top")
        for step in steps[1:]:
            step.display = False

    def compose(self) -> ComposeResult:
        yield from (self._top, Container(*self._beside, *self.steps, id="body"), self.footer)

    def on_mount(self) -> None:
        self.go_to(0)

    @property
    def at(self) -> int:
        return self._visited[-1]

    @property
    def is_on_last(self) -> bool:
        return self.at == len(self.steps) - 1

    def go_to(self, at: int) -> None:
        self._visited = [*(earlier for earlier in self._visited if earlier < at), at]
        for number, step in enumerate(self.steps):
            step.display = number == at
        self.show_status(self.journal.status)
        self.steps[at].enter()

    def step_parts(self, status: Status) -> list[Part]:
        """For the top bar."""
        return [Part((((f"{self.at + 1} of {len(self.steps)}", "dim"),),))]

    def show_status(self, status: Status) -> None:
        heading = Part((((self._heading, "heading"),),))
        self._top.show([name_part(status)._replace(key=""), heading, *self.step_parts(status)])
        self.steps[self.at].show_status(status)

    def may_go_on(self) -> bool:
        return True

    def following(self) -> int:
        return self.at + 1

    async def finish(self) -> None:
        """Called when the last step is accepted."""

    async def action_accept(self) -> None:
        if self.is_on_last:
            await self.finish()
        elif self.may_go_on():
            self.go_to(self.following())

    def action_last(self) -> None:
        if self.may_go_on():
            self.go_to(len(self.steps) - 1)

    def action_retreat(self) -> None:
        if self.at:
            self.go_to(self._visited[-2])
        else:
            self.action_back()
