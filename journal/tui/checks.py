"""Approving and adding checks, and the page of a check's run."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.checks.actions import plan_checks, suggested_checks
from journal.checks.store import RAN_OUTSIDE, approve_checks, read_run_output
from journal.evidence import CheckState, Evidence, short_test_name
from journal.repo.model import Check
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.text.moments import age, now
from journal.text.plain import whole_command
from journal.tui.base.dialogs import Answers, Form, Question
from journal.tui.base.screen import Dialog, bind
from journal.tui.base.shell import AppShell
from widgets.code_pages import output_page
from widgets.line_list import LineList
from widgets.reader import Page, page_of
from widgets.rows import BLANK, Row, text_row


def check_page(app: AppShell, workspace: Workspace, check: CheckState, test: str = "") -> Page:
    """Show the newest run, at a failing test. The title tells of that same run."""
    above = [text_row(f"$ {check.command}", "heading")]
    if check.name == app.checks.running:
        return output_page(f"{check.name} · running…", app.checks.output.text(), above)
    run = app.checks.runs.get(check.name)
    facts = [check.name, check.outcome, check.at and age(check.at, now())]
    if check.remark == RAN_OUTSIDE:
        facts.append("run outside the journal")
    if check.evidence is Evidence.STALE:
        facts.append("the code has changed since")
    if run and run.state.remark == "cancelled":
        facts.append("a later run was cancelled" if check.at else "cancelled")
    output = read_run_output(workspace, check)
    remarks = (check.remark.removeprefix(RAN_OUTSIDE), run.recollection if run else "")
    output = "\n\n".join(filter(None, (output.rstrip(), *remarks)))
    if not check.at:
        output = "Press c to run it." if check.approved else "Press c to read and approve it."
    name = short_test_name(test or next(iter(check.failing), ""))
    return output_page(" · ".join(filter(None, facts)), output, above, name)


def newest_run_page(app: AppShell, workspace: Workspace) -> Page:
    """Show the check that runs, or else the first that failed, or else the first."""

    def urgency(check: CheckState) -> tuple[bool, ...]:
        return check.name == app.checks.running, check.result == "failed", check.approved

    if not app.status.checks:
        return page_of("Checks", [text_row("No check is set.", "dim")])
    return check_page(app, workspace, max(app.status.checks, key=urgency))


class Approval(Dialog[Sequence[Check]]):
    """Answers with the checks whose commands the user has read and ticked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "approve", "approve and run", "Approve the ticked commands, and run them"),
        bind("space", "pick", "tick", "Leave this command out, or take it in"),
        bind("n", "new", "new check", "Add a check of your own"),
        bind("escape,q", "back", "cancel", "Close without approving"),
    ]

    def __init__(self, offered: Sequence[Check], *, are_new: bool) -> None:
        super().__init__()
        self._list = LineList("Suggested checks" if are_new else "Checks", classes="pane box")
        self._offered = offered
        self._declined: set[object] = set()
        self._draw()

    def compose(self) -> ComposeResult:
        yield from (self._list, self.footer)

    def _draw(self) -> None:
        rows = [text_row("Press a to approve the ticked commands in this repository."), BLANK]
        for check in self._offered:
            box = ("[ ] $ ", "dim") if check in self._declined else ("[x] $ ", "good")
            spans = ((whole_command(check.command), "code"), (f"  {check.name}", "dim"))
            rows.append(Row(spans, (box,), key=check, target=check))
        self._list.show(rows)

    def action_pick(self) -> None:
        self._declined ^= {self._list.target}
        self._draw()

    def action_approve(self) -> None:
        if self._list.is_at_end:
            self.dismiss([check for check in self._offered if check not in self._declined])
        else:
            self._list.action_page(1)
            self.journal.show_notice("There was more to read. Press a again.")

    async def action_new(self) -> None:
        if await add_check(self.journal):
            self.dismiss([])


async def _approve(app: AppShell, checks: Sequence[Check], *, are_new: bool) -> bool:
    def approve(workspace: Workspace) -> bool:
        if are_new:
            write(workspace, lambda ws: plan_checks(ws, checks))
        approve_checks(workspace, checks)
        return True

    is_approved = await app.attempt(approve)
    await app.feed.read_files()
    await app.feed.read_repository()
    return bool(is_approved)


async def add_check(app: AppShell) -> bool:
    async def add(answers: Answers) -> bool:
        if not answers["name"] or not answers["command"]:
            app.show_error("A check needs a name and a command.")
            return False
        return await _approve(app, [Check(answers["name"], answers["command"])], are_new=True)

    questions = (
        Question("command", "Command", hint="pytest -q"),
        Question("name", "Name", "" if app.status.checks else "tests"),
    )
    return bool(await app.ask(Form("Add and approve a check", questions, add)))


async def run_checks(app: AppShell) -> None:
    """Run the checks. A command that is not approved is first shown, and what is shown counts."""
    await app.feed.is_complete.wait()
    await app.checks.end_run_on_save()
    are_new = not app.status.checks
    offered = [Check(each.name, each.command) for each in app.status.checks if not each.approved]
    if are_new:
        offered = await app.attempt(suggested_checks) or []
    if offered:
        if chosen := await app.ask(Approval(offered, are_new=are_new)):
            await _approve(app, chosen, are_new=are_new)
    elif are_new:
        await add_check(app)
    app.checks.start(app.checks.due(again=True))
