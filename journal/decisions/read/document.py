"""What a decision log, or a file of one decision, says."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from journal.decisions.model import Decision, DecisionLog, make_id
from journal.decisions.read.entries import find_entries
from journal.decisions.read.fields import Entry, Field, Group, read_fields
from journal.decisions.read.titles import plain, read_stamped_outline, read_title, unquoted
from journal.decisions.read.vocabulary import Vocabulary, binding_first, says_nothing, status_in
from journal.text.dates import FoundDate, find_date, is_day_first
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.outline.scan import Outline
from journal.text.wordings.language import NO_HEADINGS, Headings, all_languages
from journal.text.wordings.matcher import asks_newest_first, words_of

_SUPERSEDES = r"(?i)(?:^|[.;,(—–]\s*|accepted\s+)\W*super[sc]edes\W*?\s(.+)"
_CHOSEN = ("✅", "✓", "✔", "(chosen", "(selected", "[chosen", "[selected")


class DecisionDocument(NamedTuple):
    """A log with the blocks that it was read from: `entries[n]` holds `log.decisions[n]`."""

    log: DecisionLog
    entries: list[Entry]
    outline: Outline
    vocabulary: Vocabulary
    day_first: bool | None


def read_decisions(text: str, *, headings: Headings = NO_HEADINGS) -> DecisionLog:
    return read_log(text, headings).log


def read_decision_record(text: str, *, headings: Headings = NO_HEADINGS) -> Decision | None:
    """Read a file such as `docs/adr/0003-use-sqlite.md`. Any other file gives None."""
    return next(iter(read_record(text, headings).log.decisions), None)


def read_log(text: str, headings: Headings) -> DecisionDocument:
    vocabulary = Vocabulary(headings)
    outline = read_stamped_outline(text, vocabulary)
    entries = _without_index(find_entries(outline.root, vocabulary))
    return _document(text, outline, entries, vocabulary)


def read_record(text: str, headings: Headings) -> DecisionDocument:
    vocabulary = Vocabulary(headings)
    outline = read_stamped_outline(text, vocabulary)
    blocks = outline.root.children
    fields = _front_matter_fields(outline, vocabulary)
    sections = [block for block in blocks if block.kind == "section"]
    head = min(sections, key=lambda section: section.level, default=None)
    named = next((field.text for field in fields if field.role == "title"), "")
    if head and not vocabulary.field(head.text, loosely=False):
        named = unescape_text(head.text)
        at = blocks.index(head)
        blocks = [*blocks[:at], *head.children, *blocks[at + 1 :]]
    else:
        head = Block("document", 1)
    title = read_title(named)
    fields += read_fields(blocks, vocabulary)
    entry = Entry("headings", head, len(outline.lines), title, fields, Group(), True)
    is_titled = title.text and not title.is_placeholder
    is_index = not title.id and vocabulary.meaning(named) in ("log", "template")
    decides = entry.field("decision", "status", "options")
    is_explained = title.id and entry.field("why", "context")
    is_record = is_titled and not is_index and (decides or is_explained)
    return _document(text, outline, [entry] if is_record else [], vocabulary)


def _front_matter_fields(outline: Outline, vocabulary: Vocabulary) -> list[Field]:
    fields = []
    for number, line in enumerate(outline.lines[: outline.body_line - 1], 1):
        label, _, value = line.partition(":")
        role = vocabulary.field(label, loosely=False) if line[:1].isalpha() else ""
        if role in ("title", "status", "date", "id") and (value := value.strip(" \t\"'")):
            fields.append(Field(role, label, (value,), Block("code", number, line)))
    return fields


def _document(
    text: str, outline: Outline, entries: list[Entry], vocabulary: Vocabulary
) -> DecisionDocument:
    dates = [_date_of(entry) for entry in entries]
    day_first = is_day_first(text) if any(date and date.ambiguous for date, _ in dates) else None
    warnings = []
    if outline.conflict_line:
        warnings.append(f"Line {outline.conflict_line} has unresolved merge conflict markers.")
    decisions = []
    own_ids = list(map(own_id, entries))
    made: Counter[str] = Counter()
    for entry, own, (date, spelled) in zip(entries, own_ids, dates, strict=True):
        iso = date.read_as(bool(day_first)) if date else None
        if date and date.ambiguous and day_first is None:
            iso = None
            warnings.append(
                f"Line {entry.head.line}: the date {spelled} is ambiguous, as the day or the "
                "month may come first. Write it as YYYY-MM-DD."
            )
        id = own or _unused(make_id(iso, entry.title.text), made)
        decisions.append(_read_decision(entry, id, iso))
    warnings += _warn_of_shared_ids(decisions) + _warn_of_doubts(entries, outline)
    shapes = Counter(entry.shape for entry in entries)
    log = DecisionLog(
        decisions=tuple(decisions),
        warnings=tuple(warnings),
        shape=shapes.most_common(1)[0][0] if shapes else "empty",
        newest_first=_is_newest_first(decisions, own_ids, entries, outline),
        conflict_line=outline.conflict_line,
    )
    return DecisionDocument(log, entries, outline, vocabulary, day_first)


def own_id(entry: Entry) -> str:
    """Give the id that the file gives an entry, in a field or in its title. Empty if none."""
    field = entry.field("id")
    if not field:
        return entry.title.id
    cell = plain(field.values[0][:300]).strip("#`[]. ")
    is_id = len(cell) < 30 and any(map(str.isdigit, cell))
    return cell if is_id and (entry.shape == "table" or not entry.title.id) else entry.title.id


def _without_index(entries: list[Entry]) -> list[Entry]:
    """Drop the rows and bullets that point to full entries, which take their date and status."""
    headed = [entry for entry in entries if entry.shape == "headings"]
    if len(headed) in (0, len(entries)):
        return entries
    full = {key: entry for entry in headed for key in _keys(entry)}
    kept = []
    pointers: Counter[Block | None] = Counter()
    for entry in entries:
        keys = [] if entry.shape == "headings" else _keys(entry)
        if target := next((full[key] for key in keys if key in full), None):
            lent = [field for field in entry.fields if field.role in ("date", "status")]
            target.fields.extend(field._replace(block=None) for field in lent)
            pointers[entry.head.parent] += 1
        else:
            kept.append(entry)
    # The other lines of an index go too, unless they have ids of their own.
    return [e for e in kept if e.shape == "headings" or pointers[e.head.parent] < 2 or own_id(e)]


def _keys(entry: Entry) -> list[str]:
    own = own_id(entry).upper()
    return [entry.title.text.casefold(), *([own, own.lstrip("ADREC-0")] if own else [])]


def _date_of(entry: Entry) -> tuple[FoundDate | None, str]:
    """Find a decision's date, and how the file spells it."""
    if date := entry.title.date:
        return date, entry.title.source[date.start : date.end]
    for field in entry.fields:
        if field.role == "date" and (date := find_date(field.text[:200])):
            return date, field.text[date.start : date.end]
    if date := entry.group.title.date:
        return date, entry.group.title.source[date.start : date.end]
    for field in entry.fields[:4]:
        value = field.values[0].rpartition("← ")[2][:80] if field.values else ""
        says_when = field.role == "status" and status_in(value) in ("accepted", "proposed")
        may_open = field.role in ("decision", "prose")
        if (says_when or may_open) and (date := find_date(value)) and (says_when or date.start < 3):
            return date, value[date.start : date.end]
    return None, ""


def _labelled_values(entry: Entry, decision: Decision) -> tuple[tuple[str, str], ...]:
    """Give its reason, rules and rejects under their author's labels. Ours could mislead."""
    labels = {unquoted(value): field.label for field in entry.fields for value in field.values}
    why = entry.field("why", "context", "prose")
    values = [(why.label, decision.why)] if why else []
    rejected = decision.rejected if entry.field("rejected") else ()
    values += ((labels[text], text) for text in (*decision.constraints, *rejected))
    return tuple((label.strip("*_:： "), text) for label, text in values)


def _read_decision(entry: Entry, own: str, date: str | None) -> Decision:
    why = entry.field("why", "context", "prose")
    rules, consequences = (_values(entry, role) for role in ("constraints", "consequences"))
    decision = Decision(
        title=entry.title.text,
        date=date,
        why=unquoted(why.text) if why else "",
        rejected=tuple(map(unquoted, _rejected(entry))),
        constraints=tuple(map(unquoted, rules + binding_first(consequences))),
        id=own,
        status=_status(entry),
        line=entry.head.line,
        end_line=entry.end_line,
        choice=_choice(entry),
        supersedes=_supersedes(entry),
    )
    if decision.status == "superseded" and (field := entry.field("successor", "status")):
        decision = decision._replace(successor=field.text)
    return decision._replace(said=_labelled_values(entry, decision))


def _values(entry: Entry, role: str) -> tuple[str, ...]:
    """List the values of all fields of a role, without those such as "None"."""
    values = (value for field in entry.fields if field.role == role for value in field.values)
    return tuple(value for value in values if not says_nothing(value))


def _rejected(entry: Entry) -> list[str]:
    """List what lost: the alternatives, or else the options, if the winner is plain."""
    if alternatives := _values(entry, "rejected"):
        return [text for text in alternatives if not _is_marked_chosen(text)]
    options, outcome = _values(entry, "options"), entry.field("decision")
    chosen = set(words_of(outcome.text if outcome else entry.title.text))
    names = {option: set(words_of(re.split(r"[:(]| — ", option)[0])) for option in options}
    winners = list(filter(_is_marked_chosen, options)) or [
        option for option, name in names.items() if name and name <= chosen
    ]
    return [option for option in options if option not in winners] if len(winners) == 1 else []


def _is_marked_chosen(option: str) -> bool:
    return option == unquoted(option) and any(mark in option.lower() for mark in _CHOSEN)


def _supersedes(entry: Entry) -> str:
    """Find its words on what it replaces: a field, or the end of its status."""
    for field in entry.fields:
        if field.label.lower() == "supersedes":
            return field.text
        if field.role == "status" and (match := re.search(_SUPERSEDES, field.text[:600])):
            return match[1]
    return ""


def _status(entry: Entry) -> str:
    """Tell its status from its field, its title or a heading above."""
    field, has_successor = entry.field("status"), _values(entry, "successor")
    stated = status_in(field.text[:200]) if field else ""
    is_ticked = field and field.text.lstrip("*_ ").startswith(("✅", "✔", "✓", "🟢"))
    if field and not (stated or is_ticked or has_successor or entry.title.status):
        return "unknown"
    if stated in ("", "accepted") and has_successor:
        return "superseded"
    if stated == "accepted" and entry.title.status in ("superseded", "deprecated"):
        return entry.title.status
    return stated or entry.title.status or entry.group.status or "accepted"


def _unused(made: str, taken: Counter[str]) -> str:
    """Number an id that was made before for the same date and title."""
    taken[made] = count = taken.get(made, 0) + 1
    return made if count == 1 else f"{made}-{count}"


def _warn_of_shared_ids(decisions: list[Decision]) -> list[str]:
    first_lines: dict[str, int] = {}
    return [
        f"Lines {first} and {decision.line} both use the id {decision.id}. Both are kept."
        for decision in decisions
        if (first := first_lines.setdefault(decision.id.upper(), decision.line)) != decision.line
    ]


def _warn_of_doubts(entries: list[Entry], outline: Outline) -> list[str]:
    if sum(entry.is_sure for entry in entries) * 2 < len(entries):
        taken = {"headings": "heading", "table": "row"}.get(entries[0].shape, "list item")
        doubt = "Few entries have an id, a date or a reason"
        return [f"{doubt}, so each {taken} counts as a decision."]
    if not entries and sum(block.kind != "section" for block in outline.root.walk()) > 3:
        return ["No decision was recognised in this text."]
    return []


def _is_newest_first(
    decisions: list[Decision], own_ids: list[str], entries: list[Entry], outline: Outline
) -> bool:
    """Tell the log's order by its dates and ids, or else by what its opening asks for."""
    dates = [[decision.date] for decision in decisions if decision.date]
    numbers = ([word.zfill(9) for word in words_of(id) if word.isdigit()] for id in own_ids)
    if fall := _fall(dates) + _fall(list(filter(None, numbers))):
        return fall > 0
    preamble = outline.lines[: entries[0].head.line - 1] if entries else []
    return asks_newest_first(preamble, all_languages())


def _fall(keys: list[list[str]]) -> int:
    """Count how much more often the keys fall than rise."""
    return sum((earlier > later) - (earlier < later) for earlier, later in pairwise(keys))


def _choice(entry: Entry) -> str:
    """Give what was decided, unless the title says so already."""
    field, title = entry.field("decision"), entry.title.text
    chosen = unquoted(field.text) if field else ""
    return "" if title.casefold() in plain(chosen).casefold()[: len(title) + 30] else chosen
