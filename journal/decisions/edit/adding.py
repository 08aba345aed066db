"""Adds decisions to a log: each is one heading, row or list item beside the newest."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from journal.decisions.edit.entry import (
    Labels,
    cell_text,
    fields_of,
    heading,
    opening_like,
    write_until_read_back,
)
from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, own_id, read_log
from journal.decisions.read.entries import naming_column
from journal.decisions.read.fields import Entry, column_roles
from journal.errors import FormatError
from journal.text.dates import find_date
from journal.text.lines import LineChange, apply_changes, escape_text, insert_after
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule

_OTHER_COLUMN = {"why": "context", "constraints": "consequences"}
_FOOTER_LINES = 4
_LAST_NUMBER = r"(.*?)(\d+)\D*"
_FURTHEST_JUMP = 100  # a number further past the others belongs to some other series
_COMPACT_DATE = r"20\d\d[01]\d[0-3]\d"
_PUT_AWAY = r"(?i)\b(?:archived?|deferred|postponed|future|historical|legacy|old)\b|归档|보관"


class _Newest(NamedTuple):
    entry: Entry
    is_in_series: bool  # its id is the log's own, and not a milestone's or a ticket's
    is_on_top: bool  # newer entries go above it


def add_to_log(
    document: DecisionDocument, decisions: Sequence[Decision], *, is_private: bool = False
) -> tuple[LineChange, Sequence[Decision]]:
    """Plan one insertion, and return it with the decisions as they then read, with their ids.

    A private log takes no ids from a series, since the team may give out the same ones.
    """
    newest = _find_newest(document)
    if newest and newest.is_in_series and not is_private:
        decisions = _with_ids(document, newest.entry, decisions)

    def beside_newest(worded: list[Decision]) -> tuple[LineChange | None, list[Decision]]:
        change = None if is_private else _beside_newest(document, newest, worded)
        added, others = _read_back(document, change) if change else ([], [])
        titles = [decision.title for decision in document.log.decisions]
        return change, added if others == titles else []

    def at_the_end(worded: list[Decision]) -> tuple[LineChange | None, list[Decision]]:
        change = _at_the_end(document, worded)
        return change, _read_back(document, change)[0]

    for write in (beside_newest, at_the_end):
        change, added = write_until_read_back(decisions, write) or (None, ())
        if change:
            return change, added
    cause = "ends in a way that would hide a new decision"
    raise FormatError(cause, len(document.outline.lines), "Close its last fence or comment.")


def _read_back(document: DecisionDocument, change: LineChange) -> tuple[list[Decision], list[str]]:
    """Read the log after an insertion: the decisions in the new lines, and the others' titles."""
    text = apply_changes("\n".join([*document.outline.lines, ""]), [change])
    decisions = read_log(text, document.vocabulary.headings).log.decisions
    lines = range(change.line, change.line + len(change.lines))
    added = [decision for decision in decisions if decision.line in lines]
    return added, [decision.title for decision in decisions if decision.line not in lines]


def _at_the_end(document: DecisionDocument, decisions: Sequence[Decision]) -> LineChange:
    labels, source, lines = Labels(document), document.outline.lines, []
    for decision in decisions:
        # A bare number would pass for that of a chapter.
        name = decision.id if any(map(str.isalpha, decision.id)) else decision.date
        dates = [decision.date] if decision.date and decision.date != name else []
        fields = {"date": dates, **fields_of(decision, labels, states_status=False)}
        lines += ["", heading(2, f"{name}: {decision.title}" if name else decision.title)]
        lines += labels.listed(fields)
    return insert_after(len(source), lines if source and source[-1].strip() else lines[1:])


def _beside_newest(
    document: DecisionDocument, place: _Newest | None, decisions: Sequence[Decision]
) -> LineChange | None:
    """Write the entries beside the newest. None unless the log is headings, rows or one list."""
    labels = Labels(document)
    if place is None:
        tables = (block for block in document.outline.root.walk() if block.kind == "table")
        for table in tables:
            if "decision" in column_roles(table, document.vocabulary):
                rows = [_row(document, labels, table, None, new) for new in decisions]
                return insert_after(table.end_line, rows)
        return None
    newest, _, is_on_top = place
    head, group = newest.head, newest.group.dated
    is_headed = newest.shape == "headings" and "#" in head.prefix
    is_listed = newest.shape == "list" and head.kind == "item" and not _is_by_topic(document)
    if is_on_top:
        decisions = decisions[::-1]
    if newest.shape == "table" and head.parent:
        entries = [[_row(document, labels, head.parent, newest, new)] for new in decisions]
    elif is_headed or is_listed:
        entries = [_entry(document, labels, newest, at, new) for at, new in enumerate(decisions)]
    else:
        return None
    gap, day = _gap_above(document, head), newest.group.title.date
    days = {day.read_as(bool(document.day_first))} if day else set()
    if not group or newest.title.date or {new.date for new in decisions} == days:
        return _beside(head.line, _last_line(document, newest), entries, gap, above=is_on_top)
    if newest.shape == "table" or (group.kind != "item" and "#" not in group.prefix):
        return None
    groups = []
    for date, pairs in groupby(zip(decisions, entries, strict=True), lambda pair: pair[0].date):
        lines = [f"{group.prefix}{date}", *_blank_below(document, group)]
        groups.append(lines + [line for _, entry in pairs for line in gap + entry][len(gap) :])
    gap = _gap_above(document, group)
    return _beside(group.line, group.end_line, groups, gap, above=is_on_top)


def _is_by_topic(document: DecisionDocument) -> bool:
    """Tell whether items are sorted by topic, so that no list is surely the new one's."""
    items = [e for e in document.entries if not (e.title.id or e.title.date or e.group.dated)]
    holders = {entry.head.parent for entry in items if entry.shape == "list"}
    # "Sprint 3" and "Sprint 4" are times rather than topics.
    topics = {re.split(r"\d", holder.text)[0] for holder in holders if holder and holder.level > 1}
    return len(topics) > 1 and 2 * len(items) > len(document.entries)


def _entry(
    document: DecisionDocument, labels: Labels, newest: Entry, index: int, decision: Decision
) -> list[str]:
    """Write a heading or a list item like the newest, with its fields."""
    head, date = newest.head, decision.date or ""
    is_dated = (newest.title.date or newest.group.dated) and not newest.field("date")
    fields = {
        "id": [decision.id] if decision.id and not newest.title.id else [],
        "date": [] if is_dated else [date],
        **fields_of(decision, labels, states_status=bool(newest.field("status"))),
    }
    opening = opening_like(newest.title, decision.id, date, decision.title)
    if newest.shape == "headings":
        body = labels.listed(fields)
        gap = _blank_below(document, head) if body else []
        return [heading(head.level, opening), *gap, *body]
    bullet = re.sub(r"\d+", lambda n: str(int(n[0]) + index + 1), head.prefix.partition("[")[0])
    return [bullet + escape_text(opening), *labels.listed(fields, " " * max(len(bullet), 2))]


def _row(
    document: DecisionDocument, labels: Labels, table: Block, newest: Entry | None, new: Decision
) -> str:
    """Write a row. A field that has no column follows a `<br>`, with its label."""
    roles = column_roles(table, document.vocabulary)
    naming, date = naming_column(roles) or 0, new.date or ""
    title = opening_like(newest.title, new.id, date, new.title) if newest else ""
    is_dated = newest and (newest.title.date or newest.group.dated) and "date" not in roles
    first_id = "" if newest else "1"
    fields = {
        "id": [new.id or first_id] if "id" in roles else [],
        **fields_of(new, labels, states_status="status" in roles),
        "date": [] if is_dated else [date],
    }
    cells: list[list[str]] = [[] for _ in roles]
    cells[naming].append(cell_text(title or new.title))
    for role, values in fields.items():
        columns = [roles.index(name) for name in (role, _OTHER_COLUMN.get(role)) if name in roles]
        spare = roles.index("why") if "why" in roles and cells[roles.index("why")] else naming
        label = "" if columns else f"{labels.of(role)}: "
        cells[columns[0] if columns else spare] += [label + cell_text(value) for value in values]
    margin = document.outline.lines[table.line - 1][: table.indent]
    return margin + "| " + " | ".join("<br>".join(cell) for cell in cells) + " |"


def _beside(
    first: int, last: int, entries: list[list[str]], gap: list[str], *, above: bool
) -> LineChange:
    if above:
        return insert_after(first - 1, [line for entry in entries for line in entry + gap])
    return insert_after(last, [line for entry in entries for line in gap + entry])


def _last_line(document: DecisionDocument, entry: Entry) -> int:
    """Find where an entry ends. A few lines after a rule at the file's end are its footer."""
    lines, blocks = document.outline.lines, entry.head.children
    if not any(map(str.strip, lines[entry.end_line :])):
        for above, below in pairwise(blocks):
            is_footer = below.kind != "section" and entry.end_line - below.line < _FOOTER_LINES
            if is_footer and _has_rule(lines[above.end_line : below.line - 1]):
                return above.end_line
    return entry.end_line


def _has_rule(lines: list[str]) -> bool:
    return any(is_rule(line.strip()) for line in lines if line.strip())


def _gap_above(document: DecisionDocument, block: Block) -> list[str]:
    """Find what parts a block from its like: nothing, a blank line or a rule."""
    peers = [b for b in block.parent.children if b.kind == block.kind] if block.parent else []
    if len(peers) < 2:
        return [""] if block.kind == "section" else []
    at = max(peers.index(block), 1)
    between = document.outline.lines[peers[at - 1].end_line : peers[at].line - 1]
    if block.kind == "section" and _has_rule(between):
        return ["", "---", ""]
    return [""] if between or block.kind == "section" else []


def _blank_below(document: DecisionDocument, block: Block) -> list[str]:
    is_spaced = block.text_end < block.end_line and not document.outline.lines[block.text_end]
    return [""] if is_spaced else []


def _find_newest(document: DecisionDocument) -> _Newest | None:
    """Find the newest entry in the log's usual shape that is not under `Rejected` or the like."""
    entries = [entry for entry in document.entries if entry.shape == document.log.shape]
    entries = [entry for entry in entries if entry.group.status in ("", "accepted")] or entries
    entries = [entry for entry in entries if not _is_put_away(entry)] or entries
    if document.log.newest_first:
        entries.reverse()
    ids = [(match, e) for e in entries if (match := re.fullmatch(_LAST_NUMBER, own_id(e)))]
    is_usual = len(ids) * 2 > len(entries) and _has_own_series(document, document.log.shape)
    is_begun = bool(ids) and ids[-1][1] is entries[-1] and entries[-1].title.is_declared
    if not (is_usual or is_begun):
        return _Newest(entries[-1], False, document.log.newest_first) if entries else None
    series = {int(match[2]): entry for match, entry in ids if match[1] == ids[-1][0][1]}
    last, before = series[max(series)], series.get(max(series) - 1)
    if before and before.head.parent is last.head.parent:
        return _Newest(last, True, last.head.line < before.head.line)
    return _Newest(last, True, document.log.newest_first)


def _is_put_away(entry: Entry) -> bool:
    titles = (block.text for block in entry.head.ancestors() if block.level > 1)
    return any(re.search(_PUT_AWAY, title) for title in titles)


def _with_ids(
    document: DecisionDocument, newest: Entry, decisions: Sequence[Decision]
) -> list[Decision]:
    ids: list[str] = []
    for decision in decisions:
        ids.append(_next_id(document, newest, decision.date, ids))
    return [decision._replace(id=id) for decision, id in zip(decisions, ids, strict=True)]


def _has_own_series(document: DecisionDocument, shape: str) -> bool:
    """Tell the log's own ids from those of tickets, which few entries have, or several share."""
    entries = [entry for entry in document.entries if entry.shape == shape]
    if all(entry.field("id") for entry in entries):
        return True
    ids = list(map(own_id, entries))
    named = [own for own in ids if any(map(str.isalpha, own))]
    slips = max(len(named) // 4, len(set(named)) > 1)  # People do give two decisions one number.
    return 2 * sum(map(bool, ids)) >= len(ids) and len(named) - len(set(named)) <= slips


def _next_id(document: DecisionDocument, newest: Entry, date: str | None, given: list[str]) -> str:
    """Spell an id like the newest one, past every id that the file so much as mentions."""
    match = re.fullmatch(_LAST_NUMBER, own_id(newest))
    if not match or (newest.shape != "headings" and not _has_own_series(document, newest.shape)):
        return ""
    stem, digits = _redated(match[1], date), match[2]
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
    """Give the stem of an id such as `DEC-2026-03-21-01` for another day."""
    if not date:
        return stem
    if old := find_date(stem):
        return stem[: old.start] + date + stem[old.end :]
    return re.sub(_COMPACT_DATE, date.replace("-", ""), stem)


def _first_cells(document: DecisionDocument, digits: str) -> list[str]:
    """List the numbers that open the rows of tables, since an id may exist only there."""
    rows = (block for block in document.outline.root.walk() if block.kind == "row" and block.cells)
    cells = (row.cells[0].strip("*#[] ") for row in rows)
    return [cell for cell in cells if cell.isdecimal() and len(cell) == len(digits)]
