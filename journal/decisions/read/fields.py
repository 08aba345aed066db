"""A decision's entry, and its fields: list items, labels, sub-headings, cells or parts of prose."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from journal.decisions.read.titles import Title, plain, read_title
from journal.decisions.read.vocabulary import (
    Vocabulary,
    is_benefit,
    names_benefits,
    says_nothing,
    states_benefit,
    status_in,
)
from journal.text.dates import find_date
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.outline.syntax import split_label

_CELL_BREAK = r"(?i)<br ?/?>"
_LABEL_IN_PROSE = (
    r"(?:^|(?<=[.;。)—–|])|(?<= -))\s?[*_]{0,2}([^\W\d_][\w -]{0,30})[*_]{0,2}[:：][*_]{0,2}\s?"
)
# What is labelled within these belongs to one alternative, not to the decision.
_CLOSED = ("rejected", "options")
Shape = Literal["headings", "table", "list", "fields"]
# Fields that only a decision would have.
TELLING = frozenset(("decision", "why", "context", "rejected", "options", "constraints"))


class Field(NamedTuple):
    role: str
    label: str
    values: tuple[str, ...]
    block: Block | None = None  # None within prose or a cell, where it has no lines of its own

    @property
    def text(self) -> str:
        """Join its values into one text."""
        if len(self.values) == 1:
            return self.values[0]
        return " ".join(
            value if value[-1] in ".。:;!?" or index == len(self.values) else value + ";"
            for index, value in enumerate(self.values, 1)
        )


def label_of(block: Block) -> tuple[str, str]:
    """Give a block's label, and the value on the same line."""
    if block.kind == "section":
        label, start = split_label(block.text)
        return (label, block.text[start:]) if label else (block.text, "")
    if block.kind == "row":
        return (plain(block.cells[0]), block.cells[1]) if len(block.cells) == 2 else ("", "")
    text = block.text
    if text[:1] in ("*", "_") and (close := text.find(text[0], 3, 60)) > 0:
        # `**Why.** It is faster`, `**Why** — it is faster` and `_Why:_ it is faster`
        label, value = text[:close].lstrip("*_"), text[close:].lstrip(text[0])
        if label.endswith((".", "?", "。")) or value.startswith((" —", " –", " - ")):
            return label.rstrip(".。"), value.lstrip(" —–-")
        if label.endswith(":") and not block.label:
            return label[:-1], value.strip()
    if block.kind == "item" and not block.label and len(text) < 30 and block.children:
        return text, ""
    return block.label, block.value


def role_of(block: Block, vocabulary: Vocabulary, loosely: bool = False) -> str:
    label, _ = label_of(block)
    return vocabulary.field(label, loosely or block.kind != "section") if label else ""


def read_fields(blocks: Iterable[Block], vocabulary: Vocabulary) -> list[Field]:
    """Read the fields in and below these blocks. Text without a label has the role `prose`."""
    fields: list[Field] = []
    for block in blocks:
        label, value = label_of(block)
        role = vocabulary.field(label) if label else ""
        if role:
            fields += _read_field(block, role, label, value, vocabulary)
            continue
        if block.kind in ("paragraph", "item", "label"):
            fields += fields_in_prose(block.text, vocabulary)
        if block.children:
            fields += read_fields(block.children, vocabulary)
    return fields


def with_byline(fields: list[Field]) -> list[Field]:
    """Take an opening line such as `*2026-03-21 · accepted*` for a date and a status."""
    line = fields[0].text.strip("*_ ") if fields and fields[0].role == "prose" else ""
    date = find_date(line) if len(line) < 80 else None
    if not date:
        return fields
    rest = (line[: date.start] or line[date.end :]).strip(" ·|,.—–-()")
    if rest and not status_in(rest, leading=True):
        return fields
    status = [Field("status", "", (rest,))] if rest else []
    return [Field("date", "", (line,)), *status, *fields[1:]]


def _read_field(
    block: Block, role: str, label: str, value: str, vocabulary: Vocabulary
) -> list[Field]:
    """Read one labelled block, and then the fields that are nested in it."""
    inner: list[Field] = []
    if value[:1] != "“" and ("**" in value or role in ("date", "status", "decision", "id")):
        first, *inner = fields_in_prose(value, vocabulary, labelled=True)
        value = first.text
    if role == "rejected" and label.lower().startswith("why not "):
        label, value = label[:7], f"{label[8:].rstrip('?')}: {value}".rstrip(": ")
    is_gain = role == "consequences" and names_benefits(label)
    values = ["" if role == "consequences" and states_benefit(value) else value]
    for child in block.children:
        own = "" if role in _CLOSED else role_of(child, vocabulary, loosely=True)
        if own and (own != "detail" or child.kind != "section"):
            inner += read_fields([child], vocabulary)
        if not own or (own == "detail" and role == "consequences"):
            values += _list_values(child, role)
    return [Field(role, label, () if is_gain else tuple(filter(None, values)), block), *inner]


def _list_values(block: Block, role: str) -> Iterator[str]:
    """Yield a block as a field's values. An alternative is one value, whatever it holds."""
    if role == "consequences" and is_benefit(block):
        return
    is_title = block.children and (block.kind == "section" or block.label) and not block.value
    if block.kind == "row":
        yield ": ".join(cell for cell in block.cells[:2] if cell)
    elif block.kind == "table" or (is_title and role not in _CLOSED):
        for child in block.children:
            yield from _list_values(child, role)
    else:
        yield block.text


def fields_in_prose(text: str, vocabulary: Vocabulary, labelled: bool = False) -> list[Field]:
    """Split `Use UDP. Why: it is faster.` into its prose, and then each field."""
    fields = []
    role, label, start = "prose", "", 0
    if ":" in text or "：" in text:
        for match in re.finditer(_LABEL_IN_PROSE, text.partition("“")[0] if labelled else text):
            meaning = vocabulary.field(match[1], loosely=False)
            if meaning and (match.start() or not labelled):
                fields.append(Field(role, label, _trimmed(text[start : match.start()])))
                role, label, start = meaning, match[1], match.end()
    whole = (text,) if text else ()
    return [*fields, Field(role, label, _trimmed(text[start:]) if fields else whole)]


def _trimmed(text: str) -> tuple[str, ...]:
    return (kept,) if (kept := text.strip(" |—–-;")) else ()


def column_roles(table: Block, vocabulary: Vocabulary) -> list[str]:
    """Tell which field each column of a table holds."""

    def role(header: str) -> str:
        if header.strip("* ") in ("#", "№"):
            return "id"
        leading = vocabulary.leading(header)
        is_decision = leading and leading.meaning == "decision"
        return vocabulary.field(header) or ("decision" if is_decision else "")

    return list(map(role, table.cells))


def fields_in_row(row: Block, roles: list[str], vocabulary: Vocabulary) -> list[Field]:
    """Read a row's cells. After a `<br>`, one may hold a field that has no column."""
    assert row.parent
    fields = []
    for role, header, cell in zip(roles, row.parent.cells, row.cells, strict=False):
        for index, part in enumerate(re.split(_CELL_BREAK, cell)):
            part = unescape_text(part.strip()) if index else part.strip()
            label, start = split_label(part) if index else ("", 0)
            if label and (inner := vocabulary.field(label, loosely=False)):
                value = unescape_text(part[start:]).replace("&lt;", "<")
                fields.append(Field(inner, label, (value,)))
            elif not (says_nothing(part) and role not in ("title", "decision", "why")):
                fields.append(Field(role, header, (part.replace("&lt;", "<"),)))
    return [field for field in fields if field.values[0]]


class Group(NamedTuple):
    """What the headings above a decision say of it."""

    dated: Block | None = None
    title: Title = Title()
    status: str = ""


class Entry(NamedTuple):
    """A decision as it stands in the outline."""

    shape: Shape
    head: Block
    end_line: int
    title: Title
    fields: list[Field]
    group: Group
    is_sure: bool  # False for a title or bullet that bears no sign of being a decision

    def field(self, *roles: str) -> Field | None:
        """Find the first field with a value, of the first of these roles that has one."""
        for role in roles:
            for field in self.fields:
                if field.role == role and field.values:
                    return field
        return None


def titled_by_field(entry: Entry, *roles: str) -> Entry:
    """Give an entry the first sentence of one of its fields as its title."""
    field = entry.field(*roles)
    if not field:
        return entry
    named = read_title(field.values[0], is_sentence=True)
    if entry.shape != "fields":  # Its own line has given the id and the date.
        named = entry.title._replace(text=named.text, is_placeholder=named.is_placeholder)
    return entry._replace(title=named)
