"""Whether a free-form file declares its next step, or its end. Anything else is a guess."""

import re

from journal.progress.model import OPEN_ROLES
from journal.progress.read.block_status import role_of_mark
from journal.progress.read.document import ProgressDocument
from journal.progress.read.legend import opens_a_legend
from journal.progress.read.lists import ListItem, title_of
from journal.progress.read.ranking import REASONS
from journal.text.outline.block import Block
from journal.text.terms import terms

_OPEN_MARK = r"\[ \]|[⬜☐🔲⏳🔜🔄🚧⛔]"


def first_step(document: ProgressDocument) -> ListItem | None:
    steps = [document.guess] if document.guess else document.items["next"]
    started = document.items["doing"]
    return next(iter(started + steps if document.kind == "todo" else steps + started), None)


def why_a_guess(document: ProgressDocument, first: ListItem) -> str:
    """Say why the first step is not sure, or give "" if it is."""
    reasons = document.ranked[0].reasons if document.ranked and first.role == "next" else ()
    place = document.writable.get(first.role)
    is_chosen = "configured" in reasons
    is_declared = is_chosen or (place and place.title is first.block.parent)
    if not is_declared and not _leads_the_one_checklist(document, first):
        return "no list is declared to hold the next steps"
    if not is_chosen and (against := [r for r in reasons if REASONS[r].points < 0]):
        return REASONS[against[0]].words
    named = (each for each in document.current_lists[1:] if each.reasons[0] in ("next", "resume"))
    if not is_chosen and any(_is_other_work(each.items[0], first) for each in named):
        return "another list is named as the next steps too"
    if any(_is_other_work(found, first) for found in document.items["doing"]):
        return "other work is marked as under way"
    return ""


def _leads_the_one_checklist(document: ProgressDocument, first: ListItem) -> bool:
    """Tell whether all steps are marks of one checklist, with no tick below the first open one."""
    if first.block.box is None and first.form != "row" and not role_of_mark(first.block):
        return False
    if document.is_in_log(first.block) or len(document.current_lists) > 1:
        return False
    ticked = [
        found.block
        for found in document.standing.found
        if found.role == "done" and not (found.role_list and found.role_list.role == "done")
    ]
    if any(block.line > first.end_line for block in ticked):
        return False
    # Without a tick, only a single list shows where work starts.
    lists = {found.block.parent for role in ("next", "doing") for found in document.items[role]}
    return bool(ticked) or len(lists) == 1


def _is_other_work(started: ListItem, first: ListItem) -> bool:
    if started.block is first.block or started.block in first.block.ancestors():
        return False
    ours, theirs = terms(first.text), terms(started.text)
    shared = len(ours & theirs)
    return shared < 2 or 3 * shared < min(len(ours), len(theirs))


def _is_set_aside(block: Block, document: ProgressDocument) -> bool:
    words = document.words
    titles = [title_of(each) for each in block.ancestors() if title_of(each)]
    if words.statuses.of_line(block.text) == "dropped" or document.is_dropped(block):
        return True
    return any(words.title(title).is_shelved for title in titles) or any(
        words.mentions(title, cue) for title in titles for cue in ("set aside", "past")
    )


def open_marks(document: ProgressDocument) -> list[int]:
    """List the lines with an open mark of any kind, but for what the owner set aside."""
    statuses = document.words.statuses
    return [
        block.line
        for block in document.outline.root.walk()
        if role_of_mark(block) in OPEN_ROLES
        or (block.kind != "table" and re.search(_OPEN_MARK, re.sub("`.*?`", "", block.text)))
        if block.box or not (statuses.is_legend(block.text) or opens_a_legend(block.text))
        if not _is_set_aside(block, document)
    ]


def has_unread_text(document: ProgressDocument) -> bool:
    """Tell whether a log, or a list that was not understood, may still hold work."""
    scope = document.standing
    read = {found.block for found in scope.found} | {each.block for each in scope.role_lists}
    read.update(scope.asides, scope.finished)
    return bool(document.log.entries) or any(
        block.marker and block not in read and read.isdisjoint(block.ancestors())
        for block in document.outline.root.walk()
    )
