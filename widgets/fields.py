"""A line of text to type, with its label."""

from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from widgets.tones import harmless, plain


class Question(NamedTuple):
    name: str
    label: str = ""
    value: str = ""
    hint: str = ""


class TextInput(Input):
    def __init__(self, name: str, value: str = "", hint: str = "") -> None:
        super().__init__(harmless(value), hint, id=name, select_on_focus=False, compact=True)
        self.cursor_blink = False
        self.space_acts = False  # until something is typed, space belongs to the list it steers

    @property
    def is_untouched(self) -> bool:
        """Say whether it is empty, or holds only a suggestion that typing would replace."""
        return self.selected_text == self.value

    def check_consume_key(self, key: str, character: str | None) -> bool:
        if key == "space" and self.space_acts and self.is_untouched:
            return False
        return super().check_consume_key(key, character)

    def on_paste(self, event: events.Paste) -> None:
        # Input would keep only the first line of what is pasted.
        if "\n" in event.text or "\r" in event.text:
            event.text = " ".join(event.text.split())
        event.text = harmless(event.text)


class Field(Horizontal):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self._label = question.label
        self.input = TextInput(question.name, question.value, question.hint)

    def compose(self) -> ComposeResult:
        if self._label:
            yield Static(plain(self._label), classes="label")
        yield self.input
