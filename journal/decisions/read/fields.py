"""The labelled parts of a decision: as list items, labels, sub-headings, cells or within prose."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from journal.decisions.read.consequences import is_benefit, names_benefits, states_benefit
from journal.decisions.read.titles import plain
from journal.decisions.read.vocabulary import Vocabulary, says_nothing, status_in
from journal.text.dates import find_date
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.outline.syntax import split_label

CELL_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_LABEL_IN_PROSE = re.compile(
    r"(?:^|(?<=[.;。)—–|])|(?<= -))\s?[*_]{0,2}([^\W\d_][\w -]{0,30})[*_]{0,2}[:：][*_]{0,2}\s?"
)
# What is labelled within these belongs to one alternative, not to the decision.
_CLOSED = ("rejected", "options")


class Field(NamedTuple):
    role: str
    label: str
    values: tuple[str, ...]
    block: Block | None = None  # None within prose or a cell, where it has no lines of its own

    @property
    def text(self) -> str:
        if len(self.values) == 1:
            return self.values[0]
        return " ".join(
            value if value[-1] in ".。:;!?" or index == len(self.values) else value + ";"
            for index, value in enumerate(self.values, 1)
        )


def label_of(block: Block) -> tuple[str, str]:
    """A block's label and the value on the same line."""
    if block.kind == "section":
        return _label_of_heading(block.text)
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


def _label_of_heading(text: str) -> tuple[str, str]:
    label, start = split_label(text)
    return (label, text[start:]) if label else (text, "")


def role_of(block: Block, vocabulary: Vocabulary, loosely: bool = False) -> str:
    label, _ = label_of(block)
    return vocabulary.field(label, loosely or block.kind != "section") if label else ""


def read_fields(blocks: Iterable[Block], vocabulary: Vocabulary) -> list[Field]:
    """The fields in and below these blocks. Text without a label has the role `prose`."""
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
    """An opening line such as `*2026-03-21 · accepted*` is a date and a status without labels."""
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
            values += _texts(child, role)
    return [Field(role, label, () if is_gain else tuple(filter(None, values)), block), *inner]


def _texts(block: Block, role: str) -> Iterator[str]:
    """A block as the entries of a list. An alternative is one entry, whatever it holds."""
    if role == "consequences" and is_benefit(block):
        return
    if block.kind == "row":
        yield ": ".join(cell for cell in block.cells[:2] if cell)
    elif block.kind == "table" or (
        block.children and role not in _CLOSED and (block.kind == "section" or block.label)
        and not block.value
    ):  # fmt: skip
        for child in block.children:
            yield from _texts(child, role)
    else:
        yield block.text


def fields_in_prose(text: str, vocabulary: Vocabulary, labelled: bool = False) -> list[Field]:
    """`Use UDP. Why: it is faster.` as the prose, and then each field."""
    fields = []
    role, label, start = "prose", "", 0
    if ":" in text or "：" in text:
        for found in _LABEL_IN_PROSE.finditer(text.partition("“")[0] if labelled else text):
            meaning = vocabulary.field(found[1], loosely=False)
            if meaning and (found.start() or not labelled):
                fields.append(Field(role, label, _kept(text[start : found.start()])))
                role, label, start = meaning, found[1], found.end()
    whole = (text,) if text else ()
    return [*fields, Field(role, label, _kept(text[start:]) if fields else whole)]


def _kept(text: str) -> tuple[str, ...]:
    return (kept,) if (kept := text.strip(" |—–-;")) else ()


def column_roles(table: Block, vocabulary: Vocabulary) -> list[str]:
    return [
        "id" if header.strip("* ") in ("#", "№") else _column_role(header, vocabulary)
        for header in table.cells
    ]


def _column_role(header: str, vocabulary: Vocabulary) -> str:
    leading = vocabulary.leading(header)
    is_decision = leading and leading.meaning == "decision"
    return vocabulary.field(header) or ("decision" if is_decision else "")


def fields_in_row(row: Block, roles: list[str], vocabulary: Vocabulary) -> list[Field]:
    """After a `<br>`, a cell may hold a field that the table has no column for."""
    assert row.parent
    fields = []
    for role, header, cell in zip(roles, row.parent.cells, row.cells, strict=False):
        for index, part in enumerate(CELL_BREAK.split(cell)):
            part = unescape_text(part.strip()) if index else part.strip()
            label, start = split_label(part) if index else ("", 0)
            if label and (inner := vocabulary.field(label, loosely=False)):
                fields.append(Field(inner, label, (_from_cell(unescape_text(part[start:])),)))
            elif not (says_nothing(part) and role not in ("title", "decision", "why")):
                fields.append(Field(role, header, (_from_cell(part),)))
    return [field for field in fields if field.values[0]]


def _from_cell(text: str) -> str:
    return text.replace("&lt;", "<")
