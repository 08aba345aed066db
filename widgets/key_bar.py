"""The keys that apply now."""

from collections.abc import Callable
from typing import Any, cast

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widgets import Footer


class KeyBar(Footer):
    """Shows whole keys only. The last one, which is help or the way out, always stays."""

    def __init__(self, hides: Callable[[str], bool]) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._hides = hides

    def compose(self) -> ComposeResult:
        keys = [cast(Any, key) for key in super().compose()]  # Their class is not public.
        keys = [key for key in keys if not self._hides(key.action)]
        keys.sort(key=lambda key: (key.action == "app.help", key.key == "escape"))
        widths = [cell_len(f"{key.key_display} {key.description}  ") for key in keys]
        while len(keys) > 1 and sum(widths) > self.app.size.width:
            del keys[-2], widths[-2]
        yield from keys

    def on_resize(self) -> None:
        self.screen.refresh_bindings()
