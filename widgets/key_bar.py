"""The keys that apply now."""

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widgets import Footer


class KeyBar(Footer):
    """Shows whole keys only. The last one, which is help or the way out, always stays."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)

    def compose(self) -> ComposeResult:
        keys = list(super().compose())
        widths = [
            cell_len(f"{vars(key)['key_display']} {vars(key)['description']}  ") for key in keys
        ]
        while len(keys) > 1 and sum(widths) > self.app.size.width:
            del keys[-2], widths[-2]
        yield from keys

    def on_resize(self) -> None:
        self.screen.refresh_bindings()
