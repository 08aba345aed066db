"""The least that a Textual app can be."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class EmptyApp(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("Nothing here")


if __name__ == "__main__":
    EmptyApp().run()
