"""The keys of a screen, and what the marks mean."""

from textual.binding import ActiveBinding
from textual.screen import Screen

from journal.tui.base.dialogs import TextDialog
from widgets.rows import Row, section, trimmed

_EVERYWHERE = {
    "↑ ↓ j k": "Move; also page up, page down, home and end",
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


def explained_keys(screen: Screen[object]) -> list[ActiveBinding]:
    """List the actions that apply now, each with its first key."""
    first: dict[str, ActiveBinding] = {}
    for bound in screen.active_bindings.values():
        if bound.binding.id and bound.tooltip:
            first.setdefault(bound.tooltip, bound)
    return list(first.values())


def _row(keys: str, meaning: str) -> Row:
    return Row(((meaning, ""),), ((f"{keys:<10}", "code"),))


def help_dialog(screen: Screen[object]) -> TextDialog:
    keys = [
        _row(screen.app.get_key_display(bound.binding), bound.tooltip)
        for bound in explained_keys(screen)
    ]
    rows = [
        *section("Here", keys),
        *section("Everywhere", [_row(*pair) for pair in _EVERYWHERE.items()]),
        *section("Marks", [_row(*pair) for pair in _MARKS.items()]),
    ]
    return TextDialog("Help", trimmed(rows))
