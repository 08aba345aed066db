"""The checks with their live output: a screen of its own, and a step of clock-in and clock-out."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.dom import DOMNode

from journal.checks.actions import plan_checks, suggested_checks
from journal.checks.running import run_check
from journal.checks.store import approve_checks
from journal.errors import JournalError
from journal.evidence import Evidence
from journal.history.model import Link
from journal.repo.model import Check
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.status.model import Status
from journal.text.moments import now
from journal.text.plain import whole_command
from journal.tui.base.dialogs import Form, Question
from journal.tui.base.screen import HELP, Dialog, bind, journal_of
from journal.tui.base.shell import AppShell
from journal.tui.base.wizard import Step
from widgets.check_rows import check_row, failing_rows
from widgets.line_list import LineList
from widgets.rows import Row, text_row
from widgets.text_rows import output_rows

_APPROVE = bind("a", "approve", "approve and run", "Approve the commands shown, and run them")
_PICK = bind("space", "pick", "pick", "Leave this command out, or take it in")
_RUN = bind("r", "run_all", "run again", "Run the approved checks again")
_CANCEL = bind("x", "cancel", "cancel run", "End the running check and its processes")
_FOLLOW = bind("l", "follow", "go to line", "Show the line at which this test failed")
_NEW = bind("n", "new", "new check", "Add a check")


def run_in_background(app: AppShell, checks: Sequence[Check], *, on_save: bool = False) -> None:
    """Nothing happens while others run."""

    async def run() -> None:
        try:
            await app.checks.run(
                checks, lambda *how: run_check(app.workspace, app.caller, *how, on_save=on_save)
            )
        except JournalError as error:
            app.show_error(str(error))
        app.show_status()

    if checks and app.checks.begin(on_save=on_save):
        app.checks.running = checks[0].name
        app.run_worker(run())
        app.show_status()


def run_what_is_due(node: DOMNode, *, again: bool = False) -> None:
    """Run the approved checks, except those already verified on this very code."""
    app = journal_of(node)
    due = {
        c.name
        for c in app.status.checks
        if c.approved and (again or c.evidence is not Evidence.VERIFIED)
    }
    run_in_background(app, [check for check in app.feed.config.checks if check.name in due])


async def end_run_on_save(app: AppShell) -> None:
    """To make way for a run that is asked for, which also remembers a failure."""
    if app.checks.running and app.checks.is_on_save:
        app.checks.cancel()
        await app.checks.idle.wait()


class ChecksStep(Step):
    BINDINGS: ClassVar[list[BindingType]] = [_APPROVE, _PICK, _RUN, _CANCEL, _FOLLOW, _NEW]

    def __init__(self) -> None:
        super().__init__()
        self.results = LineList("Checks", id="results", classes="pane")
        self.output = LineList("Output", id="output", classes="pane")
        self._suggested: list[Check] = []
        self._offered: list[Check] = []
        self._declined: set[str] = set()

    def compose(self) -> ComposeResult:
        yield from (self.results, self.output)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._show_output)

    def enter(self) -> None:
        super().enter()
        if self.journal.status.checks:
            run_what_is_due(self)
        else:
            self.run_worker(self._suggest())

    async def _suggest(self) -> None:
        self._suggested = await self.journal.attempt(suggested_checks) or []
        self.journal.show_status()

    @property
    def _to_approve(self) -> list[Check]:
        return [check for check in self._offered if check.name not in self._declined]

    def _offer_row(self, check: Check) -> Row:
        box = ("[ ] $ ", "dim") if check.name in self._declined else ("[x] $ ", "good")
        return Row(((whole_command(check.command), "code"),), (box,), key=check.name)

    def action_pick(self) -> None:
        if (row := self.results.current) and isinstance(row.key, str):
            self._declined ^= {row.key}
            self.journal.show_status()

    async def action_follow(self) -> None:
        if isinstance(link := self.results.target, Link):
            await self.journal.follow(link)

    def _result_rows(self, status: Status) -> list[Row]:
        runner, rows = self.journal.checks, []
        for check in status.checks:
            rows.append(check_row(check, now(), runner.running)._replace(key=None))
            run = runner.runs.get(check.name)
            if not check.approved:
                rows.append(self._offer_row(Check(check.name, check.command)))
            remark = run.state.remark if run else check.remark
            if remark == "cancelled" and check.at:
                remark = "The last run was cancelled. This result is from the one before."
            if remark and check.name != runner.running:
                rows.append(text_row(remark, "warn", 2))
            if check.result == "failed" and check.name != runner.running:
                rows += failing_rows(check)
                rows += [text_row(run.recollection, "warn", 2)] if run and run.recollection else []
        return rows

    def show_status(self, status: Status) -> None:
        waiting = [Check(c.name, c.command) for c in status.checks if not c.approved]
        self._offered = waiting if status.checks else self._suggested
        rows = self._result_rows(status)
        if not status.checks:
            rows.append(text_row("No check is set." + " Suggested:" * bool(self._suggested), "dim"))
            rows += map(self._offer_row, self._suggested)
        if self._offered:
            rows.append(
                text_row("Press a to approve the ticked commands in this repository.", "warn")
            )
        elif not status.checks:
            rows.append(text_row("Press n to add one, such as your test command.", "dim"))
        self.results.show(rows)
        self._show_output()

    def has_room_for_output(self) -> bool:
        return True

    def _show_output(self) -> None:
        lines = self.journal.checks.output() if self.has_room_for_output() else []
        while lines and not lines[-1]:
            lines.pop()
        self.output.display = bool(lines)
        room = max(3, self.size.height // 2)
        is_snug = lines or not self.has_room_for_output()
        self.results.styles.height = (
            min(self.results.virtual_size.height + 2, room) if is_snug else "1fr"
        )
        is_following = self.output.is_at_end
        self.output.show(output_rows(lines, "dim"))
        if is_following:
            self.output.follow_end()

    async def _approve_and_run(self, checks: Sequence[Check], *, are_new: bool) -> Plan | None:
        def approve(workspace: Workspace) -> Plan:
            plan = write(workspace, lambda ws: plan_checks(ws, checks)) if are_new else Plan("")
            approve_checks(workspace, checks)
            return plan

        plan = await self.journal.attempt(approve)
        await self.journal.feed.read_files()
        await self.journal.feed.read_repository()
        run_what_is_due(self)
        return plan

    async def action_approve(self) -> None:
        # What is approved is what the screen shows, even if the config has changed since.
        if self._to_approve and not self.results.is_at_end:
            self.results.action_page(1)
            self.journal.show_notice("There was more to read. Press a again.")
        elif checks := self._to_approve:
            await self._approve_and_run(checks, are_new=not self.journal.status.checks)

    def action_new(self) -> None:
        async def add(answers: Mapping[str, str]) -> object:
            if not answers["name"] or not answers["command"]:
                self.journal.show_error("A check needs a name and a command.")
                return None
            return await self._approve_and_run(
                [Check(answers["name"], answers["command"])], are_new=True
            )

        name = "" if self.journal.status.checks else "tests"
        questions = (
            Question("command", "Command", hint="pytest -q"),
            Question("name", "Name", name),
        )
        self.app.push_screen(Form("Add and approve a check", questions, add))

    def action_run_all(self) -> None:
        run_what_is_due(self, again=True)

    def action_cancel(self) -> None:
        self.journal.checks.cancel()


class ChecksScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape,x", "stop", "close", "Cancel the run if there is one; else close"),
        bind("q,c", "back", "keep running", "Close, and let the checks run on"),
        bind("enter", "enter", "open", "Go to a failing test's line; else close", show=False),
        HELP,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._step = ChecksStep()
        self._step.add_class("box", "reading")

    def compose(self) -> ComposeResult:
        yield from (self._step, self.footer)

    def on_mount(self) -> None:
        run_what_is_due(self, again=True)
        self.show_status(self.journal.status)
        self._step.enter()

    def show_status(self, status: Status) -> None:
        self._step.show_status(status)

    async def action_enter(self) -> None:
        if isinstance(self._step.results.target, Link):
            await self._step.action_follow()
        else:
            self.action_back()

    def action_stop(self) -> None:
        if self.journal.checks.running:
            self.journal.checks.cancel()
        else:
            self.action_back()
