"""A new file for an owner who keeps one file a decision, as in `docs/adr/`."""

import json
import re
from collections.abc import Sequence

from journal.decisions.edit.entry import Labels, date_like, fields_of, heading, opening_like
from journal.decisions.edit.quoting import misread, quoting
from journal.decisions.model import Decision
from journal.decisions.read.document import DecisionDocument, own_id, read_record
from journal.errors import FormatError
from journal.text.lines import escape_text

_NUMBERED = re.compile(r"([A-Za-z]*[-_]?)(\d{1,5})( - |[-_ ]|(?=\.))")
_DATED = re.compile(r"20\d\d(-?)\d\d-?\d\d")
_LONGEST_SLUG = 60


def record_name(names: Sequence[str], newest: str, decision: Decision) -> str:
    """Name a record like the newest: by its date, by the folder's next number, or by title."""
    slug = "-".join(re.findall(r"[^\W_]+", decision.title.lower()))[:_LONGEST_SLUG].strip("-")
    stem = slug = slug or "decision"
    numbered = [found for name in names if (found := _NUMBERED.match(name))]
    if dated := _DATED.match(newest):
        stem = f"{(decision.date or '').replace('-', dated[1])}-{slug}"
    elif numbered := [found for found in numbered if not _DATED.match(found.string)]:
        prefix, digits, gap = max(numbered, key=lambda found: int(found[2])).groups()
        stem = f"{prefix}{int(digits) + 1:0{len(digits)}}{gap + slug if gap else ''}"
    taken = {name.lower() for name in names}
    choices = (f"{stem}.md", *(f"{stem}-{number}.md" for number in range(2, len(names) + 2)))
    return next(name for name in choices if name.lower() not in taken)


def record_id(newest: DecisionDocument, name: str) -> str:
    """Spell the number in a file's name as the newest record spells its id, if it has one."""
    spelled = re.fullmatch(r"(\D*)(\d+)\D*", own_id(newest.entries[0]))
    number = None if _DATED.match(name) else _NUMBERED.match(name)
    if not (spelled and number):
        return ""
    width = len(spelled[2]) if spelled[2].startswith("0") else 1
    return f"{spelled[1]}{int(number[2]):0{width}}"


def new_record(newest: DecisionDocument, decision: Decision) -> tuple[str, Decision]:
    """Write a record's text, and return it with the decision as it then reads."""
    worded = [decision]
    while worded:
        text = "\n".join([*_lines(newest, worded[0], decision.title), ""])
        found = read_record(text, newest.vocabulary.headings).log.decisions
        if not (wrong := misread([decision], found)):
            return text, found[0]
        worded = quoting([decision], worded, wrong)
    raise FormatError("would not read back as typed", advice="Use other words.")


def _lines(document: DecisionDocument, decision: Decision, title: str) -> list[str]:
    newest, labels = document.entries[0], Labels(document)
    date = date_like(document, newest, decision.date)
    fields = {"date": [date], **fields_of(decision, labels, states_status=True)}
    lines = []
    # Tools that read the front matter of records want the same keys in each.
    if keys := [field for field in newest.fields if field.block and field.block.kind == "code"]:
        values = {"id": decision.id, "title": json.dumps(title, ensure_ascii=False)}
        values |= {"date": decision.date or "", "status": decision.status}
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
