"""Finds the entries of a log, and which of them is the newest."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from journal.progress.read.vocabulary import ROLE_OF, Vocabulary
from journal.text.dates import FoundDate, find_date, is_day_first
from journal.text.outline.block import Block
from journal.text.outline.scan import Outline
from journal.text.wordings.matcher import asks_newest_first, words_of

# Left to `re` to compile, as only a log needs them.
_NUMBERED = r"(?:([^\W\d_]{1,12})[ #№.-]{0,3})?(\d{1,4})(?!\d|[-/:]\d) ?([^\W\d_]{0,2})"
_TIME = r"(?i)(?<![\d:+-])(\d\d?):(\d\d)(?::\d\d)? ?([ap]m)?"
_LONGEST_HEAD = 200
_MOST_STRAYS = 2


class Stamp(NamedTuple):
    """What places an entry in time."""

    date: FoundDate | None = None
    minutes: int | None = None  # since midnight
    number: int | None = None  # as in "Session 5"
    before: str = ""  # what the heading says before its date and its number
    after: str = ""  # and after its number


class Entry(NamedTuple):
    head: Block
    blocks: list[Block]  # what it holds: the children of its head, and any blocks beside that
    stamp: Stamp
    date: str | None

    @property
    def end_line(self) -> int:
        return max(self.head.end_line, self.blocks[-1].end_line if self.blocks else 0)


class Log(NamedTuple):
    entries: list[Entry]  # newest first
    grows_down: bool = True
    warnings: tuple[str, ...] = ()


def find_log(outline: Outline, words: Vocabulary) -> Log:
    entries = _entries_in(outline.root, words)
    if all(map(_is_banner, entries)) or _are_strays(entries, words) or _is_schedule(entries, words):
        return Log([])
    entries, warnings = _with_days_told_from_months(entries)
    trend = sum(_compare(above, below) for above, below in pairwise(entries))
    preamble = outline.lines[: entries[0].head.line - 1]
    grows_down = trend > 0 if trend else not asks_newest_first(preamble, words.languages)
    return Log(_newest_first(entries[::-1] if grows_down else entries), grows_down, warnings)


@lru_cache(maxsize=8192)  # Most headings are the same from one save to the next.
def _read_stamp(title: str, words: Vocabulary) -> Stamp:
    date, rest, minutes = find_date(title), title, None
    if date:
        rest = title[: date.start] + "\0" * (date.end - date.start) + title[date.end :]
        if time := re.search(_TIME, rest):
            half = (time[3] or "").lower()
            hour = int(time[1]) % 12 + (12 if half == "pm" else 0) if half else int(time[1])
            minutes = hour * 60 + int(time[2])
    before = title[: date.start] if date else title
    for number in re.finditer(_NUMBERED, rest):
        is_counted = not number[3].isascii() and words.entry_words.find(words_of(number[3]))
        if is_counted or (number[1] and words.entry_words.whole(number[1])):
            after = title[number.end(2) :]
            return Stamp(date, minutes, int(number[2]), before[: number.start()], after)
    return Stamp(date, minutes, None, before)


def _as_entry(block: Block, words: Vocabulary) -> Entry | None:
    title, is_section = block.text[:_LONGEST_HEAD], block.kind == "section"
    if not is_section and (block.indent or not any(map(str.isdigit, title[:16]))):
        return None
    stamp = _read_stamp(title, words) if any(map(str.isdigit, title)) else Stamp(before=title)
    date = stamp.date
    if is_section and not date:  # It may open with a line such as `**Date:** 2026-03-21`.
        fields = (b.value for b in block.children[:2] if b.label and words.field(b.label) == "date")
        date = find_date(next(fields, "")[:_LONGEST_HEAD])
    if not date and stamp.number is None:
        return None
    is_log_title = is_section and words.title(stamp.before).meaning in ("", "log")
    if words_of(stamp.before) and not is_log_title:
        return None
    return Entry(block, list(block.children), stamp, date.iso if date else None)


def _entries_in(parent: Block, words: Vocabulary) -> list[Entry]:
    deeper: list[Entry] = []
    own: dict[int, Entry] = {}  # by their place among the children
    for index, block in enumerate(parent.children):
        if block.kind not in ("section", "label", "paragraph"):
            continue
        entry, above = _as_entry(block, words), next(reversed(own.values()), None)
        inner = _entries_in(block, words) if _may_hold_entries(block, words) else []
        if not entry or _is_group(entry, inner):
            deeper += inner  # It is a title or a day, above the real entries.
        elif above and index - 1 in own and _is_date_of(above, entry, words):
            own[index - 1] = above._replace(blocks=[block], date=entry.date)
        elif not (above and _is_part_of(above, entry, words)):
            own[index] = entry
    _adopt_neighbours(parent.children, own, words)
    # A dated line heads an entry only among others, and if such lines have something below them.
    lines = [entry for entry in own.values() if entry.head.kind != "section"]
    are_heads = len(own) > 1 and sum(bool(entry.blocks) for entry in lines) * 2 > len(lines)
    entries = [entry for entry in own.values() if are_heads or entry.head.kind == "section"]
    return sorted(deeper + entries, key=lambda entry: entry.head.line)


def _is_group(entry: Entry, inner: list[Entry]) -> bool:
    """Tell a title, a week or a day that stands above the real entries."""
    headed = [each for each in inner if each.head.level]
    spans_days = entry.stamp.number is None and len({each.date for each in headed}) > 1
    return spans_days or sum(bool(each.stamp.number) for each in headed) > 1


def _may_hold_entries(block: Block, words: Vocabulary) -> bool:
    if block.kind != "section":
        return False
    return block.level == 1 or words.title(block.text).meaning in ("", "log", "done", "state")


def _is_date_of(above: Entry, entry: Entry, words: Vocabulary) -> bool:
    """Tell whether this is only the second line of a heading: `## Date: 2026-03-21`."""
    return not above.blocks and not above.date and words.field(entry.stamp.before) == "date"


def _is_part_of(above: Entry, entry: Entry, words: Vocabulary) -> bool:
    """Tell whether this is only a list of the entry above: `Session 5 accomplishments`."""
    is_same_entry = not entry.date and above.stamp.number == entry.stamp.number
    return is_same_entry and words.title(entry.stamp.after, 0).meaning in ROLE_OF


def _adopt_neighbours(blocks: list[Block], own: dict[int, Entry], words: Vocabulary) -> None:
    """Give each entry the blocks that follow it. In a flat log, its lists are among them."""
    gaps = [blocks[start + 1 : stop] for start, stop in pairwise([*own, len(blocks)])]
    with_lists = sum(
        any(block.kind == "section" and words.title(block.text).meaning in ROLE_OF for block in gap)
        for gap in gaps
    )
    is_flat = with_lists > 1 and with_lists * 3 >= len(gaps)
    for entry, gap in zip(own.values(), gaps, strict=True):
        neighbours = (block for block in gap if block not in entry.blocks[:1])
        entry.blocks.extend(block for block in neighbours if is_flat or block.kind != "section")


def _are_strays(entries: list[Entry], words: Vocabulary) -> bool:
    """Tell whether these are only a few dated headings, each in another part of the file."""
    if len(entries) > _MOST_STRAYS or len({entry.head.parent for entry in entries}) < len(entries):
        return False

    def names_next_step(entry: Entry) -> bool:
        titles = (words.title(block.label or block.text, 0) for block in entry.blocks)
        return any(ROLE_OF.get(title.meaning) == "next" for title in titles)

    are_updates = len(entries) > 1 and all(map(names_next_step, entries))
    opens_with_stamp = any(e.head.level != 1 and not words_of(e.stamp.before) for e in entries)
    return not (are_updates or opens_with_stamp)


def _is_banner(entry: Entry) -> bool:
    """Tell a comment at the top of a plain file, such as `# Started: 2026-03-21`."""
    return entry.head.level == 1 and not entry.blocks and ":" in entry.stamp.before


def _is_schedule(entries: list[Entry], words: Vocabulary) -> bool:
    """Tell whether "Day 1" and "Day 2" plan the work rather than record it."""
    if not all(entry.stamp.number and words.names_stage(entry.head.text) for entry in entries):
        return False
    boxes = [{block.box for block in entry.head.walk()} - {None} for entry in entries]
    return {" "} in boxes and not all(entry.date for entry in entries)


def _with_days_told_from_months(entries: list[Entry]) -> tuple[list[Entry], tuple[str, ...]]:
    """Read dates such as 03/05/2026 as the other entries show, or else warn of the first."""
    unsure = [(e.head, e.stamp.date) for e in entries if e.stamp.date and e.stamp.date.ambiguous]
    if not unsure:
        return entries, ()
    day_first = is_day_first("\n".join(entry.head.text[:_LONGEST_HEAD] for entry in entries))
    if day_first is not None:
        dates = {head: date.read_as(day_first) for head, date in unsure}
        return [entry._replace(date=dates.get(entry.head, entry.date)) for entry in entries], ()
    head, date = unsure[0]
    warning = (
        f"The date {head.text[date.start : date.end]} on line {head.line} is ambiguous: "
        "its day may be its month. Write it as YYYY-MM-DD."
    )
    turned = [e._replace(date=e.stamp.date.read_as(False)) if e.stamp.date else e for e in entries]
    return (turned if _is_sorted(turned) and not _is_sorted(entries) else entries), (warning,)


def _is_sorted(entries: list[Entry]) -> bool:
    dates = [entry.date for entry in entries if entry.date]
    return sorted(dates) in (dates, dates[::-1])


def _compare(above: Entry, below: Entry) -> int:
    """Give 1 if the entry below is the later one, -1 if the one above is, 0 if nothing tells."""
    if above.date and below.date and above.date != below.date:
        return 1 if below.date > above.date else -1
    first, second = above.stamp.minutes, below.stamp.minutes
    if first is None or second is None or first == second:
        first, second = above.stamp.number, below.stamp.number
        if first is None or second is None or (second == 1 and first != 2):  # Numbers restart.
            return 0
    return (second > first) - (second < first)


def _newest_first(ordered: list[Entry]) -> list[Entry]:
    """Keep the order of the file, since numbers restart and dates repeat, but for the newest."""
    if not ordered[0].date:
        return ordered
    latest, last = max(ordered, key=lambda entry: entry.date or ""), ordered[-1]
    # Some logs have grown at both ends.
    is_against_the_order = len(ordered) > 2 and _compare(ordered[-2], last) > 0
    if is_against_the_order and last.date == latest.date and _compare(latest, last) > 0:
        latest = last
    return [latest, *(entry for entry in ordered if entry is not latest)]
