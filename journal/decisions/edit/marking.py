"""Writes a decision's new status into its entry."""

from collections.abc import Iterator
from unicodedata import normalize

from journal.decisions.edit.entry import Labels, cell_text
from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, read_log, read_record
from journal.decisions.read.entries import naming_column
from journal.decisions.read.fields import Entry, Field, column_roles
from journal.decisions.read.vocabulary import is_only_status, status_word
from journal.errors import FormatError
from journal.text.lines import LineChange, apply_changes, escape_text, insert_after
from journal.text.outline.syntax import cell_spans


def mark_ended(document: DecisionDocument, old: Decision, successor: str) -> LineChange:
    """Mark `old` as superseded by the decision of that name, or without one as withdrawn.

    Of the possible changes it takes the first after which all else reads as before.
    """
    read = read_record if old.form == "record" else read_log
    index = [decision.line for decision in document.log.decisions].index(old.line)
    text, labels = "\n".join([*document.outline.lines, ""]), Labels(document)
    status = "superseded" if successor else "deprecated"
    mark = f"{status_word(status, labels.language)} {successor}".rstrip()
    meant = list(map(_gist, document.log.decisions))
    meant[index] = meant[index]._replace(status=status)
    for change in _possible_changes(document, labels, document.entries[index], mark):
        after = read(apply_changes(text, [change]), document.vocabulary.headings)
        if list(map(_gist, after.log.decisions)) == meant:
            return change
    cause = "has a decision whose status cannot be changed safely"
    raise FormatError(cause, old.line, "Make this change in an editor.")


def _gist(decision: Decision) -> Decision:
    return decision._replace(line=0, end_line=0, successor="")


def _possible_changes(
    document: DecisionDocument, labels: Labels, entry: Entry, mark: str
) -> Iterator[LineChange]:
    """Yield a change of the status that the entry has, and then each place for a new one."""
    lines, head = document.outline.lines, entry.head
    if field := entry.field("status"):
        yield from _replace_status(lines, entry, field, mark)
    if entry.shape == "table":
        yield _in_row(document, labels, entry, mark)
        return
    is_item = head.kind == "item" and entry.shape == "list"
    new = labels.listed({"status": [mark]}, " " * max(len(head.prefix), 2) if is_item else "")
    first = next(iter(head.children), None)
    if is_item or (entry.shape == "headings" and head.kind == "section"):
        is_tight = is_item or first is None or first.kind == "item"
        yield insert_after(
            first.line - 1 if first else head.text_end, new if is_tight else [*new, ""]
        )
    if entry.shape == "list":
        # Below a paragraph, a field would be taken for one of the whole section.
        remark = f" — {labels.of('status')}: {escape_text(mark)}"
        yield LineChange(head.text_end, head.text_end, [lines[head.text_end - 1] + remark])
    yield insert_after(entry.end_line, new if head.kind == "item" else ["", *new])


def _replace_status(
    lines: list[str], entry: Entry, field: Field, mark: str
) -> Iterator[LineChange]:
    """Replace a bare status. One with remarks stays, after an arrow."""
    old = field.values[0]
    block = field.block
    if block and block.kind == "code":  # front matter
        mark = mark[0].lower() + mark[1:]
        value = mark if is_only_status(old) else f"{mark} ← {old}"
        if not value.replace(" ", "").replace("-", "").isalnum():
            value = "'" + value.replace("'", "''") + "'"
        yield LineChange(block.line, block.line, [f"{field.label}: {value}"])
        return
    is_row = entry.shape == "table" or (block and block.kind == "row")
    mark = cell_text(mark) if is_row else escape_text(mark)
    is_bare = is_only_status(old) and len(old) < 40
    first, last = (block.line, block.end_line) if block else (entry.head.line, entry.end_line)
    for number in range(first, min(last, first + 20) + 1):
        line = lines[number - 1]
        for form in ("NFC", "NFD"):
            sought = normalize(form, old if is_bare else old[:12])
            label_at = line.find(normalize(form, field.label))
            at = line.rfind(sought) if label_at < 0 and is_row else line.find(sought, label_at + 1)
            if at >= 0:
                rest = line[at + len(sought) :] if is_bare else f" ← {line[at:]}"
                yield LineChange(number, number, [line[:at] + mark + rest])
                return


def _in_row(document: DecisionDocument, labels: Labels, entry: Entry, mark: str) -> LineChange:
    """Write the status into a row: in its own column, or else after the title."""
    table, number = entry.head.parent, entry.head.line
    assert table
    line = document.outline.lines[number - 1]
    spans = cell_spans(line)
    roles = column_roles(table, document.vocabulary)[: len(spans)]
    if "status" in roles:
        start, stop = spans[roles.index("status")]
        old = line[start:stop].strip()
        cell = f" {cell_text(mark)} ← {old} " if old else f" {cell_text(mark)} "
    else:
        start, stop = spans[naming_column(roles) or 0]
        cell = f"{line[start:stop].rstrip()}<br>{labels.of('status')}: {cell_text(mark)} "
    return LineChange(number, number, [line[:start] + cell + line[stop:]])
