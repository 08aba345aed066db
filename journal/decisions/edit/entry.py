"""The words of a new entry: its opening line and its fields."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument
from journal.decisions.read.entry import Entry
from journal.decisions.read.titles import TIME, Title
from journal.decisions.read.vocabulary import label_for, language_of, status_word
from journal.text.dates import spell_like
from journal.text.lines import escape_cell, escape_text

Fields = Mapping[str, Sequence[str]]  # the values of each role

# What may stand before a title, with \1 for the id and \2 for the date: `Decision \1 — `.
_LEAD = re.compile(r"(?:\*\*)?(?:[^\W\d]+(?=[ #-]*\x01|:))?[\x01\x02\s\[\]():：.|·—–#*-]*")


class Labels:
    """The labels that a file uses most, or else the usual ones of its language."""

    def __init__(self, document: DecisionDocument) -> None:
        fields = [field for entry in document.entries for field in entry.fields]
        titles = [block.text for block in document.outline.root.children]
        self.language = language_of([*(field.label for field in fields), *titles])
        self._own: dict[str, str] = {}
        for (role, label), _ in Counter((f.role, f.label) for f in fields).most_common():
            if label.replace(" ", "").isalpha() and document.vocabulary.field(label, loosely=False):
                self._own.setdefault(role, label)
        texts = [f.block.text for f in fields if f.block and f.block.kind != "section"]
        self._bold = "**" if 2 * sum(text.startswith("**") for text in texts) > len(texts) else ""

    def has(self, role: str) -> bool:
        return role in self._own

    def of(self, role: str) -> str:
        usual = label_for(role, self.language)
        is_lower = bool(self._own) and all(map(str.islower, self._own.values()))
        return self._own.get(role, usual.lower() if is_lower else usual)

    def listed(self, fields: Fields, indent: str = "") -> list[str]:
        """Write each field as a list item, with several values as a list below it."""
        lines = []
        for role, values in fields.items():
            label = f"{indent}- {self._bold}{self.of(role)}:{self._bold}"
            if len(values) == 1:
                lines.append(f"{label} {escape_text(values[0])}")
            elif values:
                lines += [label, *(f"{indent}  - {escape_text(value)}" for value in values)]
        return lines


def fields_of(decision: Decision, labels: Labels, *, states_status: bool) -> Fields:
    """List what a decision says besides its title and date. Accepted usually goes unsaid."""
    status = f"{status_word(decision.status, labels.language)} {decision.successor}".rstrip()
    return {
        "status": [status] if states_status or not decision.in_force else [],
        "supersedes": [decision.supersedes] if decision.supersedes else [],
        "why": [decision.why] if decision.why else [],
        "rejected": decision.rejected,
        "constraints": decision.constraints,
    }


def opening_like(newest: Title, new_id: str, date: str, title: str) -> str:
    """Write a title with an id and a date where the newest title has them."""
    lead, found = newest.source[: newest.start], newest.date
    if found and found.start < newest.start:
        time = TIME.match(lead, found.end)
        lead = lead[: found.start] + "\x02" + lead[time.end() if time else found.end :]
    if newest.id:
        lead = lead.replace(newest.id, "\x01", 1)
    is_closed = lead.count("[") == lead.count("]") and lead[-1:] in ("", " ", "：")
    if not (_LEAD.fullmatch(lead) and is_closed) or (newest.id and not new_id):
        id_lead = "\x01. " if new_id.isdigit() else "\x01: "
        lead = (id_lead if newest.id and new_id else "") + ("\x02: " if "\x02" in lead else "")
    words = newest.source[newest.start : newest.end].rstrip(".")
    if words.startswith("**") and words.endswith("**"):
        lead += "**"
    closing = "**" if lead.count("**") % 2 else ""
    if found and "\x02" not in lead:
        closing += f" ({date})"
    return lead.translate({1: new_id, 2: date}) + title + closing


def date_like(document: DecisionDocument, newest: Entry | None, date: str | None) -> str:
    """Spell a date as the newest entry's is spelled."""
    if not (date and newest):
        return date or ""
    title, field = newest.title, newest.field("date")
    example = title.source[title.date.start :] if title.date else ""
    example = example or (field.text if field else newest.group.title.source)
    return spell_like(example[:200], date, document.day_first)


def heading(level: float, title: str) -> str:
    # Within a heading only a comment needs escaping, so the title is not escaped as a line's start.
    return escape_text(f"x {title}").replace("x", "#" * int(level), 1)


def cell_text(typed: str) -> str:
    return escape_cell(re.sub("(?i)<(?=br)", "&lt;", typed))
