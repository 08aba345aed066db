"""A failure worth remembering."""

from typing import NamedTuple


class Failure(NamedTuple):
    id: str  # the same for the same failure, in every clone
    command: str
    exit_code: int
    error: str = ""
    file: str | None = None
    line: int | None = None
    failing: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()  # oldest first
    tried: tuple[str, ...] = ()
    closed: str = ""  # when it last passed, or was dismissed
    closed_by: str = ""  # what fixed it, or why it was dismissed
    dismissed: bool = False
    is_open: bool = True
    record: str = ""

    @property
    def headline(self) -> str:
        return self.error.partition("\n")[0] or f"exit {self.exit_code}"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""

    @property
    def unsaid_place(self) -> str:
        """The place, unless the headline starts with it already."""
        return "" if self.headline.startswith(f"{self.place}:") else self.place

    @property
    def status_word(self) -> str:
        return "open" if self.is_open else "dismissed" if self.dismissed else "resolved"
