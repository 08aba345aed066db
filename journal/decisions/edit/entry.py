"""The text of a new decision: its opening line, its fields, and a whole record where it is one."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import TypeVar

from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, own_id, read_record
from journal.decisions.read.titles import TIME, Title, quoted
from journal.decisions.read.vocabulary import label_for, language_of, status_word
from journal.errors import FormatError
from journal.text.lines import escape_cell, escape_text
from journal.text.record import slug

Fields = Mapping[str, Sequence[str]]  # the values of each role

# What may stand before a title, with \1 for the id and \2 for the date: `Decision \1 — `.
_LEAD = r"(?:\*\*)?(?:[^\W\d]+(?=[ #-]*\x01|:))?[\x01\x02\s\[\]():：.|·—–#*-]*"
T = TypeVar("T")
_NUMBERED = r"([A-Za-z]*[-_]?)(\d{1,5})( - |[-_ ]|(?=\.))"
_DATED = r"20\d\d(-?)\d\d-?\d\d"


class Labels:
    """The labels that a file uses most, or else the usual ones of its language."""

    def __init__(self, document: DecisionDocument) -> None:
        fields = [field for entry in document.entries for field in entry.fields]
        titles = [block.text for block in document.outline.root.children]
        self.language = language_of([*(field.label for field in fields), *titles])
        self._own: dict[str, str] = {}
        for (role, label), _ in Counter(field[:2] for field in fields).most_common():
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
    lead, its_date = newest.source[: newest.start], newest.date
    if its_date and its_date.start < newest.start:
        time = re.compile(TIME).match(lead, its_date.end)
        lead = lead[: its_date.start] + "\x02" + lead[time.end() if time else its_date.end :]
    if newest.id:
        lead = lead.replace(newest.id, "\x01", 1)
    is_closed = lead.count("[") == lead.count("]") and lead[-1:] in ("", " ", "：")
    if not (re.fullmatch(_LEAD, lead) and is_closed) or (newest.id and not new_id):
        id_lead = "\x01. " if new_id.isdigit() else "\x01: "
        lead = (id_lead if newest.id and new_id else "") + ("\x02: " if "\x02" in lead else "")
    words = newest.source[newest.start : newest.end].rstrip(".")
    if words.startswith("**") and words.endswith("**"):
        lead += "**"
    closing = "**" if lead.count("**") % 2 else ""
    if its_date and "\x02" not in lead:
        closing += f" ({date})"
    return lead.translate({1: new_id, 2: date}) + title + closing


def heading(level: float, title: str) -> str:
    """Write a heading. Only a comment in it needs escaping, and not what would open a line."""
    return escape_text(f"x {title}").replace("x", "#" * int(level), 1)


def cell_text(typed: str) -> str:
    """Escape typed text for a cell, where `<br>` would start another field."""
    return escape_cell(re.sub("(?i)<(?=br)", "&lt;", typed))


def write_until_read_back(
    meant: Sequence[Decision], write: Callable[[list[Decision]], tuple[T, Sequence[Decision]]]
) -> tuple[T, Sequence[Decision]] | None:
    """Write decisions as typed, and put in “quotes” what would be misread. None if that fails too.

    `write` gives its result, and the decisions as they read from it.
    """
    worded, misread = list(meant), list(range(len(meant)))
    for in_fields, in_title in product((False, True), repeat=2):
        for at in misread:
            worded[at] = _with_quotes(meant[at], in_title=in_title, in_fields=in_fields)
        result, read = write(worded)
        words = set(map(_words, read))
        missing = [at for at, decision in enumerate(meant) if _words(decision) not in words]
        if not missing and len(read) == len(meant):
            return result, read
        misread = missing or list(range(len(meant)))
    return None


def _words(decision: Decision) -> tuple[object, ...]:
    # The title of a list item is a sentence, whose full stop is no part of it.
    title = decision.title.rstrip(".。")
    lists = (tuple(sorted(decision.rejected)), tuple(sorted(decision.constraints)))
    return title, decision.date, decision.why, decision.status, lists


def _with_quotes(decision: Decision, *, in_title: bool, in_fields: bool) -> Decision:
    quote = quoted if in_fields else str
    return decision._replace(
        title=quoted(decision.title) if in_title else decision.title,
        why=quote(decision.why),
        rejected=tuple(map(quote, decision.rejected)),
        constraints=tuple(map(quote, decision.constraints)),
    )


def record_name(names: Sequence[str], newest: str, decision: Decision) -> str:
    """Name a record like the newest: by its date, by the folder's next number, or by title."""
    stem = words = slug(decision.title, 60) or "decision"
    numbered = [match for name in names if (match := re.match(_NUMBERED, name))]
    if dated := re.match(_DATED, newest):
        stem = f"{(decision.date or '').replace('-', dated[1])}-{words}"
    elif numbered := [match for match in numbered if not re.match(_DATED, match.string)]:
        prefix, digits, gap = max(numbered, key=lambda match: int(match[2])).groups()
        stem = f"{prefix}{int(digits) + 1:0{len(digits)}}{gap + words if gap else ''}"
    taken = {name.lower() for name in names}
    choices = (f"{stem}.md", *(f"{stem}-{number}.md" for number in range(2, len(names) + 2)))
    return next(name for name in choices if name.lower() not in taken)


def record_id(newest: DecisionDocument, name: str) -> str:
    """Spell the number in a file's name as the newest record spells its id, if it has one."""
    spelled = re.fullmatch(r"(\D*)(\d+)\D*", own_id(newest.entries[0]))
    number = None if re.match(_DATED, name) else re.match(_NUMBERED, name)
    if not (spelled and number):
        return ""
    width = len(spelled[2]) if spelled[2].startswith("0") else 1
    return f"{spelled[1]}{int(number[2]):0{width}}"


def new_record(newest: DecisionDocument, decision: Decision) -> tuple[str, Decision]:
    """Write a record's text, and return it with the decision as it then reads."""

    def write(worded: list[Decision]) -> tuple[str, Sequence[Decision]]:
        text = "\n".join([*_record_lines(newest, worded[0], decision.title), ""])
        return text, read_record(text, newest.vocabulary.headings).log.decisions

    if not (written := write_until_read_back([decision], write)):
        raise FormatError("would not read back as typed", advice="Use other words.")
    return written[0], written[1][0]


def _record_lines(document: DecisionDocument, decision: Decision, title: str) -> list[str]:
    """Lay a record out with the front matter and the headings of the newest one."""
    newest, labels = document.entries[0], Labels(document)
    date = decision.date or ""
    fields = {"date": [date], **fields_of(decision, labels, states_status=True)}
    lines = []
    # Tools that read the front matter of records want the same keys in each.
    if keys := [field for field in newest.fields if field.block and field.block.kind == "code"]:
        values = {"id": decision.id, "title": json.dumps(title, ensure_ascii=False)}
        values |= {"date": date, "status": decision.status}
        lines += ["---", *(f"{key.label}: {values[key.role]}" for key in keys), "---", ""]
        fields = {role: fields[role] for role in fields if role not in {key.role for key in keys}}
    lines.append(heading(1, opening_like(newest.title, decision.id, date, decision.title)))
    status = newest.field("status")
    is_headed = status and status.block and status.block.kind == "section"
    short = ("date", "supersedes") if is_headed else ("date", "status", "supersedes")
    if listed := labels.listed({role: fields.pop(role, ()) for role in short}):
        lines += ["", *listed]
    # In a record the reason is usually the context, and the decision is spelled out below it.
    sections = {
        "status": fields.pop("status", ()),
        "context" if labels.has("context") else "why": fields.pop("why"),
        "decision": [decision.title] if labels.has("decision") else [],
        **fields,
    }
    for role, texts in sections.items():
        bullet = "- " if len(texts) > 1 else ""
        if texts:
            lines += ["", heading(2, labels.of(role)), ""]
            lines += [bullet + escape_text(text) for text in texts]
    return lines
