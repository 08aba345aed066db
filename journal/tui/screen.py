"""What every screen shares: a footer, classes that tell its size, and the app's status."""

from typing import TypeVar

from textual import getters
from textual.screen import Screen

from journal.status.model import Status
from journal.tui.shell import AppShell
from widgets.bars import KeyBar

T = TypeVar("T")


class JournalScreen(Screen[T]):
    """Yield `self.footer` from `compose`, and draw in `show_status`."""

    app = getters.app(AppShell)

    def __init__(self) -> None:
        # Textual adds these classes only after the screen has been filled for the first time.
        axes = (self.app.HORIZONTAL_BREAKPOINTS or [], self.app.VERTICAL_BREAKPOINTS or [])
        sizes = (
            max(point for point in points if point[0] <= length)[1]
            for length, points in zip(self.app.size, axes, strict=True)
        )
        super().__init__(classes=" ".join(sizes))
        self.footer = KeyBar(self.hides)

    def on_mount(self) -> None:
        for name in ("status", "running_check"):
            self.watch(self.app, name, lambda: self.show_status(self.app.status), init=False)
        self.watch(self.app, "busy", lambda text: setattr(self.footer, "busy", text), init=False)

    def show_status(self, status: Status) -> None:
        """Draw again, since the journal, the repository or a check has changed."""

    def hides(self, action: str) -> bool:
        """Say whether the footer leaves out a key that works all the same."""
        return False

    def typed_text(self) -> str:
        """Give what would be lost if the app ended now."""
        return ""

    def press(self, name: str) -> None:
        """Press the key of an action, as a click does."""
        keys = (key for key, bound in self.active_bindings.items() if bound.binding.id == name)
        if key := next(keys, None):
            self.app.simulate_key(key)

    def on_line_list_chosen(self) -> None:
        self.press("open")

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()
