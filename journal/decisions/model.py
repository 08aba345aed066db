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
    status: str = (
        "accepted"  # or proposed, superseded, rejected, deprecated; or unknown, by its words
    )
    line: int = 0
    end_line: int = 0
    file: str = ""
    choice: str = ""  # what was decided, where the title gives only the topic
    said: tuple[
        tuple[str, str], ...
    ] = ()  # its reason, rules and rejects, under its author's labels
    form: str = "log"  # of its file: or record, or section
    written: float = 0  # when, by git, if it gives no date itself
    supersedes: str = ""  # the name of the decision that it replaces
    successor: str = ""  # of a superseded one, its author's words on what replaced it

    @property
    def in_force(self) -> bool:
        return self.status == "accepted"

    @property
    def day(self) -> str | None:
        """The date that it gives, or else the day on which it was written."""
        return self.date or day_written(self.written)

    @property
    def name(self) -> str:
        """What other entries call it. An id that we made is in no file, so then it is the title."""
        is_own = self.id and not self.id.startswith(made_id(self.date, self.title))
        return self.id if is_own else f"“{self.title}”"

    def is_same(self, other: "Decision") -> bool:
        return (self.file, self.id, self.title) == (other.file, other.id, other.title)

    def refuse_second_successor(self) -> None:
        if self.status == "superseded":
            said = f" ({self.successor})" if self.successor else ""
            raise JournalError(
                f'{self.file}:{self.line} "{self.title}" is superseded already{said}. '
                "Nothing was written.\nName the decision that took its place."
            )


class DecisionLog(NamedTuple):
    decisions: tuple[Decision, ...] = ()  # in the file's order
    warnings: tuple[str, ...] = ()
    shape: str = "empty"
    newest_first: bool = False
    conflict_line: int | None = None


def made_id(date: str | None, title: str) -> str:
    """An id for a decision that has none, such as `260115-awd`."""
    letters = _letters_for(title)
    return f"{date[2:].replace('-', '')}-{letters[:3]}" if date else f"d-{letters}"


def _letters_for(title: str) -> str:
    number = crc32(title.casefold().encode(errors="replace"))
    size = len(_ID_LETTERS)
    return "".join(_ID_LETTERS[number // size**place % size] for place in range(4))
