"""A free-form file while it is being edited.

Items are added in three places only: a chosen list, a plain section and the journal's section.
Anywhere else one mark changes, unless the user aims a command at that very text.
"""

import re
from collections.abc import Collection
from textwrap import dedent
from unicodedata import normalize

from journal.errors import ConflictError, FormatError, JournalError, MergeMarkersError
from journal.progress.edit.draft import Draft
from journal.progress.edit.marks import marked
from journal.progress.edit.places import ListPlace, as_typed, with_number
from journal.progress.edit.section import SectionPlace
from journal.progress.model import Answer, Dialect, Item, Role
from journal.progress.read.block_status import holds_open_mark
from journal.progress.read.document import read_document
from journal.progress.read.lists import AS_TYPED, ListItem
from journal.progress.read.plain_lists import number_of
from journal.progress.read.section import section_items
from journal.text.lines import escape_cell, escape_text
from journal.text.matching import comparable
from journal.text.outline.block import Block
from journal.text.plain import clip, counted, some

_IN_AN_EDITOR = "Make this change in an editor."


class ProgressEditor:
    """Reads the file once. Outside the journal's own file, `is_journal`, no list is a place."""

    def __init__(self, text: str, dialect: Dialect, *, is_journal: bool = True) -> None:
        self.document = document = read_document(text, *dialect)
        if document.conflict_line:
            raise MergeMarkersError(document.conflict_line)
        if document.damage:
            raise document.damage
        self.draft = Draft(text)
        self.section = SectionPlace(self.draft, document)
        self.lists = {
            role: ListPlace(self.draft, found, role)
            for role, found in (document.writable.items() if is_journal else ())
        }
        self._places: list[ListPlace | SectionPlace] = [*self.lists.values(), self.section]
        self.remarks: list[str] = []
        self._given = section_items(document.section)
        self._closed: set[Block] = set()
        self._added: set[tuple[Role, str]] = set()

    def finish(self) -> Draft:
        """End the edit, and give all of its changes."""
        for place in self._places:
            place.write()
        return self.draft

    def locate(self, item: Item) -> ListItem:
        """Find an item in the text as it is now, wherever it has moved.

        Among items with the same words it is told by its turn, so their number must be the same.
        """
        if item.is_guess:
            raise JournalError(f'"{clip(item.text, 60)}" is a line of the state, and no step.')
        zones = {"section": self._given, "unlisted": self.document.unlisted}
        among = zones.get(item.zone, self.document.items[item.role])
        alike = [found for found in among if (found.role, found.text) == (item.role, item.text)]
        if len(alike) != item.twins_before + 1 + item.twins_after:
            raise changed_meanwhile(item)
        return alike[item.twins_before]

    def _place_of(self, block: Block) -> ListPlace | SectionPlace | None:
        return next((place for place in self._places if place.holds(block)), None)

    def still_open(self, role: Role) -> list[ListItem]:
        listed = (*self._given, *self.document.items[role])
        return [found for found in listed if found.role == role and found.block not in self._closed]

    def add(self, role: Role, words: str, *, first: bool = False) -> None:
        """Add an item at the end of its place, or at the top. One that is there is not repeated."""
        if (role, comparable(words)) in self._added:
            return
        self._added.add((role, comparable(words)))
        listed = self.still_open(role) if role != "done" else ()
        present = next((f for f in listed if comparable(f.text) == comparable(words)), None)
        if present and (place := self._place_of(present.block)):
            if first:
                place.move_to_top(present.block)
        elif role in self.lists and not (first and self._section_leads(role)):
            self.lists[role].add(words, first=first)
        else:
            self.section.add(role, words, first=first)

    def _section_leads(self, role: Role) -> bool:
        """Tell whether steps from before the list was chosen would stand ahead of a new first."""
        steps = (found for found in self._given if found.role in ("next", "doing"))
        return role == "next" and any(found.block not in self._closed for found in steps)

    def tick(self, found: ListItem) -> bool:
        """Move an item to what is done, or mark it. False if it has no mark to change."""
        block = found.block
        self._closed.add(block)
        if any(holds_open_mark(each) and each not in self._closed for each in block.children):
            return self._mark(found, "done")
        fixed = f"{self.document.phrases.fixed}: " if found.role == "blockers" else ""
        return self._relist(found, "done", fixed + self._bare(found)) or self._mark(found, "done")

    def start(self, found: ListItem) -> None:
        """Say that a step is under way."""
        if not self._relist(found, "doing", self._bare(found)) and not self._mark(found, "doing"):
            self.add("doing", found.text)

    def reopen(self, found: ListItem) -> None:
        """Make a done item a next step again, or a known issue if it was fixed."""
        if self.section.answers(found.block):
            return self.section.take(found.block)
        is_listed_as_done = found.role_list and found.role_list.role == "done"
        if not is_listed_as_done and self._mark(found, "todo"):
            return None
        words = self._bare(found)
        issue = words.removeprefix(f"{self.document.phrases.fixed}: ")
        role: Role = "next" if issue == words else "blockers"
        if not self._relist(found, role, issue):
            self.add(role, issue)
        return None

    def _mark(self, found: ListItem, status: str) -> bool:
        change = marked(self.document, self.draft.lines, found, status)
        if change:
            self.draft.replace(change[0], change[0], [change[1]])
            for place in self._places if status == "done" else ():
                place.note_tick(found.block)
        return change is not None

    def _bare(self, found: ListItem) -> str:
        """Give an item's words without the marks that would contradict its new list."""
        if AS_TYPED in self.draft.lines[found.block.line - 1]:
            return found.text
        return self.document.words.statuses.removed_from(found.text) or found.text

    def _relist(self, found: ListItem, role: Role, words: str) -> bool:
        """Move an item with all that is nested in it, if both of its lists are plain sections."""
        block = found.block
        old, new = self._place_of(block), self.lists.get(role)
        if not (isinstance(old, ListPlace) and old.found.is_plain and new and new.found.is_plain):
            return False
        own = "".join(self.draft.lines[block.line - 1 : block.text_end]).replace(AS_TYPED, "")
        if found.form != "block" or new is old or "<!--" in own:
            return False  # Its label or its comment would not go along.
        below = self.draft.current(block.text_end + 1, block.end_line)
        old.take(block)
        new.add(words, details=dedent("\n".join(below)).split("\n") if below else ())
        return True

    def reword(self, found: ListItem, words: str) -> None:
        """Replace an item's own words, wherever its lines were wrapped."""
        block = found.block
        last = block.line if block.kind == "section" else block.text_end
        text = "\n".join(self.draft.current(block.line, last))
        new = escape_cell(words) if block.kind == "row" else escape_text(words)
        if found.form == "block" and block.kind == "item" and found not in self._given:
            new, text = as_typed(words, found.role), text.replace(f" {AS_TYPED}", "")
        old = found.text
        if block.kind == "row" and found.role == "state" and old == ": ".join(block.cells[:2]):
            old, new = block.cells[1], new.partition(": ")[2] or new
        spellings = (old, escape_text(old), escape_cell(old), normalize("NFD", old))
        for spelling in sorted(spellings, key=len, reverse=True):
            wrapped = r"[\s>]+".join(map(re.escape, spelling.split()))
            if places := [*re.finditer(wrapped, text)]:
                text = text[: places[-1].start()] + new + text[places[-1].end() :]
                return self.draft.replace(block.line, last, text.split("\n"))
        raise FormatError("has other marks among the words of this item", block.line, _IN_AN_EDITOR)

    def move(self, found: ListItem, offset: int) -> None:
        """Swap an item with the one above (-1) or below (1) in its own list."""
        block = found.block
        listed = self._given if found in self._given else self.document.items[found.role]
        peers = [
            each.block
            for each in listed
            if each.role == found.role and each.block.parent is block.parent
            if each.form in ("block", "row", "heading", "unmarked")
        ]
        if block not in peers or not 0 <= peers.index(block) + offset < len(peers):
            return
        other = peers[peers.index(block) + offset]
        for place, moved in ((block, other), (other, block)):
            first, *rest = self.draft.lines[moved.line - 1 : moved.end_line]
            # Outside the journal's lists a number may be an id, so it goes along.
            number = number_of(place) if self._place_of(place) else None
            first = first if number is None else with_number(first, number)
            self.draft.replace(place.line, place.end_line, [first, *rest])

    def remove(self, found: ListItem) -> None:
        """Remove an item with all that is nested in it."""
        block = found.block
        if found.form == "sentence" or (found.form == "value" and block.end_line > found.end_line):
            cause = "has this step among other text. To hide it: journal sources no-step TEXT"
            raise FormatError(cause, block.line, _IN_AN_EDITOR)
        self._closed.add(block)
        if place := self._place_of(block):
            place.take(block)
        else:
            self.draft.delete(block.line, block.end_line)
        lines = self.draft.lines[block.text_end : block.end_line]
        if below := [clip(line.strip(), 60) for line in lines if line.strip()]:
            self.remarks.append(
                f"With it went {counted(len(below), 'line')} below it: {some(below)}"
            )

    def end_session(self, dated: str, standing: Collection[Answer]) -> list[str]:
        """Replace the section's dated line and drop what is ticked, whose words are returned."""
        self.section.dated = dated
        return self.section.drop_ticked(standing)


def changed_meanwhile(item: Item) -> ConflictError:
    return ConflictError(
        f'"{clip(item.text, 60)}" was changed or removed meanwhile. Nothing was written.'
    )
