"""Which entry of a log is the newest, and the id that follows it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, own_id
from journal.decisions.read.entry import Entry
from journal.text.dates import find_date

_LAST_NUMBER = re.compile(r"(.*?)(\d+)\D*")
_FURTHEST_JUMP = 100  # a number further past the others belongs to some other series
_COMPACT_DATE = re.compile(r"20\d\d[01]\d[0-3]\d")
_PUT_AWAY = r"(?i)\b(?:archived?|deferred|postponed|future|historical|legacy|old)\b|归档|보관"


class Newest(NamedTuple):
    entry: Entry
    is_in_series: bool  # its id is the log's own, and not a milestone's or a ticket's
    is_on_top: bool  # newer entries go above it


def find_newest(document: DecisionDocument) -> Newest | None:
    """Find the newest entry in the log's usual shape that is not under `Rejected` or the like."""
    entries = [entry for entry in document.entries if entry.shape == document.log.shape]
    entries = [entry for entry in entries if entry.group.status in ("", "accepted")] or entries
    entries = [entry for entry in entries if not _is_put_away(entry)] or entries
    if document.log.newest_first:
        entries.reverse()
    ids = [(found, e) for e in entries if (found := _LAST_NUMBER.fullmatch(own_id(e)))]
    is_usual = len(ids) * 2 > len(entries) and _has_own_series(document, document.log.shape)
    is_begun = bool(ids) and ids[-1][1] is entries[-1] and entries[-1].title.is_declared
    if not (is_usual or is_begun):
        return Newest(entries[-1], False, document.log.newest_first) if entries else None
    series = {int(found[2]): entry for found, entry in ids if found[1] == ids[-1][0][1]}
    last, before = series[max(series)], series.get(max(series) - 1)
    if before and before.head.parent is last.head.parent:
        return Newest(last, True, last.head.line < before.head.line)
    return Newest(last, True, document.log.newest_first)


def _is_put_away(entry: Entry) -> bool:
    titles = (block.text for block in entry.head.ancestors() if block.level > 1)
    return any(re.search(_PUT_AWAY, title) for title in titles)


def numbered(document: DecisionDocument, decisions: Sequence[Decision]) -> list[Decision]:
    """Give decisions the log's next ids, if it has a series."""
    newest, ids = find_newest(document), list[str]()
    if not (newest and newest.is_in_series):
        return list(decisions)
    for decision in decisions:
        ids.append(_next_id(document, newest.entry, decision.date, ids))
    return [each._replace(id=new_id) for each, new_id in zip(decisions, ids, strict=True)]


def _has_own_series(document: DecisionDocument, shape: str) -> bool:
    """An id that only a few lines have, or several share, is that of a feature or a ticket."""
    entries = [entry for entry in document.entries if entry.shape == shape]
    if all(entry.field("id") for entry in entries):
        return True
    ids = list(map(own_id, entries))
    named = [own for own in ids if any(map(str.isalpha, own))]
    slips = max(len(named) // 4, len(set(named)) > 1)  # People do give two decisions one number.
    return 2 * sum(map(bool, ids)) >= len(ids) and len(named) - len(set(named)) <= slips


def _next_id(document: DecisionDocument, newest: Entry, date: str | None, given: list[str]) -> str:
    """Spell an id like the newest one, past every id that the file so much as mentions."""
    found = _LAST_NUMBER.fullmatch(own_id(newest))
    if not found or (newest.shape != "headings" and not _has_own_series(document, newest.shape)):
        return ""
    stem, digits = _redated(found[1], date), found[2]
    if any(map(str.isalpha, stem)):
        spelling = "[-_‑ ]?".join(map(re.escape, re.findall(r"[^-_‑ ]+", stem)))
        gap = "[-_‑ ]?" if stem[-1] == " " else "[-_‑]?"
        pattern = rf"(?<![A-Za-z0-9]){spelling}{gap}(\d{{1,{len(digits) + 2}}})(?!\d)"
        mentions = "\n".join(document.outline.lines)
    else:
        pattern = rf"(?m)^{re.escape(stem)}(\d+)"
        mentions = ""
    own = {*map(own_id, document.entries), *given}
    mentions = "\n".join([mentions, *own, *_first_cells(document, digits)])
    taken = [int(number) for number in re.findall(pattern, mentions, re.IGNORECASE)]
    last = 0
    for number in sorted(taken):
        if number > max(last, int(digits)) + _FURTHEST_JUMP and f"{stem}{number}" not in own:
            break
        last = number
    return f"{stem}{last + 1:0{len(digits)}}"


def _redated(stem: str, date: str | None) -> str:
    """The stem of an id such as `DEC-2026-03-21-01`, for another day."""
    if not date:
        return stem
    if found := find_date(stem):
        return stem[: found.start] + date + stem[found.end :]
    return _COMPACT_DATE.sub(date.replace("-", ""), stem)


def _first_cells(document: DecisionDocument, digits: str) -> list[str]:
    """An id may exist only in a table."""
    rows = (block for block in document.outline.root.walk() if block.kind == "row" and block.cells)
    cells = (row.cells[0].strip("*#[] ") for row in rows)
    return [cell for cell in cells if cell.isdecimal() and len(cell) == len(digits)]
