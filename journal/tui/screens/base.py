"""What every screen shares: its table of actions, its footer, and the app's status."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen

from journal.model.status import Status
from journal.tui.keys import Action, footer_parts
from widgets.bars import Bar

if TYPE_CHECKING:
    from journal.tui.app import JournalApp


def journal_of(node: DOMNode) -> "JournalApp":
    return cast("JournalApp", node.app)


class JournalScreen(Screen[None]):
    """Set `ACTIONS`, and `BINDINGS = bindings(ACTIONS)`; yield `self.footer` from `compose`."""

    ACTIONS: ClassVar[tuple[Action, ...]] = ()

    def __init__(self) -> None:
        super().__init__()
        self.footer = Bar(id="keys")

    @property
    def journal(self) -> "JournalApp":
        return journal_of(self)

    def actions(self) -> list[tuple[DOMNode, Action]]:
        """Those that apply now, each with the node that has its method."""
        return [(self, action) for action in self.ACTIONS]

    def show_keys(self) -> None:
        self.footer.show(footer_parts(action for _, action in self.actions()))

    def show_status(self, status: Status) -> None:
        """Called whenever the journal or the repository has changed."""

    def has_unsaved_text(self) -> bool:
        return False

    def on_mount(self) -> None:
        self.show_keys()

    def action_help(self) -> None:
        from journal.tui.screens.reading import help_screen

        self.app.push_screen(help_screen([action for _, action in self.actions()]))

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()


class Dialog(JournalScreen, ModalScreen[None]):
    """A box over the screen behind it."""
