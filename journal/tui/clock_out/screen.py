"""Clock-out: one page where all is well, a checklist where it is not, and the write at its end."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import ContentSwitcher

from journal.clock.checklist import checks_that_ran, suggested_summary
from journal.clock.clock_out import NOT_COMMITTED, ClockedOut, clock_out
from journal.errors import JournalError
from journal.evidence import Evidence
from journal.machine.user_state import remember_preference
from journal.progress.corrections import lists_to_ask_about
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.status.store import read_status
from journal.text.moments import clock
from journal.text.plain import neutralise
from journal.tui.clock_out.checklist import Checklist, Line
from journal.tui.clock_out.pages import Checks, Code, Decisions, Steps
from journal.tui.clock_out.summary import Summary
from journal.tui.dialogs import Choice, TextDialog
from journal.tui.forms import ask_for_time, ask_where_steps_go
from journal.tui.handoff_editor import hand_off
from journal.tui.keys import HELP_WHILE_TYPING, bind, key_for
from journal.tui.screen import JournalScreen
from journal.tui.shell import AppShell
from widgets.bars import Bar, Part
from widgets.rows import BLANK, text_row

_MARKS = {
    "done": ("✓", "good"),
    "stops": ("!", "warn bold"),
    "warns": ("!", "warn bold"),
    "idle": ("–", "dim"),
    "open": ("·", "dim"),
}


def _mark_part(line: Line, number: int, is_open: bool) -> Part:
    """Draw a page's state for the bar. The part's name is the page's number."""
    mark = _MARKS[line.state]
    named = (mark, (f" {line.name}", "bold" if is_open else "dim"))
    whole = (*named, (line.words and f" {line.words}", "warn" if mark[0] == "!" else "faint"))
    forms = (whole, named) if is_open or line.state == "stops" else (whole, named, (mark,))
    return Part(forms, 5 if line.state == "stops" else 7, str(number))


class _Waiting(Choice[str]):
    """Stands before the write while a check runs, and goes by itself when that ends."""

    def __init__(self, check: str) -> None:
        options = [("Keep waiting", "wait"), ("Clock out without it", "skip")]
        super().__init__(f"Waiting for {check}", options, "The clock-out is written when it ends.")

    def on_screen_resume(self) -> None:
        self.show_status(self.app.status)

    def show_status(self, status: Status) -> None:
        if self.is_active and not self.app.running_check:
            self.dismiss("wait")


class ClockOutScreen(JournalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "enter(True)", "clock out", "Write it all", priority=True, id="go_on"),
        bind("enter", "enter(False)", "go on", "Go on to what needs you next", priority=True),
        bind("ctrl+s", "accept", "accept", "Go on, from any field", show=False, priority=True),
        bind("ctrl+n,shift+down", "open(1)", "next page", "Open the next page", priority=True),
        bind("shift+up", "open(-1)", "page before", "Go a page back", show=False, priority=True),
        bind("ctrl+l", "skip", "skip", "Pass over what needs you", show=False, priority=True),
        bind("ctrl+o", "hand_off", "handoff", "Write a handoff", priority=True),
        bind("ctrl+t", "earlier", "earlier", "Say that the work ended earlier", priority=True),
        bind("escape", "retreat", "back", "Go back; the draft is kept", priority=True),
        HELP_WHILE_TYPING,
    ]
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self._checklist = checklist = Checklist(self.app)
        self._summary = Summary(checklist)
        self._pages = [
            self._summary,
            *(page(checklist) for page in (Checks, Code, Steps, Decisions)),
        ]
        self._switcher = ContentSwitcher(*self._pages, initial=self._summary.id, classes="fills")
        self._bar = Bar()
        self._at = 0
        self._visited: set[int] = set()
        self._is_prepared = asyncio.Event()
        self._observed_at: object = None
        self._has_asked_where = False
        self._joined_a_run = bool(self.app.running_check)

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._switcher, self.footer)

    def on_mount(self) -> None:
        self._go_to(0)
        self._prepare()

    @work
    async def _prepare(self) -> None:
        """Ask git while the user types. The checks that are due run meanwhile too."""
        app = self.app
        self._summary.suggest(await app.attempt(suggested_summary, app.own_session) or "")
        await app.end_run_on_save()
        await app.read_repository()
        app.start_checks(app.due_checks())
        await self._observe()
        self._is_prepared.set()

    def _to_observe(self) -> object:
        own = self.app.own_session
        return self.app.status.git, own and own.events

    async def _observe(self) -> None:
        checklist, self._observed_at = self._checklist, self._to_observe()
        checklist.observations = await self.app.attempt(checklist.observe) or checklist.observations
        self.on_draft_changed()

    def show_status(self, status: Status) -> None:
        self.on_draft_changed()
        if self._is_prepared.is_set() and self._observed_at != self._to_observe():
            self._observe_again()

    @work(exclusive=True, group="observing")
    async def _observe_again(self) -> None:
        await self._observe()

    def on_draft_changed(self) -> None:
        self._pages[self._at].draw()
        self.on_input_changed()

    def on_input_changed(self) -> None:
        live, lines = self._checklist.live, self._checklist.lines()
        time = ((f"● {clock(live.seconds)}", "good"),) if live else ()
        marks = (_mark_part(line, at, at == self._at) for at, line in enumerate(lines))
        heading = Part(((("Clock out", "heading"),), ()), 4)
        self._bar.parts = [heading, *marks, Part((time, ()), 8, is_right=True)]
        self.refresh_bindings()

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        self._go_to(int(message.name))

    def _go_to(self, at: int) -> None:
        self._pages[self._at].take_typed()
        self._at, self._switcher.current = at, self._pages[at].id
        self._visited.add(at)
        self.on_draft_changed()
        self._pages[at].enter()

    def _next_stop(self) -> int:
        """Find the first page that needs the user and was not seen, or else give 0."""
        stops = (at for at, line in enumerate(self._checklist.lines()) if line.state == "stops")
        return next((at for at in stops if at not in self._visited), 0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "enter" or parameters == (not self._at and not self._next_stop(),)

    def action_open(self, step: int) -> None:
        self._go_to((self._at + step) % len(self._pages))

    def action_skip(self) -> None:
        self._visited.update(range(len(self._pages)))
        self._go_to(0)

    async def action_earlier(self) -> None:
        self._checklist.ended = await ask_for_time(self.app, "When did you stop?")
        self.on_draft_changed()

    async def action_hand_off(self) -> None:
        await hand_off(self.app)

    def action_retreat(self) -> None:
        if self._at:
            self._go_to(0)
            return
        if self._checklist.draft.typed:
            self.app.notify(f"The draft is kept. Press {key_for('clock_out')} to go on with it.")
        self.action_back()

    async def action_enter(self, is_last: bool) -> None:
        await self._is_prepared.wait()
        page = self._pages[self._at]
        page.take_typed()
        if page.takes_enter():
            page.take_typed()
            self.on_draft_changed()
        else:
            await self.action_accept()

    async def action_accept(self) -> None:
        await self._is_prepared.wait()
        self._pages[self._at].take_typed()
        app, request = self.app, self._checklist.request()
        may_ask = request.next and not self._has_asked_where
        if self._at or (request.summary.strip() and self._next_stop()):
            self._go_to(self._next_stop())
        elif not request.summary.strip():
            app.show_error("Say in one line what happened.")
            self._summary.enter()
        elif may_ask and (lists := await app.attempt(lists_to_ask_about)):
            self._has_asked_where = True  # The answer changes the preview, which is shown again.
            await ask_where_steps_go(app, lists)
        elif await self._check_final_code():
            await self._finish()

    async def _wait_for_checks(self) -> bool:
        """Wait until no check runs, and say whether the user still wants to clock out."""
        while self.app.running_check:
            answer = await self.app.ask(_Waiting(self.app.running_check))
            if answer is None:
                return False
            if answer == "skip":
                self.app.cancel_checks()
                await self.app.checks_have_ended.wait()
        return True

    async def _check_final_code(self) -> bool:
        """Run the checks again if the code has changed since, unless they changed it themselves."""
        if not await self._wait_for_checks():
            return False
        app = self.app
        await app.read_repository()
        stale = [check for check in app.status.checks if check.evidence is Evidence.STALE]
        if not app.checks_were_cancelled and any(self._joined_a_run or not c.remark for c in stale):
            app.start_checks(app.due_checks())
        return await self._wait_for_checks()

    def _write(self, workspace: Workspace) -> ClockedOut:
        checklist, status = self._checklist, read_status(workspace)
        request, ran = checklist.request(status), checks_that_ran(status.checks, checklist.opened)
        result = clock_out(workspace, self.app.caller, request, ran, self.app.warn)
        checklist.is_written = True
        with suppress(JournalError):
            remember_preference(checklist.commit_habit, checklist.draft.commit)
        return result

    async def _finish(self) -> None:
        app = self.app
        # A signing key's prompt, or a hook, may need the terminal.
        lending = "The journal runs git commit." if self._checklist.draft.commit else ""
        result = await app.attempt_writing(self._write, lending)
        if result is None:
            return
        self.dismiss()
        remarks = (*result.plan.remarks, *(f"Committed {commit}" for commit in result.commits))
        if result.commit_error:
            rows = [text_row(NOT_COMMITTED, "warn"), BLANK]
            rows += map(text_row, result.commit_error.splitlines())
            app.push_screen(TextDialog("Not committed", rows))
        elif app.clocking_out:
            app.exit(message=Text(neutralise("\n".join((result.plan.label, *remarks)))))
        await app.report(result.plan._replace(remarks=remarks))


async def begin_clock_out(app: AppShell) -> None:
    await app.git_has_answered.wait()  # Only git can say which step is the current one.
    app.push_screen(ClockOutScreen())
