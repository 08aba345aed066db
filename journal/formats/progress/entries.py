"""Starting a new entry of a log, and giving it its title."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from journal.formats.dates import spell_like
from journal.formats.lines import Change, escape_text, insert_after, one_line
from journal.formats.outline import Block
from journal.formats.outline_syntax import is_rule, is_symbol
from journal.formats.progress import bullets
from journal.formats.progress.bullets import is_blank
from journal.formats.progress.collect import Home
from journal.formats.progress.log import Entry, date_field, read_stamp
from journal.formats.progress.new_lists import label_like
from journal.formats.progress.outcome import Way, read_for_edit, settle
from journal.formats.progress.reading import Reading
from journal.formats.progress.vocabulary import NO_HEADINGS, Headings
from journal.model.progress import OPEN_ROLES

if TYPE_CHECKING:
    from datetime import datetime

# Stand-ins for the parts of a heading that change from one entry to the next.
_DATE, _TIME, _NUMBER, _TITLE = "\x01", "\x02", "\x03", "\x04"
_SEPARATORS = " :：—–-|,·/"
_CLOSERS = {")": "(", "]": "[", "）": "（", "】": "【"}
_AFTER_TIME = re.compile(
    r"(?:\.\d+)?(?: ?[AaPp][Mm]\b)?(?:Z\b| ?[+-]\d\d:?\d\d| \(?[A-Z]{2,4}T\b\)?| UTC)?"
)


def open_entry(text: str, when: "datetime", title: str, *, headings: Headings = NO_HEADINGS) -> str:
    """Add an entry to a log, carrying forward what is open. Other files stay as they are."""
    reading = read_for_edit(text, headings)
    if not reading.log.entries:
        return text
    count = len(reading.log.entries)

    def is_newest(after: Reading) -> bool:
        return len(after.log.entries) == count + 1 and after.log.entries[0].head.line in starts

    starts: set[int] = set()
    opened = settle(reading, _new_entries(reading, when, starts), holds=is_newest)
    return _retitle(opened, title).text


def retitle_entry(text: str, title: str, *, headings: Headings = NO_HEADINGS) -> str:
    """Put a summary in the newest entry's heading, or below it where headings carry no title."""
    reading = read_for_edit(text, headings)
    return _retitle(reading, title).text if reading.log.entries else text


def _pattern(reading: Reading, head: Block) -> tuple[str, dict[str, str]]:
    """A heading with stand-ins for its date, time, number and title, and what those were."""
    text = one_line(head.text)[:200]
    date, time, number = read_stamp(text, reading.words)
    spans = {}
    if date:
        spans[_DATE] = (date.start, date.end)
    if time:
        after = _AFTER_TIME.match(text, time.end())
        spans[_TIME] = (time.start(), after.end() if after else time.end())
    if number:
        spans[_NUMBER] = (
            number.start(),
            number.end() if not number[3].isascii() else number.end(2),
        )
    parts = {mark: text[start:stop] for mark, (start, stop) in spans.items()}
    for mark, (start, stop) in sorted(spans.items(), key=lambda pair: pair[1], reverse=True):
        text = text[:start] + mark + text[stop:]
    return _with_title_mark(reading, text), parts


def _with_title_mark(reading: Reading, text: str) -> str:
    pieces = re.split(f"([{_DATE}{_TIME}{_NUMBER}])", text)
    spans = {index: _words_span(piece) for index, piece in enumerate(pieces) if index % 2 == 0}
    own = {
        index: (start, stop)
        for index, (start, stop) in spans.items()
        if stop - start > 1 and not _is_fixed(reading, pieces[index][start:stop], index == 0)
    }
    longest = max(own, key=lambda index: own[index][1] - own[index][0], default=None)
    for index, (start, stop) in own.items():
        pieces[index] = (
            pieces[index][:start] + (_TITLE if index == longest else "\0") + pieces[index][stop:]
        )
    return _without("".join(pieces), "\0")


def _is_fixed(reading: Reading, words: str, is_opening: bool) -> bool:
    """Whether these words, such as "Session" or "Update", are in every entry's heading."""
    others = [entry.head.text for entry in reading.log.entries[:3]]
    is_shared = len(others) > 1 and all(words in other for other in others)
    return (is_opening and is_shared) or bool(reading.words.entry_words.whole(words))


def _words_span(piece: str) -> tuple[int, int]:
    """The part of a piece that is free words, without the punctuation that frames it."""
    start, stop = 0, len(piece)
    while start < stop and (piece[start] in _SEPARATORS + "()[]（）*" or is_symbol(piece[start])):
        start += 1
    while stop > start:
        last, words = piece[stop - 1], piece[start:stop]
        is_unmatched = last in _CLOSERS and words.count(last) > words.count(_CLOSERS[last])
        if not (is_unmatched or last in _SEPARATORS + "([（*"):
            break
        stop -= 1
    return start, stop


def _without(pattern: str, mark: str) -> str:
    """A heading without one of its parts, and without the punctuation that led to it."""
    while mark in pattern:
        before, _, after = pattern.partition(mark)
        if after[:1] in _CLOSERS and before.endswith(_CLOSERS[after[0]]):
            before, after = before[:-1], after[1:]
        before = before.rstrip(_SEPARATORS)
        pattern = before + after if before else after.lstrip(_SEPARATORS)
    return pattern


def _heading_line(reading: Reading, head: Block, pattern: str, parts: dict[str, str]) -> str:
    line = reading.lines[head.line - 1].rstrip()
    closing = line[len(line.rstrip("=-─━═]】 ")) :] if head.prefix[:1] in tuple("=-─━═[【") else ""
    for mark in (_DATE, _TIME, _NUMBER, _TITLE):
        pattern = pattern.replace(mark, parts[mark]) if mark in parts else _without(pattern, mark)
    return head.prefix + pattern + closing


def _stamp_for(reading: Reading, when: "datetime", old: dict[str, str]) -> dict[str, str]:
    parts = {}
    if _DATE in old:
        parts[_DATE] = spell_like(old[_DATE], f"{when:%Y-%m-%d}", reading.log.day_first)
    if _TIME in old:
        clock = old[_TIME]
        is_twelve_hours = " am" in clock.lower() or " pm" in clock.lower()
        spelling = (
            "%I:%M %p" if is_twelve_hours else "%H:%M:%S" if clock[:8].count(":") > 1 else "%H:%M"
        )
        zone = "" if is_twelve_hours else clock.lstrip("0123456789:.")
        parts[_TIME] = when.strftime(
            spelling + (" %Z" if zone[:1] == " " else "%z" if zone else "")
        ).strip()
    if _NUMBER in old:
        digits = "".join(filter(str.isdigit, old[_NUMBER]))
        parts[_NUMBER] = old[_NUMBER].replace(digits, str(int(digits) + 1).zfill(len(digits)))
    return parts


def _new_entries(reading: Reading, when: "datetime", starts: set[int]) -> Iterator[Way]:
    """Each way to write the entry. `starts` is told the lines at which its heading may stand."""
    newest, lines = reading.log.entries[0], reading.lines
    head = newest.head
    pattern, old = _pattern(reading, head)
    # An entry dated before the newest one would be history at once.
    if newest.date and newest.date > f"{when:%Y-%m-%d}":
        year, month, day = map(int, newest.date.split("-"))
        when = when.replace(year, month, day)
    stamp = _stamp_for(reading, when, old)
    headings = [_heading_line(reading, head, pattern, stamp)] if stamp else []
    headings.append(_heading_line(reading, head, _DATE, {_DATE: f"{when:%Y-%m-%d}"}))
    underline = lines[head.line : head.text_end] if head.kind == "section" else []
    overline = underline if lines[head.line - 2 : head.line - 1] == underline else []
    body = _dated(reading, head, when) + _carried(reading)
    between = _divider(reading, len(overline))
    by_line = sorted(reading.log.entries, key=lambda entry: entry.head.line)
    at_end = (
        newest is by_line[-1]
        if newest in (by_line[0], by_line[-1]) and len(by_line) > 1
        else reading.log.grows_down
    )
    for heading in headings:
        new = [*overline, heading, *underline, *body]
        if at_end:
            line = by_line[-1].end_line
            starts.add(line + len(between) + len(overline) + 1)
            yield [insert_after(line, between + new)]
        else:
            line = by_line[0].head.line - len(overline) - 1
            starts.add(line + len(overline) + 1)
            yield [insert_after(line, new + between)]


def _dated(reading: Reading, head: Block, when: "datetime") -> list[str]:
    """The "Date:" line, where entries have one."""
    field = date_field(head, reading.words)
    if not field:
        return []
    label = bullets.split_value(reading.lines[field.line - 1], field)[0]
    date = spell_like(field.value, f"{when:%Y-%m-%d}", reading.log.day_first)
    return [""] * (field.line > head.text_end + 1) + [bullets.with_value(label, date)]


def _divider(reading: Reading, overline: int) -> list[str]:
    """The blank lines and rule that stand between two entries."""
    heads = sorted(entry.head.line for entry in reading.log.entries)
    if len(heads) < 2:
        return [""]
    stop = start = (heads[-1] if reading.log.grows_down else heads[1]) - 1 - overline
    while start > max(stop - 4, 0):
        above = reading.lines[start - 1].strip()
        if above and not is_rule(above):
            break
        start -= 1
    return reading.lines[start:stop]


def _carried(reading: Reading) -> list[str]:
    """The newest entry's open lists as they are written, less what is ticked."""
    assert reading.newest
    homes = [
        home for role in OPEN_ROLES for home in reading.homes[role] if reading.is_in_log(home.block)
    ]
    items = [
        found
        for role in OPEN_ROLES
        for found in reading.items[role]
        if reading.is_in_log(found.block)
    ]
    wanted = {line for home in homes if _is_worth_carrying(home) for line in _span(home.block)}
    wanted -= {
        line
        for found in reading.newest.found
        if found.role == "done" and found.home
        for line in range(found.block.line, found.end_line + 1)
    }
    marked = [found.block for found in items if found.block.line not in wanted]
    for block in marked:
        wanted.update(_span(block))
        if block.kind == "row" and block.parent:
            wanted.update((block.parent.line, block.parent.text_end))
    carried: list[str] = []
    for line in sorted(wanted):
        if line - 1 not in wanted and is_blank(reading.lines, line - 1):
            carried.append("")
        carried.append(reading.lines[line - 1])
    return carried


def _is_worth_carrying(home: Home) -> bool:
    return any(found.role != "done" for found in home.found) or home.role == "next"


def _span(block: Block) -> range:
    return range(block.line, block.end_line + 1)


def _retitle(reading: Reading, title: str) -> Reading:
    if not one_line(title):
        return reading
    before = [(entry.date, entry.head.level) for entry in reading.log.entries]
    line = reading.log.entries[0].head.line

    def is_same_log(after: Reading) -> bool:
        entries = after.log.entries
        return [(e.date, e.head.level) for e in entries] == before and entries[0].head.line == line

    return settle(reading, _titles(reading, title), holds=is_same_log, line=line)


def _titles(reading: Reading, title: str) -> Iterator[Way]:
    newest = reading.log.entries[0]
    head = newest.head
    own = _pattern(reading, head)[1]
    patterns = (_pattern(reading, entry.head) for entry in reading.log.entries[:2])
    titled = (
        pattern for pattern, parts in patterns if _TITLE in pattern and parts.keys() == own.keys()
    )
    if pattern := next(titled, None):
        words = escape_text("." + title)[1:].strip().rstrip("#")
        last = head.line if head.kind == "section" else head.text_end
        line = _heading_line(reading, head, pattern, {**own, _TITLE: words})
        yield [Change(head.line, last, [line])]
    yield _summary(reading, newest, escape_text(title))


def _summary(reading: Reading, entry: Entry, words: str) -> Way:
    name = reading.phrases.summary
    for block in entry.blocks:
        if block.label.casefold() == name.casefold() and block.value:
            label = bullets.split_value(reading.lines[block.line - 1], block)[0]
            return [Change(block.line, block.text_end, [bullets.with_value(label, words)])]
    blocks = (block for other in reading.log.entries[:2] for block in other.blocks)
    example = next((block for block in blocks if block.label), None)
    field = date_field(entry.head, reading.words)
    line = (field or entry.head).text_end
    return [insert_after(line, [bullets.with_value(label_like(example, name), words)])]
