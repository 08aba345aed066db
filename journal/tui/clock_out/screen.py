"""Clock-out: one page where all is well, a checklist where it is not, and the write at its end."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import ContentSwitcher

from journal.clock.checklist import suggested_summary
from journal.clock.clock_out import ClockedOut, clock_out
from journal.clock.draft import checks_that_ran
from journal.errors import JournalError
from journal.evidence import CheckState, Evidence
from journal.machine.user_state import remember_preference
from journal.progress.next_list import lists_to_ask_about
from journal.repo.workspace import Workspace
from journal.status.gather import read_status
from journal.status.model import Status
from journal.text.moments import clock
from journal.text.plain import neutralise
from journal.tui.base.dialogs import TextDialog
from journal.tui.base.screen import JournalScreen, bind
from journal.tui.base.shell import AppShell
from journal.tui.clock_out.checklist import Checklist
from journal.tui.clock_out.lines import checklist_lines
from journal.tui.clock_out.steps import Checks, Code, Decisions, Steps
from journal.tui.clock_out.summary import Summary
from journal.tui.forms import ask_for_time
from journal.tui.handoff_editor import HandoffEditor
from journal.tui.next_list import ask_where_steps_go
from widgets.bars import Bar, Part
from widgets.clock_out_rows import checklist_parts
from widgets.rows import BLANK, text_row
from widgets.status_parts import slow_part
from widgets.text_rows import output_rows
from widgets.tones import plain


class ClockOutScreen(JournalScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "enter(True)", "clock out", "Write it all", priority=True, id="go_on"),
        bind("enter", "enter(False)", "go on", "Go on to what needs you next", priority=True),
        bind("ctrl+s", "accept", "accept", "Go on, from any field", show=False, priority=True),
        bind("ctrl+n,shift+down", "open(1)", "next page", "Open the next page", priority=True),
        bind(
            "shift+up", "open(-1)", "page before", "Open the page before", show=False, priority=True
        ),
        bind("ctrl+l", "skip", "skip", "Pass over what needs you", show=False, priority=True),
        bind("ctrl+o", "hand_off", "handoff", "Write a handoff", priority=True),
        bind("ctrl+t", "earlier", "earlier", "Say that the work ended earlier", priority=True),
        bind("escape", "retreat", "back", "Go back; the draft is kept", priority=True),
        bind("f1", "app.help", "help", "Show the keys of this page", id="form_help"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, checklist: Checklist) -> None:
        super().__init__()
        self.checklist = checklist
        self._summary = Summary(checklist)
        self._pages = [
            self._summary,
            *(page(checklist) for page in (Checks, Code, Steps, Decisions)),
        ]
        for number, page in enumerate(self._pages):
            page.id = f"page-{number}"
        self._switcher = ContentSwitcher(*self._pages, initial="page-0")
        self._top = Bar(id="top", gap=3)
        self._at = 0
        self._seen: set[int] = set()
        self._is_prepared = asyncio.Event()
        self._observed_at: object = None
        self._has_asked_where = False
        self._space_ticks = True
        self._joined_a_run = bool(self.journal.checks.running)

    def compose(self) -> ComposeResult:
        yield from (self._top, self._switcher, self.footer)

    def on_mount(self) -> None:
        self.watch(self.app, "is_slow", self._draw_bar, init=False)
        self._go_to(0)
        self._prepare()

    @work
    async def _prepare(self) -> None:
        """Ask git while the user types. The checks that are due run meanwhile too."""
        app = self.journal
        summary = await app.attempt(lambda workspace: suggested_summary(workspace, app.feed.own))
        self._summary.suggest(summary or "")
        await app.checks.end_run_on_save()
        await app.feed.read_repository()
        app.checks.start(app.checks.due())
        await self._observe()
        self._is_prepared.set()

    async def _observe(self) -> None:
        app = self.journal
        self._observed_at = (app.status.git, app.feed.own and app.feed.own.events)
        seen = await app.attempt(self.checklist.gather_observations)
        self.checklist.observations = seen or self.checklist.observations
        self.show_status(app.status)

    def _draw_bar(self) -> None:
        live, lines = self.checklist.live, checklist_lines(self.checklist, self.journal.status)
        time = ((f"● {clock(live.seconds)}", "good"),) if live else ()
        heading = Part(((("Clock out", "heading"),), ()), 4)
        rest = [Part((time, ()), 8, "", True), slow_part(self.journal.is_slow)]
        self._top.show([heading, *checklist_parts(lines, self._at), *rest])

    def on_input_changed(self) -> None:
        self._draw_bar()
        space_ticks = getattr(self.focused, "is_untouched", True)
        if space_ticks != self._space_ticks:  # Textual would rebuild the footer at every letter.
            self._space_ticks = space_ticks
            self.refresh_bindings()

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.prevent_default()
        if not self.checklist.is_writing:
            self._go_to(int(event.key))

    def show_status(self, status: Status) -> None:
        if self.checklist.is_writing:
            return
        self._draw_bar()
        self._pages[self._at].show_status(status)
        self.refresh_bindings()
        own = self.journal.feed.own
        if self._is_prepared.is_set() and self._observed_at != (status.git, own and own.events):
            self._observe_again()

    @work(exclusive=True, group="observing")
    async def _observe_again(self) -> None:
        await self._observe()

    def _go_to(self, at: int) -> None:
        self._pages[self._at].take_typed()
        self._at, self._switcher.current = at, f"page-{at}"
        self._seen.add(at)
        self.show_status(self.journal.status)
        self._pages[at].enter()

    def _next_stop(self) -> int:
        """Find the first page that needs the user and was not seen, or else give 0."""
        lines = enumerate(checklist_lines(self.checklist, self.journal.status))
        return next((at for at, line in lines if line.stops and at not in self._seen), 0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.checklist.is_writing:
            return action == "retreat"
        return action != "enter" or parameters == (not self._at and not self._next_stop(),)

    def action_open(self, step: int) -> None:
        self._go_to((self._at + step) % len(self._pages))

    def action_skip(self) -> None:
        self._seen.update(range(len(self._pages)))
        self._go_to(0)

    async def action_earlier(self) -> None:
        self.checklist.ended = await ask_for_time(self.journal, "When did you stop?")
        self.show_status(self.journal.status)

    def action_hand_off(self) -> None:
        self.app.push_screen(HandoffEditor())

    def action_retreat(self) -> None:
        if self.checklist.is_writing:
            self.journal.checks.cancel()
        elif self._at:
            self._go_to(0)
        else:
            if self.checklist.draft.typed:
                self.journal.show_notice("The draft is kept. Press o to go on with it.")
            self.action_back()

    async def action_enter(self, is_last: bool) -> None:
        await self._is_prepared.wait()
        self._pages[self._at].take_typed()
        has_summary = self.checklist.request(self.journal.status).summary.strip()
        if not ((self._at or has_summary) and self._pages[self._at].takes_enter()):
            await self.action_accept()

    async def action_accept(self) -> None:
        await self._is_prepared.wait()
        app = self.journal
        self._pages[self._at].take_typed()
        request = self.checklist.request(app.status)
        if self._at or (request.summary.strip() and self._next_stop()):
            self._go_to(self._next_stop())
        elif not request.summary.strip():
            app.show_error("Say in one line what happened.")
            self._summary.enter()
        elif (
            request.next
            and not self._has_asked_where
            and (lists := await app.attempt(lists_to_ask_about))
        ):
            # The answer changes what will be written, so that is shown once more.
            self._has_asked_where = True
            await ask_where_steps_go(app, lists)
        elif not self.checklist.is_writing:
            self.checklist.is_writing = True
            app.run_worker(self._finish())

    def _write(self, workspace: Workspace) -> ClockedOut:
        checklist, status = self.checklist, read_status(workspace)
        request, ran = checklist.request(status), checks_that_ran(status.checks, checklist.opened)
        result = clock_out(workspace, self.journal.caller, request, ran, self.journal.warn)
        checklist.is_written = True
        with suppress(JournalError):
            remember_preference(checklist.commit_box, checklist.draft.commit)
        return result

    def _is_outdated(self, check: CheckState) -> bool:
        """A check that changes the code itself would be stale however often it ran."""
        return check.evidence is Evidence.STALE and (self._joined_a_run or not check.remark)

    async def _wait_for_checks(self) -> None:
        if running := self.journal.checks.running:
            self.journal.show_notice(f"Waiting for {running}. Press esc to write without it.")
        await self.journal.checks.idle.wait()

    async def _finish(self) -> None:
        app = self.journal
        self._summary.preview.border_title = plain("Writing…")
        await self._wait_for_checks()
        await app.feed.read_repository()
        if not app.checks.was_cancelled and any(map(self._is_outdated, app.status.checks)):
            app.checks.start(app.checks.due())
            await self._wait_for_checks()
        if self.checklist.draft.commit:  # A signing key's prompt, or a hook, may need the terminal.
            result = app.outside(self._write)
        else:
            result = await app.attempt(self._write)
        if result is None:
            self._summary.preview.border_title = plain("What will be written")
            self.checklist.is_writing = False
            return
        while self in app.screen_stack:
            await app.pop_screen()
        remarks = (*result.plan.remarks, *(f"Committed {commit}" for commit in result.commits))
        await app.report(result.plan._replace(remarks=remarks))
        if result.commit_error:
            rows = [text_row("The journal is written, but it is not committed.", "warn"), BLANK]
            rows += output_rows(result.commit_error.splitlines())
            app.push_screen(TextDialog("Not committed", rows))
        elif app.clocking_out:
            app.exit(message=Text(neutralise("\n".join((result.plan.label, *remarks)))))


async def begin_clock_out(app: AppShell) -> None:
    await app.feed.is_complete.wait()  # Only git can say which task is the current one.
    app.push_screen(ClockOutScreen(Checklist(app)))
