"""What a decision log says. Lines count from 1."""

from binascii import crc32
from typing import NamedTuple

from journal.errors import JournalError
from journal.text.moments import day_written

NEW_DECISIONS = "# Decisions\n"
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # without those that look like digits


class Decision(NamedTuple):
    title: str
    date: str | None = None  # YYYY-MM-DD
    why: str = ""
    rejected: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    id: str = ""  # the log's own (ADR-003), or else one made from the date and title
    status: str = "accepted"  # or proposed, superseded, rejected, deprecated, unknown
    line: int = 0
    end_line: int = 0
    file: str = ""
    choice: str = ""  # what was decided, where the title gives only the topic
    said: tuple[tuple[str, str], ...] = ()  # its reason, rules and rejects, under their own labels
    form: str = "log"  # of its file: or record, or section
    written: float = 0  # when, by git, if it gives no date itself
    supersedes: str = ""  # the name of the decision that it replaces
    successor: str = ""  # of a superseded one, its author's words on what replaced it

    @property
    def in_force(self) -> bool:
        return self.status == "accepted"

    @property
    def day(self) -> str | None:
        """Give the date that it states, or else the day on which it was written."""
        return self.date or day_written(self.written)

    @property
    def name(self) -> str:
        """Give what other entries call it: its id if the file has one, or else its title."""
        is_own = self.id and not self.id.startswith(make_id(self.date, self.title))
        return self.id if is_own else f"“{self.title}”"

    @property
    def home(self) -> str:
        """Give its log, or its folder of records with the closing slash."""
        return f"{self.file.rpartition('/')[0]}/" if self.form == "record" else self.file

    def is_same(self, other: "Decision") -> bool:
        return (self.file, self.id, self.title) == (other.file, other.id, other.title)

    def refuse_second_successor(self) -> None:
        if self.status == "superseded":
            by = f" ({self.successor})" if self.successor else ""
            raise JournalError(
                f'{self.file}:{self.line} "{self.title}" is superseded already{by}. '
                "Nothing was written.\nName the decision that took its place."
            )


class DecisionLog(NamedTuple):
    decisions: tuple[Decision, ...] = ()  # in the file's order
    warnings: tuple[str, ...] = ()
    shape: str = "empty"
    newest_first: bool = False
    conflict_line: int | None = None


def make_id(date: str | None, title: str) -> str:
    """Make an id for a decision that has none, such as `260115-awd`."""
    number, size = crc32(title.casefold().encode(errors="replace")), len(_ID_LETTERS)
    letters = "".join(_ID_LETTERS[number // size**place % size] for place in range(4))
    return f"{date[2:].replace('-', '')}-{letters[:3]}" if date else f"d-{letters}"
