"""What a progress or handoff file says."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from journal.progress.answers import without_answered
from journal.progress.model import (
    HOW_TO_SETTLE,
    OPEN_ROLES,
    FileKind,
    Item,
    LogEntry,
    Part,
    Progress,
    with_twins,
)
from journal.progress.read.collect import Collector
from journal.progress.read.document import ProgressDocument, read_document
from journal.progress.read.lists import ListItem
from journal.progress.read.log import Entry
from journal.progress.read.ranking import REASONS, name_lines
from journal.progress.read.section import answers_in, section_items
from journal.progress.read.sureness import first_step, has_unread_text, open_marks, why_a_guess
from journal.text.matching import comparable
from journal.text.outline.block import Block
from journal.text.plain import clip
from journal.text.wordings.language import NO_HEADINGS, Headings


class Gist(NamedTuple):
    """Lines count from the entry's heading, so that the entry may move."""

    done: tuple[str, ...]
    parts: dict[int, str]  # what each title was read as
    steps_line: int | None  # of the title above its open steps


def gist_of(scope: Collector, first_line: int) -> Gist:
    parts = {block.line - first_line: "left out" for block in scope.asides}
    parts |= {
        role_list.block.line - first_line: f"{role_list.role}, not current"
        for role_list in scope.role_lists
    }
    steps = (
        role_list.block.line - first_line for role_list in scope.role_lists if role_list.open_steps
    )
    done = tuple(found.text for found in scope.found if found.role == "done")
    return Gist(done, parts, next(steps, None))


def read_progress(
    text: str, *, headings: Headings = NO_HEADINGS, kind: FileKind = "progress", next_list: str = ""
) -> Progress:
    """Read a free-form file, with the items of the journal's section ahead of the owner's.

    `headings` gives each role more wordings. In a handoff, a plan gives next steps too.
    """
    document = read_document(text, headings, kind, next_list)
    answers = answers_in(document.section)
    owners = without_answered(_owners_text(document), text, [a for a in answers if not a.file])
    given = with_twins([_given_item(each) for each in section_items(document.section)])
    # A step that was given to the journal may repeat one of the owner's.
    words = {comparable(item.text) for item in given if item.role != "done"}
    repeated = [item for item in owners.open_items() if words and comparable(item.text) in words]
    owners = owners.without(repeated) if repeated else owners
    lists: dict[str, Any] = {
        role: (*(item for item in given if item.role == role), *owners.items(role))
        for role in OPEN_ROLES
    }
    progress = owners._replace(
        **lists,
        done=(*owners.done, *(item for item in given if item.role == "done")),
        unlisted=(*repeated, *owners.unlisted),
        answers=answers,
    )
    return progress.settled() if any(item.role in ("next", "doing") for item in given) else progress


def _owners_text(document: ProgressDocument) -> Progress:
    gists = [
        (entry, gist_of(document.read_entry(entry), entry.head.line))
        for entry in document.log.entries
    ]
    older_steps = (e.head.line + g.steps_line for e, g in gists[1:] if g.steps_line is not None)
    conflict, damage = document.conflict_line, document.damage
    first = first_step(document)
    doubt = why_a_guess(document, first) if first else ""
    rivals = document.rivals if doubt else []
    doubts = (*_several_lists(rivals), *_remarks(document, next(older_steps, None)))
    warnings = [
        conflict and f"Unresolved merge conflict markers on line {conflict}; both sides are shown.",
        damage and f"Line {damage.line} {damage.cause}. {damage.advice}",
        *doubts,
        *document.log.warnings,
    ]
    items = {role: _items(found, document) for role, found in document.items.items()}
    guesses = _items([document.guess] if document.guess else [], document)
    return Progress(
        state=items["state"],
        done=items["done"],
        doing=items["doing"],
        blockers=items["blockers"],
        next=guesses + items["next"],
        warnings=tuple(warning for warning in warnings if warning),
        doubts=doubts,
        shape=_shape(document),
        entries=tuple(
            LogEntry(entry.head.text, entry.date, entry.head.line, entry.end_line, gist.done)
            for entry, gist in gists
        ),
        parts=_parts(document, gists),
        next_is_clear=not doubt and not (conflict and items["next"]),
        conflict_line=conflict,
        dead_ends=_dead_ends(document),
        ranking=tuple(
            (each.items[0].block.line, each.rank, "; ".join(REASONS[r].words for r in each.reasons))
            for each in document.ranked[:_MOST_EXPLAINED]
            if each.items
        ),
        guessed_since=doubt,
        rivals=tuple(_as_rival(found, document) for found in rivals),
        open_marks=tuple(open_marks(document)[:_MOST_MARKS]),
        has_unread_text=has_unread_text(document),
        unlisted=tuple(
            item._replace(zone="unlisted") for item in _items(document.unlisted, document)
        ),
    )


def _several_lists(rivals: Sequence[ListItem]) -> list[str]:
    """Work under way beside one list of steps is usual, and needs no warning."""
    if len({found.text for found in rivals if found.role != "doing"}) < 2:
        return []
    lines = name_lines({found.block.line for found in rivals})
    return [f"No single next step is clear. The candidates are on {lines}. {HOW_TO_SETTLE}"]


def _remarks(document: ProgressDocument, older_steps_line: int | None) -> list[str]:
    """What a reader should know when no step is open."""
    lists = document.role_lists["next"]
    if document.items["next"] or document.guess or not document.outline.root.children:
        return []
    if unread := [
        each for each in lists if each.block.children and not (each.found or each.placeholder)
    ]:
        return [f"No step could be told from the text below line {unread[0].block.line}."]
    if any(each.placeholder or not each.found for each in lists):
        return []
    if older_steps_line:
        return [
            f"The newest entry (line {document.log.entries[0].head.line}) names no next step. "
            f"An older one does, on line {older_steps_line}, and is read as history. {_ADVICE}"
        ]
    if stray := document.standing.stray:
        lines = name_lines(block.line for block in stray)
        return [f"Unticked items under a heading that says they are done were left out: {lines}."]
    is_marked = any(found.block.box or found.form == "row" for found in document.standing.found)
    return (
        []
        if is_marked or lists
        else [f"No heading, label or checklist names a next step. {_ADVICE}"]
    )


def _detail(block: Block) -> str:
    below = (each for each in block.children[:_MOST_DETAILS] if each.box not in ("x", "X"))
    return clip("; ".join(each.text.rstrip(".;") for each in below if each.text), _LONGEST_DETAIL)


def _given_item(found: ListItem) -> Item:
    block = found.block
    return Item(
        found.text, block.line, block.end_line, found.role, detail=_detail(block), zone="section"
    )


def _key(block: Block) -> str:
    """Give the number of an item in its list, or the id in the first cell of a row."""
    key = (block.cells[0] if block.cells else block.marker).strip("*`#().、）． ")
    return key if key[-1:].isdigit() and " " not in key else ""


def _item(found: ListItem, document: ProgressDocument) -> Item:
    block, words = found.block, document.words
    is_listed = any(block.parent is each.title for each in document.writable.values())
    item = Item(
        found.text,
        block.line,
        found.end_line,
        found.role,
        key=_key(block),
        is_guess=found.form == "guess",
        zone="list" if is_listed else "text",
    )
    if found.role == "done":
        return item
    group = block.parent
    is_named = (
        group and group.level > 1 and not (found.role_list and group is found.role_list.block)
    )
    parent = (
        group.text
        if group and is_named and found.role != "state" and words.names_stage(group.text)
        else ""
    )
    return item._replace(
        detail=_detail(block) if found.end_line > block.text_end else "",
        parent=words.statuses.removed_from(parent) if parent else "",
    )


def _as_rival(found: ListItem, document: ProgressDocument) -> Item:
    """A sentence that is not listed has no mark, as a line of the state has none."""
    item = _item(found, document)
    is_listed = found in document.items[found.role] or found in document.unlisted
    return item if is_listed else item._replace(is_guess=True)


def _items(found: Sequence[ListItem], document: ProgressDocument) -> tuple[Item, ...]:
    return with_twins([_item(each, document) for each in found])


def _shape(document: ProgressDocument) -> str:
    standing = document.standing
    if document.log.entries:
        if any(role_list.role != "state" for role_list in standing.role_lists):
            return "sections, then a log"
        return "log, oldest first" if document.log.grows_down else "log, newest first"
    if any(role_list.role != "state" for role_list in standing.role_lists):
        return "sections"
    if standing.tables:
        return "status table"
    if any(found.role != "state" for found in standing.found):
        return "checklist"
    return "report" if document.outline.root.children else "empty"


def _parts(document: ProgressDocument, gists: list[tuple[Entry, Gist]]) -> tuple[Part, ...]:
    meanings = gist_of(document.standing, 0).parts  # by line
    for entry, gist in gists:
        for offset, meaning in gist.parts.items():
            meanings[entry.head.line + offset] = meaning
    for role, role_lists in document.role_lists.items():
        meanings.update(
            {
                role_list.block.line: "on hold" if role_list.is_shelved else role
                for role_list in role_lists
            }
        )
    for found in (found for items in document.items.values() for found in items):
        if found.form == "heading":
            meanings[found.block.line] = f"item of {found.role}"
    for index, entry in enumerate(document.log.entries):
        meanings[entry.head.line] = "older entry" if index else "newest entry"
    return tuple(
        Part(block.label or block.text, block.line, block.end_line, meaning or "text")
        for block in document.outline.root.walk()
        if (meaning := meanings.get(block.line, ""))
        or block.kind == "section"
        or (block.kind == "label" and block.children)
    )


def _dead_ends(document: ProgressDocument) -> tuple[Item, ...]:
    """Each with its author's title for them, since "Do not" is what gives them their sense."""
    found = []
    for block in (
        block
        for scope in (document.standing, document.newest)
        if scope
        for block in scope.dead_ends
    ):
        title = (block.label or block.text).strip("*_: ")
        texts = [(block, block.value)] if block.value else []
        texts += [
            (each, " — ".join(each.cells) or each.text)
            for each in block.walk()
            if each.kind == "row" or (each.parent is block and each.kind != "table")
        ]
        found += [
            Item(text, each.line, each.end_line, "blockers", parent=title)
            for each, text in texts
            if text and not document.words.says_nothing(text)
        ]
    return tuple(found)


_ADVICE = "Name a title of your own with: journal sources next-list TITLE"

_MOST_MARKS = 50
_MOST_DETAILS = 6
_MOST_EXPLAINED = 8

_LONGEST_DETAIL = 300
