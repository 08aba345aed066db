"""The difference between two texts, as the hunks of a unified diff."""

from difflib import SequenceMatcher
from typing import Any

from diff_match_patch import diff_match_patch

from journal.text.lines import split_lines
from journal.text.splices import shared_length

_TAGS = {-1: "delete", 0: "equal", 1: "insert"}


class _Matcher(SequenceMatcher[str]):
    """Difflib groups the hunks. Its own search takes 38 s on 30,000 lines with 3,000 changes."""

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__()
        self._texts = ["".join(f"{line}\n" for line in lines) for lines in (before, after)]

    def get_opcodes(self) -> list[tuple[Any, int, int, int, int]]:
        differ = diff_match_patch()
        before, after, _ = differ.diff_linesToChars(*self._texts)
        opcodes, a, b = [], 0, 0
        for sign, lines in differ.diff_main(before, after, checklines=False):
            a_end = a + len(lines) if sign <= 0 else a
            b_end = b + len(lines) if sign >= 0 else b
            opcodes.append((_TAGS[sign], a, a_end, b, b_end))
            a, b = a_end, b_end
        return opcodes


def text_diff(old: str, new: str, context: int = 2) -> list[str]:
    """Give the hunks, without file headers."""
    before, after = split_lines(old), split_lines(new)
    # A write changes few lines of a large file, so what both ends share is not compared.
    skipped = max(shared_length(before, after) - context, 0)
    before, after = before[skipped:], after[skipped:]
    shared_end = max(shared_length(before[::-1], after[::-1]) - 2 * context, 0)
    before, after = before[: len(before) - shared_end], after[: len(after) - shared_end]
    hunks = []
    for group in _Matcher(before, after).get_grouped_opcodes(context):
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        hunks.append(f"@@ -{_span(skipped + a, a_end - a)} +{_span(skipped + b, b_end - b)} @@")
        for tag, a, a_end, b, b_end in group:
            hunks += [("-", " ")[tag == "equal"] + line for line in before[a:a_end]]
            hunks += ["+" + line for line in after[b:b_end] if tag != "equal"]
    return hunks


def _span(start: int, length: int) -> str:
    return f"{start + bool(length)},{length}"
