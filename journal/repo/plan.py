"""A plan: the old and new bytes of each file that a write would change."""

from collections.abc import Callable
from typing import NamedTuple

JOURNAL = ".journal"
LOCAL = ".journal/local"
OLD_CACHE = f"{LOCAL}/cache"  # where earlier versions kept theirs
UNSHARED = f"{LOCAL}/records"  # those that stay in this clone, laid out as `.journal` is


def is_local_state(file: str) -> bool:
    """Tell the journal's bookkeeping from a record, of which some lie in the local folder too."""
    is_record = file.startswith(f"{UNSHARED}/") and file.endswith(".md")
    return file.startswith(f"{LOCAL}/") and not is_record


class Change(NamedTuple):
    """None stands for no file. `redo` makes the same edit to bytes that changed meanwhile."""

    file: str
    old: bytes | None
    new: bytes | None
    redo: Callable[[bytes | None], bytes | None] | None = None

    @property
    def is_local(self) -> bool:
        return is_local_state(self.file)


class Plan(NamedTuple):
    label: str  # says what is done, such as "Added to next: Stream exports"
    changes: tuple[Change, ...] = ()
    remarks: tuple[str, ...] = ()  # for the user to read afterwards
    undo_remarks: tuple[str, ...] = ()  # on what an undo leaves as it is
    erases: tuple[str, ...] = ()  # records of which every copy goes, past any undo

    def plus(self, other: "Plan") -> "Plan":
        return Plan(
            self.label,
            self.changes + other.changes,
            self.remarks + other.remarks,
            self.undo_remarks + other.undo_remarks,
            self.erases + other.erases,
        )

    def visible(self) -> tuple[Change, ...]:
        return tuple(c for c in self.changes if not c.is_local and c.old != c.new)


PENDING = f"{LOCAL}/pending"
