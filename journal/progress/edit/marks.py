"""Changing the one mark that gives an item its status: a box, a sign, a cell or a status line."""

import re
from collections.abc import Sequence

from journal.progress.conventions.checklists import with_box
from journal.progress.read.block_status import status_field
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import ListItem
from journal.progress.read.statuses import SIGNS
from journal.progress.read.tables import cell, read_columns
from journal.text.outline.block import Block
from journal.text.outline.syntax import cell_spans
from journal.text.wordings.matcher import PARTS

_SIGNS = {"done": "✅", "doing": "🔄", "blocked": "⛔", "todo": "⬜"}
_PAIRED_SIGNS = {"☐": "☑", "☑": "☐"}
_SIGN = re.compile(f"[{''.join(SIGNS)}🟢🟡⚪❌📋🔴○]\ufe0f?")
_STATUS_IN_BOX = {"done": "x", "doing": "~", "todo": " "}


def marked(
    document: ProgressDocument, lines: Sequence[str], found: ListItem, status: str
) -> tuple[int, str] | None:
    """Give the one line that says an item's new status, with its number. None if it has no mark."""
    block = found.block
    line = lines[block.line - 1]
    new: str | None = None
    if found.form == "sentence":
        return None
    if block.box is not None:
        new = with_box(line, _STATUS_IN_BOX[status], document.text)
    elif block.kind == "row":
        new = _marked_row(document, line, block, status)
    elif field := found.form == "heading" and status_field(block, document.words):
        return _marked_field(document, lines[field.line - 1], block, field, status)
    elif found.form != "value":
        new = _with_sign(document, line, block, status)
    # A box on a label would hide the list that it heads.
    is_title = found.form == "value" and block.children
    if new is None and block.marker and not is_title and status != "todo":
        at = re.match(rf".*?{re.escape(block.marker)}(\s*)", line)
        gap = "" if at and at[1] else " "
        new = at and f"{at[0]}{gap}[{_STATUS_IN_BOX[status]}] {line[at.end() :]}"
    return (block.line, new) if new else None


def _word(document: ProgressDocument, status: str) -> str:
    return dict(zip(_SIGNS, document.phrases.statuses.split("|"), strict=True))[status]


def _with_sign(document: ProgressDocument, line: str, block: Block, status: str) -> str | None:
    """Swap the sign that gives the status, together with the word that spells it out."""
    statuses = document.words.statuses
    start = len(line) - len(line.lstrip(" \t>#")) + len(block.marker)
    for sign in (each for each in _SIGN.finditer(line) if each[0][0] in SIGNS):
        new, end = _PAIRED_SIGNS.get(sign[0][0], _SIGNS[status]), sign.end()
        spelled = PARTS.split(line[end:], maxsplit=1)[0].rstrip()
        if any(map(str.isalpha, spelled)) and statuses.is_bare(spelled):
            word = _word(document, status)
            new, end = f"{new} {word.upper() if spelled.isupper() else word}", end + len(spelled)
        changed = line[: sign.start()] + new + line[end:]
        if statuses.of_line(changed[start:].strip()) == status:
            return changed
    return None


def _marked_row(document: ProgressDocument, line: str, row: Block, status: str) -> str | None:
    assert row.parent
    task, column = read_columns(row.parent, document.words)
    spans = cell_spans(line)
    if column is None and task < len(spans):
        start, stop = spans[task]
        new = _with_sign(document, line[start:stop], row, status)
    elif column is not None and column < len(spans):
        start, stop = spans[column]
        others = [cell(each, column) for each in row.parent.children]
        new = _with_status(document, line[start:stop], others, status)
    else:
        return None
    if new is None:
        return None
    # A table whose cells are padded stays in line.
    is_padded = line[start:stop].endswith("  ")
    new = f"{new.rstrip()} ".ljust(stop - start) if is_padded else new
    return line[:start] + new + line[stop:]


def _marked_field(
    document: ProgressDocument, line: str, section: Block, field: Block, status: str
) -> tuple[int, str] | None:
    """Change a line such as `**Status:** pending`, unless the heading says a status of its own."""
    if document.words.statuses.of_line(section.text):
        return None
    peers = (section.parent or section).children
    fields = (status_field(each, document.words) for each in peers if each.kind == "section")
    at = line.rfind(field.value[:20])
    new = _with_status(document, line[at:], [each.value for each in fields if each], status)
    return (field.line, line[:at] + new) if new and at >= 0 else None


def _with_status(
    document: ProgressDocument, old: str, others: Sequence[str], status: str
) -> str | None:
    """Change the status with which a cell or a value opens. A remark after it stays."""
    statuses = document.words.statuses
    if re.match(r"\s*\[.?\]", old):
        return with_box(old, _STATUS_IN_BOX[status], document.text)
    opening = next((part.strip() for part in PARTS.split(old) if part.strip()), "")
    if not opening:
        return f" {_as_the_others(document, others, status)} "
    if statuses.is_bare(opening):
        return old.replace(opening, _as_the_others(document, others, status), 1)
    new = _SIGN.sub(_SIGNS[status], old, count=1)
    return new if statuses.of_cell(new.strip()) == status else None


def _as_the_others(document: ProgressDocument, others: Sequence[str], status: str) -> str:
    """Give the shortest way in which the others say a status, or else the journal's."""
    statuses = document.words.statuses
    said = [each.strip("*_` ") for each in others if each]
    if alike := [
        each for each in said if statuses.of_cell(each) == status and statuses.is_bare(each)
    ]:
        return min(alike, key=len)
    if not any(map(_SIGN.match, said)):
        return _word(document, status)
    is_spelled = any(character.isalpha() for each in said for character in each)
    return f"{_SIGNS[status]} {_word(document, status)}" if is_spelled else _SIGNS[status]
