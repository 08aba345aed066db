"""The lines of a new decision, and their place, modelled on the log's newest entry."""

import re
from collections.abc import Sequence
from itertools import pairwise

from journal.decisions.edit.habits import STAND_INS, Habits, bullet_of, heading_like
from journal.decisions.edit.numbering import has_own_series, next_id
from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, own_id
from journal.decisions.read.entry import Entry
from journal.decisions.read.fields import column_roles
from journal.decisions.read.titles import Title
from journal.decisions.read.unheaded import naming_column
from journal.decisions.read.vocabulary import label_for, language_of, status_word
from journal.text.dates import spell_like
from journal.text.lines import LineChange, escape_cell, escape_text, insert_after
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule

_PUT_AWAY = r"(?i)\b(?:archived?|deferred|postponed|future|historical|legacy|old)\b|归档|보관"
Fields = list[tuple[str, Sequence[str]]]

# Of an opening, what belongs to the model alone: a time, a remark, a status, an emoji.
_PARTICULAR = re.compile(
    r"(?<=\x02)(?:[ T,]{1,2}\d\d?:[\d:+Z-]+(?: [A-Z]{2,4}\b)?)?(?: ?\([^()\x01]*\))?"
    r"|\[[^\W\d]+\] ?|~~|[\u2190-\u2bff\U0001f000-\U0001ffff]\ufe0f? ?"
)


def in_own_shape(document: DecisionDocument, decision: Decision) -> LineChange | None:
    """None where the log has no entry, and no empty table, to take after."""
    model = _model(document)
    if not model:
        table = next((b for b in document.outline.root.walk() if _awaits_rows(b, document)), None)
        if not table:
            return None
        return insert_after(table.end_line, [_row(document, table, None, decision)])
    if model.shape == "table":
        assert model.head.parent
        lines = [_row(document, model.head.parent, model, decision)]
    else:
        lines = _entry(Habits(document, model), model, decision)
        is_grouped = not model.title.date and _group_date(document, model) not in (
            None,
            decision.date,
        )
        if decision.date and is_grouped:
            return _in_new_group(document, model, decision.date, lines)
    return _beside(document, model.head.line, model.end_line, lines, _gap(document, model))


def beside_topics(document: DecisionDocument, decision: Decision) -> LineChange | None:
    """Where bullets are sorted by topic, none is surely this one's, so it goes under its date."""
    model = _model(document)
    if not (model and decision.date) or model.shape != "list" or model.group.dated:
        return None
    groups = {entry.head.parent for entry in document.entries if entry.shape == "list"}
    # "Sprint 3" and "Sprint 4" are times rather than topics.
    topics = {re.split(r"\d", each.text)[0] for each in groups if each and each.level > 1}
    outermost = [block for block in model.head.ancestors() if block.level > 1][-1:]
    if len(topics) < 2 or not outermost or own_id(model) or model.title.date:
        return None
    group, source = outermost[0], document.outline.lines
    lines = _entry(Habits(document, model), model, decision._replace(date=None))
    lines[0] = re.sub(r"^(\s*)\d+", r"\g<1>1", lines[0])
    is_spaced = not source[group.text_end].strip()
    lines = heading_like(group, decision.date, source) + [""] * is_spaced + lines
    return _beside(document, group.line, (group.parent or group).end_line, lines, [""])


def as_dated_heading(document: DecisionDocument, decision: Decision) -> LineChange:
    """The plainest form, at the end of the file."""
    source = document.outline.lines
    opening = f"{decision.date}: {decision.title}" if decision.date else decision.title
    fields = Habits(document, None).field_lines(_reasons(decision) + _status(decision, "en"))
    gap = [""] if source and source[-1].strip() else []
    return insert_after(len(source), [*gap, "## " + escape_text("x" + opening)[1:], *fields])


def _is_put_away(entry: Entry) -> bool:
    titles = (block.text for block in entry.head.ancestors() if block.level > 1)
    return any(re.search(_PUT_AWAY, title) for title in titles)


def _model(document: DecisionDocument) -> Entry | None:
    """The newest entry that is in the log's usual shape and not under `Rejected` or the like."""
    entries = [entry for entry in document.entries if entry.shape == document.log.shape]
    entries = [entry for entry in entries if entry.group.status in ("", "accepted")] or entries
    entries = [entry for entry in entries if not _is_put_away(entry)] or entries
    # A series that few entries are in, such as the milestones', is not the decisions' own.
    numbered = [entry for entry in entries if own_id(entry)]
    is_usual = len(numbered) * 2 > len(entries) and has_own_series(document, document.log.shape)
    is_own = is_usual or (
        any(each.title.is_declared for each in numbered[-1:]) and entries[-1] in numbered
    )
    entries = numbered if is_own else [e for e in entries if e not in numbered] or entries
    return (entries[0] if document.log.newest_first else entries[-1]) if entries else None


def _awaits_rows(block: Block, document: DecisionDocument) -> bool:
    return block.kind == "table" and "decision" in column_roles(block, document.vocabulary)


def _reasons(decision: Decision) -> Fields:
    return [
        ("why", [decision.why] if decision.why else []),
        ("rejected", decision.rejected),
        ("constraints", decision.constraints),
    ]


def _status(decision: Decision, language: str, always: bool = False) -> Fields:
    is_needed = always or not decision.in_force
    return [("status", [status_word(decision.status, language)])] if is_needed else []


def _entry(habits: Habits, model: Entry, decision: Decision) -> list[str]:
    document, head = habits.document, model.head
    new_id = next_id(document, model, decision.date)
    date = _spelled(document, model, decision.date)
    fields: Fields = [("id", [new_id])] if new_id and not model.title.id else []
    if date and (model.field("date") or not (model.title.date or model.group.dated)):
        fields.append(("date", [date]))
    is_titled = model.shape != "fields" and model.title.end > model.title.start
    opening = _opening(model.title, new_id, date, decision.title)
    if model.shape == "fields":
        fields.append(("title" if model.field("title") else "decision", [opening]))
    elif not is_titled and (named := model.field("title", "decision")):
        fields.append((named.role, [decision.title]))
        opening = _opening(model.title, new_id, date, "")
    fields += _status(decision, habits.language, always=model.field("status") is not None)
    if model.shape == "fields":
        fields.sort(key=lambda field: model.field(field[0]) is None)
        return habits.field_lines(fields + _reasons(decision))
    body = habits.field_lines(fields + _reasons(decision))
    is_spaced = head.text_end < model.end_line and not habits.lines[head.text_end].strip()
    body = [""] * bool(body and is_spaced) + body
    if model.shape == "headings":
        return heading_like(head, opening, habits.lines) + body
    return [_next_bullet(head) + escape_text(opening), *body]


def _next_bullet(item: Block) -> str:
    number = item.marker.rstrip(".)、")
    if not number.isdecimal():
        return bullet_of(item)
    return item.prefix.partition("[")[0].replace(number, str(int(number) + 1))


def _opening(model: Title, new_id: str, date: str, title: str) -> str:
    """The model's opening line with another id, date and title."""
    source, found = model.source, model.date
    spans = [(model.id_start, model.id_start + len(model.id), "\x01")] if model.id else []
    if found and found.start < model.start:
        spans.append((found.start, found.end, "\x02"))
    before = source[: model.start]
    for start, end, mark in sorted(spans, reverse=True):
        before = before[:start] + mark + before[end:]
    before = _PARTICULAR.sub("", before)
    if not new_id:
        before = re.sub(r"[\[(#]?\x01[\])]?[:. —–-]*", "", before)
    if before.count("[") > before.count("]"):
        before = before.replace("[", "")
    if title and before and model.start == len(source):
        before = before.rstrip(" :") + ": "
    is_bold = source.startswith("**", model.start) and source[: model.end].rstrip(".").endswith(
        "**"
    )
    after = "**" if (before.count("**") + is_bold) % 2 else ""
    if found and found.start >= model.end and date:
        lead = source[model.end : found.start].strip("*~. ")
        after += f" {lead} \x02" if lead in ("—", "–", "-", "|", "·") else " (\x02)"
    marks = {1: new_id, 2: date}
    return (before.translate(marks) + "**" * is_bold + title + after.translate(marks)).strip()


def _spelled(document: DecisionDocument, model: Entry | None, date: str | None) -> str:
    if not (date and model):
        return date or ""
    field = model.field("date")
    example = model.title.source[model.title.date.start :] if model.title.date else ""
    example = example or (field.text if field else model.group.title.source)
    return spell_like(example[:200], date, document.day_first)


def _row(document: DecisionDocument, table: Block, model: Entry | None, decision: Decision) -> str:
    roles = column_roles(table, document.vocabulary)
    naming = naming_column(roles)
    assert naming is not None
    language = language_of(table.cells)
    new_id = next_id(document, model, decision.date) if model else "1"
    date = _spelled(document, model, decision.date)
    title = _opening(model.title, new_id, date, decision.title) if model else decision.title
    fields: Fields = [("id", [new_id] if "id" in roles else [])]
    is_dated = model and (model.title.date or _group_date(document, model) == decision.date)
    fields += _reasons(decision) + _status(decision, language, always="status" in roles)
    fields.append(("date", [date] if date and ("date" in roles or not is_dated) else []))
    cells: list[list[str]] = [[] for _ in roles]
    cells[naming].append(cell_text(title))
    for role, values in fields:
        column = next((roles.index(r) for r in (role, STAND_INS.get(role)) if r in roles), None)
        label = "" if column is not None else f"{label_for(role, language)}: "
        if column is None:
            column = roles.index("why") if "why" in roles and decision.why else naming
        cells[column] += [label + cell_text(value) for value in values]
    margin = document.outline.lines[table.line - 1][: table.indent]
    return margin + "| " + " | ".join("<br>".join(cell) for cell in cells) + " |"


def cell_text(typed: str) -> str:
    return escape_cell(re.sub("(?i)<(?=br)", "&lt;", typed))


def _group_date(document: DecisionDocument, model: Entry) -> str | None:
    date = model.group.title.date
    return date.read_as(bool(document.day_first)) if date else None


def _in_new_group(
    document: DecisionDocument, model: Entry, date: str, lines: list[str]
) -> LineChange:
    group, source = model.group.dated, document.outline.lines
    assert group
    spelled = spell_like(model.group.title.source, date, document.day_first)
    is_spaced = not source[group.text_end].strip()
    if group.kind != "section":
        opening = [bullet_of(group) + _opening(model.group.title, "", spelled, "")]
    else:
        opening = heading_like(group, spelled, source)
    gap = [] if group.kind == "item" else [""]
    return _beside(document, group.line, group.end_line, opening + [""] * is_spaced + lines, gap)


def _beside(
    document: DecisionDocument, line: int, end_line: int, lines: list[str], gap: list[str]
) -> LineChange:
    if document.log.newest_first:
        return insert_after(line - 1, lines + gap)
    return insert_after(end_line, gap + lines)


def _gap(document: DecisionDocument, model: Entry) -> list[str]:
    """What stands between two entries: nothing, blank lines or a rule."""
    if model.shape == "table":
        return []
    for earlier, later in reversed(list(pairwise(document.entries))):
        between = document.outline.lines[earlier.end_line : later.head.line - 1]
        is_like = earlier.shape == later.shape == model.shape and len(between) < 6
        if is_like and all(not line.strip() or is_rule(line.strip()) for line in between):
            return between
    return [] if model.head.kind == "item" else [""]
