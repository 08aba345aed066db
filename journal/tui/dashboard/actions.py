"""What the dashboard's keys do. A key that has nothing to act on says why."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from functools import partial

from journal.checks.actions import plan_on_save
from journal.checks.failures import actions as failures
from journal.checks.failures.model import Failure
from journal.decisions import actions as decide
from journal.decisions.model import Decision
from journal.evidence import CheckState
from journal.handoffs.model import Handoff
from journal.history.model import Link
from journal.machine.clipboard import copy_to_system
from journal.progress import actions as steps
from journal.progress import corrections
from journal.progress.dating import LOOKS_DONE
from journal.progress.model import OPEN_ROLES, Item, step_name
from journal.progress.next_list import offered_lists, plan_next_list
from journal.progress.tasks import plan_start
from journal.repo.git.model import ChangedFile
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.status.brief.actions import brief_of
from journal.status.drift.fixes import plan_dismissal, plan_fix
from journal.status.drift.records import LOST_RECORD
from journal.status.model import Finding
from journal.status.standup import read_standup
from journal.tui import forms
from journal.tui.base.dialogs import Choice, TextDialog
from journal.tui.checks import ChecksScreen, end_run_on_save
from journal.tui.clock_in import begin_clock_in
from journal.tui.clock_out.screen import begin_clock_out
from journal.tui.dashboard.screen import Dashboard
from journal.tui.handoff_editor import HandoffEditor
from journal.tui.history.screen import HistoryScreen
from journal.tui.history.search import SearchScreen
from journal.tui.next_list import ask_where_steps_go
from journal.tui.projects import ProjectsScreen
from journal.tui.undoing import ask_to_undo
from journal.work import actions as work
from journal.work.model import WORK_TEXTS, WorkState
from widgets.rows import FileWarning, Fold
from widgets.text_rows import brief_rows, markdown_rows, output_rows, source_rows
from widgets.work_rows import WorkLine

Option = tuple[str, Callable[[], Awaitable[object]]]


def _correcting(plan: Callable[[Workspace, str], Plan], subject: str, workspace: Workspace) -> Plan:
    return plan(workspace, subject)


class DashboardActions:
    def __init__(self, dashboard: Dashboard) -> None:
        self.dashboard = dashboard
        self.app = dashboard.journal
        self.target = dashboard.target

    async def _offer(self, title: str, options: list[Option], explanation: str = "") -> None:
        if act := await self.app.ask(Choice(title, options, explanation)):
            await act()

    async def clock_in(self) -> None:
        await self.app.feed.read_repository()
        await begin_clock_in(self.app)

    async def clock_out(self) -> None:
        await begin_clock_out(self.app)

    def _history(self, tab: str, select: str = "") -> None:
        self.app.push_screen(HistoryScreen(tab, select))

    async def sessions(self) -> None:
        self._history("sessions")

    async def search(self) -> None:
        self.app.push_screen(SearchScreen())

    async def hand_off(self) -> None:
        self.app.push_screen(HandoffEditor())

    async def checks(self) -> None:
        await self.app.feed.is_complete.wait()
        await end_run_on_save(self.app)
        self.app.push_screen(ChecksScreen())

    async def add(self) -> None:
        if self.dashboard.pane is self.dashboard.decisions:
            await self.decide()
        elif self.dashboard.pane is self.dashboard.work:
            await self.update_work()
        else:
            is_open = isinstance(self.target, Item) and self.target.role in ("doing", "blockers")
            role = self.target.role if is_open and isinstance(self.target, Item) else "next"
            self.app.push_screen(forms.AddForm(self.app, role))

    async def tick(self) -> None:
        if isinstance(item := self.target, Item):
            await self.app.write(lambda ws: steps.plan_toggle(ws, self.app.caller, item))
        elif isinstance(item, Fold):
            await self.dashboard.action_open()
        else:
            self.app.show_notice("Space ticks a step in PROGRESS.")

    async def _move(self, offset: int) -> None:
        if isinstance(item := self.target, Item):
            await self.app.write(lambda ws: steps.plan_move(ws, item, offset))
            self.dashboard.pane.move_to(self.dashboard.pane.cursor)
        else:
            self.app.show_notice("J and K move a step in PROGRESS.")

    async def move_up(self) -> None:
        await self._move(-1)

    async def move_down(self) -> None:
        await self._move(1)

    async def reword(self) -> None:
        if isinstance(self.target, Item):
            self.app.push_screen(forms.reword_form(self.app, self.target))
        elif isinstance(self.target, Decision):
            await forms.ask_for_decision(self.app, self.target)
        elif isinstance(self.target, WorkLine):
            self.app.push_screen(forms.work_field_form(self.app, self.target))
        else:
            self.app.show_notice("There is nothing to reword here.")

    async def remove(self) -> None:
        target, write = self.target, self.app.write
        if isinstance(target, Item) and target.looks_done:
            finding = Finding(
                f"{step_name(target)} looks done", step_name(target), target.file, kind=LOOKS_DONE
            )
            await write(lambda ws: plan_dismissal(ws, finding))
        elif isinstance(target, FileWarning):
            await write(lambda ws: corrections.plan_hiding(ws, target.text))
        elif isinstance(target, Item) and target.role == "state":
            self.app.show_notice(
                "A line of the state stays. Press r to reword it, or e to edit the file."
            )
        elif isinstance(target, Item):
            await write(lambda ws: steps.plan_remove(ws, target))
        elif isinstance(target, Decision):
            withdraw = partial(write, partial(decide.plan_withdrawal, decision=target))
            option = ("Withdraw it: it is marked deprecated, and leaves the brief", withdraw)
            await self._offer(target.title, [option])
        elif isinstance(target, Finding) and target.kind == LOST_RECORD:
            await self._offer("Warning", self._finding_options(target), target.text)
        elif isinstance(target, Finding):
            await write(lambda ws: plan_dismissal(ws, target))
        elif isinstance(target, Failure):
            await write(lambda ws: failures.plan_dismissal(ws, target))
        elif isinstance(target, WorkLine):
            texts = {target.field: ""} if target.field in WORK_TEXTS else {}
            update = work.WorkUpdate(texts, drop={} if texts else {target.field: target.texts})
            await write(lambda ws: work.plan_update(ws, update, self.app.status.tasks.active))
        else:
            self.app.show_notice("There is nothing to remove here.")

    async def fix(self) -> None:
        fixable = (finding for finding in self.app.status.drift if finding.fix)
        finding = self.target if isinstance(self.target, Finding) else next(fixable, None)
        if finding:
            await self.app.write(lambda ws: plan_fix(ws, self.app.caller, finding))
        else:
            self.app.show_notice("No warning offers a fix.")

    async def decide(self) -> None:
        await forms.ask_for_decision(self.app)

    async def update_work(self) -> None:
        active = self.app.status.tasks.active
        if active:
            self.app.push_screen(forms.work_form(self.app, active))
        else:
            await self.choose_task()

    def _resuming(self, task: WorkState) -> Option:
        caller = self.app.caller
        return f"Resume: {task.task}", lambda: self.app.write(
            lambda ws: work.plan_resume(ws, caller, task.id)
        )

    async def choose_task(self) -> None:
        app, tasks = self.app, self.app.status.tasks
        options: list[Option] = [("Start a new task…", lambda: app.ask(forms.task_form(app)))]
        step = self.target if isinstance(self.target, Item) else None
        if (
            step
            and step.role in OPEN_ROLES
            and not (tasks.active and step.is_step_of(tasks.active))
        ):
            start = partial(plan_start, caller=app.caller, task=step.title)
            options.insert(0, (f"Take up: {step.name}", partial(app.write, start)))
        if active := tasks.active:
            finish, pause = (
                partial(steps.plan_finish, caller=app.caller, words=active.id),
                partial(work.plan_pause, shown=active),
            )
            options.append((f"Finish: {active.task}", partial(app.write, finish)))
            options.append((f"Pause: {active.task}", partial(app.write, pause)))
        options += map(self._resuming, tasks.waiting())
        await self._offer("Task", options)

    async def _brief(self) -> str:
        await self.app.feed.is_complete.wait()
        brief = await self.app.attempt(lambda workspace: brief_of(workspace, self.app.status))
        return brief.text if brief else ""

    async def show_brief(self) -> None:
        if text := await self._brief():
            self.app.push_screen(
                TextDialog(f"The brief, {len(text):,} characters", brief_rows(text))
            )

    async def _copy(self, text: str, what: str) -> None:
        self.app.copy_to_clipboard(text)
        hint = " In tmux, that needs: set -g set-clipboard on" * ("TMUX" in os.environ)
        is_sure = await asyncio.to_thread(copy_to_system, text)
        self.app.show_notice(
            f"Copied {what}." if is_sure else f"Asked the terminal to copy {what}.{hint}"
        )

    async def copy_brief(self) -> None:
        if text := await self._brief():
            await self._copy(text, "the brief")

    async def copy_standup(self) -> None:
        if standup := await self.app.attempt(read_standup):
            self.app.push_screen(TextDialog("The stand-up", markdown_rows(standup.text)))
            await self._copy(standup.text, "the stand-up")

    async def projects(self) -> None:
        self.app.push_screen(ProjectsScreen())

    async def why(self) -> None:
        if isinstance(self.target, ChangedFile):
            await self.app.follow(Link("why", self.target.path))
        else:
            self.app.show_notice("W tells the story of a file under Changes, in WORK.")

    async def run_on_save(self) -> None:
        """The check under the cursor, or else the first. One that is not approved is shown."""
        app = self.app
        await app.feed.is_complete.wait()
        check = self.target if isinstance(self.target, CheckState) else None
        check = check or next(iter(app.status.checks), None)
        if check is None or not check.approved:
            await self.checks()
            app.show_notice("Approve a check first. Then C runs it after every save.")
            return
        is_on = not any(each.on_save for each in app.feed.config.checks if each.name == check.name)
        await app.write(partial(plan_on_save, name=check.name, is_on=is_on))

    async def take_back(self) -> None:
        await ask_to_undo(self.app)

    async def read_file(self) -> None:
        file = self.dashboard.place()[0]
        text = await self.app.attempt(lambda ws: ws.read_text(file) or "") if file else ""
        if text:
            self.app.push_screen(TextDialog(file, source_rows(text)))
        elif text is not None:
            self.app.show_notice("There is no file to show here.")

    async def open(self) -> None:
        target = self.target
        if isinstance(target, Decision):
            await self.app.follow(Link("decision", target.id))
        elif isinstance(target, Link | ChangedFile):
            await self.app.follow(target if isinstance(target, Link) else Link("diff", target.path))
        elif isinstance(target, Failure | Session):
            self._history("failures" if isinstance(target, Failure) else "sessions", target.id)
        elif isinstance(target, Handoff):
            self._history("handoffs", target.topic)
        elif isinstance(target, CheckState):
            await self.checks()
        elif isinstance(target, WorkState):
            await self._open_task(target)
        elif isinstance(target, FileWarning):
            await self.correct()
        elif isinstance(target, Item | WorkLine):
            await self.reword()
        elif isinstance(target, Finding):
            await self._offer("Warning", self._finding_options(target), target.text)
        elif row := self.dashboard.pane.current:
            text = "".join(text for text, _ in row.spans)
            self.app.push_screen(TextDialog("", output_rows(text.splitlines())))

    async def _open_task(self, task: WorkState) -> None:
        if task == self.app.status.tasks.active:
            await self.update_work()
        else:
            await self._offer("Task", [self._resuming(task)])

    def _finding_options(self, finding: Finding) -> list[Option]:
        options: list[Option] = [(f"Fix: {finding.fix.label}", self.fix)] if finding.fix else []
        if finding.file:
            options.append(("Open $EDITOR at the line", self.dashboard.action_edit))
        erases = finding.kind == LOST_RECORD
        dismiss = partial(self.app.write, partial(plan_dismissal, finding=finding))
        return [*options, ("Remove every copy, for good" if erases else "Dismiss", dismiss)]

    async def _choose_next_list(self) -> None:
        await ask_where_steps_go(self.app, await self.app.attempt(offered_lists) or [])

    async def correct(self) -> None:
        file, line = self.dashboard.place()
        source = next((each for each in self.app.status.sources if file in each.files), None)
        if self.dashboard.pane not in (self.dashboard.progress, self.dashboard.decisions):
            file = ""
        offers: list[tuple[str, Callable[[Workspace, str], Plan], str]] = []
        if isinstance(item := self.target, Item) and item.role in OPEN_ROLES and source:
            offers.append((f"This is no step: {item.text}", corrections.plan_no_step, item.text))
            parts = (part for part in source.progress.parts if part.line < line <= part.end_line)
            for part in list(parts)[-1:]:
                offers.append(
                    (
                        f"The next steps are under: {part.title}",
                        plan_next_list,
                        part.title,
                    )
                )
        if isinstance(self.target, FileWarning):
            offers.append(("Hide this warning", corrections.plan_hiding, self.target.text))
        if source:
            offers.append((f"Let {source.file} lead", corrections.plan_use, source.file))
        if file and (source or isinstance(self.target, Decision)):
            offers.append(
                (f"Ignore {source.file if source else file}", corrections.plan_ignore, file)
            )
        options: list[Option] = [
            (label, partial(self.app.write, partial(_correcting, plan, subject)))
            for label, plan, subject in offers
        ]
        if source:
            options.insert(-1, ("Choose where new steps go…", self._choose_next_list))
        if options:
            await self._offer("Correct the reading", options, "Your file stays as it is.")
        else:
            self.app.show_notice("m corrects how a line of PROGRESS or DECISIONS is read.")
