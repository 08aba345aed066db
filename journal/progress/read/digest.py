"""Turns the reading of a free-form file into the records that the rest of the journal uses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from journal.progress.answers import without_answered
from journal.progress.model import (
    HOW_TO_SETTLE,
    OPEN_ROLES,
    FileKind,
    Item,
    LogEntry,
    Part,
    Progress,
    Zone,
    with_twins,
)
from journal.progress.read.candidates import REASONS
from journal.progress.read.collect import Collector
from journal.progress.read.document import ProgressDocument, read_document
from journal.progress.read.lists import ListItem
from journal.progress.read.section import answers_in, section_items
from journal.text.matching import comparable
from journal.text.outline.block import Block
from journal.text.plain import clip, some
from journal.text.wordings.language import NO_HEADINGS, Headings

_ADVICE = "Name a title of your own with: journal sources next-list TITLE"
_MOST_MARKS = 50
_MOST_DETAILS = 6
_MOST_EXPLAINED = 8
_LONGEST_DETAIL = 300


def read_progress(
    text: str, *, headings: Headings = NO_HEADINGS, kind: FileKind = "progress", next_list: str = ""
) -> Progress:
    """Read a free-form file, with the items of the journal's section ahead of the owner's.

    `headings` gives each role more wordings. In a handoff, a plan gives next steps too. In a
    to-do list, any bullet is a step, `[-]` is dropped, and what is started leads.
    """
    document = read_document(text, headings, kind, next_list)
    answers = answers_in(document.section)
    owners = without_answered(_owners_text(document), text, [a for a in answers if not a.file])
    given = with_twins(
        [_item(each, document, "section") for each in section_items(document.section)]
    )
    # A step that was given to the journal may repeat one of the owner's.
    words = {comparable(item.text) for item in given if item.role != "done"}
    repeated = [item for item in owners.open_items() if words and comparable(item.text) in words]
    owners = owners.without(repeated) if repeated else owners
    progress = owners.with_lists(
        {role: (*(i for i in given if i.role == role), *owners.items(role)) for role in OPEN_ROLES}
    )._replace(
        done=(*owners.done, *(item for item in given if item.role == "done")),
        unlisted=(*repeated, *owners.unlisted),
        answers=answers,
    )
    return progress.settled() if any(item.role in ("next", "doing") for item in given) else progress


def _owners_text(document: ProgressDocument) -> Progress:
    """Read all but the journal's section."""
    entries = [document.read_entry(entry) for entry in document.log.entries]
    lists = {role: _items(items, document) for role, items in document.items.items()}
    lists["next"] = _items(document.guess, document) + lists["next"]
    progress = Progress(
        shape=_shape(document),
        started_first=document.kind == "todo",
        entries=tuple(
            LogEntry(entry.head.text, entry.date, entry.head.line, entry.end_line, _done_in(scope))
            for entry, scope in zip(document.log.entries, entries, strict=True)
        ),
        parts=_parts(document, entries),
        dead_ends=tuple(_dead_ends(document)),
        ranking=tuple(
            (each.items[0].block.line, each.rank, "; ".join(REASONS[r].words for r in each.reasons))
            for each in document.ranked[:_MOST_EXPLAINED]
            if each.items
        ),
        open_marks=tuple(islice(document.open_marks(), _MOST_MARKS)),
        is_chosen=any("configured" in each.reasons for each in document.ranked[:1]),
        has_unread_text=document.has_unread_text(),
        unlisted=_items(document.unlisted, document, "unlisted"),
    ).with_lists(lists)
    return _with_doubts(progress, document, entries)


def _with_doubts(
    progress: Progress, document: ProgressDocument, entries: Sequence[Collector]
) -> Progress:
    """Add why the first step is a guess, its rivals, and the warnings."""
    steps, doubt = progress.steps(), ""
    if steps:
        listed = document.guess + document.items[steps[0].role]
        doubt = document.why_a_guess(next(item for item in listed if item.role == steps[0].role))
    rivals = document.rivals if doubt else []
    doubts = []
    # Work under way beside one list of steps is usual, and needs no warning.
    if len({rival.text for rival in rivals if rival.role != "doing"}) > 1:
        lines = _name_lines(rival.block for rival in rivals)
        doubts.append(
            f"No single next step is clear. The candidates are on {lines}. {HOW_TO_SETTLE}"
        )
    if not progress.next and document.blocks and (remark := _why_none(document, entries)):
        doubts.append(remark)
    conflict, damage = document.conflict_line, document.damage
    warnings = [
        conflict and f"Unresolved merge conflict markers on line {conflict}; both sides are shown.",
        damage and f"Line {damage.line} {damage.cause}. {damage.advice}",
        *doubts,
        *document.log.warnings,
    ]
    return progress._replace(
        warnings=tuple(warning for warning in warnings if warning),
        doubts=tuple(doubts),
        conflict_line=conflict,
        guessed_since=doubt,
        next_is_clear=not doubt and not (conflict and progress.next),
        rivals=tuple(_as_rival(rival, document) for rival in rivals),
    )


def _name_lines(blocks: Iterable[Block]) -> str:
    lines = [str(line) for line in sorted(block.line for block in blocks)]
    return f"{'lines' if lines[1:] else 'line'} {some(lines, 6)}"


def _why_none(document: ProgressDocument, entries: Sequence[Collector]) -> str:
    """Say what a reader should know when no step is open."""
    lists = document.role_lists["next"]
    for each in lists:
        if each.block.children and not (each.found or each.has_placeholder):
            return f"No step could be told from the text below line {each.block.line}."
    if any(each.has_placeholder or not each.found for each in lists):
        return ""
    for older in (each for scope in entries[1:] for each in scope.role_lists):
        if any(item.role == "next" for item in older.found):
            return (
                f"The newest entry (line {document.log.entries[0].head.line}) names no next step. "
                f"An older one does, on line {older.block.line}, and is read as history. {_ADVICE}"
            )
    if stray := document.standing.stray:
        lines = _name_lines(stray)
        return f"Unticked items under a heading that says they are done were left out: {lines}."
    is_marked = any(item.block.box or item.form == "row" for item in document.standing.found)
    if is_marked or lists:
        return ""
    return f"No heading, label or checklist names a next step. {_ADVICE}"


def _done_in(scope: Collector) -> tuple[str, ...]:
    return tuple(item.text for item in scope.found if item.role == "done")


def _item(listed: ListItem, document: ProgressDocument, zone: Zone = "text") -> Item:
    block, role, end_line = listed.block, listed.role, listed.end_line
    # Its key is its number in its list, or the id in the first cell of its row.
    key = (block.cells[0] if block.cells else block.marker).strip("*`#().、）． ")
    key = key if key[-1:].isdigit() and " " not in key and zone != "section" else ""
    place = document.writable.get(listed.role_list.role if listed.role_list else role)
    zone = "list" if zone == "text" and place and place.title is block.parent else zone
    if role == "done":
        return Item(listed.text, block.line, end_line, role, key=key, zone=zone)
    below = block.children[:_MOST_DETAILS] if end_line > block.text_end else []
    details = (part.text.rstrip(".;") for part in below if part.text and part.box not in ("x", "X"))
    return Item(
        listed.text,
        block.line,
        end_line,
        role,
        parent="" if zone == "section" or role == "state" else _stage_of(listed, document),
        detail=clip("; ".join(details), _LONGEST_DETAIL) if below else "",
        key=key,
        is_guess=listed.form == "guess",
        zone=zone,
    )


def _stage_of(listed: ListItem, document: ProgressDocument) -> str:
    """Give the name of the phase or the milestone that an item stands right below."""
    group, words = listed.block.parent, document.words
    if not group or group.level <= 1 or (listed.role_list and group is listed.role_list.block):
        return ""
    return words.statuses.removed_from(group.text) if words.names_stage(group.text) else ""


def _items(
    listed: Sequence[ListItem], document: ProgressDocument, zone: Zone = "text"
) -> tuple[Item, ...]:
    return with_twins([_item(each, document, zone) for each in listed])


def _as_rival(rival: ListItem, document: ProgressDocument) -> Item:
    """Make an item of a rival. A sentence that is not listed has no mark, and so is a guess."""
    item = _item(rival, document)
    is_listed = rival in document.items[rival.role] or rival in document.unlisted
    return item if is_listed else item._replace(is_guess=True)


def _shape(document: ProgressDocument) -> str:
    standing = document.standing
    if any(role_list.role != "state" for role_list in standing.role_lists):
        return "sections, then a log" if document.log.entries else "sections"
    if document.log.entries:
        return "log, oldest first" if document.log.grows_down else "log, newest first"
    if standing.has_status_table:
        return "status table"
    if any(item.role != "state" for item in standing.found):
        return "checklist"
    return "report" if document.blocks else "empty"


def _parts(document: ProgressDocument, entries: Sequence[Collector]) -> tuple[Part, ...]:
    """List the headings and labels, each with what it was read as."""
    readings: dict[Block, str] = {}
    for scope in (document.standing, *entries):
        readings |= dict.fromkeys(scope.asides, "left out")
        readings |= {each.block: f"{each.role}, not current" for each in scope.role_lists}
    for role, role_lists in document.role_lists.items():
        readings |= {each.block: "on hold" if each.is_shelved else role for each in role_lists}
    for role, items in document.items.items():
        readings |= {item.block: f"item of {role}" for item in items if item.form == "heading"}
    for index, entry in enumerate(document.log.entries):
        readings[entry.head] = "older entry" if index else "newest entry"
    return tuple(
        Part(block.label or block.text, block.line, block.end_line, readings.get(block, "text"))
        for block in document.blocks
        if block in readings or block.level or (block.kind == "label" and block.children)
    )


def _dead_ends(document: ProgressDocument) -> Iterator[Item]:
    """Yield what not to do, each under its author's title, since "Do not" gives it its sense."""
    scopes = filter(None, (document.standing, document.newest))
    for block in (block for scope in scopes for block in scope.dead_ends):
        title = (block.label or block.text).strip("*_: ")
        texts = {block: block.value} | {
            each: " — ".join(each.cells) or each.text
            for each in block.walk()
            if each.kind == "row" or (each.parent is block and each.kind != "table")
        }
        for each, text in texts.items():
            if not document.words.says_nothing(text):
                yield Item(text, each.line, each.end_line, "blockers", parent=title)
