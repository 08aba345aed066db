"""The tabs of handoffs, notes and failures. Their lists come with the app's status."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Generic, TypeVar, cast

from textual.binding import BindingType

from journal.checks.failures.model import Failure
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_copies import plan_remembering
from journal.handoffs.model import Handoff
from journal.handoffs.store import revision_changes
from journal.history.timeline import Timeline
from journal.notes import actions as notes
from journal.notes.model import Note
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.stores.failures import dismissing
from journal.text.moments import now
from journal.tui.base.dialogs import Form, Question
from journal.tui.base.screen import bind, journal_of
from journal.tui.handoff_editor import HandoffEditor
from journal.tui.history.tab import ListTab
from widgets import record_rows
from widgets.rows import Row, text_row

R = TypeVar("R")


class RecordTab(ListTab, Generic[R]):
    EMPTY: ClassVar[str] = ""

    def lines(self, status: Status) -> Sequence[Row]:
        raise NotImplementedError

    @property
    def record(self) -> R | None:
        return cast("R | None", self.list.target)

    def show_status(self, status: Status) -> None:
        is_complete = journal_of(self).feed.is_complete.is_set()
        rows = self.lines(status)
        if rows or is_complete:
            self.list.show(rows or [text_row(self.EMPTY, "dim")])
            if self.wanted:
                self.list.select(self.wanted)
            self.wanted = ""
            self.show_detail()

    async def change(self, planner: Callable[[Workspace, R], Plan]) -> object:
        if (record := self.record) is None:
            return None
        return await self.write(lambda workspace: planner(workspace, record))

    def ask(
        self, title: str, question: Question, planner: Callable[[Workspace, R, str], Plan]
    ) -> None:
        if (record := self.record) is None:
            return

        async def submit(answers: Mapping[str, str]) -> object:
            return await self.write(lambda ws: planner(ws, record, answers[question.name]))

        self.app.push_screen(Form(title, [question], submit))


class HandoffsTab(RecordTab[Handoff]):
    TITLE = "Handoffs"
    EMPTY = "No handoff yet. a writes one, filled in from the work state."
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "add", "new", "Write a handoff"),
        bind("r", "revise", "revise", "Change it, and keep why and what"),
        bind("t", "start", "take up", "Mark it as in progress"),
        bind("x", "resolve", "resolve", "Mark it as resolved, with its commit"),
        bind("m", "remember", "to memory", "Copy it into Claude Code's memory folder", show=False),
    ]

    def lines(self, status: Status) -> Sequence[Row]:
        return list(map(record_rows.handoff_line, status.handoffs))

    def describe(self, workspace: Workspace, target: object) -> list[Row]:
        handoff = cast(Handoff, target)
        drift = [f.message for f in journal_of(self).status.drift if f.file == handoff.file]
        return record_rows.handoff_rows(
            handoff,
            revision_changes(workspace, handoff),
            handoffs.references(handoff),
            [*(f"It {message}." for message in drift), *handoffs.open_weaknesses(handoff)],
        )

    def file_of(self, target: object) -> str:
        return cast(Handoff, target).file

    def _open_editor(self, handoff: Handoff | None) -> None:
        self.app.push_screen(HandoffEditor(handoff, continues=False))

    def action_add(self) -> None:
        self._open_editor(None)

    def action_revise(self) -> None:
        if self.record:
            self._open_editor(self.record)

    async def action_start(self) -> None:
        await self.change(lambda ws, handoff: handoffs.plan_handoff_start(ws, handoff.topic))

    def action_resolve(self) -> None:
        self.ask(
            "Which commit resolved it?",
            Question("commit", "Commit", hint="HEAD"),
            lambda ws, handoff, commit: handoffs.plan_resolution(ws, handoff.topic, commit),
        )

    async def action_remember(self) -> None:
        await self.change(plan_remembering)


class NotesTab(RecordTab[Note]):
    TITLE = "Notes"
    EMPTY = "No note yet. a adds one: a fact, and the file that it rests on."
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "add", "add", "Add a note"),
        bind("c", "confirm", "confirm", "Say that it still holds"),
        bind("r", "correct", "correct", "Give it new words"),
        bind("x", "retract", "retract", "Withdraw it: it stays here and leaves the brief"),
    ]

    def lines(self, status: Status) -> Sequence[Row]:
        return list(map(record_rows.note_line, status.notes))

    def sketch(self, target: object) -> list[Row]:
        return record_rows.note_rows(cast(Note, target), now())

    def describe(self, workspace: Workspace, target: object) -> list[Row]:
        return self.sketch(target)

    def file_of(self, target: object) -> str:
        return cast(Note, target).file

    def action_add(self) -> None:
        async def submit(answers: Mapping[str, str]) -> object:
            files = [file.strip() for file in answers["files"].split(",") if file.strip()]
            return await self.write(lambda ws: notes.plan_note(ws, answers["fact"], files))

        questions = [Question("fact", "Fact"), Question("files", "Rests on", hint="a.py, b.py")]
        self.app.push_screen(Form("New note", questions, submit))

    async def action_confirm(self) -> None:
        await self.change(lambda ws, note: notes.plan_confirmation(ws, note.id))

    async def action_correct(self) -> None:
        note = self.record
        if note and "\n" in note.text:
            await self.action_edit()  # One line of a form would flatten it.
        elif note:
            self.ask(
                "Correct the note",
                Question("fact", "Fact", note.text or note.description),
                lambda ws, note, text: notes.plan_correction(ws, note.id, text),
            )

    async def action_retract(self) -> None:
        await self.change(lambda ws, note: notes.plan_retraction(ws, note.id))


class FailuresTab(RecordTab[Failure]):
    TITLE = "Failures"
    EMPTY = "No failure is remembered. Checks and `journal run` keep the ones that they see."
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("x", "dismiss", "dismiss", "Close it without a pass")
    ]

    def lines(self, status: Status) -> Sequence[Row]:
        return list(map(record_rows.failure_line, status.failures))

    def sketch(self, target: object) -> list[Row]:
        return record_rows.failure_rows(cast(Failure, target), [], now())

    def describe(self, workspace: Workspace, target: object) -> list[Row]:
        failure = cast(Failure, target)
        return record_rows.failure_rows(failure, Timeline(workspace).that_saw(failure.id), now())

    def file_of(self, target: object) -> str:
        return cast(Failure, target).record

    async def action_dismiss(self) -> None:
        await self.change(dismissing)
