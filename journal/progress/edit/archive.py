"""Taking out of a progress file what is plainly finished, and oldest."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from journal.progress.edit.editor import ProgressEditor
from journal.progress.model import OPEN_ROLES
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import holds_open_mark
from journal.progress.read.log import Entry
from journal.progress.read.plain_lists import number_of
from journal.text.dates import find_date
from journal.text.lines import newline_of
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule
from journal.text.wordings.matcher import asks_newest_first

_Span = tuple[Block, int]  # a block, and the last line that goes with it
_ENTRIES_OF_A_LOG = 2  # With fewer, what is left might no longer be read as one.


def archive_old(
    editor: ProgressEditor,
    keep_done: int,
    keep_entries: int,
    written: Mapping[int, float],
    in_force: Collection[int],
) -> str:
    """Remove the older done items and log entries, and return them under their headings.

    `written` dates the lines of done items. What holds a line `in_force`, or anything open, stays.
    """
    document = editor.document
    listed = (item.block.line for role in OPEN_ROLES for item in document.items[role])
    needed = {*in_force, *listed, *(start for start, _ in document.section.spans)}
    old: list[_Span] = [
        (block, block.end_line)
        for items in _done_lists(document)
        for block in _newest_first(items, document, written)[keep_done:]
        if not holds_open_mark(block)
    ]
    old += [
        (entry.head, _end_with_rule(document, entry))
        for entry in document.log.entries[max(keep_entries, _entries_needed(document)) :]
        if not any(map(holds_open_mark, entry.blocks))
    ]
    spans = sorted(
        (span for span in old if needed.isdisjoint(range(span[0].line, span[1] + 1))),
        key=lambda span: span[0].line,
    )
    for line, end_line in _join_spans(editor.draft.lines, spans):
        editor.draft.delete(line, end_line)
    return _copy_with_headings(editor.draft.lines, spans, newline_of(editor.draft.text))


def _entries_needed(document: ProgressDocument) -> int:
    """Count the entries that must stay for the rest to be read as a log."""
    newest = document.log.entries[0].head if document.log.entries else None
    is_plainly_an_entry = newest and newest.level > 1 and find_date(newest.text[:12])
    return 1 if is_plainly_an_entry else _ENTRIES_OF_A_LOG


def _done_lists(document: ProgressDocument) -> list[list[Block]]:
    """Give the items of each list whose title says that they are done."""
    lists = (listed for listed in document.standing.role_lists if listed.role == "done")
    return [
        [item.block for item in listed.found if item.role == "done" and item.form != "value"]
        for listed in lists
    ]


def _newest_first(
    items: list[Block], document: ProgressDocument, written: Mapping[int, float]
) -> list[Block]:
    """Order a list by its dates, by git, by its numbers, or as the text above it asks."""
    if not items:
        return []
    dates = [
        int(date.iso.replace("-", "")) for item in items if (date := find_date(item.text[:200]))
    ]
    times = [written[item.line] for item in items if written.get(item.line)]
    numbers = [number for item in items if (number := number_of(item)) is not None]
    above = document.lines[: items[0].line - 1]
    is_asked = asks_newest_first(above, document.words.languages)
    trend = _trend(dates) or _trend(times) or (-1 if is_asked else _trend(numbers))
    return items if trend < 0 else items[::-1]


def _trend(values: Sequence[float]) -> int:
    """Count how much more often the values rise than fall."""
    return sum(1 if above < below else -1 for above, below in pairwise(values) if above != below)


def _end_with_rule(document: ProgressDocument, entry: Entry) -> int:
    """Find an entry's last line, or that of the rule that follows it."""
    below = document.lines[entry.end_line : entry.end_line + 2]
    for line, text in enumerate(below, entry.end_line + 1):
        if text.strip():
            return line if is_rule(text.strip()) else entry.end_line
    return entry.end_line


def _join_spans(lines: list[str], spans: list[_Span]) -> list[tuple[int, int]]:
    """Join the spans that have only blank lines between them."""
    joined: list[tuple[int, int]] = []
    for block, end in spans:
        if joined and not "".join(lines[joined[-1][1] : block.line - 1]).strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((block.line, end))
    return joined


def _copy_with_headings(lines: list[str], spans: list[_Span], newline: str) -> str:
    """Copy the spans' lines, each below the headings that it stood under."""
    taken: list[str] = []
    shown: set[Block] = set()
    for block, end in spans:
        outers = [outer for outer in block.ancestors() if outer.line and outer not in shown]
        shown.update(outers)
        for part, last in [*((outer, outer.text_end) for outer in reversed(outers)), (block, end)]:
            if taken and part.kind not in ("item", "row"):
                taken.append("")
            taken += lines[part.line - 1 : last]
    return "".join(line + newline for line in taken)
