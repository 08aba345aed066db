"""What every screen shares: keys that can be remapped, a footer, and the app's status."""

from typing import TypeVar, cast

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen

from journal.status.model import Status
from journal.tui.base.shell import AppShell
from widgets.bars import Bar
from widgets.key_bar import KeyBar

T = TypeVar("T")


def bind(
    keys: str,
    action: str,
    label: str,
    help: str,
    *,
    show: bool = True,
    priority: bool = False,
    id: str = "",
) -> Binding:
    """Make a binding that the user can remap by its `id`, which by default is its label."""
    id = id or label.replace(" ", "_")
    return Binding(keys, action, label, show, priority=priority, id=id, tooltip=help)


HELP = bind("question_mark,f1", "app.help", "help", "Show the keys of this screen")
BACK = bind("escape,q", "back", "back", "Go back")


def journal_of(node: DOMNode) -> AppShell:
    return cast(AppShell, node.app)


class BaseScreen(Screen[T]):
    def __init__(self) -> None:
        super().__init__()
        self.footer = KeyBar(self.hides)
        # Textual adds these only after the screen has been filled for the first time.
        axes = (self.app.HORIZONTAL_BREAKPOINTS, self.app.VERTICAL_BREAKPOINTS)
        for length, breakpoints in zip(self.app.size, axes, strict=True):
            self.add_class(max(each for each in breakpoints or () if each[0] <= length)[1])

    @property
    def journal(self) -> AppShell:
        return journal_of(self)

    def on_mount(self) -> None:
        self.watch(self.app, "status", self.show_status, init=False)

    def show_status(self, status: Status) -> None:
        """Called whenever the journal or the repository has changed."""

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        self.app.simulate_key(event.key)

    def hides(self, action: str) -> bool:
        """Say whether the footer leaves out a key that works all the same."""
        return False

    def has_unsaved_text(self) -> bool:
        return False

    def typed_text(self) -> str:
        """Give what would be lost if the app ended now."""
        return ""

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()


class JournalScreen(BaseScreen[None]):
    """A whole screen. Yield `self.footer` from `compose`, and draw in `show_status`."""


class Dialog(BaseScreen[T], ModalScreen[T]):
    """A box over the screen behind it. `await app.ask(dialog)` gives its answer, or None."""
