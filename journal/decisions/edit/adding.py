"""Adds decisions to a log: each is one heading, row or list item beside the newest."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from journal.decisions.edit.entry import (
    Labels,
    cell_text,
    date_like,
    fields_of,
    heading,
    opening_like,
)
from journal.decisions.edit.numbering import find_newest, numbered
from journal.decisions.edit.quoting import misread, quoting
from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, read_log
from journal.decisions.read.entry import Entry
from journal.decisions.read.fields import column_roles
from journal.decisions.read.unheaded import naming_column
from journal.errors import FormatError
from journal.text.lines import LineChange, apply_changes, escape_text, insert_after
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule

_OTHER_COLUMN = {"why": "context", "constraints": "consequences"}
_FOOTER_LINES = 4


def adding(
    document: DecisionDocument, decisions: Sequence[Decision], *, is_private: bool = False
) -> tuple[LineChange, list[Decision]]:
    """Plan one insertion, and return it with the decisions as they then read, with their ids.

    A private log takes no ids from a series, since the team may give out the same ones.
    """
    text = "\n".join([*document.outline.lines, ""])
    titles = [each.title for each in document.log.decisions]
    decisions = decisions if is_private else numbered(document, decisions)
    for place in (_at_the_end,) if is_private else (_beside_newest, _at_the_end):
        worded = decisions
        while worded and (change := place(document, worded)):
            after = read_log(apply_changes(text, [change]), document.vocabulary.headings).log
            lines = range(change.line, change.line + len(change.lines))
            added = [each for each in after.decisions if each.line in lines]
            others = [each.title for each in after.decisions if each.line not in lines]
            wrong = misread(decisions, added)
            if not wrong and (others == titles or place is _at_the_end):
                return change, added
            worded = quoting(decisions, worded, wrong)
    cause = "ends in a way that would hide a new decision"
    raise FormatError(cause, len(document.outline.lines), "Close its last fence or comment.")


def _at_the_end(document: DecisionDocument, decisions: Sequence[Decision]) -> LineChange:
    labels, source, lines = Labels(document), document.outline.lines, []
    for each in decisions:
        # A bare number would pass for that of a chapter.
        name = each.id if any(map(str.isalpha, each.id)) else each.date
        dates = [each.date] if each.date and each.date != name else []
        fields = {"date": dates, **fields_of(each, labels, states_status=False)}
        lines += ["", heading(2, f"{name}: {each.title}" if name else each.title)]
        lines += labels.listed(fields)
    return insert_after(len(source), lines if source and source[-1].strip() else lines[1:])


def _beside_newest(document: DecisionDocument, decisions: Sequence[Decision]) -> LineChange | None:
    """Return None for a log that is not made of headings, of rows, or of one list."""
    found, labels = find_newest(document), Labels(document)
    if found is None:
        tables = (block for block in document.outline.root.walk() if block.kind == "table")
        for table in tables:
            if "decision" in column_roles(table, document.vocabulary):
                rows = [_row(document, labels, table, None, each) for each in decisions]
                return insert_after(table.end_line, rows)
        return None
    newest, _, is_on_top = found
    head, group = newest.head, newest.group.dated
    is_headed = newest.shape == "headings" and "#" in head.prefix
    is_listed = newest.shape == "list" and head.kind == "item" and not _is_by_topic(document)
    if is_on_top:
        decisions = decisions[::-1]
    if newest.shape == "table" and head.parent:
        entries = [[_row(document, labels, head.parent, newest, each)] for each in decisions]
    elif is_headed or is_listed:
        entries = [_entry(document, labels, newest, at, each) for at, each in enumerate(decisions)]
    else:
        return None
    gap, day = _gap_above(document, head), newest.group.title.date
    days = {day.read_as(bool(document.day_first))} if day else set()
    if not group or newest.title.date or {each.date for each in decisions} == days:
        return _beside(head.line, _last_line(document, newest), entries, gap, above=is_on_top)
    if newest.shape == "table" or (group.kind != "item" and "#" not in group.prefix):
        return None
    groups = []
    for date, pairs in groupby(zip(decisions, entries, strict=True), lambda pair: pair[0].date):
        day_title = date_like(document, newest, date)
        lines = [group.prefix + day_title, *_blank_below(document, group)]
        groups.append(lines + [line for _, entry in pairs for line in gap + entry][len(gap) :])
    gap = _gap_above(document, group)
    return _beside(group.line, group.end_line, groups, gap, above=is_on_top)


def _is_by_topic(document: DecisionDocument) -> bool:
    """Tell whether items are sorted by topic, so that no list is surely the new one's."""
    items = [e for e in document.entries if not (e.title.id or e.title.date or e.group.dated)]
    holders = {entry.head.parent for entry in items if entry.shape == "list"}
    # "Sprint 3" and "Sprint 4" are times rather than topics.
    topics = {re.split(r"\d", each.text)[0] for each in holders if each and each.level > 1}
    return len(topics) > 1 and 2 * len(items) > len(document.entries)


def _entry(
    document: DecisionDocument, labels: Labels, newest: Entry, index: int, decision: Decision
) -> list[str]:
    head, date = newest.head, date_like(document, newest, decision.date)
    is_dated = (newest.title.date or newest.group.dated) and not newest.field("date")
    fields = {
        "id": [decision.id] if decision.id and not newest.title.id else [],
        "date": [] if is_dated else [date],
        **fields_of(decision, labels, states_status=bool(newest.field("status"))),
    }
    opening = opening_like(newest.title, decision.id, date, decision.title)
    if newest.shape == "headings":
        body = labels.listed(fields)
        return [
            heading(head.level, opening),
            *(_blank_below(document, head) if body else ()),
            *body,
        ]
    bullet = re.sub(r"\d+", lambda n: str(int(n[0]) + index + 1), head.prefix.partition("[")[0])
    return [bullet + escape_text(opening), *labels.listed(fields, " " * max(len(bullet), 2))]


def _row(
    document: DecisionDocument,
    labels: Labels,
    table: Block,
    newest: Entry | None,
    decision: Decision,
) -> str:
    """Write a row. A field that has no column follows a `<br>`, with its label."""
    roles = column_roles(table, document.vocabulary)
    naming, date = naming_column(roles) or 0, date_like(document, newest, decision.date)
    title = opening_like(newest.title, decision.id, date, decision.title) if newest else ""
    is_dated = newest and (newest.title.date or newest.group.dated) and "date" not in roles
    first_id = "" if newest else "1"
    fields = {
        "id": [decision.id or first_id] if "id" in roles else [],
        **fields_of(decision, labels, states_status="status" in roles),
        "date": [] if is_dated else [date],
    }
    cells: list[list[str]] = [[] for _ in roles]
    cells[naming].append(cell_text(title or decision.title))
    for role, values in fields.items():
        columns = [roles.index(each) for each in (role, _OTHER_COLUMN.get(role)) if each in roles]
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
