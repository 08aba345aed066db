"""The id that follows a log's own."""

import re

from journal.decisions.read.document import DecisionDocument, own_id
from journal.decisions.read.entry import Entry
from journal.text.dates import find_date

_LAST_NUMBER = re.compile(r"(.*?)(\d+)\D*")
_FURTHEST_JUMP = 100  # a number further past the others belongs to some other series
_COMPACT_DATE = re.compile(r"20\d\d[01]\d[0-3]\d")


def has_own_series(document: DecisionDocument, shape: str) -> bool:
    """An id that only a few lines have, or several share, is that of a feature or a ticket."""
    entries = [entry for entry in document.entries if entry.shape == shape]
    if all(entry.field("id") for entry in entries):
        return True
    ids = list(map(own_id, entries))
    named = [own for own in ids if any(map(str.isalpha, own))]
    slips = max(len(named) // 4, len(set(named)) > 1)  # People do give two decisions one number.
    return 2 * sum(map(bool, ids)) >= len(ids) and len(named) - len(set(named)) <= slips


def next_id(document: DecisionDocument, model: Entry, date: str | None) -> str:
    """An id spelled like the model's, past every id that the file so much as mentions."""
    found = _LAST_NUMBER.fullmatch(own_id(model))
    if not found or (model.shape != "headings" and not has_own_series(document, model.shape)):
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
    own = set(map(own_id, document.entries))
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
