"""When the reading is a guess, and the warning that says so."""

from collections.abc import Iterable

from journal.formats.progress.found import Found, Home
from journal.formats.progress.reading import Reading

_LINES_NAMED = 6
_LISTS_PASSED = 2  # later checklists that have ticks, before an open box may be a forgotten one


def doubt_about_next(reading: Reading) -> str:
    """Why the first of the next steps is only a candidate; empty if it is clear."""
    steps = reading.items["next"]
    if not steps:
        return ""
    first = steps[0].home
    if first is None:
        return _doubt_about_marked(reading, steps)
    if first.is_buried:
        return _unclear("the only list of steps is in a finished part", steps[:1])
    if first.placeholder and first.placeholder.block.line < steps[0].block.line:
        return _unclear("the list says that nothing is next, yet has items", steps[:3])
    if first.title.meaning == "later":
        return _unclear("the only open steps are put off until later", steps[:3])
    rivals = [home for home in reading.homes["next"] if _are_rivals(first, home)]
    if reading.newest and not reading.is_in_log(first.block):
        rivals += [home for home in reading.newest.homes if home.role == "next"][:1]
    firsts = [step for home in rivals for step in home.open_steps[:1]]
    if len({step.text for step in firsts}) > 1:
        return _unclear("several lists name next steps", firsts)
    if first.title.meaning != "next" and not first.title.exact and first.block.level != 2:
        return _unclear("the open steps are named only in passing", steps[:3])
    return ""


def _doubt_about_marked(reading: Reading, steps: list[Found]) -> str:
    if any(home.placeholder for home in reading.homes["next"]):
        return _unclear("the file says that nothing is next, yet has open items", steps[:3])
    line = steps[0].block.line
    passed = {
        found.block.parent
        for found in reading.items["done"]
        if found.block.line > line and found.block.box and not found.home
    }
    if len(passed - {steps[0].block.parent}) > _LISTS_PASSED:
        firsts = {step.block.parent: step for step in reversed(steps)}
        return _unclear("open items are scattered among finished ones", [*firsts.values()])
    return ""


def _is_unread(home: Home) -> bool:
    return bool(home.block.children) and not home.found and not home.placeholder


def _are_rivals(first: Home, other: Home) -> bool:
    is_alike = (other.title.meaning, other.block.kind) == (first.title.meaning, first.block.kind)
    is_alike &= other.title.exact == first.title.exact
    if other is first or not is_alike or other.outer is first:
        return is_alike and other is first
    return other.block.parent is not first.block.parent or other.block.text == first.block.text


def _unclear(cause: str, candidates: list[Found]) -> str:
    lines = _named(sorted(found.block.line for found in candidates))
    return f"No single next step is clear: {cause}. The candidates are on {lines}."


def _named(lines: Iterable[int]) -> str:
    numbers = [str(line) for line in lines]
    more = f" and {len(numbers) - _LINES_NAMED} more" if len(numbers) > _LINES_NAMED else ""
    return ("line " if len(numbers) == 1 else "lines ") + ", ".join(numbers[:_LINES_NAMED]) + more


def remarks(reading: Reading, older_steps_line: int | None) -> list[str]:
    """What a reader should know when no step is open."""
    if not reading.items["next"] and (unread := list(filter(_is_unread, reading.homes["next"]))):
        return [f"No step could be told from the text below line {unread[0].block.line}."]
    is_said = any(home.placeholder or not home.found for home in reading.homes["next"])
    if reading.items["next"] or is_said or not reading.outline.root.children:
        return []
    if older_steps_line:
        return [
            f"The newest entry (line {reading.log.entries[0].head.line}) names no next step. "
            f"An older one does, on line {older_steps_line}, and is read as history."
        ]
    if stray := reading.standing.stray:
        lines = _named(block.line for block in stray)
        return [f"Unticked items under a heading that says they are done were left out: {lines}."]
    is_marked = any(found.block.box or found.form == "row" for found in reading.standing.found)
    if not is_marked and not reading.homes["next"]:
        return ["No heading, label or checklist names a next step."]
    return []
