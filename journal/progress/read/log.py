"""Finding the entries of a log, and which of them is the newest."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from journal.progress.read.vocabulary import ROLE_OF, Vocabulary
from journal.text.dates import FoundDate, find_date, is_day_first
from journal.text.outline.block import Block
from journal.text.outline.document import Outline
from journal.text.wordings.matcher import asks_newest_first, words_of

# Left to `re` to compile, as only a log needs them.
_NUMBERED = r"(?:([^\W\d_]{1,12})[ #№.-]{0,3})?(\d{1,4})(?!\d|[-/:]\d) ?([^\W\d_]{0,2})"
_TIME = r"(?<![\d:+-])(\d\d?):(\d\d)(:\d\d)?"
_DIGITS = frozenset("0123456789")
_LONGEST_HEAD = 200
_WORDS_BEFORE_NUMBER = 3
_MOST_STAMPS = 8192
_MOST_STRAYS = 2


class Stamp(NamedTuple):
    """What places an entry in time, with the spans in its heading."""

    date: FoundDate | None
    time: re.Match[str] | None
    number: re.Match[str] | None  # the digits are its second group

    @property
    def start(self) -> int:
        starts = [self.date.start] if self.date else []
        return min([*starts, self.number.start()] if self.number else starts, default=0)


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
    day_first: bool | None = None
    warnings: tuple[str, ...] = ()


def read_stamp(title: str, words: Vocabulary) -> Stamp:
    return _stamp(title[:_LONGEST_HEAD], words)


@lru_cache(maxsize=_MOST_STAMPS)
def _stamp(title: str, words: Vocabulary) -> Stamp:
    if not any(map(str.isdigit, title)):
        return Stamp(None, None, None)
    date = find_date(title)
    if date:
        title = title[: date.start] + "\0" * (date.end - date.start) + title[date.end :]
    numbers = (
        found
        for found in re.finditer(_NUMBERED, title)
        if (found[1] and words.entry_words.whole(found[1]))
        or (not found[3].isascii() and words.entry_words.find(words_of(found[3])))
    )
    return Stamp(date, re.search(_TIME, title) if date else None, next(numbers, None))


def find_log(outline: Outline, words: Vocabulary) -> Log:
    entries = _entries_in(outline.root, words)
    if all(map(_is_banner, entries)) or _are_strays(entries, words) or _is_schedule(entries, words):
        return Log([])
    day_first, warnings = _date_order(entries)
    if day_first is False:
        entries = [
            entry._replace(date=entry.stamp.date.read_as(False)) if entry.stamp.date else entry
            for entry in entries
        ]
    trend = _trend(entries)
    preamble = outline.lines[: entries[0].head.line - 1]
    grows_down = trend > 0 if trend else not asks_newest_first(preamble, words.languages)
    return Log(_newest_first(entries, grows_down), grows_down, day_first, warnings)


def _entries_in(parent: Block, words: Vocabulary) -> list[Entry]:
    entries: list[Entry] = []
    own: list[tuple[int, Entry]] = []
    for index, block in enumerate(parent.children):
        if block.kind not in ("section", "label", "paragraph"):
            continue
        entry = _as_entry(block, words)
        inner = _entries_in(block, words) if _may_hold_entries(block, words) else []
        if not entry or _is_group(entry, inner):
            entries += inner
        elif own and own[-1][0] == index - 1 and _is_date_of(own[-1][1], entry, words):
            own[-1] = (index, own[-1][1]._replace(blocks=[block], date=entry.date))
        elif not (own and _is_part_of(own[-1][1], entry, words)):
            own.append((index, entry))
    if not own:
        return entries
    _adopt_neighbours(parent.children, own, words)
    # A dated line heads an entry only among others, and if such lines have something below them.
    plain = [entry for _, entry in own if entry.head.kind != "section"]
    is_listed = parent.level > 1 and words.title(parent.text).meaning in ROLE_OF
    if len(own) < 2 or is_listed or sum(bool(e.blocks) for e in plain) * 2 <= len(plain):
        own = [(index, entry) for index, entry in own if entry.head.kind == "section"]
    return sorted(entries + [entry for _, entry in own], key=lambda entry: entry.head.line)


def _is_date_of(above: Entry, entry: Entry, words: Vocabulary) -> bool:
    """Whether this is only the second line of a heading: `## Date: 2026-03-21`."""
    date = entry.stamp.date
    is_bare = not above.blocks and not above.date
    return is_bare and date is not None and words.field(entry.head.text[: date.start]) == "date"


def _is_part_of(above: Entry, entry: Entry, words: Vocabulary) -> bool:
    """Whether this is only a list of the entry above: `Session 5 accomplishments`."""
    number = entry.stamp.number
    if not number or entry.date or _number(above) != _number(entry):
        return False
    return words.title(entry.head.text[number.end(2) :], 0).meaning in ROLE_OF


def _may_hold_entries(block: Block, words: Vocabulary) -> bool:
    if block.kind != "section" or not block.children:
        return False
    return block.level == 1 or words.title(block.text).meaning in ("", "log", "done", "state")


def _is_group(entry: Entry, inner: list[Entry]) -> bool:
    """Whether a dated heading is a title or a day, above the real entries."""
    headed = [other for other in inner if other.head.kind == "section"]
    if entry.stamp.number:
        numbered = sum(bool(other.stamp.number) for other in headed)
        return numbered > 1 and numbered * 2 > len(headed)
    return len(headed) > 1 and (
        all(other.stamp.number for other in headed) or len({other.date for other in headed}) > 1
    )


def _as_entry(block: Block, words: Vocabulary) -> Entry | None:
    title = block.text[:_LONGEST_HEAD]
    is_section = block.kind == "section"
    if not is_section and (block.indent or _DIGITS.isdisjoint(title[:16])):
        return None
    stamp = read_stamp(title, words)
    field = date_field(block, words) if is_section and not stamp.date else None
    date = find_date(field.value[:_LONGEST_HEAD]) if field else stamp.date
    if not date and not stamp.number:
        return None
    opening = title[: stamp.start] if stamp.date or stamp.number else title
    if opening and words_of(opening):
        if not is_section or words.title(opening).meaning not in ("", "log"):
            return None
        if not date and len(re.split(r"[-—–:(\[|,]", opening)[-1].split()) > _WORDS_BEFORE_NUMBER:
            return None  # "Extras, if all is done by day 4"
    elif block.kind == "paragraph" and not stamp.date and title.count(" ") > 1:
        return None  # a sentence such as "Session 3 fixed the importer"
    if "YYYY" in title:
        return None
    return Entry(block, list(block.children), stamp, date.iso if date else None)


def date_field(section: Block, words: Vocabulary) -> Block | None:
    """The line such as `**Date:** 2026-03-21` with which a section opens."""
    for block in section.children[:2]:
        if block.label and words.field(block.label) == "date":
            return block
    return None


def _adopt_neighbours(blocks: list[Block], own: list[tuple[int, Entry]], words: Vocabulary) -> None:
    """In a flat log, an entry's lists stand beside its heading rather than below it."""
    starts = [*(index for index, _ in own), len(blocks)]
    gaps = [blocks[start + 1 : stop] for start, stop in pairwise(starts)]
    heads = {entry.head for _, entry in own}
    with_lists = sum(
        any(block.kind == "section" and words.title(block.text).meaning in ROLE_OF for block in gap)
        for gap in gaps
    )
    is_flat = with_lists > 1 and with_lists * 3 >= len(gaps)
    for (_, entry), gap in zip(own, gaps, strict=True):
        takes_all = is_flat or (entry.head.kind != "section" and gap is not gaps[-1])
        entry.blocks.extend(
            block for block in gap if block not in heads and (takes_all or block.kind != "section")
        )


def _stands_alone(entry: Entry, words: Vocabulary) -> bool:
    """One dated heading starts a log only if it opens with its stamp and is not the title."""
    head = entry.head
    if any(words.title(outer.text).meaning == "log" for outer in head.ancestors()):
        return True
    above = head.parent.children[0] if head.parent else head
    if not head.prefix and above.level > head.level > 1:
        return False  # a bare timestamp among sections says when they were updated
    is_stamped = bool(entry.stamp.date or entry.stamp.number)
    return is_stamped and head.level != 1 and not words_of(head.text[: entry.stamp.start])


def _are_strays(entries: list[Entry], words: Vocabulary) -> bool:
    """Whether these are only a few dated headings, each in another part of the file."""
    if len(entries) > _MOST_STRAYS or len({entry.head.parent for entry in entries}) < len(entries):
        return False
    are_updates = len(entries) > 1 and all(_names_next_step(entry, words) for entry in entries)
    return not (are_updates or any(_stands_alone(entry, words) for entry in entries))


def _names_next_step(entry: Entry, words: Vocabulary) -> bool:
    titles = (block.label or block.text for block in entry.blocks)
    return any(ROLE_OF.get(words.title(title, 0).meaning) == "next" for title in titles)


def _is_banner(entry: Entry) -> bool:
    """A comment at the top of a plain file, such as `# Started: 2026-03-21`."""
    head = entry.head
    return head.level == 1 and not entry.blocks and ":" in head.text[: entry.stamp.start]


def _is_schedule(entries: list[Entry], words: Vocabulary) -> bool:
    """Whether "Day 1", "Day 2" plan the work rather than record it."""
    if not all(entry.stamp.number and words.names_stage(entry.head.text) for entry in entries):
        return False
    boxes = [{block.box for block in entry.head.walk()} - {None} for entry in entries]
    return {" "} in boxes and not all(entry.date for entry in entries)


def _date_order(entries: list[Entry]) -> tuple[bool | None, tuple[str, ...]]:
    """Whether the day comes first in dates such as 03/05/2026."""
    dated = [(entry.head, entry.stamp.date) for entry in entries if entry.stamp.date]
    unsure = [(head, date) for head, date in dated if date.ambiguous]
    if not unsure:
        return None, ()
    day_first = is_day_first("\n".join(head.text[:_LONGEST_HEAD] for head, _ in dated))
    if day_first is not None:
        return day_first, ()
    head, date = unsure[0]
    warning = (
        f"The date {head.text[date.start : date.end]} on line {head.line} is ambiguous: "
        "its day may be its month. Write it as YYYY-MM-DD."
    )
    as_read = [date.iso for _, date in dated]
    turned = [date.read_as(False) for _, date in dated]
    return (False if _is_sorted(turned) and not _is_sorted(as_read) else None), (warning,)


def _is_sorted(dates: list[str]) -> bool:
    return sorted(dates) in (dates, dates[::-1])


def _minutes(entry: Entry) -> int | None:
    time = entry.stamp.time
    if not time:
        return None
    half = time.string[time.end() :].lstrip()[:2].lower()
    hour = int(time[1]) % 12 + (12 if half == "pm" else 0) if half in ("am", "pm") else int(time[1])
    return hour * 60 + int(time[2])


def _number(entry: Entry) -> int | None:
    return int(entry.stamp.number[2]) if entry.stamp.number else None


def _compare(above: Entry, below: Entry) -> int:
    """1 if the entry below is the later one, -1 if the one above is, 0 if nothing tells."""
    if above.date and below.date and above.date != below.date:
        return 1 if below.date > above.date else -1
    for measure in (_minutes, _number):
        first, second = measure(above), measure(below)
        is_restart = measure is _number and second == 1 and first != 2
        if first is not None and second is not None and first != second and not is_restart:
            return 1 if second > first else -1
    return 0


def _trend(entries: list[Entry]) -> int:
    steps = sum(_compare(above, below) for above, below in pairwise(entries))
    return steps or _compare(entries[0], entries[-1])


def _newest_first(entries: list[Entry], grows_down: bool) -> list[Entry]:
    """By position, since numbers restart and dates repeat, unless a date says otherwise."""
    ordered = entries[::-1] if grows_down else entries[:]
    if ordered[0].date:
        latest = max(ordered, key=lambda entry: entry.date or "")
        if (_number(latest) or 0) < (_number(ordered[0]) or 0) and latest.stamp.number:
            return ordered  # a mistyped date
    elif _compare(ordered[0], ordered[-1]) > 0:
        latest = ordered[-1]
    else:
        return ordered
    # Some logs have grown at both ends.
    last = ordered[-1]
    is_against_the_order = len(ordered) > 2 and _compare(ordered[-2], last) > 0
    may_be_latest = last.date != ordered[0].date or is_against_the_order
    if last.date == latest.date and may_be_latest and _compare(latest, last) > 0:
        latest = last
    return [latest, *(entry for entry in ordered if entry is not latest)]
