"""Changing the one mark that gives an item its status: a box, a sign, a cell or a status line."""

import re
from collections.abc import Sequence

from journal.progress.conventions.checklists import with_box
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import ListItem, cell, read_columns, status_field
from journal.progress.read.statuses import SIGNS
from journal.text.lines import LineChange
from journal.text.outline.block import Block
from journal.text.outline.syntax import cell_spans
from journal.text.wordings.matcher import PARTS

_SIGNS = {"done": "✅", "doing": "🔄", "blocked": "⛔", "todo": "⬜"}
_PAIRED_SIGNS = {"☐": "☑", "☑": "☐"}
_SIGN = f"[{''.join(SIGNS)}🟢🟡⚪❌📋🔴○]\ufe0f?"
_STATUS_IN_BOX = {"done": "x", "doing": "~", "todo": " "}


def change_mark(
    document: ProgressDocument, lines: Sequence[str], item: ListItem, status: str
) -> LineChange | None:
    """Give the change of one line that sets an item's status, or None if it has no mark."""
    block = item.block
    line = lines[block.line - 1]
    new: str | None = None
    if item.form == "sentence":
        return None
    if block.box is not None:
        new = with_box(line, _STATUS_IN_BOX[status], document.text)
    elif block.kind == "row":
        new = _change_row(document, line, block, status)
    elif field := item.form == "heading" and status_field(block, document.words):
        return _change_status_line(document, lines[field.line - 1], block, field, status)
    elif item.form != "value":
        new = _with_sign(document, line, block, status)
    # A box on a label would hide the list that it heads.
    is_title = item.form == "value" and block.children
    if new is None and block.marker and not is_title and status != "todo":
        at = re.match(rf".*?{re.escape(block.marker)}(\s*)", line)
        gap = "" if at and at[1] else " "
        new = at and f"{at[0]}{gap}[{_STATUS_IN_BOX[status]}] {line[at.end() :]}"
    return LineChange(block.line, block.line, [new]) if new else None


def _status_word(document: ProgressDocument, status: str) -> str:
    return dict(zip(_SIGNS, document.phrases.statuses.split("|"), strict=True))[status]


def _with_sign(document: ProgressDocument, line: str, block: Block, status: str) -> str | None:
    """Swap the sign that gives the status, together with the word that spells it out."""
    statuses = document.words.statuses
    start = len(line) - len(line.lstrip(" \t>#")) + len(block.marker)
    for sign in (sign for sign in re.finditer(_SIGN, line) if sign[0][0] in SIGNS):
        new, end = _PAIRED_SIGNS.get(sign[0][0], _SIGNS[status]), sign.end()
        spelled = PARTS.split(line[end:], maxsplit=1)[0].rstrip()
        if any(map(str.isalpha, spelled)) and statuses.is_bare(spelled):
            word = _status_word(document, status)
            new, end = f"{new} {word.upper() if spelled.isupper() else word}", end + len(spelled)
        changed = line[: sign.start()] + new + line[end:]
        if statuses.of_line(changed[start:].strip()) == status:
            return changed
    return None


def _change_row(document: ProgressDocument, line: str, row: Block, status: str) -> str | None:
    """Change a row's status cell or, in a table without one, the sign in its task's cell."""
    assert row.parent
    task, column = read_columns(row.parent, document.words)
    spans = cell_spans(line)
    if column is None and task < len(spans):
        start, stop = spans[task]
        new = _with_sign(document, line[start:stop], row, status)
    elif column is not None and column < len(spans):
        start, stop = spans[column]
        others = [cell(other, column) for other in row.parent.children]
        new = _with_status(document, line[start:stop], others, status)
    else:
        return None
    if new is None:
        return None
    # A table whose cells are padded stays in line.
    is_padded = line[start:stop].endswith("  ")
    new = f"{new.rstrip()} ".ljust(stop - start) if is_padded else new
    return line[:start] + new + line[stop:]


def _change_status_line(
    document: ProgressDocument, line: str, section: Block, field: Block, status: str
) -> LineChange | None:
    """Change a line such as `**Status:** pending`, unless the heading says a status of its own."""
    if document.words.statuses.of_line(section.text):
        return None
    peers = (section.parent or section).children
    fields = (status_field(peer, document.words) for peer in peers if peer.kind == "section")
    at = line.rfind(field.value[:20])
    new = _with_status(document, line[at:], [other.value for other in fields if other], status)
    return LineChange(field.line, field.line, [line[:at] + new]) if new and at >= 0 else None


def _with_status(
    document: ProgressDocument, old: str, others: Sequence[str], status: str
) -> str | None:
    """Change the status with which a cell or a value opens. A remark after it stays."""
    statuses = document.words.statuses
    if re.match(r"\s*\[.?\]", old):
        return with_box(old, _STATUS_IN_BOX[status], document.text)
    opening = next((part.strip() for part in PARTS.split(old) if part.strip()), "")
    if not opening:
        return f" {_spell_like(document, others, status)} "
    if statuses.is_bare(opening):
        return old.replace(opening, _spell_like(document, others, status), 1)
    new = re.sub(_SIGN, _SIGNS[status], old, count=1)
    return new if statuses.of_cell(new.strip()) == status else None


def _spell_like(document: ProgressDocument, others: Sequence[str], status: str) -> str:
    """Spell a status in the shortest way that the others do, or else in the journal's own."""
    statuses = document.words.statuses
    texts = [text.strip("*_` ") for text in others if text]
    bare = filter(statuses.is_bare, texts)
    if alike := [text for text in bare if statuses.of_cell(text) == status]:
        return min(alike, key=len)
    if not any(re.match(_SIGN, text) for text in texts):
        return _status_word(document, status)
    is_spelled = any(character.isalpha() for text in texts for character in text)
    return f"{_SIGNS[status]} {_status_word(document, status)}" if is_spelled else _SIGNS[status]
