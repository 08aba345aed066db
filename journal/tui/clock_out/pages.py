"""The pages of the checklist that open where they need the user, or on request."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import ClassVar

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.message import Message

from journal.clock.checklist import DECISION_FIELDS
from journal.progress.model import OPEN_ROLES
from journal.text.plain import counted, some
from journal.tui.checks import run_checks
from journal.tui.clock_out.checklist import Checklist
from journal.tui.forms import DECISION_QUESTIONS
from journal.tui.keys import bind, key_for
from journal.tui.pages import PageReader, newest_run_page
from journal.tui.rows.progress import HEADINGS
from journal.tui.rows.text import inline
from journal.tui.shell import AppShell
from widgets.fields import Field, Question, TextInput
from widgets.line_list import LineList
from widgets.rows import Row, section, text_row, trimmed
from widgets.selections import Selected

Toggle = Callable[[], None]
_MOST_BOXES = 100
_MOST_LEFTOVERS = 10


class BoxSelected(Selected[Toggle]):
    """A line of the draft, with what ticking it does."""


class DraftChanged(Message):
    """A box was ticked, or a line was added."""


def box_row(text: str, is_ticked: bool, key: Hashable, toggle: Toggle, indent: int = 0) -> Row:
    box = (" " * indent + ("[x] " if is_ticked else "[ ] "), "good bold" if is_ticked else "dim")
    return Row(inline(text), (box,), key=key, message=BoxSelected(toggle), most_lines=3)


def _added_row(text: str, key: Hashable, remove: Toggle) -> Row:
    return Row(inline(text, "good"), (("+ ", "good"),), key=key, message=BoxSelected(remove))


class ChecklistPage(Container):
    """Whatever is typed into its fields goes into the draft, key by key."""

    app = getters.app(AppShell)

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(id=type(self).__name__)
        self.checklist = checklist
        self.fields: dict[str, Field] = {}
        self.prefilled: dict[str, str] = {}

    def field(self, question: Question, prefix: str = "") -> Field:
        name = prefix + question.name
        self.prefilled[name] = question.value
        value = self.checklist.draft.typed.get(name, question.value)
        self.fields[name] = Field(question._replace(name=name, value=value))
        self.fields[name].input.space_acts = True
        return self.fields[name]

    def take_typed(self) -> None:
        """Put into the draft what the fields hold, unless it is only what was suggested."""
        before = self.checklist.draft.typed
        typed = {**before, **{name: field.input.value for name, field in self.fields.items()}}
        typed = {name: text for name, text in typed.items() if text != self.prefilled.get(name)}
        if typed != before:
            self.checklist.change(typed=typed)

    def on_input_changed(self) -> None:
        self.take_typed()

    def enter(self) -> None:
        """Take the focus."""
        self.screen.set_focus((self.query("Input") or self.query("LineList, Reader")).first())

    def draw(self) -> None:
        """Draw the page, on entering it and whenever something changes while it is in view."""

    def takes_enter(self) -> bool:
        """Act on enter, and say whether that has used the key up."""
        return False


class SteeredPage(ChecklistPage):
    """The cursor stays in a field. Arrows move in the list, and space ticks while it is empty."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "tick", "Tick the line, while nothing is typed"),
        bind("tab", "app.focus_next", "next field", "Go to the next field"),
        Binding("down", "step(1)", show=False, priority=True),
        Binding("up", "step(-1)", show=False, priority=True),
    ]
    TITLE: ClassVar[str]
    QUESTIONS: ClassVar[tuple[Question, ...]]

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist)
        self.boxes = LineList(self.TITLE, classes="pane fills")
        self.boxes.steered = True

    def compose(self) -> ComposeResult:
        fields = map(self.field, self.QUESTIONS)
        yield from (self.boxes, VerticalScroll(*fields, classes="pane fields", can_focus=False))

    @property
    def _steered(self) -> LineList:
        return self.screen.focused if isinstance(self.screen.focused, LineList) else self.boxes

    def on_descendant_focus(self) -> None:
        self.boxes.steered = self._steered is self.boxes

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "tick" or self._steered.record(BoxSelected) is not None

    def action_step(self, step: int) -> None:
        self._steered.action_step(step)

    def action_tick(self) -> None:
        if toggle := self._steered.record(BoxSelected):
            toggle()
            self.post_message(DraftChanged())

    def on_line_list_chosen(self, message: LineList.Chosen) -> None:
        message.stop()
        self.action_tick()


class Checks(ChecklistPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("c", "run", "run", "Run the checks again, after approving new ones", id="checks"),
        bind("x", "cancel", "cancel run", "End the running check and its processes"),
    ]

    def compose(self) -> ComposeResult:
        yield PageReader()

    def draw(self) -> None:
        self.query_one(PageReader).load(partial(newest_run_page, app=self.app))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action == "cancel") == bool(self.app.running_check)

    async def action_run(self) -> None:
        await run_checks(self.app)

    def action_cancel(self) -> None:
        self.app.cancel_checks()


def _verdict_row(is_clean: bool, clean: str, unclean: str) -> Row:
    if is_clean:
        return Row(((clean, "dim"),), (("✓ ", "good"),))
    return Row(((unclean, ""),), (("! ", "warn bold"),))


class Code(ChecklistPage):
    def compose(self) -> ComposeResult:
        yield LineList("Is the code left tidy?", classes="pane fills")

    def draw(self) -> None:
        seen, files, git = (
            self.checklist.observations,
            self.checklist.uncommitted,
            self.app.status.git,
        )
        if seen is None or git is None:
            self.query_one(LineList).show([text_row("Asking git…" if git else "No git.", "dim")])
            return
        uncommitted = f"{counted(len(files), 'uncommitted file')}: {some(files, 4)}"
        rows = [_verdict_row(not files, "The work is committed", uncommitted)]
        for kind, noun in (("debug", "debug leftover"), ("conflict", "conflict marker")):
            leftovers = [leftover for leftover in seen.leftovers if leftover.kind == kind]
            rows.append(_verdict_row(not leftovers, f"No {noun}s", counted(len(leftovers), noun)))
            for leftover in leftovers[:_MOST_LEFTOVERS]:
                place = (f"{leftover.file}:{leftover.line} ", "code")
                rows.append(Row((place, (leftover.text, "dim")), (("  ", ""),), most_lines=2))
        self.query_one(LineList).show(rows)


class Steps(SteeredPage):
    TITLE = "All steps"
    QUESTIONS = (
        Question("later", "Next step", hint="a step to add"),
        Question("blockers", "Known issue", hint="what stands in the way"),
        Question("done", "Also done", hint="finished, but not on the list"),
    )

    def draw(self) -> None:
        checklist, request, rows = self.checklist, self.checklist.request(), []
        ticked = (*request.ticked, checklist.own_step if request.finishes_task else None)
        for role in (*OPEN_ROLES, "done"):
            listed = []
            for line in (line for line in checklist.draft.added if line[0] == role):
                others = [other for other in checklist.draft.added if other != line]
                listed.append(
                    _added_row(line[1], tuple(line), partial(checklist.change, added=others))
                )
            for item in (
                self.app.status.progress.items(role)[:_MOST_BOXES] if role != "done" else ()
            ):
                toggle = partial(checklist.toggle_step, item)
                listed.append(box_row(item.title, item in ticked, item, toggle))
            rows += section(HEADINGS[role], listed)
        self.boxes.show(trimmed(rows) or [text_row("Nothing is open. Type a step below.", "dim")])

    def takes_enter(self) -> bool:
        field = self.screen.focused
        if not isinstance(field, TextInput) or not field.value.strip():
            return False
        line = ["next" if field.id == "later" else str(field.id), field.value.strip()]
        field.value = ""
        self.checklist.change(added=[*self.checklist.draft.added, line])
        return True


class Decisions(SteeredPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("space", "tick", "remove", "Remove the decision from the draft", id="tick")
    ]
    TITLE = "Decided in this session"
    QUESTIONS = DECISION_QUESTIONS

    def draw(self) -> None:
        live, drafted = self.app.own_session, self.checklist.draft.decisions
        recorded = live.session.decisions if live else ()
        rows = [Row(inline(title), (("· ", "dim"),)) for title in recorded]
        for fields in drafted:
            remove = partial(self.checklist.change, decisions=[d for d in drafted if d != fields])
            rows.append(_added_row(fields[0], tuple(fields), remove))
            reasons = zip(self.QUESTIONS[1:], fields[1:], strict=True)
            rows += [text_row(f"{q.label}: {text}", "dim", 2) for q, text in reasons if text]
        hint = "Did you choose something that a later session might reverse? If not, press"
        self.boxes.show(rows or [text_row(f"{hint} {key_for('go_on')}.", "dim")])

    def takes_enter(self) -> bool:
        typed = self.checklist.draft.typed_decision()
        if typed[0] and self.fields[DECISION_FIELDS[-1]].input.has_focus:
            self.checklist.change(decisions=[*self.checklist.draft.decisions, list(typed)])
            for field in self.fields.values():
                field.input.value = ""
            self.enter()
        elif any(typed):
            self.screen.focus_next(TextInput)
        return any(typed)
