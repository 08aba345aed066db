"""The difference between two texts: which lines differ, and the hunks of a unified diff."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from diff_match_patch import diff_match_patch

from journal.text.lines import shared_length, split_lines


class Difference(NamedTuple):
    """The indexes of some old lines, and of the new ones in their place. Either may be empty."""

    old: range
    new: range


def differences(before: Sequence[str], after: Sequence[str]) -> Iterator[Difference]:
    """Find where two lists of lines differ. `difflib` takes 38 s on 30,000 with 3,000 changes."""
    # A write changes few lines of a large file, so what both ends share is not compared.
    head = shared_length(before, after)
    tail = shared_length(before[head:][::-1], after[head:][::-1])
    middles = (lines[head : len(lines) - tail] for lines in (before, after))
    differ = diff_match_patch()
    *encoded, _ = differ.diff_linesToChars(*("\n".join([*lines, ""]) for lines in middles))
    old = new = range(head, head)
    for sign, run in [*differ.diff_main(*encoded, checklines=False), (differ.DIFF_EQUAL, "")]:
        if sign == differ.DIFF_DELETE:
            old = range(old.start, old.stop + len(run))
        elif sign == differ.DIFF_INSERT:
            new = range(new.start, new.stop + len(run))
        else:
            if old or new:
                yield Difference(old, new)
            old, new = (range(side.stop + len(run), side.stop + len(run)) for side in (old, new))


def text_diff(old: str, new: str, context: int = 2) -> list[str]:
    """Write the hunks of a unified diff, without file headers."""
    before, after = split_lines(old), split_lines(new)
    hunks: list[list[Difference]] = []
    for difference in differences(before, after):
        if not hunks or difference.old.start - hunks[-1][-1].old.stop > 2 * context:
            hunks.append([])
        hunks[-1].append(difference)
    return [line for hunk in hunks for line in _write_hunk(hunk, before, after, context)]


def _write_hunk(
    hunk: list[Difference], before: list[str], after: list[str], context: int
) -> Iterator[str]:
    first, last = hunk[0], hunk[-1]
    above, below = min(context, first.old.start), min(context, len(before) - last.old.stop)
    old, new = (range(a.start - above, b.stop + below) for a, b in zip(first, last, strict=True))
    yield f"@@ -{_write_span(old)} +{_write_span(new)} @@"
    shown = old.start
    for gone, come in hunk:
        yield from (f" {line}" for line in before[shown : gone.start])
        yield from (f"-{before[at]}" for at in gone)
        yield from (f"+{after[at]}" for at in come)
        shown = gone.stop
    yield from (f" {line}" for line in before[shown : old.stop])


def _write_span(lines: range) -> str:
    return f"{lines.start + 1 if lines else lines.start},{len(lines)}"
