"""The user's projects, each with its next step, its checks and who is waiting."""

import asyncio
import os
import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.status.projects import Project, open_project, project_roots, read_project
from journal.tui.base.screen import BACK, HELP, JournalScreen, bind
from widgets.check_rows import check_spans
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, text_row, trimmed
from widgets.text_rows import inline

_SHORTEST_REST_SECONDS = 5
_REST_PER_READING = 50  # times what it took, since this list may stay open all day


def _project_rows(project: Project, *, is_read: bool, is_open: bool) -> list[Row]:
    waiting = f"  ◆ {', '.join(project.waiting)} waiting" if project.waiting else ""
    title = (
        (project.name, "bold"),
        (waiting, "warn bold"),
        (f"  {project.branch}" if project.branch else "", "accent"),
        *(span for check in project.checks for span in (("  ", ""), *check_spans(check))),
    )
    suffix = ((" open", "dim"),) if is_open else ()
    step = Row(inline(project.next), (("  → ", "accent"),), most_lines=1)
    absence = text_row(project.error or ("no open step" if is_read else "…"), "dim", 2)
    path = project.path.replace(os.path.expanduser("~"), "~", 1)
    return [
        Row(title, (), suffix, project.path, project.path, 2),
        step if project.next else absence,
        text_row(path, "faint", 2)._replace(most_lines=1),
        BLANK,
    ]


class ProjectsScreen(JournalScreen):
    DEFAULT_CSS = "ProjectsScreen > LineList { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "switch", "open", "Open this project"),
        BACK,
        HELP,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list = LineList("Projects", classes="pane")
        self._read: dict[str, Project] = {}

    def compose(self) -> ComposeResult:
        yield from (self.list, self.footer)

    def on_mount(self) -> None:
        self._roots = project_roots(self.journal.workspace)
        self._show()
        others = (root for root in self._roots if root != self.journal.workspace.root)
        self.list.select(next(others, None) or "")
        self.run_worker(self._follow())

    def _show(self) -> None:
        here, rows = self.journal.workspace.root, []
        for root in self._roots:
            project = self._read.get(root, Project(os.path.basename(root), root))
            rows += _project_rows(project, is_read=root in self._read, is_open=root == here)
        hint = "A project is listed once you have opened the journal in it."
        self.list.show(trimmed(rows) if self._roots[1:] else [*rows, text_row(hint, "dim")])

    async def _follow(self) -> None:
        while True:
            started = time.monotonic()
            self._roots = [root for root in self._roots if os.path.isdir(root)]
            for root in self._roots:
                self._read[root] = await asyncio.to_thread(read_project, root)
                self._show()
            cost = time.monotonic() - started
            await asyncio.sleep(max(_SHORTEST_REST_SECONDS, _REST_PER_READING * cost))

    def on_line_list_chosen(self) -> None:
        self.journal.act(self.action_switch)

    async def action_switch(self) -> None:
        app, root = self.journal, self.list.target
        if root == app.workspace.root:
            self.action_back()
        elif isinstance(root, str):
            app.next_project = await app.attempt(lambda _: open_project(root))
            if app.next_project:
                app.exit()

    def action_back(self) -> None:
        """A folder of repositories has nothing to go back to."""
        if self.journal.is_above_projects:
            self.app.exit()
        else:
            super().action_back()
