"""The tabs of handoffs, notes and failures, whose lists come with the status, and the charts."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual import work
from textual.binding import BindingType

from journal.checks.failures.model import Failure
from journal.evidence import Evidence
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_edits import approving_memory, plan_remembering
from journal.handoffs.model import Handoff
from journal.handoffs.store import revision_changes
from journal.history.model import Statistics
from journal.history.statistics import draw, read_statistics
from journal.history.timeline import OnProgress, Timeline
from journal.notes import actions as notes
from journal.notes.model import Note
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.stores.actions import dismissing
from journal.text.stated_status import RESOLVED
from journal.tui.dialogs import Answers, Form, fill_in
from journal.tui.handoff_editor import edit_handoff
from journal.tui.history.tab import HistoryTab, ListTab, with_progress
from journal.tui.keys import bind, key_for
from journal.tui.rows import records
from journal.tui.rows.text import inline
from widgets.fields import Question
from widgets.line_list import text_width
from widgets.rows import Row, text_row
from widgets.selections import FailureSelected, HandoffSelected, Selected

T = TypeVar("T")
_CHART_TONES = {"quiet": "dim", "bar": "accent"}


class NoteSelected(Selected[Note]):
    """A fact that was noted."""


def _counted(count: int, word: str) -> str:
    return f"{count} {word}" if count else ""


class RecordTab(ListTab, Generic[T]):
    """A list of records of one kind. Its keys apply only while one is under the cursor."""

    record: T

    def show_rows(self, rows: list[Row], absence: str) -> None:
        if rows or self.app.git_has_answered.is_set():
            self.list.show(rows or [text_row(absence, "dim")])
            if self.wanted:
                self.list.select(self.wanted)
            self.wanted = ""
            self.list.announce()

    @property
    def detail_width(self) -> int:
        return text_width(self.app.size.width // (2 if self.screen.has_class("wide") else 1) - 2)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "add" or self.described is not None

    async def write(self, plan: Callable[[Workspace], Plan]) -> Plan | None:
        """Write a plan. Choosing this record and this key is leave to write where it lives."""
        written = await self.app.write(approving_memory(plan))
        if written:
            self.app.note_change("repository")  # Its file may be one that nothing watches.
        return written


def _handoff_line(handoff: Handoff) -> Row:
    mark = records.handoff_mark(handoff)
    topic = (handoff.topic, "bold" if handoff.actionable else "dim")
    word = "resolved" if handoff.status == RESOLVED else handoff.standing.partition(",")[0]
    word = f"on {handoff.other_branch[:16]}" if handoff.other_branch else word
    spans, suffix = (topic, (f"  {handoff.description}", "dim")), ((f" {word}", mark[1]),)
    return Row(spans, (mark,), suffix, handoff.topic, HandoffSelected(handoff), 3, folds=True)


class HandoffsTab(RecordTab[Handoff]):
    TITLE = "Handoffs"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "add", "new", "Write a handoff"),
        bind("r", "revise", "revise", "Change it, and keep why and what"),
        bind("t", "start", "take up", "Mark it as in progress"),
        bind("x", "resolve", "resolve", "Mark it as resolved, with its commit"),
        bind("m", "remember", "to memory", "Copy it into Claude Code's memory folder", show=False),
    ]

    def count(self, status: Status) -> str:
        return _counted(sum(handoff.actionable for handoff in status.handoffs), "open")

    def show_status(self, status: Status) -> None:
        absence = f"No handoff yet. Press {key_for('new')} to write one, starting from your notes."
        self.show_rows(list(map(_handoff_line, status.handoffs)), absence)

    def on_handoff_selected(self, message: HandoffSelected) -> None:
        self.record = handoff = message.record
        drift = [f"It {f.message}." for f in self.app.status.drift if f.file == handoff.file]
        width = self.detail_width

        def rows(workspace: Workspace) -> list[Row]:
            changes, links = revision_changes(workspace, handoff), handoffs.references(handoff)
            warnings = [*drift, *handoffs.open_weaknesses(handoff)]
            return records.handoff_rows(handoff, changes, links, warnings, width)

        self.describe(message.key, handoff.file, rows)

    async def action_add(self) -> None:
        await edit_handoff(self.app)

    async def action_revise(self) -> None:
        await edit_handoff(self.app, self.record)

    async def action_start(self) -> None:
        await self.write(partial(handoffs.plan_handoff_start, topic=self.record.topic))

    async def action_resolve(self) -> None:
        topic = self.record.topic

        async def resolve(answers: Answers) -> Plan | None:
            return await self.write(lambda ws: handoffs.plan_resolution(ws, topic, answers["at"]))

        await fill_in(
            self.app, Form("Which commit resolved it?", Question("at", hint="HEAD")), resolve
        )

    async def action_remember(self) -> None:
        await self.write(partial(plan_remembering, handoff=self.record))


def _note_line(note: Note) -> Row:
    label, tones = records.evidence_span(note.evidence)
    mark, _, word = label.partition(" ")
    spans = inline(note.description, "dim" if note.evidence is Evidence.RETRACTED else "")
    prefix, suffix = ((f"{mark} ", tones),), ((f" {word}", tones),)
    return Row(spans, prefix, suffix, note.id, NoteSelected(note), 3, folds=True)


class NotesTab(RecordTab[Note]):
    TITLE = "Notes"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("a", "add", "add", "Add a note"),
        bind("c", "confirm", "confirm", "Say that it still holds"),
        bind("r", "correct", "correct", "Give it new words"),
        bind("x", "retract", "retract", "Withdraw it: it stays here and leaves the brief"),
    ]

    def count(self, status: Status) -> str:
        return _counted(sum(note.evidence is Evidence.STALE for note in status.notes), "stale")

    def show_status(self, status: Status) -> None:
        absence = (
            f"No note yet. Press {key_for('add')} to add a fact, with the file that it rests on."
        )
        self.show_rows(list(map(_note_line, status.notes)), absence)

    def on_note_selected(self, message: NoteSelected) -> None:
        self.record, width = message.record, self.detail_width
        self.describe(
            message.key, self.record.file, lambda _: records.note_rows(self.record, width)
        )

    async def action_add(self) -> None:
        async def add(answers: Answers) -> Plan | None:
            files = [file.strip() for file in answers["files"].split(",") if file.strip()]
            return await self.write(lambda ws: notes.plan_note(ws, answers["fact"], files))

        questions = Question("fact", "Fact"), Question("files", "Rests on", hint="a.py, b.py")
        await fill_in(self.app, Form("New note", *questions), add)

    async def action_confirm(self) -> None:
        await self.write(partial(notes.plan_confirmation, id=self.record.id))

    async def action_correct(self) -> None:
        note = self.record

        async def correct(answers: Answers) -> Plan | None:
            return await self.write(lambda ws: notes.plan_correction(ws, note.id, answers["fact"]))

        if "\n" in note.text:
            await self.action_edit()  # One line of a form would flatten it.
        else:
            question = Question("fact", value=note.text or note.description)
            await fill_in(self.app, Form("Correct the note", question), correct)

    async def action_retract(self) -> None:
        await self.write(partial(notes.plan_retraction, id=self.record.id))


def _failure_line(failure: Failure) -> Row:
    mark, spans = (
        records.failure_mark(failure),
        ((failure.headline, "" if failure.is_open else "dim"),),
    )
    suffix = ((f" {len(failure.seen)}×", "dim"), (f" {failure.status_word}", mark[1]))
    return Row(spans, (mark,), suffix, failure.id, FailureSelected(failure), 3, folds=True)


class FailuresTab(RecordTab[Failure]):
    TITLE = "Failures"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("x", "dismiss", "dismiss", "Close it without a pass")
    ]

    def count(self, status: Status) -> str:
        return _counted(sum(failure.is_open for failure in status.failures), "open")

    def show_status(self, status: Status) -> None:
        absence = "No failure is remembered. Checks and `journal run` keep the ones that they see."
        self.show_rows(list(map(_failure_line, status.failures)), absence)

    def on_failure_selected(self, message: FailureSelected) -> None:
        self.record = failure = message.record

        def rows(workspace: Workspace) -> list[Row]:
            return records.failure_rows(failure, Timeline(workspace).that_saw(failure.id))

        self.describe(message.key, failure.record, rows)

    async def action_dismiss(self) -> None:
        await self.write(partial(dismissing, failure=self.record))


def _read_statistics(workspace: Workspace, on_progress: OnProgress) -> Statistics:
    statistics = read_statistics(workspace, on_progress)
    workspace.save_caches()
    return statistics


class StatisticsTab(HistoryTab):
    TITLE = "Statistics"
    _statistics: Statistics | None = None
    _read_for: object = None

    def show_status(self, status: Status) -> None:
        if (status.last_session, status.failures) != self._read_for:
            self._read_for = status.last_session, status.failures
            self._read()

    @work(exclusive=True)
    async def _read(self) -> None:
        self._statistics = await with_progress(self.app, self.list, _read_statistics)
        self.on_resize()

    def on_resize(self) -> None:
        if self._statistics:
            lines = draw(self._statistics, text_width(self.app.size.width - 2))
            rows = [
                Row(tuple((t, _CHART_TONES.get(look, look)) for t, look in line)) for line in lines
            ]
            self.list.show(rows + records.caution_rows(*self._statistics.problems))
