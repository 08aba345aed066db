"""Approving and adding checks, before they run."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import BindingType

from journal.checks.actions import plan_checks, suggested_checks
from journal.checks.store import approve_checks
from journal.repo.model import Check
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.text.plain import whole_command
from journal.tui.dialogs import Answers, Dialog, Form, fill_in
from journal.tui.keys import bind, key_for
from journal.tui.shell import AppShell
from widgets.fields import Question
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, text_row


class Approval(Dialog[Sequence[Check]]):
    """Answers with the checks whose commands the user has read and ticked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "approve", "approve and run", "Approve the ticked commands, and run them"),
        bind("space", "pick", "tick", "Leave this command out, or take it in"),
        bind("n", "new", "new check", "Add a check of your own"),
        bind("escape,q", "back", "cancel", "Close without approving"),
    ]
    box: LineList

    def __init__(self, offered: Sequence[Check], *, are_new: bool) -> None:
        super().__init__()
        self.box = LineList("Suggested checks" if are_new else "Checks", classes="pane box")
        self._offered = offered
        self._declined: set[object] = set()
        self._draw()

    def _draw(self) -> None:
        key = key_for("approve_and_run")
        rows = [text_row(f"Press {key} to approve the ticked commands in this repository."), BLANK]
        for check in self._offered:
            box = ("[ ] $ ", "dim") if check in self._declined else ("[x] $ ", "good")
            spans = ((whole_command(check.command), "code"), (f"  {check.name}", "dim"))
            rows.append(Row(spans, (box,), key=check))
        self.box.show(rows)

    def action_pick(self) -> None:
        self._declined ^= {self.box.current and self.box.current.key}
        self._draw()

    def action_approve(self) -> None:
        if self.box.is_at_end:
            self.dismiss([check for check in self._offered if check not in self._declined])
        else:
            self.box.action_page(1)
            self.app.notify(f"There was more to read. Press {key_for('approve_and_run')} again.")

    async def action_new(self) -> None:
        if await add_check(self.app):
            self.dismiss([])


async def _approve(app: AppShell, checks: Sequence[Check], *, are_new: bool) -> bool:
    def approve(workspace: Workspace) -> bool:
        if are_new:
            write(workspace, lambda current: plan_checks(current, checks))
        approve_checks(workspace, checks)
        return True

    is_approved = await (app.attempt_writing if are_new else app.attempt)(approve)
    await app.read_files()
    await app.read_repository()
    return bool(is_approved)


async def add_check(app: AppShell) -> bool:
    """Ask for a check's command and name, and add it as approved."""

    async def add(answers: Answers) -> bool:
        if not answers["name"] or not answers["command"]:
            app.show_error("A check needs a name and a command.")
            return False
        return await _approve(app, [Check(answers["name"], answers["command"])], are_new=True)

    command = Question("command", "Command", hint="pytest -q")
    name = Question("name", "Name", "" if app.status.checks else "tests")
    return bool(await fill_in(app, Form("Add and approve a check", command, name), add))


async def run_checks(app: AppShell) -> None:
    """Run the checks. A command that is not approved is first shown, and what is shown counts."""
    await app.git_has_answered.wait()
    await app.end_run_on_save()
    are_new = not app.status.checks
    offered = [Check(each.name, each.command) for each in app.status.checks if not each.approved]
    if are_new:
        offered = await app.attempt(suggested_checks) or []
    if offered:
        if chosen := await app.ask(Approval(offered, are_new=are_new)):
            await _approve(app, chosen, are_new=are_new)
    elif are_new:
        await add_check(app)
    app.start_checks(app.due_checks(again=True))
