"""The one table by which lists are ranked."""

from collections.abc import Iterable
from typing import NamedTuple

from journal.progress.read.lists import ListItem, RoleList

_LINES_NAMED = 6


class Reason(NamedTuple):
    points: int
    words: str
    hides: bool = False  # Its items are listed only if nothing else is.


REASONS = {
    # What it is. Each candidate has one of these.
    "configured": Reason(200, "the config names it"),
    "next": Reason(100, "it is named as the next steps"),
    "resume": Reason(85, "it is for the next session or phase"),
    "remaining": Reason(70, "it is named as what remains"),
    "milestones": Reason(66, "it is named as the milestones ahead"),
    "plan": Reason(60, "it is a plan"),
    "marked": Reason(58, "its items have open marks of their own"),
    "sentence": Reason(54, "a sentence names it", hides=True),
    "unmarked": Reason(45, "the only open items are unmarked ones among ticked ones", hides=True),
    "focus": Reason(35, "only the current focus is named", hides=True),
    "later": Reason(30, "the only open steps are put off until later"),
    "blockers": Reason(56, "it is named as the blockers"),
    "doing": Reason(60, "it is named as in progress"),
    "issues": Reason(55, "it is named as the known issues"),
    "questions": Reason(30, "it is named as questions or risks"),
    # What speaks for it.
    "chosen": Reason(100, "it was chosen for new steps"),
    "flagged": Reason(22, "it is flagged as next"),
    "ready": Reason(31, "it is called ready"),
    "written last": Reason(1, "it is the last of several alike"),
    # What speaks against it.
    "loose title": Reason(-10, "its title says other things too"),
    "in passing": Reason(-40, "the open steps are named only in passing"),
    "done elsewhere": Reason(-55, "another line says that the first is done"),
    "folded away": Reason(-55, "it is folded away as old", hides=True),
    "logged": Reason(-1, "a standing list has the same role", hides=True),
    "finished part": Reason(-80, "the only list of steps is in a finished part", hides=True),
    "outdated": Reason(-90, "a later list has taken its place", hides=True),
}


class Candidate(NamedTuple):
    """Items that stand together: a list with its parts, or those that only their marks put here."""

    items: list[ListItem]
    reasons: tuple[str, ...]
    role_lists: tuple[RoleList, ...] = ()

    @property
    def rank(self) -> int:
        return sum(REASONS[reason].points for reason in self.reasons)

    @property
    def is_hidden(self) -> bool:
        return any(REASONS[reason].hides for reason in self.reasons)

    def plus(self, *reasons: str) -> "Candidate":
        return self._replace(reasons=self.reasons + reasons)


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The best first. Equals keep the order of the file."""
    return sorted(candidates, key=lambda candidate: -candidate.rank)


def name_lines(lines: Iterable[int]) -> str:
    numbers = [str(line) for line in sorted(lines)]
    more = f" and {len(numbers) - _LINES_NAMED} more" if len(numbers) > _LINES_NAMED else ""
    return ("line " if len(numbers) == 1 else "lines ") + ", ".join(numbers[:_LINES_NAMED]) + more
