"""Boxes over a screen: a few lines to type, one choice to make, or a text to read."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import OptionList, Static

from journal.tui.base.screen import Dialog, bind
from widgets.fields import Field
from widgets.line_list import LineList
from widgets.rows import Row
from widgets.tones import plain

T = TypeVar("T")
Answers = Mapping[str, str]


class Question(NamedTuple):
    name: str
    label: str
    value: str = ""
    hint: str = ""


class Form(Dialog[Answers]):
    """`submit` gets the answers by name. If it gives nothing, the form stays, with its text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind(
            "enter",
            "go_on",
            "ok",
            "Go to the next line; on the last, save",
            priority=True,
            id="go_on",
        ),
        bind("ctrl+s", "submit", "save", "Save", priority=True),
        bind("escape", "back", "cancel", "Close; several lines are kept for next time"),
        Binding("down", "app.focus_next", show=False, priority=True),
        Binding("up", "app.focus_previous", show=False, priority=True),
    ]
    AUTO_FOCUS = "Input"

    def __init__(
        self,
        title: str,
        questions: Sequence[Question],
        submit: Callable[[Answers], Awaitable[object]],
    ) -> None:
        super().__init__()
        self._asked = (title, *questions)
        self._given = {question.value for question in questions}
        left = self.journal.left_in_forms.get(self._asked, {})
        self.fields = [Field(*q._replace(value=left.get(q.name, q.value))) for q in questions]
        self.box = VerticalScroll(*self.fields, classes="pane box fields", can_focus=False)
        self.box.border_title = plain(title)
        self._submit = submit

    def compose(self) -> ComposeResult:
        yield from (self.box, self.footer)

    def hides(self, action: str) -> bool:
        return action == "submit" and len(self.fields) == 1

    def _typed(self) -> dict[str, str]:
        return {str(field.input.id): field.input.value.strip() for field in self.fields}

    def typed_text(self) -> str:
        return "\n".join(text for text in self._typed().values() if text not in ("", *self._given))

    async def action_go_on(self) -> None:
        if self.focused is [field for field in self.fields if field.display][-1].input:
            await self.action_submit()
        else:
            self.focus_next()

    async def action_submit(self) -> None:
        if self.is_active and await self._submit(self._typed()):
            self.journal.left_in_forms.pop(self._asked, None)
            if self.is_active:
                self.dismiss(self._typed())

    def action_back(self) -> None:
        if len(self.fields) > 1:
            self.journal.left_in_forms[self._asked] = self._typed()
        super().action_back()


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
        self._list = OptionList(*(plain(label) for label, _ in options), compact=True)
        above = [Static(plain(explanation), classes="explanation")] if explanation else []
        self._box = Vertical(*above, self._list, classes="pane box")
        self._box.border_title = plain(title)

    def compose(self) -> ComposeResult:
        yield from (self._box, self.footer)

    def action_step(self, step: int) -> None:
        self._list.highlighted = (self._list.highlighted or 0) + step

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if self.is_active:
            self.dismiss(self._values[self._list.highlighted or 0])


class TextDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape,q,enter,question_mark", "back", "close", "Close")
    ]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self._text = LineList(title, classes="pane box reading")
        self._text.show(rows)

    def compose(self) -> ComposeResult:
        yield from (self._text, self.footer)
