"""The one table by which lists are ranked, and the doubt that follows from close ranks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from journal.progress.read.lists import ListItem, RoleList
from journal.text.terms import terms

_SURE = 50  # A leader with fewer points is only a candidate.
_MARGIN = 8  # So is one that a rival comes this near.
_LINES_NAMED = 6
_SETTLE = "Settle it with: journal sources next-list TITLE"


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
    "shelved": Reason(5, "the only open steps are on hold", hides=True),
    "blockers": Reason(56, "it is named as the blockers"),
    "doing": Reason(60, "it is named as in progress"),
    "issues": Reason(55, "it is named as the known issues"),
    "questions": Reason(30, "it is named as questions or risks"),
    # What speaks for it.
    "chosen": Reason(100, "it was chosen for new steps"),
    "flagged": Reason(22, "it is flagged as next"),
    "ready": Reason(31, "it is called ready"),
    "worked off": Reason(28, "it is being ticked from the top"),
    "in use above": Reason(8, "it is a checklist above a list of what remains"),
    "added below": Reason(38, "it was added below the list of steps"),
    "earlier stage": Reason(28, "it is an earlier stage than the one called next"),
    "written last": Reason(1, "it is the last of several alike"),
    # What speaks against it.
    "loose title": Reason(-10, "its title says other things too"),
    "aims": Reason(-40, "they may be only aims, below a checklist that is in use"),
    "after the end": Reason(-55, "the file calls the work complete"),
    "in passing": Reason(-40, "the open steps are named only in passing"),
    "by topic": Reason(-22, "the open steps are sorted by topic, not by order"),
    "scattered": Reason(-22, "open items are scattered among finished ones"),
    "used up": Reason(-40, "a list that is named for it is all done"),
    "options": Reason(-55, "the steps are offered as options"),
    "denied": Reason(-55, "the file says that nothing is next, yet has open items"),
    "left behind": Reason(-55, "dated lines were added after the steps were written"),
    "done elsewhere": Reason(-55, "another line says that the first is done"),
    "named otherwise": Reason(-40, "the plan has another part by the same number"),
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


def _agree(one: ListItem, other: ListItem) -> bool:
    ours, theirs = terms(one.text), terms(other.text)
    return one.text == other.text or 3 * len(ours & theirs) > 2 * min(len(ours), len(theirs))


def doubt_among(ranked: Sequence[Candidate]) -> str:
    """Why the first step is only a candidate; empty if it is clear."""
    filled = [candidate for candidate in ranked if candidate.items]
    if not filled:
        return ""
    best = filled[0]
    close = (each.items[0] for each in filled[1:] if best.rank - each.rank < _MARGIN)
    rivals = [first for first in close if not _agree(first, best.items[0])]
    if best.rank < _SURE:
        worst = min(best.reasons, key=lambda each: (each != "shelved", REASONS[each].points))
        cause, named = REASONS[worst].words, [*best.items[:3], *rivals]
    elif rivals:
        cause, named = "several lists name next steps", [best.items[0], *rivals]
    else:
        return ""
    lines = name_lines({found.block.line for found in named})
    return f"No single next step is clear: {cause}. The candidates are on {lines}. {_SETTLE}"
