"""A failure worth remembering, its file, and one failure out of its many sightings."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from journal.errors import FormatError
from journal.text.limits import FORMAT_VERSION
from journal.text.moments import age, epoch
from journal.text.plain import clip, counted, one_line
from journal.text.record import Record, block_section, list_section, render, set_fields, set_items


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
        """The place, unless the headline starts with it already."""
        return "" if self.headline.startswith(f"{self.place}:") else self.place

    @property
    def status_word(self) -> str:
        return "open" if self.is_open else "dismissed" if self.dismissed else "resolved"


def read_failure(record: Record) -> Failure:
    fields = record.fields
    if not fields.text("id").replace("-", "").replace("_", "").isalnum():
        raise FormatError("has no `id` of letters and digits, so it is not a whole failure record")
    return Failure(
        id=fields.text("id"),
        command=fields.text("command"),
        exit_code=fields.number("exit_code") or 1,
        error=record.block("Error"),
        file=fields.text("file") or None,
        line=fields.number("line"),
        failing=fields.texts("failing"),
        seen=fields.texts("seen"),
        tried=record.items("Tried"),
        closed=fields.text("closed"),
        closed_by=fields.text("closed_by"),
        dismissed=fields.flag("dismissed"),
        record=record.file,
        command_id=fields.text("command_id"),
    )


def _history(failure: Failure) -> dict[str, object]:
    return {
        "file": failure.file,
        "line": failure.line,
        "seen": failure.seen,
        "closed": failure.closed or None,
        "closed_by": failure.closed_by or None,
        "dismissed": failure.dismissed or None,
    }


def write_failure(failure: Failure) -> str:
    fields = {
        "format": FORMAT_VERSION,
        "id": failure.id,
        "command": failure.command,
        "command_id": failure.command_id or None,
        "exit_code": failure.exit_code,
        "failing": failure.failing or None,
        **_history(failure),
    }
    body = (
        f"# {one_line(failure.headline)}\n"
        + block_section("Error", failure.error)
        + list_section("Tried", failure.tried)
    )
    return render(fields, body)


def rewrite_failure(text: str, failure: Failure) -> str:
    return set_items(set_fields(text, _history(failure)), "Tried", failure.tried)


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
    """Open ones first, then the latest first."""
    by_id: dict[str, list[Failure]] = {}
    for part in parts:
        by_id.setdefault(part.id, []).append(part)
    failures = map(_sum, by_id.values())
    return tuple(sorted(failures, key=lambda each: (each.is_open, _last_seen(each)), reverse=True))


def recollection(earlier: Failure, current: datetime) -> str:
    """One line on a failure that has just happened again."""
    when = age(earlier.seen[-1], current) if earlier.seen else "at an unknown time"
    parts = [f"This failure was seen {counted(len(earlier.seen), 'time')} before, last {when}."]
    if earlier.tried:
        parts.append(f"Tried without success: {clip('; '.join(earlier.tried[-3:]), 240)}.")
    if earlier.closed_by:
        how = "It was dismissed" if earlier.dismissed else "Last time"
        parts.append(f"{how}: {clip(earlier.closed_by, 240)}.")
    return " ".join(parts)
