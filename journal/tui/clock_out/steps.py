"""The pages of the checklist that open where they need the user, or on request."""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from journal.clock.draft import DECISION_FIELDS, as_decision, tick_name
from journal.progress.model import OPEN_ROLES, Item
from journal.status.model import Status
from journal.tui.base.dialogs import Question
from journal.tui.base.screen import bind
from journal.tui.checks import newest_run_page, run_checks
from journal.tui.clock_out.checklist import Checklist, ChecklistPage
from journal.tui.forms import DECISION_QUESTIONS
from widgets.clock_out_rows import box_row, code_rows
from widgets.decision_rows import detail_rows
from widgets.fields import TextInput
from widgets.line_list import LineList
from widgets.progress_rows import HEADINGS
from widgets.reader import Reader
from widgets.rows import Row, section, text_row, trimmed
from widgets.text_rows import inline

_MOST_BOXES = 100


class SteeredPage(ChecklistPage):
    """The cursor stays in a field. Arrows move in the list, and space ticks while it is empty."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "tick", "Tick the line, while nothing is typed"),
        bind("tab", "app.focus_next", "next field", "Go to the next field"),
        Binding("down", "step(1)", show=False, priority=True),
        Binding("up", "step(-1)", show=False, priority=True),
    ]
    QUESTIONS: ClassVar[tuple[Question, ...]] = ()

    def __init__(self, checklist: Checklist, title: str) -> None:
        super().__init__(checklist)
        self.list = LineList(title, classes="pane boxes")
        self.list.steered = True

    def compose(self) -> ComposeResult:
        yield self.list
        yield VerticalScroll(
            *map(self.field, self.QUESTIONS), classes="pane fields", can_focus=False
        )

    def action_step(self, step: int) -> None:
        focused = self.screen.focused
        (focused if isinstance(focused, LineList) else self.list).action_step(step)

    def action_tick(self) -> None:
        """Act on the line under the cursor."""

    def on_line_list_chosen(self) -> None:
        self.action_tick()


class Checks(ChecklistPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("c", "run", "run", "Run the checks again, after approving any that are new"),
        bind("x", "cancel", "cancel run", "End the running check and its processes"),
    ]

    def compose(self) -> ComposeResult:
        self._reader = Reader()
        yield self._reader

    def on_mount(self) -> None:
        self.set_interval(0.15, self._follow_output)

    def _follow_output(self) -> None:
        if self.display and self.journal.checks.running:
            self.show_status(self.journal.status)

    def show_status(self, status: Status) -> None:
        self._load()

    @work(exclusive=True)
    async def _load(self) -> None:
        if page := await self.journal.attempt(lambda ws: newest_run_page(self.journal, ws)):
            self._reader.show(page)

    async def action_run(self) -> None:
        await run_checks(self.journal)

    def action_cancel(self) -> None:
        self.journal.checks.cancel()


class Code(ChecklistPage):
    def compose(self) -> ComposeResult:
        self._list = LineList("Is the code left tidy?", classes="pane")
        yield self._list

    def show_status(self, status: Status) -> None:
        seen = self.checklist.observations
        if seen is None or status.git is None:
            self._list.show([text_row("Asking git…" if status.git else "There is no git.", "dim")])
        else:
            self._list.show(code_rows(self.checklist.uncommitted, seen.leftovers))


class Steps(SteeredPage):
    QUESTIONS = (
        Question("later", "Next step", hint="enter adds it"),
        Question("blockers", "Known issue", hint="what stands in the way"),
        Question("done", "Also done", hint="finished, but not on the list"),
    )

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist, "All steps")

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
        self.list.show(trimmed(rows) or [text_row("Nothing is open. Type a step below.", "dim")])

    def action_tick(self) -> None:
        checklist, target, status = self.checklist, self.list.target, self.journal.status
        if target and target == checklist.own_step(status):
            checklist.change(finishes_task=not checklist.request(status).finishes_task)
        elif isinstance(target, Item):
            checklist.toggle("ticked", tick_name(target))
        elif target:
            checklist.change(added=[line for line in checklist.draft.added if line != target])
        self.journal.show_status()

    def takes_enter(self) -> bool:
        field = self.screen.focused
        if not isinstance(field, TextInput) or not field.value.strip():
            return False
        line = ["next" if field.id == "later" else str(field.id), field.value.strip()]
        field.value = ""
        self.checklist.change(added=[*self.checklist.draft.added, line])
        self.take_typed()
        self.journal.show_status()
        return True


class Decisions(SteeredPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "remove", "Remove the decision from the draft", id="tick")
    ]
    QUESTIONS = DECISION_QUESTIONS

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist, "Decided in this session")

    def show_status(self, status: Status) -> None:
        live = self.journal.feed.own
        rows = [
            Row(inline(title), (("· ", "dim"),))
            for title in (live.session.decisions if live else ())
        ]
        for fields in self.checklist.draft.decisions:
            title = Row(inline(fields[0], "good"), (("+ ", "good"),), (), tuple(fields), fields)
            rows += [title, *detail_rows(as_decision(fields))]
        hint = "Did you choose something that a later session might reverse? If not, go on."
        self.list.show(rows or [text_row(hint, "dim")])

    def action_tick(self) -> None:
        kept = [fields for fields in self.checklist.draft.decisions if fields != self.list.target]
        self.checklist.change(decisions=kept)
        self.journal.show_status()

    def takes_enter(self) -> bool:
        typed = self.checklist.draft.typed_decision()
        if typed[0] and self.fields[DECISION_FIELDS[-1]].input.has_focus:
            self.checklist.change(decisions=[*self.checklist.draft.decisions, list(typed)])
            for field in self.fields.values():
                field.input.value = ""
            self.take_typed()
            self.journal.show_status()
            self.enter()
        elif any(typed):
            self.screen.focus_next(TextInput)
        return any(typed)
