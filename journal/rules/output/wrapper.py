"""The count that a script of the project's own states on a line to itself."""

import re

_OUTCOME = r"\d{1,9} (?:tests? )?(?:passed|failed|errors?|skipped)"
_TALLY = (
    rf"(?im)^[ =*-]*+(?:(?:tests?|results?|summary|total): *+)?"
    rf"(\d{{1,9}} ?/ ?\d{{1,9}} (?:tests )?passed|{_OUTCOME}(?:, {_OUTCOME})*)[ .!=*-]*+$"
)


def stated_count(text: str) -> tuple[int, int] | None:
    """How many passed and failed. Of several lines, the last must repeat or add up the others."""
    counts = [_count(tally.lower()) for tally in re.findall(_TALLY, text)]
    if not counts:
        return None
    *parts, (last, is_whole) = counts
    sums = tuple(sum(count[index] for count, _ in parts) for index in (0, 1))
    sums_up = sums == last or all(count == last for count, _ in parts)
    return last if is_whole and sums_up else None


def _count(tally: str) -> tuple[tuple[int, int], bool]:
    """The count, and whether it is a whole one: `3 failed` does not say how many ran."""
    if "/" in tally:
        passed, total = map(int, re.findall(r"\d+", tally))
        return (passed, total - passed), passed <= total
    stated = re.findall(r"(\d+) (?:tests? )?(pass|fail|error)", tally)
    passed = sum(int(number) for number, outcome in stated if outcome == "pass")
    failed = sum(int(number) for number, outcome in stated if outcome != "pass")
    return (passed, failed), "passed" in tally
