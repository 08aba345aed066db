"""Decisions that have no heading of their own: bullets, rows and repeated fields."""

from collections import Counter
from collections.abc import Sequence

from journal.decisions.read.entry import TELLING, Entry, Group, titled_by_field
from journal.decisions.read.fields import (
    column_roles,
    fields_in_prose,
    fields_in_row,
    read_fields,
    role_of,
)
from journal.decisions.read.titles import Title, plain, read_title
from journal.decisions.read.vocabulary import Vocabulary, says_nothing
from journal.text.outline.block import Block


def entries_in_text(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    entries = (
        repeated_fields(blocks, group, vocabulary)
        or _under_labels(blocks, group, vocabulary)
        or _items(blocks, group, vocabulary)
    )
    for table in (table for block in blocks for table in _tables(block)):
        entries += _rows(table, group, vocabulary)
    return entries


def _under_labels(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Where `**Decisions:**` has a list, the lists beside it are of other things."""
    return [
        entry._replace(is_sure=True)
        for block in blocks
        if block.kind == "label" and not block.value and vocabulary.meaning(block.label) == "log"
        for entry in _items(block.children, group, vocabulary)
    ]


def repeated_fields(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Decisions without a heading: `Decision`, `Rationale`, `Decision`, `Rationale`."""
    roles = [role_of(block, vocabulary) for block in blocks]
    counts = Counter(roles)
    naming = "title" if counts["title"] >= max(counts["decision"], 1) else "decision"
    if not counts[naming]:
        return []
    opening = next(role for role in roles if role and counts[role] == counts[naming])
    starts = [index for index, role in enumerate(roles) if role == opening]
    entries = []
    for start, stop in zip(starts, [*starts[1:], len(blocks)], strict=True):
        run = blocks[start:stop]
        fields = read_fields(run, vocabulary)
        entry = Entry("fields", run[0], run[-1].end_line, Title(), fields, group, True)
        entries.append(titled_by_field(entry, naming))
    return entries


def _items(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Bullets, and paragraphs that open with an id, a date or bold words."""
    starts = [
        (index, title) for index, block in enumerate(blocks) if (title := _opens(block, vocabulary))
    ]
    if sum(title.is_declared for _, title in starts) * 3 >= len(starts):
        starts = [(at, title) for at, title in starts if title.id or blocks[at].kind == "item"]
    entries = []
    stops = [index for index, _ in starts[1:]] + [len(blocks)]
    for (index, title), stop in zip(starts, stops, strict=False):
        head = blocks[index]
        beside = [
            b for b in blocks[index + 1 : stop] if head.kind != "item" or role_of(b, vocabulary)
        ]
        fields = fields_in_prose(title.rest, vocabulary)
        fields += read_fields(head.children + beside, vocabulary)
        is_sure = bool(title.is_declared or title.date or title.is_literal) or any(
            field.role in TELLING or field.role == "date" for field in fields
        )
        end_line = (beside or [head])[-1].end_line
        entry = Entry("list", head, end_line, title, fields, group, is_sure)
        entries.append(entry if title.text else titled_by_field(entry, "decision", "prose"))
    return entries


def _opens(block: Block, vocabulary: Vocabulary) -> Title | None:
    if block.kind not in ("item", "label", "paragraph") or ">" in block.prefix:
        return None
    if block.box == " " or says_nothing(block.text) or "](#" in block.text[:200]:
        return None
    if role_of(block, vocabulary):
        return None
    title = read_title(block.text, is_sentence=True)
    is_marked = title.is_declared or (title.date and title.date.start < title.start)
    return title if block.kind == "item" or is_marked or block.text[:2] == "**" else None


def _rows(table: Block, group: Group, vocabulary: Vocabulary) -> list[Entry]:
    roles = column_roles(table, vocabulary)
    naming = naming_column(roles)
    if naming is None:
        return []
    is_sure = "decision" in roles or len({"id", "date", "status", "why"} & set(roles)) > 1
    subject = _subject_column(table, roles, vocabulary) if roles[naming] == "decision" else None
    roles = ["" if role == "title" else role for role in roles]
    roles[naming] = "title"
    entries = []
    for row in table.children:
        fields = fields_in_row(row, roles, vocabulary)
        entry = Entry("table", row, row.line, Title(), fields, group, is_sure)
        if name := entry.field("title"):
            title = read_title(name.text)
            about = plain(row.cells[subject]) if subject is not None else ""
            if not says_nothing(about):
                choice = title.text or plain(name.text)  # `S3` looks like an id.
                title = title._replace(text=f"{about.rstrip(':：')}: {choice}")
            entries.append(entry._replace(title=title))
    return entries


def _subject_column(table: Block, roles: list[str], vocabulary: Vocabulary) -> int | None:
    """Find the column that says what each choice is about, such as `Area` but not `Phase`."""
    # A question is shown as the reason, where there is no other.
    fitting = ("", "title", "context") if "why" in roles else ("", "title")
    for at in reversed(range(roles.index("decision"))):
        if roles[at] in fitting and not vocabulary.mentions(table.cells[at], "log"):
            return at
    return None


def naming_column(roles: list[str]) -> int | None:
    """The column of a table that holds the titles, or None if it is no table of decisions."""
    for role in ("decision", "title"):
        if role in roles:
            return roles.index(role)
    unknown = [index for index, role in enumerate(roles) if role in ("", "detail")]
    return unknown[0] if unknown and ("why" in roles or {"id", "date"} <= set(roles)) else None


def _tables(block: Block) -> list[Block]:
    inner = block.children if block.kind == "label" else [block]
    return [table for table in inner if table.kind == "table"]
