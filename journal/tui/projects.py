"""The user's projects, each with its next step, its checks and who is waiting."""

import asyncio
import os
import time
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType

from journal.status.projects import (
    Project,
    open_project,
    project_roots,
    read_project,
    repositories_in,
)
from journal.tui.keys import BACK, HELP, bind
from journal.tui.rows.text import inline
from journal.tui.rows.work import check_spans
from journal.tui.screen import JournalScreen
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, text_row, trimmed

_SHORTEST_REST_SECONDS = 5
_REST_PER_READING = 50  # times what it took, since this list may stay open all day


def _project_rows(project: Project, *, is_read: bool, is_open: bool) -> list[Row]:
    waiting = f"  ◆ {', '.join(project.waiting)} waiting" if project.waiting else ""
    title = ((project.name, "bold"), (waiting, "warn bold"))
    facts = [(f"{project.branch}  ", "accent")] if project.branch else []
    facts += (span for check in project.checks for span in (*check_spans(check), ("  ", "")))
    step = Row(inline(project.next), (("  → ", "accent"),), most_lines=2)
    if not project.next:
        words = project.error or ("no open step" if is_read else "…")
        step = text_row(words, "bad" if project.error else "dim", 2)
    path = project.path.replace(os.path.expanduser("~"), "~", 1)
    heading = Row(title, (), ((" open" if is_open else "", "dim"),), project.path, most_lines=2)
    return [heading, step, Row((*facts, (path, "faint")), (("  ", ""),), most_lines=2), BLANK]


class ProjectsScreen(JournalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "switch", "open", "Open this project"),
        BACK,
        HELP,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = LineList("Projects", classes="pane fills")
        self._here, self._roots = self.app.workspace.root, project_roots(self.app.workspace)
        self._read: dict[str, Project] = {}

    def compose(self) -> ComposeResult:
        yield from (self._list, self.footer)

    def on_mount(self) -> None:
        self._draw()
        self._list.select(next((root for root in self._roots if root != self._here), ""))
        self._follow()

    def _draw(self) -> None:
        rows = []
        for root in self._roots:
            project = self._read.get(root, Project(os.path.basename(root), root))
            rows += _project_rows(project, is_read=root in self._read, is_open=root == self._here)
        hint = "A project is listed once you have opened the journal in it."
        self._list.show(trimmed(rows) if self._roots[1:] else [*rows, text_row(hint, "dim")])

    @work
    async def _follow(self) -> None:
        while True:
            started = time.monotonic()
            self._roots = [root for root in self._roots if os.path.isdir(root)]
            for root in self._roots:
                self._read[root] = await asyncio.to_thread(read_project, root)
                self._draw()
            cost = time.monotonic() - started
            await asyncio.sleep(max(_SHORTEST_REST_SECONDS, _REST_PER_READING * cost))

    async def action_switch(self) -> None:
        root = str(self._list.current.key) if self._list.current else self._here
        if root == self._here:
            self.action_back()
        elif project := await self.app.attempt(lambda _: open_project(root)):
            self.app.next_project = project
            self.app.exit()

    def action_back(self) -> None:
        """Go back, or quit in a folder of repositories, which has no dashboard of its own."""
        if repositories_in(self.app.workspace):
            self.app.exit()
        else:
            super().action_back()
