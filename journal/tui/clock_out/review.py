"""The last step: all that will be written, the brief that it leads to, and what to commit."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from journal.clock.clock_out import plan_clock_out
from journal.clock.draft import checks_that_ran
from journal.errors import JournalError
from journal.repo.plan_text import change_diff
from journal.repo.workspace import Workspace
from journal.status.brief.actions import brief_after
from journal.status.model import Status
from journal.tui.base.screen import bind
from journal.tui.clock_out.checklist import Checklist, ChecklistStep
from widgets.clock_out_rows import box_row
from widgets.key_hints import with_keys
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, heading_row, section, text_row, trimmed
from widgets.text_rows import brief_rows, diff_rows
from widgets.tones import plain

_COMMIT = ("commit",)
_ALL = ("all",)
_ROOM_FOR_BOTH = 130  # columns, with the checklist's


class Review(ChecklistStep):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "tick", "Tick the box: commit, or a file to commit"),
        bind("tab", "app.focus_next", "next pane", "Go to the next pane, to scroll it"),
    ]

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist)
        self.changes = LineList("What will be written", classes="pane")
        self.brief = LineList("The next session's brief", id="next-brief", classes="pane")
        self._diff: list[Row] = []
        self._brief: list[Row] = []

    def compose(self) -> ComposeResult:
        yield Container(self.changes, self.brief, classes="split")

    def enter(self) -> None:
        self.screen.set_focus(self.changes)

    def on_resize(self) -> None:
        self._show()

    def show_status(self, status: Status) -> None:
        self._show()
        self.run_worker(self._preview(status), exclusive=True)

    def _plan(self, workspace: Workspace, status: Status) -> tuple[list[Row], list[Row]]:
        request, ran = (
            self.checklist.request(status),
            checks_that_ran(status.checks, self.checklist.opened),
        )
        plan = plan_clock_out(workspace, self.journal.caller, request, ran).plan
        rows = [text_row(with_keys(remark), "dim") for remark in plan.remarks]
        rows += [BLANK] * bool(rows)
        for change in plan.visible():
            hunks = change_diff(change, workspace.config.encoding)[2:]
            lines = [("⋯" if line.startswith("@@") else line) for line in hunks[1:]]
            rows += section(change.file, diff_rows(lines), "new" if change.old is None else "")
        return rows, brief_rows(brief_after(workspace, plan).text)

    async def _preview(self, status: Status) -> None:
        try:
            self._diff, self._brief = await asyncio.to_thread(
                self._plan, self.journal.workspace, status
            )
        except JournalError as error:
            self._diff, self._brief = (
                [text_row(line, "bad") for line in str(error).splitlines()],
                [],
            )
        self._show()

    def _uncommitted(self) -> list[str]:
        return (
            [path for path, _ in self.checklist.observations.observed.tree.uncommitted]
            if self.checklist.observations
            else []
        )

    def _commit_rows(self) -> list[Row]:
        draft, files = self.checklist.draft, self._uncommitted()
        if self.journal.status.git is None:
            return []
        is_private = self.journal.feed.config.private
        what = "the work picked below" if is_private else "the journal"
        rows = [box_row(f"Commit {what} (never pushed)", draft.commit, _COMMIT)]
        if draft.commit and len(files) > 1:
            rows.append(
                box_row(
                    f"and all {len(files)} files", set(files) <= set(draft.commit_work), _ALL, 2
                )
            )
        if draft.commit:
            rows += [
                box_row(f"and {path}", path in draft.commit_work, path, 2) for path in files[:200]
            ]
        if draft.commit and set(files) & set(draft.commit_work):
            rows.append(
                text_row(
                    "The work is committed first, and the journal will name that commit.", "dim"
                )
            )
        return [*rows, BLANK]

    def _show(self) -> None:
        self.brief.display = is_wide = self.app.size.width >= _ROOM_FOR_BOTH
        self.changes.border_subtitle = plain("" if is_wide else "the next brief is at the end")
        running = self.journal.checks.running
        rows = [text_row(f"{running} is running; its result will be written too.", "warn")] * bool(
            running
        )
        rows += [*self._commit_rows(), *(self._diff or [text_row("Working it out…", "dim")])]
        if self._brief and not is_wide:
            rows += [heading_row("The next session's brief"), *self._brief]
        self.changes.show(trimmed(rows))
        self.brief.show(self._brief)

    def action_tick(self) -> None:
        target, draft = self.changes.target, self.checklist.draft
        if target == _COMMIT:
            self.checklist.change(commit=not draft.commit)
        elif target == _ALL:
            files = self._uncommitted()
            self.checklist.change(commit_work=[] if set(files) <= set(draft.commit_work) else files)
        elif isinstance(target, str):
            self.checklist.toggle("commit_work", target)
        self.journal.show_status()

    def on_line_list_chosen(self) -> None:
        self.action_tick()
