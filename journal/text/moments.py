"""Times, ages and ids. Records hold times as text, with their offset and milliseconds."""

import os
from contextvars import ContextVar
from datetime import UTC, date, datetime, timedelta
from math import inf

from journal.observing import cannot_repeat, observed

_ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_CLOCK_SLACK = timedelta(seconds=5)
_AGE_UNITS = ((86400 * 365, "y"), (86400 * 30, "mo"), (86400, "d"), (3600, "h"), (60, "min"))


# The demo plays its past through the real actions, with this set.
pretended_time: ContextVar[datetime | None] = ContextVar("pretended_time", default=None)


def now() -> datetime:
    """Tell the time. A reading that is to be stored asks `today` or `has_passed` instead."""
    cannot_repeat()
    return pretended_time.get() or datetime.now().astimezone()


@observed
def today() -> date:
    return now().date()


@observed
def has_passed(seconds: float, /) -> bool:
    return seconds <= now().timestamp()


@observed
def is_dated_ahead(record_id: str, /) -> bool:
    """Tell whether the time in an id is still to come, by more than clocks usually differ."""
    return record_id > new_id(now() + _CLOCK_SLACK)


def at_epoch(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def parse_stamp(text: str) -> datetime | None:
    """Parse a time into local time, or give None for text that is no time."""
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def epoch(text: str) -> float:
    """Turn a time into seconds, for ordering. An unreadable one sorts first."""
    moment = parse_stamp(text)
    return moment.timestamp() if moment else 0.0


def random_part(length: int = 4) -> str:
    return "".join(_ID_ALPHABET[byte % 32] for byte in os.urandom(length))


def new_id(moment: datetime, suffix: str = "") -> str:
    """Make an id that sorts by time, and needs no counter that two clones would have to share."""
    utc = moment.astimezone(UTC)
    return f"{utc:%Y%m%dT%H%M%S}.{utc.microsecond // 1000:03}Z-{suffix or random_part()}"


def short_id(moment: datetime) -> str:
    """Make an id for a record that people name, and that need not sort within a day."""
    return f"{moment:%Y%m%d}-{random_part(6)}"


def id_moment(record_id: str) -> datetime | None:
    """Give the time in an id, without opening its file."""
    return parse_stamp(record_id.partition("-")[0]) if record_id[8:9] == "T" else None


def age(text: str, current: datetime) -> str:
    moment = parse_stamp(text)
    if moment is None:
        return "at an unknown time"
    seconds = (current - moment).total_seconds()
    for size, unit in _AGE_UNITS:
        if seconds >= size:
            return f"{int(seconds // size)} {unit} ago"
    return "just now"


def clock(seconds: float | None) -> str:
    """Word seconds as hours and minutes, as on a time sheet."""
    if seconds is None:
        return "unknown"
    minutes = int(max(seconds, 0)) // 60
    return f"{minutes // 60}:{minutes % 60:02}"


def written_ago(seconds: float, current: datetime) -> str:
    """Word the age of a time from git, where 0 is not known and infinity is not committed."""
    if seconds == inf:
        return "uncommitted"
    return age(stamp(at_epoch(seconds)), current) if seconds else ""


def day_written(seconds: float) -> str | None:
    if seconds == inf:
        return today().isoformat()
    return at_epoch(seconds).date().isoformat() if seconds else None


def short_day(day: str, current: date) -> str:
    """Shorten a date to its month and day, or to its year where those would mislead."""
    is_near = day >= min(f"{current.year}", (current - timedelta(days=180)).isoformat())
    return day[5:10] if is_near else f"{day[:4]} "
