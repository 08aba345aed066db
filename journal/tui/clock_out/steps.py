"""The steps in which the user says what happened."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Input

from journal.clock.draft import DECISION_FIELDS, as_decision, tick_name
from journal.progress.model import OPEN_ROLES, Item, steps_of
from journal.status.model import Status
from journal.text.moments import now
from journal.tui.base.dialogs import Question
from journal.tui.base.screen import bind
from journal.tui.clock_out.checklist import ChecklistStep
from journal.tui.forms import DECISION_QUESTIONS, work_question
from journal.tui.handoff_editor import HandoffEditor
from widgets.clock_out_rows import box_row, clean_state_rows, observed_rows
from widgets.decision_rows import detail_rows
from widgets.line_list import LineList
from widgets.progress_rows import HEADINGS
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.text_rows import inline
from widgets.tones import plain
from widgets.work_rows import WorkView, task_rows

_FINISH = "finish"
_MOST_BOXES = 100


class _SteeredStep(ChecklistStep):
    """The cursor stays in a field. Arrows move in the list, and space ticks while it is empty."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "tick", "Tick the line, while nothing is typed", priority=True),
        bind("down", "step(1)", "move", "Move down the list"),
        bind("up", "step(-1)", "up", "Move up the list", show=False),
        bind("tab", "app.focus_next", "next field", "Go to the next field"),
    ]

    def arranged(self, title: str, questions: list[Question], prefix: str = "") -> ComposeResult:
        self.list = LineList(title, classes="pane")
        self.list.steered, self.list.can_focus = True, not questions
        yield self.list
        fields = [self.field(question, prefix) for question in questions]
        for field in fields:
            field.input.space_acts = True
        if fields:
            yield VerticalScroll(*fields, classes="pane fields", can_focus=False)

    def action_step(self, step: int) -> None:
        self.list.action_step(step)

    def action_tick(self) -> None:
        """Act on the line under the cursor."""

    def on_line_list_chosen(self) -> None:
        self.action_tick()


class Summary(_SteeredStep):
    """One page for a usual day: what happened, and what that has finished."""

    def compose(self) -> ComposeResult:
        question = Question("summary", "", self.checklist.suggested_summary, "one line")
        field = self.field(question)
        field.input.space_acts = True
        box = Vertical(field, classes="pane fields")
        box.border_title = plain("What happened in this session?")
        self.list = LineList(classes="pane")
        self.list.steered = True
        yield from (box, self.list)

    def enter(self) -> None:
        super().enter()
        if "summary" not in self.checklist.draft.typed:
            self.fields["summary"].input.select_all()

    def on_descendant_focus(self) -> None:
        self.journal.show_status()

    def _box_rows(self, status: Status) -> list[Row]:
        checklist, request = self.checklist, self.checklist.request(status)
        own, rows = checklist.own_step(status), []
        if work := checklist.task:
            rows.append(box_row(f"Finished: {work.task}", bool(request.finishes_task), _FINISH))
            rows += _evidence_rows(own)
        for item in steps_of(status.sources):
            if item.looks_done and item != own:
                rows += [box_row(item.title, item in request.ticked, item), *_evidence_rows(item)]
        return rows

    def show_status(self, status: Status) -> None:
        boxes, seen = self._box_rows(status), self.checklist.observations
        title = "Is the task finished?" if self.checklist.task else "These look done. Are they?"
        self.list.border_title = plain(title if boxes else "What git saw")
        observed = [text_row("Asking git…", "dim")]
        if seen:
            saw = seen.observed
            observed = observed_rows(saw.commits, seen.sizes, saw.files, saw.commands)
        self.list.show([*boxes, *[BLANK] * bool(boxes), *observed])

    def action_tick(self) -> None:
        if isinstance(target := self.list.target, Item):
            self.checklist.toggle("ticked", tick_name(target))
        elif target:
            is_finished = self.checklist.request(self.journal.status).finishes_task
            self.checklist.change(finishes_task=not is_finished)
        self.journal.show_status()

    async def on_input_submitted(self) -> None:
        await self.app.run_action("accept", self.screen)


def _evidence_rows(item: Item | None) -> list[Row]:
    evidence = item.looks_done if item else ""
    return [text_row(f"looks done: {evidence}", "dim", 4)._replace(most_lines=1)] * bool(evidence)


class CleanState(ChecklistStep):
    def compose(self) -> ComposeResult:
        self.list = LineList("Is the code left clean?", classes="pane")
        yield self.list

    def show_status(self, status: Status) -> None:
        seen = self.checklist.observations
        if seen is None or status.git is None:
            self.list.show([text_row("Asking git…" if status.git else "There is no git.", "dim")])
        else:
            uncommitted = [path for path, _ in seen.observed.tree.uncommitted]
            self.list.show(clean_state_rows(uncommitted, seen.leftovers))


class Progress(_SteeredStep):
    _QUESTIONS = (
        Question("next", "Next step", hint="the first thing for the next session"),
        Question("blockers", "Blocker", hint="what stands in the way"),
        Question("done", "Also done", hint="finished, but not on the list"),
    )

    def compose(self) -> ComposeResult:
        yield from self.arranged("Tick what is done", list(self._QUESTIONS))

    def show_status(self, status: Status) -> None:
        draft, rows = self.checklist.draft, []
        request, own = self.checklist.request(status), self.checklist.own_step(status)
        ticked = (*request.ticked, own if request.finishes_task else None)
        for role in (*OPEN_ROLES, "done"):
            added = [
                Row(inline(line[1], "good"), (("+ ", "good"),), key=tuple(line), target=line)
                for line in draft.added
                if line[0] == role
            ]
            items = status.progress.items(role)[:_MOST_BOXES] if role != "done" else ()
            boxes = [box_row(item.title, item in ticked, item) for item in items]
            rows += section(HEADINGS[role], added + boxes)
        self.list.show(
            trimmed(rows) or [text_row("Nothing is open. Type the next step below.", "dim")]
        )

    def action_tick(self) -> None:
        target, status = self.list.target, self.journal.status
        if target and target == self.checklist.own_step(status):
            self.checklist.change(finishes_task=not self.checklist.request(status).finishes_task)
        elif isinstance(target, Item):
            self.checklist.toggle("ticked", tick_name(target))
        elif target:
            self.checklist.change(
                added=[line for line in self.checklist.draft.added if line != target]
            )
        self.journal.show_status()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if not event.value.strip():
            await self.app.run_action("accept", self.screen)
            return
        event.input.value = ""
        self.checklist.change(
            added=[*self.checklist.draft.added, [str(event.input.id), event.value.strip()]]
        )
        self.take_typed()
        self.journal.show_status()


class Decisions(_SteeredStep):
    def compose(self) -> ComposeResult:
        yield from self.arranged("Decided in this session", list(DECISION_QUESTIONS))

    def show_status(self, status: Status) -> None:
        live = self.journal.feed.own
        made = live.session.decisions if live else ()
        rows = [Row(inline(title), (("· ", "dim"),)) for title in made]
        for fields in self.checklist.draft.decisions:
            rows.append(
                Row(inline(fields[0], "good"), (("+ ", "good"),), key=tuple(fields), target=fields)
            )
            rows += detail_rows(as_decision(fields))
        hint = "Did you choose something that a later session might reverse? If not, go on."
        self.list.show(rows or [text_row(hint, "dim")])

    def action_tick(self) -> None:
        kept = [fields for fields in self.checklist.draft.decisions if fields != self.list.target]
        self.checklist.change(decisions=kept)
        self.journal.show_status()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        self.take_typed()
        typed = self.checklist.draft.typed_decision()
        if not any(typed):
            await self.app.run_action("accept", self.screen)
        elif event.input.id != DECISION_FIELDS[-1] or not typed[0]:
            self.screen.focus_next()
        else:
            self.checklist.change(decisions=[*self.checklist.draft.decisions, list(typed)])
            for field in self.fields.values():
                field.input.value = ""
            self.take_typed()
            self.journal.show_status()
            self.enter()


class Handoff(_SteeredStep):
    """The next action and the dead ends are what helps most on coming back."""

    def compose(self) -> ComposeResult:
        work = self.checklist.task
        questions = [work_question(work, name) for name in ("next", "ruled_out")] if work else []
        title = "What should the next session know?"
        yield from reversed(list(self.arranged(title, questions, "work-")))

    def enter(self) -> None:
        super().enter()
        if self.fields and "work-next" not in self.checklist.draft.typed:
            self.fields["work-next"].input.select_all()

    def show_status(self, status: Status) -> None:
        work = self.checklist.task
        write = Row((("Write a whole handoff…", ""),), (("⇢ ", "accent"),), key="handoff")
        state = task_rows(work, None, WorkView(now())) if work else []
        self.list.show([write, BLANK, *(row._replace(key=None) for row in state)])

    def action_tick(self) -> None:
        self.app.push_screen(HandoffEditor())

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        """Whoever has just typed the next action is asked for the dead ends too."""
        first = self.fields["work-next"].input
        if event.input is first and not first.is_untouched:
            self.screen.focus_next()
        else:
            await self.app.run_action("accept", self.screen)
