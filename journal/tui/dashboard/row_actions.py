"""For each kind of row: what the reader shows, where it is written, and what the keys do to it."""

from functools import partial
from typing import Any, Generic, TypeVar

from journal.checks.failures.model import Failure
from journal.decisions.actions import plan_withdrawal
from journal.decisions.model import Decision
from journal.errors import Problem
from journal.evidence import CheckState
from journal.handoffs.model import Handoff
from journal.history.model import Link
from journal.progress import actions as steps
from journal.progress.corrections import plan_hiding
from journal.progress.dating import LOOKS_DONE
from journal.progress.model import OPEN_ROLES, Item, step_name
from journal.progress.settle import plan_settle
from journal.progress.tasks import plan_start
from journal.repo.git.model import ChangedFile, RecentCommit
from journal.repo.plan import Plan
from journal.repo.workspace import CONFIG, Workspace
from journal.repo.writing import Planner
from journal.sessions.model import Event, LiveSession, Session
from journal.status.changes import first_changed_line, read_diff
from journal.status.drift.fixes import plan_dismissal, plan_fix
from journal.status.drift.records import LOST_RECORD
from journal.status.model import Finding
from journal.status.outline import Section
from journal.stores.failures import dismissing
from journal.text.moments import now
from journal.tui import forms
from journal.tui.base.dialogs import Choice
from journal.tui.base.shell import AppShell
from journal.tui.checks import check_page
from journal.tui.continuing import resume
from journal.tui.dashboard.pages import agent_page, place_page, task_page, text_of
from journal.tui.story_pages import commit_page, session_page
from journal.work import actions as work
from journal.work.model import WORK_TEXTS, WorkState
from widgets.check_rows import FailingTest
from widgets.code_pages import diff_page
from widgets.key_hints import with_keys
from widgets.markdown import entry_page, markdown_page
from widgets.reader import Page, page_of
from widgets.record_rows import failure_rows
from widgets.rows import FileWarning, Fold, text_row
from widgets.work_rows import WorkLine, field_label

R = TypeVar("R")


class RowActions(Generic[R]):
    """A key is offered on a row that has a method for it. `page` and `place` run in a thread."""

    def __init__(self, app: AppShell, record: R) -> None:
        self.app, self.status, self.record = app, app.status, record

    def offers(self, name: str) -> bool:
        return hasattr(self, name)

    def place(self, workspace: Workspace) -> tuple[str, int]:
        return "", 1

    def page(self, workspace: Workspace) -> Page:
        file, line = self.place(workspace)
        return place_page(self.status, workspace, file, line, 0) if file else Page()


class EmptyRow(RowActions[Fold | None]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        file, lead = self.record.file if self.record else "", self.status.lead
        is_source = any(source.file == file for source in self.status.sources)
        return file if is_source else lead.file, 1

    def page(self, workspace: Workspace) -> Page:
        if self.status.lead.source.exists:
            return super().page(workspace)
        welcome = "There is no plan or progress file yet. Press a to add the first step."
        return page_of("", [text_row(welcome, "dim")])


class SectionRow(RowActions[Section]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, self.record.line


class StepRow(RowActions[Item]):
    def offers(self, name: str) -> bool:
        if name == "settle":
            return self.app.thread.is_guess(self.record)
        item, active = self.record, self.status.tasks.active
        is_current, finding = bool(active and item.is_step_of(active)), self._finding()
        return {
            "take_up": item.role in OPEN_ROLES and not is_current,
            "pause": is_current,
            "dismiss": bool(item.looks_done),
            "remove": not item.looks_done,
            "fix": bool(finding and finding.fix),
        }.get(name, hasattr(self, name))

    def _finding(self) -> Finding | None:
        return self.status.contradiction_of(self.record)

    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, self.record.line or 1

    def page(self, workspace: Workspace) -> Page:
        item, thread, finding = self.record, self.app.thread, self._finding()
        page = place_page(self.status, workspace, item.file, item.line or 1, item.end_line)
        remarks = (
            item.looks_done and f"Looks done: {item.looks_done}",
            finding and f"This line {finding.message}",
            item.remark,
            f"A guess: {thread.doubt}" if thread.doubt and item == thread.step else "",
        )
        return page._replace(remark=next(filter(None, remarks), ""))

    async def tick(self) -> None:
        await self.app.write(lambda ws: steps.plan_toggle(ws, self.app.caller, self.record))

    async def take_up(self) -> None:
        await self.app.write(lambda ws: plan_start(ws, self.app.caller, self.record.title))

    async def pause(self) -> None:
        await self.app.write(partial(work.plan_pause, shown=self.status.tasks.active))

    async def settle(self) -> None:
        await self.app.write(lambda ws: plan_settle(ws, self.record))

    async def move_up(self) -> None:
        await self.app.write(lambda ws: steps.plan_move(ws, self.record, -1))

    async def move_down(self) -> None:
        await self.app.write(lambda ws: steps.plan_move(ws, self.record, 1))

    async def reword(self) -> None:
        item = self.record
        forms.ask_for_line(
            self.app, "Reword", lambda ws, text: steps.plan_reword(ws, item, text), item.text
        )

    async def remove(self) -> None:
        await self.app.write(lambda ws: steps.plan_remove(ws, self.record))

    async def dismiss(self) -> None:
        name = step_name(self.record)
        finding = Finding(f"{name} looks done", name, self.record.file, kind=LOOKS_DONE)
        await self.app.write(lambda ws: plan_dismissal(ws, finding))

    async def fix(self) -> None:
        if finding := self._finding():
            await FindingRow(self.app, finding).fix()


class DecisionRow(RowActions[Decision]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, self.record.line or 1

    def page(self, workspace: Workspace) -> Page:
        decision = self.record
        facts = (f"{decision.file}:{decision.line}", decision.day, decision.status)
        text = text_of(self.status, workspace, decision.file)
        return entry_page(" · ".join(filter(None, facts)), text, decision.line, decision.end_line)

    async def open(self) -> None:
        await self.app.follow(Link("decision", self.record.id))

    async def supersede(self) -> None:
        await forms.ask_for_decision(self.app, self.record)

    async def withdraw(self) -> None:
        options = [("Withdraw it: it is marked deprecated, and leaves the brief", True)]
        if await self.app.ask(Choice(self.record.title, options)):
            await self.app.write(partial(plan_withdrawal, decision=self.record))


class TaskRow(RowActions[WorkState]):
    def offers(self, name: str) -> bool:
        is_current = self.record == self.status.tasks.active
        return {"take_up": not is_current, "pause": is_current}.get(name, hasattr(self, name))

    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, 1

    def page(self, workspace: Workspace) -> Page:
        return task_page(self.record)

    async def tick(self) -> None:
        await self.app.write(lambda ws: steps.plan_finish(ws, self.app.caller, self.record.id))

    async def take_up(self) -> None:
        await self.app.write(lambda ws: work.plan_resume(ws, self.app.caller, self.record.id))

    async def pause(self) -> None:
        await self.app.write(partial(work.plan_pause, shown=self.record))


class NoteRow(RowActions[WorkLine]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.work.file, 1

    def page(self, workspace: Workspace) -> Page:
        return task_page(self.record.work)

    def _replacing(self, workspace: Workspace, text: str) -> Plan:
        task, field, texts = self.record
        update = work.WorkUpdate({field: text})
        if field not in WORK_TEXTS:
            update = work.WorkUpdate({}, {field: forms.note_items(field, text)}, {field: texts})
        return work.plan_update(workspace, update, task)

    async def reword(self) -> None:
        title = field_label(self.record.field).capitalize()
        forms.ask_for_line(self.app, title, self._replacing, ", ".join(self.record.texts))

    async def remove(self) -> None:
        await self.app.write(partial(self._replacing, text=""))


class ChangeRow(RowActions[ChangedFile]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.path, first_changed_line(workspace, self.record.path)

    def page(self, workspace: Workspace) -> Page:
        lines = read_diff(workspace, self.record.path)
        empty = [] if lines else [text_row("No line differs from the last commit.", "dim")]
        return diff_page(self.record.path, lines, empty)

    async def why(self) -> None:
        await self.app.follow(Link("why", self.record.path))


class CommitRow(RowActions[RecentCommit]):
    def page(self, workspace: Workspace) -> Page:
        return commit_page(workspace, self.record.short)


class CheckRow(RowActions[CheckState]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return CONFIG, 1

    def page(self, workspace: Workspace) -> Page:
        return check_page(self.app, workspace, self.record)


class FailingTestRow(RowActions[FailingTest]):
    def offers(self, name: str) -> bool:
        return name == "open" and bool(self.record.place)

    def _link(self) -> Link:
        file, _, line = self.record.place.rpartition(":")
        return Link("file", file, int(line) if line.isdecimal() else 1)

    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self._link().id, self._link().number

    def page(self, workspace: Workspace) -> Page:
        return check_page(self.app, workspace, self.record.check, self.record.name)

    async def open(self) -> None:
        await self.app.follow(self._link())


class FailureRow(RowActions[Failure]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file or "", self.record.line or 1

    def page(self, workspace: Workspace) -> Page:
        return page_of("A failed command", failure_rows(self.record, [], now()))

    async def open(self) -> None:
        await self.app.follow(Link("failure", self.record.id))

    async def dismiss(self) -> None:
        await self.app.write(lambda workspace: dismissing(workspace, self.record))


class FindingRow(RowActions[Finding]):
    def offers(self, name: str) -> bool:
        return bool(self.record.fix) if name == "fix" else hasattr(self, name)

    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file or "", self.record.line or 1

    def page(self, workspace: Workspace) -> Page:
        file, line, fix = self.record.file, self.record.line, self.record.fix
        remark = f"f: {fix.label}" if fix else ""
        if file and line:
            page = place_page(self.status, workspace, file, line, line)
            return page._replace(remark=" · ".join(filter(None, (self.record.text, remark))))
        return page_of("Warning", [text_row(self.record.text)])._replace(remark=remark)

    async def fix(self) -> None:
        await self.app.write(lambda ws: plan_fix(ws, self.app.caller, self.record))

    async def dismiss(self) -> None:
        finding, dismiss = self.record, partial(plan_dismissal, finding=self.record)
        planner: Planner | None = dismiss
        if finding.kind == LOST_RECORD and finding.fix:
            fix = partial(plan_fix, caller=self.app.caller, finding=finding)
            options = [(f"Fix: {finding.fix.label}", fix), ("Remove every copy, for good", dismiss)]
            planner = await self.app.ask(Choice("Warning", options, finding.text))
        if planner:
            await self.app.write(planner)


class ProblemRow(RowActions[Problem]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file or "", 1

    def page(self, workspace: Workspace) -> Page:
        return page_of("Warning", list(map(text_row, self.record.message.splitlines())))


class FileWarningRow(RowActions[FileWarning]):
    def page(self, workspace: Workspace) -> Page:
        return page_of("Warning", [text_row(with_keys(self.record.text))])

    async def dismiss(self) -> None:
        await self.app.write(lambda ws: plan_hiding(ws, self.record.text))


class AgentRow(RowActions[LiveSession]):
    def page(self, workspace: Workspace) -> Page:
        return agent_page(self.status, workspace, self.record)


class EventRow(RowActions[Event]):
    def page(self, workspace: Workspace) -> Page:
        live = next(
            (each for each in self.status.open_sessions if self.record in each.events), None
        )
        return agent_page(self.status, workspace, live) if live else Page()


class SessionRow(RowActions[Session]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, 1

    def page(self, workspace: Workspace) -> Page:
        return session_page(workspace, self.record)

    async def open(self) -> None:
        await self.app.follow(Link("session", self.record.id))

    def offers(self, name: str) -> bool:
        return bool(self.record.conversation) if name == "resume" else super().offers(name)

    async def resume(self) -> None:
        await resume(self.app, self.record.id)


class HandoffRow(RowActions[Handoff]):
    def place(self, workspace: Workspace) -> tuple[str, int]:
        return self.record.file, 1

    def page(self, workspace: Workspace) -> Page:
        return markdown_page(f"Handoff · {self.record.topic}", self.record.body.strip())

    async def open(self) -> None:
        await self.app.follow(Link("handoff", self.record.topic))


_BY_RECORD: dict[type, type[RowActions[Any]]] = {
    Section: SectionRow,
    Item: StepRow,
    Decision: DecisionRow,
    WorkState: TaskRow,
    WorkLine: NoteRow,
    ChangedFile: ChangeRow,
    RecentCommit: CommitRow,
    CheckState: CheckRow,
    FailingTest: FailingTestRow,
    Failure: FailureRow,
    Finding: FindingRow,
    Problem: ProblemRow,
    FileWarning: FileWarningRow,
    LiveSession: AgentRow,
    Event: EventRow,
    Session: SessionRow,
    Handoff: HandoffRow,
}


def actions_for(app: AppShell, record: object) -> RowActions[Any]:
    return _BY_RECORD.get(type(record), EmptyRow)(app, record)
