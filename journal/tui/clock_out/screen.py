"""The checklist as a whole: its order, and the write at its end."""

from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from journal.clock.checklist import suggested_summary
from journal.clock.clock_out import ClockedOut, clock_out
from journal.clock.draft import checks_that_ran
from journal.errors import JournalError
from journal.evidence import CheckState, Evidence
from journal.machine.user_state import remember_preference
from journal.progress.next_list import NextList, lists_to_ask_about
from journal.repo.workspace import Workspace
from journal.status.gather import read_status
from journal.status.model import Status
from journal.text.moments import clock
from journal.text.plain import neutralise
from journal.tui.base.dialogs import TextDialog
from journal.tui.base.screen import bind
from journal.tui.base.shell import AppShell
from journal.tui.base.wizard import Wizard
from journal.tui.checks import ChecksStep, end_run_on_save, run_what_is_due
from journal.tui.clock_out.checklist import Checklist, ChecklistStep
from journal.tui.clock_out.lines import checklist_lines
from journal.tui.clock_out.review import Review
from journal.tui.clock_out.steps import CleanState, Decisions, Handoff, Progress, Summary
from journal.tui.next_list import ask_where_steps_go
from widgets.bars import Part
from widgets.clock_out_rows import checklist_parts, checklist_rows
from widgets.line_list import LineList
from widgets.rows import BLANK, text_row
from widgets.text_rows import output_rows


class ClockOutScreen(Wizard):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+n,shift+down", "turn(1)", "each line", "Open the line below", priority=True),
        bind(
            "shift+up", "turn(-1)", "line above", "Open the line above", show=False, priority=True
        ),
    ]

    def __init__(self, app: AppShell, checklist: Checklist, to_ask_about: list[NextList]) -> None:
        self.checklist = checklist
        self._to_ask_about = to_ask_about
        self.lines = LineList("Checklist", id="checklist", classes="pane")
        self.lines.steered, self.lines.can_focus = True, False
        pages = (CleanState, Progress, Decisions, Handoff, Review)
        steps = (Summary(checklist), ChecksStep(), *(page(checklist) for page in pages))
        super().__init__("Clock out", steps, [self.lines])
        self._observed_at: object = (app.status.git, app.feed.own and app.feed.own.events)
        self._is_writing = False
        self._joined_a_run = bool(app.checks.running)

    def on_mount(self) -> None:
        # They run while the summary is being typed.
        run_what_is_due(self)

    def on_resize(self) -> None:
        self.show_status(self.journal.status)

    def on_input_changed(self) -> None:
        self._show_lines(self.journal.status)

    def _show_lines(self, status: Status) -> None:
        self.lines.display = self.has_class("roomy") or not self.has_class("narrow")
        self.lines.show(checklist_rows(checklist_lines(self.checklist, status)))
        if self.lines.cursor != self.at:
            self.lines.move_to(self.at)

    def step_parts(self, status: Status) -> list[Part]:
        if not self.lines.display:
            return checklist_parts(checklist_lines(self.checklist, status), self.at)
        live = self.checklist.live
        time = (f"● {clock(live.seconds)}", "good") if live else ("not clocked in", "dim")
        return [Part(((time,),))]

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is self.lines and self.lines.cursor != self.at:
            self._open_line(self.lines.cursor)

    def _open_line(self, at: int) -> None:
        self.go_to(at if not self._is_writing and self.may_go_on() else self.at)

    def go_to(self, at: int) -> None:
        super().go_to(at)
        # The answer changes what will be written, so it comes before that is read.
        if self.is_on_last and self._to_ask_about and self.checklist.draft.lines("next"):
            lists, self._to_ask_about = self._to_ask_about, []
            self.journal.act(lambda: ask_where_steps_go(self.journal, lists))

    def action_turn(self, step: int) -> None:
        self._open_line((self.at + step) % len(self.steps))

    def following(self) -> int:
        lines = checklist_lines(self.checklist, self.journal.status)
        return next(at for at, line in enumerate(lines) if at > self.at and line.stops)

    def show_status(self, status: Status) -> None:
        if self._is_writing:
            return
        self._show_lines(status)
        super().show_status(status)
        latest = (status.git, self.journal.feed.own and self.journal.feed.own.events)
        if self._observed_at != latest:
            self._observed_at = latest
            self.run_worker(self._observe(), exclusive=True, group="looking")

    async def _observe(self) -> None:
        self.checklist.observations = (
            await self.journal.attempt(self.checklist.gather_observations)
            or self.checklist.observations
        )
        self.show_status(self.journal.status)

    def may_go_on(self) -> bool:
        if isinstance(step := self.steps[self.at], ChecklistStep):
            step.take_typed()
        if not self.checklist.request(self.journal.status).summary.strip():
            self.journal.show_error("Say in one line what happened.")
            return False
        return True

    def action_retreat(self) -> None:
        if self._is_writing:
            self.journal.checks.cancel()
            return
        if not self.at and self.checklist.draft.typed:
            self.journal.show_notice("The draft is kept. Press o to go on with it.")
        super().action_retreat()

    def _write(self, workspace: Workspace) -> ClockedOut:
        checklist, status = self.checklist, read_status(workspace)
        request, ran = checklist.request(status), checks_that_ran(status.checks, checklist.opened)
        result = clock_out(workspace, self.journal.caller, request, ran, self.journal.warn)
        checklist.is_written = True
        with suppress(JournalError):
            remember_preference(checklist.commit_box, checklist.draft.commit)
        return result

    async def finish(self) -> None:
        if not self._is_writing:
            self._is_writing = True
            self.app.run_worker(self._finish())

    def _is_outdated(self, check: CheckState) -> bool:
        """A check that changes the code itself would be stale however often it ran."""
        return check.evidence is Evidence.STALE and (self._joined_a_run or not check.remark)

    async def _wait_for_checks(self) -> None:
        if running := self.journal.checks.running:
            self.journal.show_notice(f"Waiting for {running}. Press esc to write without it.")
        await self.journal.checks.idle.wait()

    async def _finish(self) -> None:
        app = self.journal
        await self._wait_for_checks()
        await app.feed.read_repository()
        if not app.checks.was_cancelled and any(map(self._is_outdated, app.status.checks)):
            run_what_is_due(self)
            await self._wait_for_checks()
        # A signing key's prompt, or a hook, may need the terminal.
        result = (
            app.outside(self._write)
            if self.checklist.draft.commit
            else await app.attempt(self._write)
        )
        if result is None:
            self._is_writing = False
            return
        while app.screen is not self:
            await app.pop_screen()
        await app.pop_screen()
        remarks = (*result.plan.remarks, *(f"Committed {commit}" for commit in result.commits))
        await app.report(result.plan._replace(remarks=remarks))
        if result.commit_error:
            rows = [text_row("The journal is written, but it is not committed.", "warn"), BLANK]
            app.push_screen(
                TextDialog("Not committed", rows + output_rows(result.commit_error.splitlines()))
            )
        elif app.clocking_out:
            app.exit(message=Text(neutralise("\n".join((result.plan.label, *remarks)))))


async def begin_clock_out(app: AppShell) -> None:
    """Which checks are due, and where the cursor stops, depends on the tree this very moment."""
    await end_run_on_save(app)
    await app.feed.read_repository()
    summary = await app.attempt(lambda workspace: suggested_summary(workspace, app.feed.own))
    checklist = Checklist(app, summary or "")
    checklist.observations = await app.attempt(checklist.gather_observations)
    app.push_screen(ClockOutScreen(app, checklist, await app.attempt(lists_to_ask_about) or []))
