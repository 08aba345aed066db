"""Boxes over a screen: a few lines to type, one choice to make, or a text to read."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList, Static

from journal.text.plain import clip, without_emphasis
from journal.tui.keys import bind, spelled
from journal.tui.screen import JournalScreen
from journal.tui.shell import AppShell
from widgets.fields import Field, Question
from widgets.line_list import LineList
from widgets.rows import Row, section, trimmed
from widgets.tones import plain

T = TypeVar("T")
Answers = Mapping[str, str]

_LONGEST_OPTION = 72
_EVERYWHERE = {
    "↑ ↓": "Move; also page up, page down, home and end",
    "ctrl+p": "Find any action by name",
    "ctrl+q": "Quit from anywhere",
}
_MARKS = {
    "◐": "Under way",
    "?": "A guess at the next step",
    "!": "A known issue",
    "≠": "The repository says otherwise",
    "◌": "The code has changed since this result",
    "◆": "An agent waits for you",
    "⊘": "Withdrawn or superseded",
}


class Dialog(JournalScreen[T], ModalScreen[T]):
    """A box over the screen behind it. `await app.ask(dialog)` gives its answer, or None."""

    box: Vertical | VerticalScroll | LineList

    def compose(self) -> ComposeResult:
        yield from (self.box, self.footer)


class Form(Dialog[Answers]):
    """Answers with what was typed, by each question's name. Show it with `fill_in`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "go_on", "ok", "Go to the next line, or save", priority=True, id="go_on"),
        bind("ctrl+s", "submit", "save", "Save", priority=True),
        bind("escape", "back", "cancel", "Close; several lines are kept for next time"),
        Binding("down", "app.focus_next", show=False, priority=True),
        Binding("up", "app.focus_previous", show=False, priority=True),
    ]
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, *questions: Question) -> None:
        super().__init__()
        self.asked, self._questions = (title, *questions), questions
        left = self.app.left_in_forms.pop(self.asked, {})
        self.fields = [Field(q._replace(value=left.get(q.name, q.value))) for q in questions]
        self.box = VerticalScroll(*self.fields, classes="pane box fields", can_focus=False)
        self.box.border_title = plain(title)

    def hides(self, action: str) -> bool:
        return action == "submit" and len(self.fields) == 1

    def _answers(self) -> dict[str, str]:
        return {str(field.input.id): field.input.value.strip() for field in self.fields}

    def _changed(self) -> dict[str, str]:
        answers = self._answers()
        return {q.name: answers[q.name] for q in self._questions if answers[q.name] != q.value}

    def typed_text(self) -> str:
        return "\n".join(filter(None, self._changed().values()))

    def action_go_on(self) -> None:
        if self.focused is [field for field in self.fields if field.display][-1].input:
            self.action_submit()
        else:
            self.focus_next()

    def action_submit(self) -> None:
        self.app.left_in_forms[self.asked] = self._changed()  # until it is saved
        self.dismiss(self._answers())

    def action_back(self) -> None:
        self.app.left_in_forms[self.asked] = self._changed() if self.fields[1:] else {}
        super().action_back()


async def fill_in(
    app: AppShell, form: Form, save: Callable[[Answers], Awaitable[T | None]]
) -> T | None:
    """Show a form and save its answers. While `save` gives nothing, the form comes back."""
    app.install_screen(form, str(id(form)))  # So it outlives being dismissed.
    try:
        while answers := await app.ask(form):
            if saved := await save(answers):
                app.left_in_forms.pop(form.asked, None)
                return saved
        return None
    finally:
        if app.is_running and form not in app.screen_stack:
            app.uninstall_screen(form)
            form.remove()


class Choice(Dialog[T]):
    """Answers with the value of the chosen option."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter,space,ctrl+s", "choose", "choose", "Take this option", priority=True),
        bind("escape,q", "back", "cancel", "Close without choosing"),
        Binding("j", "step(1)", show=False, id="down"),
        Binding("k", "step(-1)", show=False, id="up"),
    ]

    def __init__(self, title: str, options: Sequence[tuple[str, T]], explanation: str = "") -> None:
        super().__init__()
        self._values = [value for _, value in options]
        labels = (clip(without_emphasis(label), _LONGEST_OPTION) for label, _ in options)
        self._list = OptionList(*(plain(f"› {label}") for label in labels), compact=True)
        above = [Static(plain(explanation), classes="explanation")] if explanation else []
        self.box = Vertical(*above, self._list, classes="pane box")
        self.box.border_title = plain(title)

    def action_step(self, step: int) -> None:
        self._list.highlighted = (self._list.highlighted or 0) + step

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if self.is_active:
            self.dismiss(self._values[self._list.highlighted or 0])


class TextDialog(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape,q,enter,question_mark", "back", "close", "Close")
    ]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self.box = LineList(title, classes="pane box reading")
        self.box.show(rows)


def explained_keys(screen: Screen[Any]) -> list[ActiveBinding]:
    """List the actions that apply now, each with its first key."""
    first: dict[str, ActiveBinding] = {}
    for bound in screen.active_bindings.values():
        if bound.binding.id and bound.tooltip:
            first.setdefault(bound.tooltip, bound)
    return list(first.values())


def help_dialog(screen: Screen[Any]) -> TextDialog:
    """Make the dialog that lists a screen's keys, and what the marks mean."""
    here = [(spelled(bound.binding.key), bound.tooltip) for bound in explained_keys(screen)]
    rows: list[Row] = []
    for title, meanings in (
        ("Here", here),
        ("Everywhere", _EVERYWHERE.items()),
        ("Marks", _MARKS.items()),
    ):
        lines = [Row(((meaning, ""),), ((f"{key:<11}", "code"),)) for key, meaning in meanings]
        rows += section(title, lines)
    return TextDialog("Help", trimmed(rows))
