"""A failure worth remembering, and one failure out of its many sightings."""

from collections.abc import Iterable
from typing import NamedTuple

from journal.text.moments import epoch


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
    command_id: str = ""  # tells the whole command, where a record keeps only a part of it

    @property
    def headline(self) -> str:
        return self.error.partition("\n")[0] or f"exit {self.exit_code}"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""

    @property
    def unsaid_place(self) -> str:
        """Give the place, unless the headline starts with it already."""
        return "" if self.headline.startswith(f"{self.place}:") else self.place

    @property
    def status_word(self) -> str:
        return "open" if self.is_open else "dismissed" if self.dismissed else "resolved"


def _last_seen(failure: Failure) -> float:
    return epoch(failure.seen[-1]) if failure.seen else 0.0


def _sum(parts: list[Failure]) -> Failure:
    parts.sort(key=_last_seen)
    closing = max(parts, key=lambda part: epoch(part.closed))
    return parts[-1]._replace(
        seen=tuple(sorted({at for part in parts for at in part.seen}, key=epoch)),
        tried=tuple(dict.fromkeys(attempt for part in parts for attempt in part.tried)),
        closed=closing.closed,
        closed_by=closing.closed_by,
        dismissed=closing.dismissed,
        is_open=not closing.closed or epoch(closing.closed) < _last_seen(parts[-1]),
        record=next((part.record for part in reversed(parts) if part.record), ""),
    )


def combine(parts: Iterable[Failure]) -> tuple[Failure, ...]:
    """Sum the sightings of each failure. Open ones come first, then the latest."""
    by_id: dict[str, list[Failure]] = {}
    for part in parts:
        by_id.setdefault(part.id, []).append(part)
    failures = map(_sum, by_id.values())
    return tuple(sorted(failures, key=lambda one: (one.is_open, _last_seen(one)), reverse=True))
